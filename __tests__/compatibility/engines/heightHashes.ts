// Runs in Node and in each browser, whose JavaScript engines must generate the same worlds to the last bit.
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";
import { crcOf } from "../../../src/core/formats/checksum.js";
import { ProceduralSource, TerrainSystem, VoxelSource } from "../../../src/index.js";

/** The square that is sampled, in metres. It lies away from the origin, where the worlds are level. */
const CORNER = 200;
const SIDE = 48;
const SOURCES = {
    landscape: () => new ProceduralSource({ seed: 7, width: Infinity }),
    erosion: () => new ProceduralSource({ seed: 7, width: 1024, cellSize: 8, erosion: true }),
    voxels: () => new VoxelSource({ seed: 7 }),
};

export async function hashHeightsAsync() {
    const engine = new NullEngine();
    const scene = new Scene(engine);
    const hashes = {};
    for (const [name, createSource] of Object.entries(SOURCES)) {
        const terrain = await TerrainSystem.CreateAsync(name, { source: createSource() }, scene);
        await terrain.addFocus(new Vector3(CORNER, 0, CORNER), 1.5 * SIDE).whenReadyAsync();
        const heightAt = (at) => terrain.getHeightAtCoordinates(CORNER + (at % SIDE), CORNER + Math.floor(at / SIDE));
        const heights = Float64Array.from({ length: SIDE ** 2 }, (_, at) => heightAt(at));
        if (heights.some(Number.isNaN) || new Set(heights).size < 4) throw new Error(`The ${name} has no relief to compare.`);
        hashes[name] = crcOf(new Uint8Array(heights.buffer));
        terrain.dispose();
    }
    engine.dispose();
    return hashes;
}
