import { describe } from "../settings.js";
import { TerrainError } from "../terrainError.js";
import type { Lattice, SampleWindow } from "./lattice.js";

/** Height in metres at a point. `step` is the spacing of the samples being taken, so finer detail may be left out. */
export interface Generator {
    (x: number, z: number, step: number): number;
    /** Writes the heights of a whole row, where that is faster. They are not checked. */
    readRow?(xs: Float64Array, z: number, step: number, heights: Float32Array): void;
}

/** Heights beyond this would not survive the trip through 32-bit floats and the triangulation. */
export const MAX_HEIGHT = 1e7;

/** Samples a generator over a window. NaN is a hole. */
export function generateWindow(generator: Generator, lattice: Lattice, { stride, columns, rows }: SampleWindow): Float32Array {
    const heights = new Float32Array(columns.length * rows.length);
    const step = stride * lattice.cellX;
    const xs = columns.map((column) => lattice.originX + column * lattice.cellX);
    for (let row = 0; row < rows.length; row++) {
        const z = lattice.originZ + rows[row] * lattice.cellZ;
        const start = row * columns.length;
        if (generator.readRow) {
            generator.readRow(xs, z, step, heights.subarray(start));
            continue;
        }
        for (let column = 0; column < columns.length; column++) {
            const x = xs[column];
            const height = generator(x, z, step);
            if (typeof height !== "number" || Math.abs(height) > MAX_HEIGHT) {
                throw new TerrainError(
                    `The height function returned ${describe(height)} at (${x}, ${z}); it must return a number of metres.`,
                );
            }
            heights[start + column] = height;
        }
    }
    return heights;
}
