import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { PhysicsMotionType, PhysicsPrestepType, PhysicsShapeType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { PhysicsEngine } from "@babylonjs/core/Physics/v2/physicsEngine.js";
import type { PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { Hold } from "../../core/exactSurface.js";
import { currentWorldMatrix } from "../../babylon/nodes.js";
import { CharacterHandle } from "../../babylon/characterHandle.js";
import { boundsOf, isOfCharacter, placeOf, raiseBody, turnOf } from "../../babylon/havok.js";
import { spreadOver, type Stance } from "./lifting.js";

/** A moving body, or one instance of it, that needs ground under it. */
export class Mover {
    /** In the world, as of the last `read`. */
    public readonly position = new Vector3();
    public readonly velocity = new Vector3();
    /** Metres from its position to the farthest part of its shape. */
    public radius = 0;
    /** The heights that a heightfield had under it before an edit, until it has been lifted. */
    public floors: number[] | undefined;
    /** Whether the ground under it has changed, and was not yet exact again. */
    public mayBeBuried = false;
    /** Whether it was beneath a heightfield, as in a tunnel, when the ground began to be regenerated. */
    public wasUnderground = false;
    /** Only for the body of a character controller. */
    public readonly character: CharacterHandle | undefined;
    private _shape: PhysicsShape | null = null;

    public constructor(
        public readonly body: PhysicsBody,
        public readonly instance: number,
        public readonly hold: Hold | undefined,
    ) {
        if (isOfCharacter(body)) this.character = new CharacterHandle(body.transformNode.position);
    }

    public get exists(): boolean {
        return !this.body.isDisposed && this.instance < Math.max(this.body.numInstances, 1);
    }

    public read(): void {
        const { body, instance, position } = this;
        const prestep = body.getPrestepType();
        // The node is ahead of the engine in the step after a teleport, so it is asked unless the two go their own ways.
        if (body.disableSync && prestep === PhysicsPrestepType.DISABLED) placeOf(body, instance, position);
        else if (body.numInstances > 0) body.getObjectCenterWorldToRef(position, instance);
        else currentWorldMatrix(body.transformNode).getTranslationToRef(position);
        body.getLinearVelocityToRef(this.velocity, instance);
        if (prestep === PhysicsPrestepType.ACTION) this._chaseNode();
        // Nothing tells of a change in a compound's parts.
        if (body.shape === this._shape && body.shape?.type !== PhysicsShapeType.CONTAINER) return;
        this._shape = body.shape;
        const [middle, extent] = boundsOf(body, instance, Quaternion.Identity());
        this.radius = middle.length() + extent.length();
    }

    /** In the world, with points about `spacing` metres apart. Its position is no guide, since that may be at its feet or under them. */
    public stance(spacing: number): Stance {
        const { body, instance } = this;
        const turn = turnOf(body, instance);
        const [middle, extent] = boundsOf(body, instance, Quaternion.Identity());
        const points = spreadOver(extent, spacing, body.shape?.type === PhysicsShapeType.BOX).map((direction) =>
            Vector3.FromArray(direction)
                .multiplyInPlace(extent)
                .addInPlace(middle)
                .applyRotationQuaternionInPlace(turn)
                .addInPlace(this.position),
        );
        return { points, depth: boundsOf(body, instance, turn)[1].y };
    }

    public get isDynamic(): boolean {
        return this.body.getMotionType(this.instance) === PhysicsMotionType.DYNAMIC;
    }

    /** Holds it still for one step. Returns what gives it its motion back, so that between steps it is like any other body. */
    public freeze(): () => void {
        const { body, instance } = this;
        const [velocity, spin, gravityFactor] = [
            body.getLinearVelocity(instance),
            body.getAngularVelocity(instance),
            body.getGravityFactor(instance),
        ];
        // Another terrain may hold it already, and be the first to let go.
        if (!gravityFactor && !velocity.length() && !spin.length()) return () => {};
        this._setMotion(Vector3.ZeroReadOnly as Vector3, Vector3.ZeroReadOnly as Vector3, 0);
        return () => {
            if (!this.exists) return;
            this._setMotion(velocity, spin, gravityFactor);
            this.wake();
        };
    }

    /** Keeps its motion. A body that its owner animates is left where it is. */
    public lift(metres: number): void {
        if (this.character) this.character.lift(metres);
        else if (this.isDynamic) raiseBody(this.body, this.instance, metres);
        else return;
        this.position.y += metres;
    }

    /** It may have fallen asleep, and only an impulse wakes it. */
    public wake(): void {
        this.body.applyImpulse(Vector3.ZeroReadOnly as Vector3, this.position, this.instance);
    }

    public dispose(): void {
        this.hold?.release();
        this.character?.dispose();
    }

    /** Such a body is not put where its node is: it heads there, as fast as the engine allows. */
    private _chaseNode(): void {
        const { body, position, velocity } = this;
        const engine = body.transformNode.getScene().getPhysicsEngine() as PhysicsEngine;
        velocity.copyFrom(position).subtractInPlace(placeOf(body, this.instance, position));
        velocity.scaleInPlace(Math.min(1 / engine.getTimeStep(), engine.getMaxLinearVelocity() / velocity.length()));
    }

    private _setMotion(velocity: Vector3, spin: Vector3, gravityFactor: number): void {
        this.body.setLinearVelocity(velocity, this.instance);
        this.body.setAngularVelocity(spin, this.instance);
        this.body.setGravityFactor(gravityFactor, this.instance);
    }
}
