import type { PreparedGrid } from "../../core/heightfield/prepareGrid.js";

/** Copies a grid's samples into shared memory, so that every worker can read them without a copy of its own. */
export function shareGrid(grid: PreparedGrid): PreparedGrid {
    const { heights, smoothing, smoothingUnit } = grid.samples;
    const share = <Values extends Float32Array | Int8Array>(values: Values): Values => {
        const copy = new (values.constructor as new (buffer: SharedArrayBuffer) => Values)(
            new SharedArrayBuffer(values.byteLength),
        );
        copy.set(values);
        return copy;
    };
    return { ...grid, samples: { heights: share(heights), smoothing: smoothing && share(smoothing), smoothingUnit } };
}
