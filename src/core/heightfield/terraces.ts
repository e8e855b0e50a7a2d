// A file with few levels stores a gentle slope as a stair. The true ground lay within half a step of each stored value, so shading
// uses the smoothest surface that does: blur, pull back into that range, repeat. Working from a coarse copy to the full grid
// carries the slope across treads of any width in a few passes.
import type { HeightGrid } from "../heightGrid.js";
import type { Samples } from "./lattice.js";

/** A step that tilts a cell by less than this slope does not show. */
const VISIBLE_SLOPE = 0.02;
/** Treads up to about 2 to this power cells wide are smoothed. */
const LEVELS = 5;
/** In steps. Exactly a half would pin the surface to every corner of the stair, and leave a crease there. */
const REACH = 0.7;

interface Level {
    values: Float32Array;
    columns: number;
    rows: number;
}

export function smoothTerraces(
    { heights, columns, rows, step }: HeightGrid,
    cell: number,
): Pick<Samples, "smoothing" | "smoothingUnit"> {
    if (step / cell < VISIBLE_SLOPE) return {};
    const smooth = relax({ values: heights, columns, rows }, step * REACH, LEVELS);
    const smoothingUnit = (step * REACH) / 127;
    return { smoothing: differences(smooth, heights, 1 / smoothingUnit), smoothingUnit };
}

function differences(smooth: Float32Array, heights: Float32Array, unitsPerMetre: number): Int8Array {
    const result = new Int8Array(heights.length);
    for (let at = 0; at < result.length; at++) result[at] = Math.floor((smooth[at] - heights[at]) * unitsPerMetre + 0.5);
    return result;
}

function relax(level: Level, reach: number, levelsLeft: number): Float32Array {
    const { values, columns, rows } = level;
    let smooth: Float32Array;
    if (levelsLeft > 0 && Math.min(columns, rows) > 4) {
        const coarse = halved(level);
        coarse.values = relax(coarse, reach, levelsLeft - 1);
        smooth = doubled(coarse, level, reach);
    } else {
        smooth = values.slice();
    }
    // Coarse levels are cheap, and decide the slope of wide treads.
    for (let pass = levelsLeft === LEVELS ? 2 : 4; pass > 0; pass--) blurWithin(smooth, level, reach);
    return smooth;
}

/** Every other sample, each the mean of its neighbours along both axes. A sample on the border is not moved across it. */
function halved({ values, columns, rows }: Level): Level {
    const coarseColumns = (columns + 1) >> 1;
    const coarseRows = (rows + 1) >> 1;
    const coarse = new Float32Array(coarseColumns * coarseRows);
    for (let row = 0, to = 0; row < rows; row += 2) {
        const down = row > 0 && row < rows - 1 ? columns : 0;
        for (let column = 0, at = row * columns; column < columns; column += 2, at += 2) {
            const right = column > 0 && column < columns - 1 ? 1 : 0;
            const diagonals =
                values[at - down - right] + values[at - down + right] + values[at + down - right] + values[at + down + right];
            const sides = values[at - right] + values[at + right] + values[at - down] + values[at + down];
            coarse[to++] = (4 * values[at] + 2 * sides + diagonals) / 16;
        }
    }
    return { values: coarse, columns: coarseColumns, rows: coarseRows };
}

function doubled(coarse: Level, { values, columns, rows }: Level, reach: number): Float32Array {
    const result = new Float32Array(values.length);
    for (let row = 0, at = 0; row < rows; row++) {
        const near = (row >> 1) * coarse.columns;
        const far = Math.min((row + 1) >> 1, coarse.rows - 1) * coarse.columns;
        for (let column = 0; column < columns; column++, at++) {
            const left = column >> 1;
            const right = Math.min((column + 1) >> 1, coarse.columns - 1);
            const sum =
                coarse.values[near + left] + coarse.values[near + right] + coarse.values[far + left] + coarse.values[far + right];
            result[at] = within(sum / 4, values[at], reach);
        }
    }
    return result;
}

function blurWithin(smooth: Float32Array, { values, columns, rows }: Level, reach: number): void {
    for (let row = 0; row < rows; row++) {
        const down = row > 0 && row < rows - 1 ? columns : 0;
        const first = row * columns;
        const last = first + columns - 1;
        const blur = (at: number, right: number): void => {
            const sum = smooth[at - right] + smooth[at + right] + smooth[at - down] + smooth[at + down];
            smooth[at] = within(sum / 4, values[at], reach);
        };
        blur(first, 0);
        // Taking every other sample means that none has to wait for the one before it.
        for (let at = first + 1; at < last; at += 2) blur(at, 1);
        for (let at = first + 2; at < last; at += 2) blur(at, 1);
        blur(last, 0);
    }
}

/** Beside a hole the value is NaN, and the stored height stands. */
function within(value: number, stored: number, reach: number): number {
    const held = Math.min(Math.max(value, stored - reach), stored + reach);
    return Number.isNaN(held) ? stored : held;
}
