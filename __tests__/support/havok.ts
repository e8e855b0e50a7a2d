import "@babylonjs/core/Physics/joinedPhysicsEngineComponent.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import { PhysicsShapeSphere } from "@babylonjs/core/Physics/v2/physicsShape.js";
import { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import HavokPhysics from "@babylonjs/havok";

let havok;

/** Starts Havok in a scene, in Node or in the page. `step` advances it by sixtieths of a second, with no camera. */
export async function startPhysics(scene, wasmBinary, pluginOptions = {}) {
    const plugin = new HavokPlugin(false, (havok ??= await HavokPhysics({ wasmBinary })), pluginOptions);
    scene.enablePhysics(new Vector3(0, -9.81, 0), plugin);
    return {
        step(count = 1) {
            for (let index = 0; index < count; index++) scene._advancePhysicsEngineStep(1000 / 60);
        },
        ball(position, radius = 0.5) {
            const node = Object.assign(new TransformNode("ball", scene), { position: Vector3.FromArray(position) });
            const body = new PhysicsBody(node, PhysicsMotionType.DYNAMIC, false, scene);
            body.shape = new PhysicsShapeSphere(Vector3.Zero(), radius, scene);
            body.setMassProperties({ mass: 1 });
            return { node, body };
        },
        /** Height of the topmost collider. */
        heightAt(x, z, top = 500) {
            const result = scene.getPhysicsEngine().raycast(new Vector3(x, top, z), new Vector3(x, top - 1000, z));
            return result.hasHit ? result.hitPointWorld.y : undefined;
        },
    };
}
