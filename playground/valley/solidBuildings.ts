import { PhysicsShapeType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { PhysicsAggregate } from "@babylonjs/core/Physics/v2/physicsAggregate.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** The valley's houses and bridges are made again whenever a feature moves, and their body goes with the old mesh. */
export function makeBuildingsSolid(scene: Scene): void {
    const buildings = scene.getMeshByName("buildings");
    if (buildings && !buildings.physicsBody) new PhysicsAggregate(buildings, PhysicsShapeType.MESH, { mass: 0 }, scene);
}
