// Lakes and rivers. Everything here is in the terrain's own space.
import type { GroundBox } from "../../terrain/groundChangeNotifier.js";

/** The still water at one place. */
export interface WaterSample {
    level: number;
    /** Metres a second. */
    flowX: number;
    flowZ: number;
}

/** The surface of a body of water. It should reach a little way into the banks, which hide the excess. */
export interface WaterGeometry {
    /** Three numbers for each vertex. */
    positions: ArrayLike<number>;
    indices: number[] | Uint16Array | Uint32Array;
    /** From 0 to 1 for each vertex, so that a river can fade out into its mouth. Default 1. */
    opacities?: ArrayLike<number>;
}

/** A body of inland water. Queries, the colour of the depths, the shore and the ripples all follow from these three members. */
export interface WaterBody {
    /** Encloses every place that it covers. */
    readonly bounds: Readonly<GroundBox>;
    /** Writes the level and flow at a place, and returns false if the body does not cover it. Ground above the level stays dry. */
    sample(x: number, z: number, result: WaterSample): boolean;
    /** Makes its surface. It is never called in Node. The flow is sampled at each vertex. */
    createGeometry(): WaterGeometry;
}

export const createWaterSample = (): WaterSample => ({ level: 0, flowX: 0, flowZ: 0 });

const candidate = createWaterSample();

/** Replaces `result` by the water of the highest body at a place, if that is higher. Returns whether it did. */
export function raiseToBodies(bodies: readonly WaterBody[], x: number, z: number, result: WaterSample): boolean {
    let isRaised = false;
    for (let index = 0; index < bodies.length; index++) {
        const body = bodies[index];
        const { minX, minZ, maxX, maxZ } = body.bounds;
        if (x < minX || x > maxX || z < minZ || z > maxZ) continue;
        if (!body.sample(x, z, candidate) || candidate.level < result.level) continue;
        result.level = candidate.level;
        result.flowX = candidate.flowX;
        result.flowZ = candidate.flowZ;
        isRaised = true;
    }
    return isRaised;
}

export function boxesTouch(a: Readonly<GroundBox>, b: Readonly<GroundBox>): boolean {
    return a.minX <= b.maxX && a.maxX >= b.minX && a.minZ <= b.maxZ && a.maxZ >= b.minZ;
}
