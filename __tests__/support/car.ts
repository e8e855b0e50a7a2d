import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import { PhysicsShapeBox } from "@babylonjs/core/Physics/v2/physicsShape.js";

const MASS = 1200;
const STEP = 1 / 60;
/** Each spring hangs from a corner of the chassis, and is this long with its wheel when it carries nothing. */
const SPRING_LENGTH = 0.8;
const STIFFNESS = 26000;
const DAMPING = 2200;
const WHEELBASE = 2.6;
const WHEELS = [-0.8, 0.8].flatMap((x) => [-WHEELBASE / 2, WHEELBASE / 2].map((z) => new Vector3(x, 0, z)));
const LOOK_AHEAD = 5;

const levelDistance = (a, b) => Math.hypot(a.x - b.x, a.z - b.z);

/** A Havok chassis on four sprung wheels, which are rays against the colliders. It steers itself along a route. */
export class Car {
    public constructor(scene, route) {
        this.scene = scene;
        this.route = route;
        this.node = new TransformNode("car", scene);
        this.node.position = route[0].add(new Vector3(0, 0.75, 0));
        const heading = route[1].subtract(route[0]).normalize();
        this.node.rotationQuaternion = Quaternion.FromEulerAngles(-Math.asin(heading.y), Math.atan2(heading.x, heading.z), 0);
        this.body = new PhysicsBody(this.node, PhysicsMotionType.DYNAMIC, false, scene);
        this.body.shape = new PhysicsShapeBox(Vector3.Zero(), Quaternion.Identity(), new Vector3(1.8, 0.6, 4), scene);
        this.body.shape.filterMembershipMask = 2;
        this.body.setMassProperties({ mass: MASS });
        this.squeezes = WHEELS.map(() => undefined);
    }

    /** Drives to the route's end. A jolt is the chassis's acceleration along its own upward axis, in m/s². */
    public drive(physics, speed) {
        const { route, node, body } = this;
        const result = { hasArrived: false, worstJolt: 0, farthestOffRoute: 0 };
        const length = route.reduce((sum, point, at) => sum + levelDistance(point, route[at - 1] ?? point), 0);
        let target = 0;
        // It stands for a second first, to settle on its springs.
        for (let time = -1; time < (2 * length) / speed + 5 && !result.hasArrived; time += STEP) {
            while (target + 1 < route.length && levelDistance(route[target], node.position) < LOOK_AHEAD) target++;
            const before = body.getLinearVelocity();
            this._pushWheels(route[target], time > 0 ? speed : 0);
            physics.step();
            if (time < 0) continue;
            const jolt = Math.abs(body.getLinearVelocity().subtract(before).dot(this._toWorld(Vector3.Up()))) / STEP;
            if (jolt > result.worstJolt) Object.assign(result, { worstJolt: jolt, joltedAt: node.position.asArray() });
            const offsets = route.slice(Math.max(target - 30, 0), target + 1).map((point) => levelDistance(point, node.position));
            result.farthestOffRoute = Math.max(result.farthestOffRoute, Math.min(...offsets));
            result.hasArrived = levelDistance(route.at(-1), node.position) < LOOK_AHEAD;
        }
        node.dispose();
        return result;
    }

    private _toWorld(vector) {
        return vector.applyRotationQuaternion(this.node.rotationQuaternion);
    }

    private _pushWheels(target, speed) {
        const { node, body } = this;
        const up = this._toWorld(Vector3.Up());
        const ahead = target.subtract(node.position).applyRotationQuaternion(node.rotationQuaternion.conjugate());
        const steering = Math.atan((2 * WHEELBASE * ahead.x) / (ahead.x ** 2 + ahead.z ** 2));
        const velocity = body.getLinearVelocity();
        const spin = body.getAngularVelocity();
        WHEELS.forEach((wheel, index) => {
            const offset = this._toWorld(wheel);
            const top = node.position.add(offset);
            const hit = this.scene.getPhysicsEngine().raycast(top, top.subtract(up.scale(SPRING_LENGTH)), { collideWith: ~2 });
            const squeeze = hit.hasHit ? SPRING_LENGTH - hit.hitDistance : 0;
            const squeezeRate = (squeeze - (this.squeezes[index] ?? squeeze)) / STEP;
            this.squeezes[index] = squeeze;
            if (!hit.hasHit) return;
            const load = Math.max(STIFFNESS * squeeze + DAMPING * squeezeRate, 0);
            const angle = wheel.z > 0 ? steering : 0;
            const forward = this._toWorld(new Vector3(Math.sin(angle), 0, Math.cos(angle)));
            const sideways = up.cross(forward);
            const wheelVelocity = velocity.add(spin.cross(offset));
            const limited = (force, share) => Math.min(Math.max(force, -share * load), share * load);
            const drive = limited(MASS * (speed - wheelVelocity.dot(forward)), 0.35);
            const grip = limited(-4 * MASS * wheelVelocity.dot(sideways), 1);
            body.applyImpulse(up.scale(load).add(forward.scale(drive)).add(sideways.scale(grip)).scale(STEP), top);
        });
    }
}
