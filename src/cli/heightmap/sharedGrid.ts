import type { PreparedGrid } from "../../core/heightfield/prepareGrid.js";

/** A grid whose samples every worker reads in place. */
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
