// An adapter. In large-world mode Havok's plugin keeps several worlds, each with its own origin, and bodies in different worlds do
// not collide. Where their borders overlap, nothing public says which one a body is in.
import { Matrix, Quaternion, type Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { PhysicsPrestepType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import type { Scene } from "@babylonjs/core/scene.js";

interface World {
    floatingOrigin: Vector3;
}

/** The origin of the world that a body, or one of its instances, is in; undefined outside large-world mode. */
export function worldOf(body: PhysicsBody, instance: number, scene: Scene): Vector3 | undefined {
    if (!scene.floatingOriginMode) return undefined;
    return ((body._pluginDataInstances[instance] ?? body._pluginData) as { worldRegion?: World }).worldRegion?.floatingOrigin;
}

/** The same for a body that would be made at a world point. */
export function worldAt(point: Vector3, scene: Scene): Vector3 | undefined {
    if (!scene.floatingOriginMode) return undefined;
    const plugin = scene.getPhysicsEngine()!.getPhysicsPlugin() as { _getOrCreateWorldRegion?(point: Vector3): World };
    return plugin._getOrCreateWorldRegion?.(point).floatingOrigin;
}

/** The rotation of a body, or of one of its instances. */
export function turnOf({ numInstances, transformNode: node }: PhysicsBody, instance: number): Quaternion {
    if (numInstances === 0) return node.absoluteRotationQuaternion;
    const turn = new Quaternion();
    Matrix.FromArray((node as Mesh)._thinInstanceDataStorage.matrixData!, 16 * instance).decompose(undefined, turn);
    return turn;
}

/** Moves a body, or one of its instances, straight up at once. The plugin takes a new place only from the node. */
export function raiseBody(body: PhysicsBody, instance: number, metres: number): void {
    const node = body.transformNode;
    if (body.numInstances > 0) (node as Mesh)._thinInstanceDataStorage.matrixData![16 * instance + 13] += metres;
    else node.setAbsolutePosition(node.computeWorldMatrix(true).getTranslation().addInPlaceFromFloats(0, metres, 0));
    node.computeWorldMatrix(true);
    const prestep = body.getPrestepType();
    body.setPrestepType(PhysicsPrestepType.TELEPORT);
    (node.getScene().getPhysicsEngine()!.getPhysicsPlugin() as HavokPlugin).setPhysicsBodyTransformation(body, node);
    body.setPrestepType(prestep);
}
