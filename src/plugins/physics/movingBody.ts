import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { PhysicsMotionType, PhysicsPrestepType, PhysicsShapeType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { PhysicsEngine } from "@babylonjs/core/Physics/v2/physicsEngine.js";
import type { PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { Hold } from "../../core/exactSurface.js";
import { currentWorldMatrix } from "../../babylon/nodes.js";
import { CharacterHandle } from "../../babylon/characterHandle.js";
import { boundsOf, isOfCharacter, placeOf, raiseBody, turnOf } from "../../babylon/havok.js";
import { samplePointsOf, type BodySamples } from "./lifting.js";

/** A moving body, or one instance of it, that needs ground under it. */
export class MovingBody {
    /** In the world, as of the last `read`. */
    public readonly position = new Vector3();
    public readonly velocity = new Vector3();
    /** Metres from its position to the farthest part of its shape. */
    public radius = 0;
    /** The ground's heights under its sample points before an edit. They are cleared once it has been lifted. */
    public floors: number[] | undefined;
    /** Whether the ground under it has changed and is not exact yet, so that it may still need lifting. */
    public mayBeBuried = false;
    /** Whether it was beneath a heightfield, as in a tunnel, when the ground began to be regenerated. */
    public wasUnderground = false;
    /** Undefined unless this is the body of a character controller. */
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
        // Just after a teleport, only the node has the new position. So read the node, unless the two are never synchronised.
        if (body.disableSync && prestep === PhysicsPrestepType.DISABLED) placeOf(body, instance, position);
        else if (body.numInstances > 0) body.getObjectCenterWorldToRef(position, instance);
        else currentWorldMatrix(body.transformNode).getTranslationToRef(position);
        body.getLinearVelocityToRef(this.velocity, instance);
        if (prestep === PhysicsPrestepType.ACTION) this._predictMoveToNode();
        // The radius is cached, except for a container, whose children can change without notice.
        if (body.shape === this._shape && body.shape?.type !== PhysicsShapeType.CONTAINER) return;
        this._shape = body.shape;
        const [center, extent] = boundsOf(body, instance, Quaternion.Identity());
        this.radius = center.length() + extent.length();
    }

    /**
     * Returns sample points about `spacing` metres apart, in the world. They come from its shape, since its origin may be
     * anywhere.
     */
    public sample(spacing: number): BodySamples {
        const { body, instance } = this;
        const rotation = turnOf(body, instance);
        const [center, extent] = boundsOf(body, instance, Quaternion.Identity());
        const points = samplePointsOf(extent, spacing, body.shape?.type === PhysicsShapeType.BOX).map((direction) =>
            Vector3.FromArray(direction)
                .multiplyInPlace(extent)
                .addInPlace(center)
                .applyRotationQuaternionInPlace(rotation)
                .addInPlace(this.position),
        );
        return { points, depth: boundsOf(body, instance, rotation)[1].y };
    }

    public get isDynamic(): boolean {
        return this.body.getMotionType(this.instance) === PhysicsMotionType.DYNAMIC;
    }

    /**
     * Holds it still for one physics step. Returns a function that restores its motion, so that the game never sees it frozen.
     */
    public freeze(): () => void {
        const { body, instance } = this;
        const velocity = body.getLinearVelocity(instance);
        const angularVelocity = body.getAngularVelocity(instance);
        const gravityFactor = body.getGravityFactor(instance);
        // Another terrain may have frozen it already. Restoring these zeros later would undo that terrain's restoring.
        if (!gravityFactor && !velocity.length() && !angularVelocity.length()) return () => {};
        this._setMotion(Vector3.ZeroReadOnly as Vector3, Vector3.ZeroReadOnly as Vector3, 0);
        return () => {
            if (!this.exists) return;
            this._setMotion(velocity, angularVelocity, gravityFactor);
            this.wake();
        };
    }

    /** Moves it up without changing its velocity. An animated body is left where it is. */
    public lift(metres: number): void {
        if (this.character) this.character.lift(metres);
        else if (this.isDynamic) raiseBody(this.body, this.instance, metres);
        else return;
        this.position.y += metres;
    }

    /** Wakes it if it is asleep, which only an impulse does. */
    public wake(): void {
        this.body.applyImpulse(Vector3.ZeroReadOnly as Vector3, this.position, this.instance);
    }

    public dispose(): void {
        this.hold?.release();
        this.character?.dispose();
    }

    /** With the ACTION prestep, the engine moves the body towards its node at a limited speed. This predicts that motion. */
    private _predictMoveToNode(): void {
        const { body, position, velocity } = this;
        const engine = body.transformNode.getScene().getPhysicsEngine() as PhysicsEngine;
        velocity.copyFrom(position).subtractInPlace(placeOf(body, this.instance, position));
        velocity.scaleInPlace(Math.min(1 / engine.getTimeStep(), engine.getMaxLinearVelocity() / velocity.length()));
    }

    private _setMotion(velocity: Vector3, angularVelocity: Vector3, gravityFactor: number): void {
        this.body.setLinearVelocity(velocity, this.instance);
        this.body.setAngularVelocity(angularVelocity, this.instance);
        this.body.setGravityFactor(gravityFactor, this.instance);
    }
}
