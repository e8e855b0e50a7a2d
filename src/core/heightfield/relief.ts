import type { Lattice, SampleWindow, Samples } from "./lattice.js";

/** A window's ground as shading sees it: without terraces, and with holes painted over so that their rims have sane normals. */
export interface Relief {
    heights: Float32Array;
    /** Rise per metre along x and z, for each cell. */
    slopeX: Float32Array;
    slopeZ: Float32Array;
}

export function reliefOf(samples: Samples, { columns, rows }: SampleWindow, lattice: Lattice): Relief {
    const { smoothing, smoothingUnit = 0 } = samples;
    const across = columns.length;
    let heights = smoothing ? samples.heights.map((height, at) => height + smoothing[at] * smoothingUnit) : samples.heights;
    if (heights.includes(NaN)) heights = withHolesFilled(heights, across);

    const slopeX = new Float32Array((across - 1) * (rows.length - 1));
    const slopeZ = new Float32Array(slopeX.length);
    const perX = columns.map((column, step) => 0.5 / ((columns[step + 1] - column) * lattice.cellX));
    for (let row = 0, cell = 0; row < rows.length - 1; row++) {
        const perZ = 0.5 / ((rows[row + 1] - rows[row]) * lattice.cellZ);
        for (let column = 0, at = row * across; column < across - 1; column++, cell++, at++) {
            const rising = heights[at + across + 1] - heights[at];
            const falling = heights[at + 1] - heights[at + across];
            slopeX[cell] = (rising + falling) * perX[column];
            slopeZ[cell] = (rising - falling) * perZ;
        }
    }
    return { heights, slopeX, slopeZ };
}

/** Floods each hole from its rim inwards. A window that is all hole becomes level. */
export function withHolesFilled(source: Float32Array, across: number): Float32Array {
    const heights = source.slice();
    const queue = new Int32Array(heights.length);
    let end = 0;
    for (let at = 0; at < heights.length; at++) if (!Number.isNaN(heights[at])) queue[end++] = at;
    if (end === 0) return heights.fill(0);
    const spread = (from: number, to: number): void => {
        if (!Number.isNaN(heights[to])) return;
        heights[to] = heights[from];
        queue[end++] = to;
    };
    for (let next = 0; next < end; next++) {
        const at = queue[next];
        if (at % across > 0) spread(at, at - 1);
        if (at % across < across - 1) spread(at, at + 1);
        if (at >= across) spread(at, at - across);
        if (at + across < heights.length) spread(at, at + across);
    }
    return heights;
}
