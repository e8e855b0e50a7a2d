import type { WaterBody } from "../../water/waterBody.js";
import type { LakeShore } from "../kinds/lake/lake.js";
import { boxOfMask, coversPlace, hasSample } from "../kinds/lake/sampleMask.js";

/** The depth that a lake is drawn with where it is too small, from afar, for its real depth to be known. */
const TYPICAL_DEPTH = 1.5;

/** Undefined if the lake has no water. */
export function bodyOfLake({ mask, level }: LakeShore): WaterBody | undefined {
    if (mask.runs.length === 0) return undefined;
    const { originX, originZ, cellX, cellZ } = mask.lattice;
    const bounds = boxOfMask(mask, level);
    return {
        bounds,
        isLake: true,
        width: Math.min(bounds.maxX - bounds.minX, bounds.maxZ - bounds.minZ),
        sample(x, z, result) {
            const isWet = hasSample(mask, Math.round((x - originX) / cellX), Math.round((z - originZ) / cellZ));
            result.level = level;
            result.depth = isWet ? TYPICAL_DEPTH : 0;
            return isWet || coversPlace(mask, x, z);
        },
    };
}
