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
    /** The index of the first point of each stretch that comes near. */
    stretches: number[];
}

/** Squares that cover all within `reach` of a path without overlapping, so that a long road costs its length and not its area. */
export function partsOfRoad(path: Point[], reach: number, lattice: Lattice): RoadPart[] {
    const { cellX, cellZ, lastColumn, lastRow } = lattice;
    const pace = Math.max(reach, (PART / 4) * Math.min(cellX, cellZ));
    const tooLong = (): TerrainError =>
        new TerrainError(`One path can cover at most ${MAX_PARTS * PART ** 2} samples: lay it in pieces.`);
    const parts = new Map<number, RoadPart>();
    for (let stretch = 0, walked = 0; stretch + 1 < path.length; stretch++) {
        const [from, to] = [path[stretch], path[stretch + 1]];
        const steps = Math.ceil(Math.hypot(to.x - from.x, to.z - from.z) / pace) || 1;
        if ((walked += steps) > MAX_STEPS) throw tooLong();
        for (let step = 0; step <= steps; step++) {
            const [x, z] = [from.x + ((to.x - from.x) * step) / steps, from.z + ((to.z - from.z) * step) / steps];
            const near = rangeOver(lattice, new Box(x, 0, z, x, 0, z).grow(reach + pace / 2));
            for (let row = near ? Math.floor(near.near / PART) : 0; near && row * PART <= near.far; row++) {
                for (let column = Math.floor(near.left / PART); column * PART <= near.right; column++) {
                    const range = {
                        left: column * PART,
                        right: Math.min((column + 1) * PART - 1, lastColumn),
                        near: row * PART,
                        far: Math.min((row + 1) * PART - 1, lastRow),
                    };
                    const part = parts.get(keyOfTile(column, row)) ?? { range, stretches: [] };
                    if (part.stretches.at(-1) !== stretch) part.stretches.push(stretch);
                    if (parts.set(keyOfTile(column, row), part).size > MAX_PARTS) throw tooLong();
                }
            }
        }
    }
    return [...parts.values()];
}
