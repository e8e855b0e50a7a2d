// Inland water for the tests, in Node and in the page.
import { contextOf } from "../../src/plugins/contextOf.js";
import { stillWaterOf } from "../../src/plugins/water/stillWater.js";

export const bodiesOf = (terrain) => stillWaterOf(contextOf(terrain)).bodies;

/** A square lake. Its basin, not its bounds, gives it its shore. */
export const lake = (x, z, half, level) => ({
    bounds: { minX: x - half, minZ: z - half, maxX: x + half, maxZ: z + half },
    isLake: true,
    width: 2 * half,
    sample: (_x, _z, result) => Boolean(Object.assign(result, { level, depth: 1 })),
});

/** A straight river along z, which flows towards +z. */
export const river = (x, half, [fromZ, toZ], levelAt, speed) => ({
    bounds: { minX: x - half, minZ: fromZ, maxX: x + half, maxZ: toZ },
    isLake: false,
    width: 2 * half,
    sample: (_x, z, result) =>
        Boolean(Object.assign(result, { level: levelAt(z), flowX: 0, flowZ: speed, rapids: 0, depth: 1, weight: 1 })),
});
