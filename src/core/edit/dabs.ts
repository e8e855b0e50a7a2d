// Paint is kept as the dabs that laid it, and is baked into pages and vertices with the rules. So it has no resolution of its own,
// suits every kind of ground, and costs memory only where someone has painted.
import { Box, type Extent } from "../box.js";

/** Where each value is in a dab's record. */
export const DAB = {
    center: 0,
    /** One over its radius along x, y and z. A y of 0 makes it a column. */
    scale: 3,
    /** 0 marks the record of a dab that has been dropped. */
    strength: 6,
    hardness: 7,
    /** An index, or one of the two values below. */
    soil: 8,
    /** Red is negative where it has none. */
    tint: 9,
    size: 12,
} as const;
export const NO_SOIL = -1;
/** It takes away both soil and tint. */
export const ERASER = -2;
export const MAX_DABS = 1 << 20;

export interface Paint {
    /** The oldest first. It is a new array whenever dabs have been added or moved. */
    dabs: Float64Array;
    /** Counts the changes that moved dabs to other places in the array. */
    removals?: number;
}

export function boxOfDab(dabs: ArrayLike<number>, at: number, result = new Box()): Box {
    result.minX = dabs[at] - 1 / dabs[at + DAB.scale];
    result.maxX = dabs[at] + 1 / dabs[at + DAB.scale];
    result.minY = dabs[at + 1] - 1 / dabs[at + DAB.scale + 1];
    result.maxY = dabs[at + 1] + 1 / dabs[at + DAB.scale + 1];
    result.minZ = dabs[at + 2] - 1 / dabs[at + DAB.scale + 2];
    result.maxZ = dabs[at + 2] + 1 / dabs[at + DAB.scale + 2];
    return result;
}

/** A copy of the dabs that touch an area, seen from above; by default, of them all. */
export function paintIn({ dabs }: Paint, area?: Extent): Paint {
    const box = new Box();
    const kept: number[] = [];
    for (let at = 0; at < dabs.length; at += DAB.size)
        if (dabs[at + DAB.strength] > 0 && (!area || boxOfDab(dabs, at, box).touchesFromAbove(area))) kept.push(at);
    const result = new Float64Array(kept.length * DAB.size);
    for (let at = 0; at < result.length; at++) result[at] = dabs[kept[Math.floor(at / DAB.size)] + (at % DAB.size)];
    return { dabs: result };
}
