import { TerrainError } from "../../core/terrainError.js";
import { keyOfTile } from "../../core/tileKeys.js";
import { Box } from "../../core/box.js";
import type { Point } from "../../core/point.js";
import type { Lattice } from "../../core/heightfield/lattice.js";
import { rangeOver, type SampleRange } from "../../core/heightfield/heightEdits.js";

/** Samples along the side of a part. */
const PART = 64;
const MAX_PARTS = 4096;
const MAX_STEPS = 1 << 18;

export interface RoadPart {
    range: SampleRange;
    /** The segments that come near this part, each as the index of its first point. */
    segments: number[];
}

/**
 * Covers everything within `reach` of a path with squares that do not overlap. A long road then costs in proportion to its
 * length, not to the area of its bounding box.
 */
export function partsOfRoad(path: Point[], reach: number, lattice: Lattice): RoadPart[] {
    const { cellX, cellZ, lastColumn, lastRow } = lattice;
    const pace = Math.max(reach, (PART / 4) * Math.min(cellX, cellZ));
    const tooLong = (): TerrainError =>
        new TerrainError(`One path can cover at most ${MAX_PARTS * PART ** 2} samples: lay it in pieces.`);
    const parts = new Map<number, RoadPart>();
    for (let segment = 0, walked = 0; segment + 1 < path.length; segment++) {
        const from = path[segment];
        const to = path[segment + 1];
        const steps = Math.ceil(Math.hypot(to.x - from.x, to.z - from.z) / pace) || 1;
        walked += steps;
        if (walked > MAX_STEPS) throw tooLong();
        for (let step = 0; step <= steps; step++) {
            const x = from.x + ((to.x - from.x) * step) / steps;
            const z = from.z + ((to.z - from.z) * step) / steps;
            const nearby = rangeOver(lattice, new Box(x, 0, z, x, 0, z).grow(reach + pace / 2));
            if (!nearby) continue;
            for (let row = Math.floor(nearby.near / PART); row * PART <= nearby.far; row++) {
                for (let column = Math.floor(nearby.left / PART); column * PART <= nearby.right; column++) {
                    const range = {
                        left: column * PART,
                        right: Math.min((column + 1) * PART - 1, lastColumn),
                        near: row * PART,
                        far: Math.min((row + 1) * PART - 1, lastRow),
                    };
                    const part = parts.get(keyOfTile(column, row)) ?? { range, segments: [] };
                    if (part.segments.at(-1) !== segment) part.segments.push(segment);
                    parts.set(keyOfTile(column, row), part);
                    if (parts.size > MAX_PARTS) throw tooLong();
                }
            }
        }
    }
    return [...parts.values()];
}
