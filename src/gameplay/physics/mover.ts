import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { PhysicsMotionType, PhysicsShapeType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { Hold } from "../../core/exactSurface.js";
import { currentWorldMatrix } from "../../rendering/worldMatrix.js";
import { raiseBody, turnOf } from "./havokWorlds.js";

/** The motion that a waiting body will go on with, and who it waits for: it may be over several terrains. */
interface Pause {
    velocity: Vector3;
    spin: Vector3;
    gravityFactor: number;
    waiters: Set<Mover>;
}

/** By instance. */
const pauses = new WeakMap<PhysicsBody, (Pause | undefined)[]>();
const spin = new Vector3();
const place = new Vector3();

/** A moving body, or one instance of it, that needs ground under it. */
export class Mover {
    /** In the world, as of the last `read`. While it waits, the velocity is the one that it will go on with. */
    public readonly position = new Vector3();
    public readonly velocity = new Vector3();
    /** Metres from its position to the farthest part of its shape. */
    public radius = 0;
    /** The height of a heightfield under it, in the terrain's space; NaN where there is none, and undefined once it has moved. */
    public floor: number | undefined;
    private readonly _pauses: (Pause | undefined)[];
    private readonly _shapeCenter = new Vector3();
    private _shape: PhysicsShape | null = null;
    private _partCount = 0;

    public constructor(
        public readonly body: PhysicsBody,
        public readonly instance: number,
        public readonly hold: Hold | undefined,
    ) {
        pauses.set(body, (this._pauses = pauses.get(body) ?? []));
    }

    public get exists(): boolean {
        return !this.body.isDisposed && this.instance < Math.max(this.body.numInstances, 1);
    }

    /** Reads the position alone. */
    public locate(): void {
        const { body, instance, position } = this;
        // The node is ahead of the engine in the step after a teleport, so it is asked where it follows the body.
        if (body.numInstances > 0 || body.disableSync) body.getObjectCenterWorldToRef(place, instance);
        else currentWorldMatrix(body.transformNode).getTranslationToRef(place);
        if (place.x !== position.x || place.z !== position.z) this.floor = undefined;
        position.copyFrom(place);
    }

    public read(): void {
        const { body, instance } = this;
        this.locate();
        body.getLinearVelocityToRef(this.velocity, instance);
        const pause = this._pauses[instance];
        if (pause && this.velocity.lengthSquared() === 0) this.velocity.copyFrom(pause.velocity);
        const partCount = body.shape?.type === PhysicsShapeType.CONTAINER ? body.shape.getNumChildren() : 0;
        if (body.shape === this._shape && partCount === this._partCount) return;
        this._partCount = partCount;
        this._shape = body.shape;
        const box = body.shape?.getBoundingBox();
        this.radius = box ? box.center.length() + box.extendSize.length() : 0;
        this._shapeCenter.copyFrom(box?.center ?? Vector3.ZeroReadOnly);
    }

    /** Metres by which the middle of its shape is above its position, which may be at its feet or a little under them. */
    public get rise(): number {
        return Math.max(this._shapeCenter.applyRotationQuaternion(turnOf(this.body, this.instance)).y, 0);
    }

    /** Holds it still in the air while there is no ground to land on, and keeps its motion for later. */
    public wait(): void {
        const { body, instance } = this;
        if (body.getMotionType(instance) !== PhysicsMotionType.DYNAMIC) return this.resume();
        const pause = (this._pauses[instance] ??= {
            velocity: new Vector3(),
            spin: new Vector3(),
            gravityFactor: 0,
            waiters: new Set(),
        });
        pause.waiters.add(this);
        body.getAngularVelocityToRef(spin, instance);
        if (spin.lengthSquared() > 0) pause.spin.copyFrom(spin);
        pause.velocity.copyFrom(this.velocity);
        pause.gravityFactor = body.getGravityFactor(instance) || pause.gravityFactor;
        body.setGravityFactor(0, instance);
        body.setLinearVelocity(Vector3.ZeroReadOnly as Vector3, instance);
        body.setAngularVelocity(Vector3.ZeroReadOnly as Vector3, instance);
    }

    public resume(): void {
        const { body, instance } = this;
        const pause = this._pauses[instance];
        if (!pause?.waiters.delete(this) || pause.waiters.size > 0) return;
        this._pauses[instance] = undefined;
        body.setGravityFactor(body.getGravityFactor(instance) || pause.gravityFactor, instance);
        body.setLinearVelocity(this.velocity, instance);
        body.setAngularVelocity(pause.spin, instance);
        this.wake();
    }

    /** Keeps its motion. A body that its owner animates is left where it is. */
    public lift(metres: number): void {
        if (this.body.getMotionType(this.instance) !== PhysicsMotionType.DYNAMIC || this.body.disableSync) return;
        raiseBody(this.body, this.instance, metres);
        this.position.y += metres;
    }

    /** It may have fallen asleep, and only an impulse wakes it. */
    public wake(): void {
        this.body.applyImpulse(Vector3.ZeroReadOnly as Vector3, this.position, this.instance);
    }
}
