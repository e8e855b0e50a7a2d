// Lakes and rivers. Everything here is in the terrain's own space.
import type { GroundBox } from "../../terrain/groundChangeNotifier.js";

/** The inland water at one place. */
export interface WaterSample {
    level: number;
    /** Metres a second. */
    flowX: number;
    flowZ: number;
    /** How white the water is, from 0 to 1. */
    rapids: number;
    /** Roughly how deep it is, for drawing it from afar. It is not positive on a bank. */
    depth: number;
    /** How much a river counts where several meet, from 0 at its rim to 1 in its middle. */
    weight: number;
}

/** A lake, or a short stretch of a river. It never changes. Queries, the surface and the colour of the depths follow from it. */
export interface WaterBody {
    /** Encloses every place that it covers. */
    readonly bounds: Readonly<GroundBox>;
    /** A lake has its own level wherever it is. The levels of rivers are blended where they meet. */
    readonly isLake: boolean;
    /** About how wide it is. */
    readonly width: number;
    /** Writes the water at a place, and returns false if the body does not cover it. Ground above the level stays dry. */
    sample(x: number, z: number, result: WaterSample): boolean;
}

export const createWaterSample = (): WaterSample => ({
    level: 0.5,
    flowX: 0.5,
    flowZ: 0.5,
    rapids: 0.5,
    depth: 0.5,
    weight: 0.5,
});

const candidate = createWaterSample();

/** Writes the one surface that some bodies make together at a place. Returns false if none covers it. */
export function blendBodies(bodies: readonly WaterBody[], x: number, z: number, result: WaterSample): boolean {
    let lakeLevel = -Infinity;
    let riverLevel = 0;
    let levelWeight = 0;
    let flowWeight = 0;
    result.flowX = 0;
    result.flowZ = 0;
    result.rapids = 0;
    result.depth = -Infinity;
    for (let index = 0; index < bodies.length; index++) {
        const body = bodies[index];
        const { minX, minZ, maxX, maxZ } = body.bounds;
        if (x < minX || x > maxX || z < minZ || z > maxZ || !body.sample(x, z, candidate)) continue;
        result.depth = Math.max(result.depth, candidate.depth);
        if (body.isLake) {
            lakeLevel = Math.max(lakeLevel, candidate.level);
            continue;
        }
        // In the middle of a river, a tributary counts for next to nothing in the level.
        const weight = (candidate.weight + 1e-9) / (1 + 1e-9 - candidate.weight);
        levelWeight += weight;
        riverLevel += (candidate.level - riverLevel) * (weight / levelWeight);
        flowWeight += candidate.weight;
        result.flowX += candidate.weight * candidate.flowX;
        result.flowZ += candidate.weight * candidate.flowZ;
        result.rapids += candidate.weight * candidate.rapids;
    }
    result.flowX /= Math.max(flowWeight, 1);
    result.flowZ /= Math.max(flowWeight, 1);
    result.rapids /= Math.max(flowWeight, 1);
    result.level = lakeLevel > -Infinity ? lakeLevel : riverLevel;
    return result.depth > -Infinity;
}
