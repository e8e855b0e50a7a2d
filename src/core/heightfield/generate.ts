import { describe } from "../settings.js";
import { TerrainError } from "../terrainError.js";
import type { Lattice, SampleWindow } from "./lattice.js";

/** Height in metres at a point. `step` is the spacing of the samples being taken, so finer detail may be left out. */
export type Generator = (x: number, z: number, step: number) => number;

/** Heights beyond this would not survive the trip through 32-bit floats and the triangulation. */
export const MAX_HEIGHT = 1e7;

/** Samples a generator over a window. NaN is a hole. */
export function generateWindow(generator: Generator, lattice: Lattice, { stride, columns, rows }: SampleWindow): Float32Array {
    const heights = new Float32Array(columns.length * rows.length);
    const step = stride * lattice.cellX;
    for (let row = 0, at = 0; row < rows.length; row++) {
        const z = lattice.originZ + rows[row] * lattice.cellZ;
        for (let column = 0; column < columns.length; column++) {
            const x = lattice.originX + columns[column] * lattice.cellX;
            const height = generator(x, z, step);
            if (typeof height !== "number" || Math.abs(height) > MAX_HEIGHT) {
                throw new TerrainError(
                    `The height function returned ${describe(height)} at (${x}, ${z}); it must return a number of metres.`,
                );
            }
            heights[at++] = height;
        }
    }
    return heights;
}
