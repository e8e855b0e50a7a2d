// An adapter. In large-world mode Havok's plugin keeps several worlds, each with its own origin, and bodies in different worlds do
// not collide. Where their borders overlap, nothing public says which one a body is in.
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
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
