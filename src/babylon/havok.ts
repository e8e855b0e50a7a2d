// The internal members of Havok's plugin. In large-world mode Havok's plugin keeps several worlds, each with its own origin, and bodies in different worlds do
// not collide. Where their borders overlap, nothing public says which one a body is in. Nor does anything give
// the engine's own position for a body, the parts of a compound shape, or a character controller's body.
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { PhysicsCharacterController } from "@babylonjs/core/Physics/v2/characterController.js";
import { PhysicsShapeType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** The collision filters of the ground's shapes. */
type Filters = Record<"membershipMask" | "collideMask", number>;

interface World {
    floatingOrigin: Vector3;
}

function pluginOf(scene: Scene): HavokPlugin {
    return scene.getPhysicsEngine()!.getPhysicsPlugin() as HavokPlugin;
}

function dataOf(body: PhysicsBody, instance: number): { hpBodyId: unknown; worldRegion: World } {
    return body._pluginDataInstances[instance] ?? body._pluginData;
}

/** The origin of the world that a body, or one of its instances, is in; undefined outside large-world mode. */
export function worldOf(body: PhysicsBody, instance: number, scene: Scene): Vector3 | undefined {
    return scene.floatingOriginMode ? dataOf(body, instance).worldRegion.floatingOrigin : undefined;
}

/** Where the engine has a body, or one of its instances. The body's own methods only ask its node. */
export function placeOf(body: PhysicsBody, instance: number, result: Vector3): Vector3 {
    const { hpBodyId, worldRegion } = dataOf(body, instance);
    const [, [position]] = pluginOf(body.transformNode.getScene())._hknp.HP_Body_GetQTransform(hpBodyId);
    return result.fromArray(position).addInPlace(worldRegion.floatingOrigin);
}

/** The middle and the half sizes of the box round a body's shape when it is rotated. It serves for a disposed shape too. */
export function boundsOf(body: PhysicsBody, instance: number, rotation: Quaternion): [Vector3, Vector3] {
    if (!body.shape) return [new Vector3(), new Vector3()];
    const havok = pluginOf(body.transformNode.getScene())._hknp;
    const [, shape] = havok.HP_Body_GetShape(dataOf(body, instance).hpBodyId);
    const [, [least, most]] = havok.HP_Shape_GetBoundingBox(shape, [[0, 0, 0], rotation.asArray()]);
    const middle = Vector3.FromArray(least).addInPlace(Vector3.FromArray(most)).scaleInPlace(0.5);
    return [middle, Vector3.FromArray(most).subtractInPlace(middle)];
}

/** The origin of the world that a body made at a point would be in; undefined outside large-world mode. */
export function worldAt(point: Vector3, scene: Scene): Vector3 | undefined {
    return scene.floatingOriginMode ? (pluginOf(scene)["_getOrCreateWorldRegion"](point) as World).floatingOrigin : undefined;
}

/** Whether any part of a shape is a trigger that ground with these filters can touch. A disposed part lives on, and may be one. */
export function hasTrigger(shape: PhysicsShape | undefined, ground: Filters, scene: Scene): boolean {
    if (!shape?._pluginData) return true;
    if (shape.type !== PhysicsShapeType.CONTAINER)
        return (
            shape.isTrigger &&
            !!(shape.filterCollideMask & ground.membershipMask && shape.filterMembershipMask & ground.collideMask)
        );
    const plugin = pluginOf(scene);
    for (let index = shape.getNumChildren() - 1; index >= 0; index--) {
        const [, [id]] = plugin._hknp.HP_Shape_GetChildShape(shape._pluginData, index);
        if (hasTrigger(plugin["_shapes"].get(id), ground, scene)) return true;
    }
    return false;
}

export function bodyOf(character: PhysicsCharacterController): PhysicsBody {
    return character["_body"];
}

/** Whether a body is the one that a character controller keeps. */
export function isOfCharacter(body: PhysicsBody): boolean {
    return body.transformNode.name === "CCTransformNode";
}

/** Calls back before each collision or trigger reaches the game, which happens within the step. Returns the way to stop. */
export function observeContacts(scene: Scene, callback: () => void): () => void {
    const { onCollisionObservable, onCollisionEndedObservable, onTriggerCollisionObservable } = pluginOf(scene);
    const observables = [onCollisionObservable, onCollisionEndedObservable, onTriggerCollisionObservable];
    const observers = observables.map((observable) => observable.add(callback, undefined, true));
    return () => observers.forEach((observer) => observer.remove(true));
}

/** The rotation of a body, or of one of its instances. */
export function turnOf({ numInstances, transformNode: node }: PhysicsBody, instance: number): Quaternion {
    if (numInstances === 0) return node.absoluteRotationQuaternion;
    const rotation = new Quaternion();
    Matrix.FromArray((node as Mesh)._thinInstanceDataStorage.matrixData!, 16 * instance).decompose(undefined, rotation);
    return rotation;
}

/** Moves a body, or one of its instances, straight up at once. The plugin would set the position of every instance. */
export function raiseBody(body: PhysicsBody, instance: number, metres: number): void {
    const node = body.transformNode;
    if (body.numInstances > 0) (node as Mesh)._thinInstanceDataStorage.matrixData![16 * instance + 13] += metres;
    else node.setAbsolutePosition(node.computeWorldMatrix(true).getTranslation().addInPlaceFromFloats(0, metres, 0));
    node.computeWorldMatrix(true);
    const havok = pluginOf(node.getScene())._hknp;
    const { hpBodyId } = dataOf(body, instance);
    const [, [[x, y, z], rotation]] = havok.HP_Body_GetQTransform(hpBodyId);
    havok.HP_Body_SetQTransform(hpBodyId, [[x, y + metres, z], rotation]);
}
