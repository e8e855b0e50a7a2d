import { boxOver } from "../../../core/scatter/placement.js";
import type { Area } from "../../../core/soil/soilPlan.js";
import { boxesTouch, createWaterSample, raiseToBodies, type WaterBody } from "../../water/waterBody.js";
import { TILE_CELLS } from "../baking/tileLayout.js";

/** The level of the lakes and rivers over each of a tile's cells, or undefined if none is near. The shader deals with the sea. */
export function readWaterLevels(bodies: readonly WaterBody[], area: Area): Float32Array | undefined {
    const box = boxOver(area);
    const near = bodies.filter(({ bounds }) => boxesTouch(bounds, box));
    if (near.length === 0) return undefined;
    const sample = createWaterSample();
    return new Float32Array(TILE_CELLS ** 2).map((_, cell) => {
        const x = area.x + (((cell % TILE_CELLS) + 0.5) / TILE_CELLS) * area.width;
        const z = area.z + ((Math.floor(cell / TILE_CELLS) + 0.5) / TILE_CELLS) * area.depth;
        sample.level = -Infinity;
        raiseToBodies(near, x, z, sample);
        return sample.level;
    });
}
