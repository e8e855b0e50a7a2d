import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { Hold } from "../../core/exactSurface.js";

const spin = new Vector3();

/** A moving body, or one instance of it, that needs ground under it. */
export class Mover {
    /** In the world, as of the last `read`. While it waits, the velocity is the one that it will go on with. */
    public readonly position = new Vector3();
    public readonly velocity = new Vector3();
    /** Metres from its position to the farthest part of its shape. */
    public radius = 0;
    private _shape: PhysicsShape | null = null;
    private _waiting: { velocity: Vector3; spin: Vector3; gravityFactor: number } | undefined;

    public constructor(
        public readonly body: PhysicsBody,
        public readonly instance: number,
        public readonly hold: Hold | undefined,
    ) {}

    public read(): void {
        const { body, instance } = this;
        const node = body.transformNode;
        // The node is ahead of the engine in the step after a teleport.
        if (body.numInstances > 0) body.getObjectCenterWorldToRef(this.position, instance);
        else node.computeWorldMatrix(!node.isSynchronized()).getTranslationToRef(this.position);
        body.getLinearVelocityToRef(this.velocity, instance);
        if (this._waiting && this.velocity.lengthSquared() === 0) this.velocity.copyFrom(this._waiting.velocity);
        if (body.shape === this._shape) return;
        this._shape = body.shape;
        const box = body.shape?.getBoundingBox();
        this.radius = box ? box.center.length() + box.extendSize.length() : 0;
    }

    /** Holds it still in the air while there is no ground to land on, and keeps its motion for later. */
    public wait(): void {
        const { body, instance } = this;
        if (body.getMotionType(instance) !== PhysicsMotionType.DYNAMIC) return;
        const waiting = (this._waiting ??= {
            velocity: new Vector3(),
            spin: new Vector3(),
            gravityFactor: body.getGravityFactor(instance),
        });
        body.getAngularVelocityToRef(spin, instance);
        if (spin.lengthSquared() > 0) waiting.spin.copyFrom(spin);
        waiting.velocity.copyFrom(this.velocity);
        body.setGravityFactor(0, instance);
        body.setLinearVelocity(Vector3.ZeroReadOnly as Vector3, instance);
        body.setAngularVelocity(Vector3.ZeroReadOnly as Vector3, instance);
    }

    public resume(): void {
        const { body, instance, _waiting: waiting } = this;
        if (!waiting) return;
        this._waiting = undefined;
        body.setGravityFactor(waiting.gravityFactor, instance);
        body.setLinearVelocity(this.velocity, instance);
        body.setAngularVelocity(waiting.spin, instance);
        // It may have fallen asleep, and only an impulse wakes it.
        body.applyImpulse(Vector3.ZeroReadOnly as Vector3, this.position, instance);
    }
}
