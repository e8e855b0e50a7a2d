import type { Lattice, SampleWindow, Samples } from "./lattice.js";
import { scratch } from "./scratch.js";

/** A window's ground as shading sees it: without terraces, and with holes painted over so that their rims have sane normals. */
export interface Relief {
    heights: Float32Array;
    /** Rise per metre along x and z, for each cell. */
    slopeX: Float32Array;
    slopeZ: Float32Array;
}

export function reliefOf(samples: Samples, area: SampleWindow, lattice: Lattice): Relief {
    const { columns, rows } = area;
    const across = columns.length;
    const heights = smoothedHeights(samples);
    const slopeX = scratch("cell slopes x", (across - 1) * (rows.length - 1));
    const slopeZ = scratch("cell slopes z", slopeX.length);
    const perX = columns.map((column, step) => 0.5 / ((columns[step + 1] - column) * lattice.cellX));
    const relief = { heights, slopeX, slopeZ };
    let sum = 0;
    for (let row = 0; row < rows.length - 1; row++)
        sum += measureSlopes(relief, row, perX, 0.5 / ((rows[row + 1] - rows[row]) * lattice.cellZ));
    // Holes are rare, and looking for them first would take as long as measuring the slopes.
    const hasHoles = Number.isNaN(sum) && heights.includes(NaN);
    return hasHoles ? reliefOf({ heights: withHolesFilled(heights, across) }, area, lattice) : relief;
}

function smoothedHeights({ heights, smoothing, smoothingUnit = 0 }: Samples): Float32Array {
    if (!smoothing) return heights;
    const result = scratch("smoothed", heights.length);
    for (let at = 0; at < result.length; at++) result[at] = heights[at] + smoothing[at] * smoothingUnit;
    return result;
}

/** Returns NaN if the row's cells touch a hole. */
function measureSlopes({ heights, slopeX, slopeZ }: Relief, row: number, perX: Float64Array, perZ: number): number {
    const across = perX.length;
    let sum = 0;
    let near = heights[row * across];
    let far = heights[row * across + across];
    for (let column = 0, at = row * across + 1, cell = row * (across - 1); column < across - 1; column++, cell++, at++) {
        const rising = heights[at + across] - near;
        const falling = heights[at] - far;
        sum += rising + falling;
        slopeX[cell] = (rising + falling) * perX[column];
        slopeZ[cell] = (rising - falling) * perZ;
        near = heights[at];
        far = heights[at + across];
    }
    return sum;
}

/** For each cell, how much the gradient falls for each metre, from `reach` cells of the lattice before it to as many after. */
export function bendsOf(relief: Relief, { columns, rows, stride }: SampleWindow, lattice: Lattice, reach: number): Float32Array {
    const bends = scratch("cell bends", relief.slopeX.length);
    const steps = Math.round(reach / stride) | 0;
    const perX = 0.5 / (steps * stride * lattice.cellX);
    const perZ = 0.5 / (steps * stride * lattice.cellZ);
    for (let row = 0; row < rows.length - 1; row++) measureBends(relief, columns.length - 1, row, steps, perX, perZ, bends);
    return bends;
}

function measureBends(
    { slopeX, slopeZ }: Relief,
    across: number,
    row: number,
    steps: number,
    perX: number,
    perZ: number,
    bends: Float32Array,
): void {
    const start = row * across;
    const last = start + across - 1;
    const south = Math.min(steps * across, start);
    const north = Math.min(steps * across, bends.length - last - 1);
    for (let at = start; at <= last; at++) {
        const alongX = slopeX[Math.max(at - steps, start)] - slopeX[Math.min(at + steps, last)];
        bends[at] = alongX * perX + (slopeZ[at - south] - slopeZ[at + north]) * perZ;
    }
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
