import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { ProceduralSource, TerrainSystem } from "../../src/index.js";
import { startPhysics } from "./havok.js";
import { hash } from "./terrains.js";

/** One scripted game on a generated world, to be played in Node and in the page. */
export async function replay(scene, wasmBinary) {
    const physics = await startPhysics(scene, wasmBinary);
    const terrain = await TerrainSystem.CreateAsync("world", { source: new ProceduralSource({ seed: 5 }) }, scene);
    terrain.enablePhysics();
    await terrain.addFocus(new Vector3(-200, 0, 500), 400).whenReadyAsync();
    const points = Array.from({ length: 200 }, (_, index) => [200 * hash(index, 1) - 300, 200 * hash(index, 2) + 400]);
    const heights = points.map(([x, z]) => terrain.getHeightAtCoordinates(x, z));
    const balls = points.slice(0, 10).map(([x, z], index) => physics.ball([x, heights[index] + 2, z]));
    physics.step(180);
    return {
        heights,
        soils: points.map(([x, z]) => terrain.getSoilAtCoordinates(x, z)),
        rays: points.map(([x, z]) => terrain.raycast(new Ray(new Vector3(x, 700, z), new Vector3(0.1, -1, 0.05))).distance),
        balls: balls.map(({ node }) => node.position.asArray()),
    };
}
