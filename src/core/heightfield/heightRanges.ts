import type { SampleRange } from "./heightEdits.js";

/** Blocks of the finest level have 2 to this power cells a side. */
export const FINEST_RANGE_LEVEL = 3;

/** For each level of square blocks, doubling in size up to the whole grid: the least and greatest height in each. */
export type HeightRanges = { across: number; ranges: Float32Array }[];

/** A block that is all hole has its least above its greatest. */
export function measureRanges(heights: Float32Array, columns: number, rows: number): HeightRanges {
    const levels: HeightRanges = [];
    for (let size = 1 << FINEST_RANGE_LEVEL; levels.at(-1)?.ranges.length !== 2; size *= 2) {
        const across = Math.ceil((columns - 1) / size);
        levels.push({ across, ranges: new Float32Array(2 * across * Math.ceil((rows - 1) / size)) });
    }
    remeasureRanges(levels, heights, columns, { left: 0, right: columns - 1, near: 0, far: rows - 1 });
    return levels;
}

/** After these samples have changed. */
function remeasureRanges(levels: HeightRanges, heights: Float32Array, columns: number, range: SampleRange): void {
    levels.forEach(({ across, ranges }, index) => {
        const level = FINEST_RANGE_LEVEL + index;
        const lastX = Math.min(range.right >> level, across - 1);
        const lastZ = Math.min(range.far >> level, ranges.length / 2 / across - 1);
        for (let z = Math.max(range.near - 1, 0) >> level; z <= lastZ; z++) {
            for (let x = Math.max(range.left - 1, 0) >> level; x <= lastX; x++) {
                if (index === 0) measureBlock(heights, columns, x << level, z << level, ranges, 2 * (z * across + x));
                else joinBlocks(levels[index - 1], 2 * x, 2 * z, ranges, 2 * (z * across + x));
            }
        }
    });
}

function measureBlock(
    heights: Float32Array,
    columns: number,
    left: number,
    top: number,
    ranges: Float32Array,
    block: number,
): void {
    const side = (1 << FINEST_RANGE_LEVEL) + 1;
    const count = Math.min(side, columns - left);
    const end = Math.min((top + side) * columns, heights.length);
    let least = Infinity;
    let greatest = -Infinity;
    for (let start = top * columns + left; start < end; start += columns) {
        let at = start;
        // Four at a time need no branch for each, unless one is a hole.
        for (; at + 4 <= start + count; at += 4) {
            const a = heights[at];
            const b = heights[at + 1];
            const c = heights[at + 2];
            const d = heights[at + 3];
            const low = Math.min(Math.min(a, b), Math.min(c, d));
            if (Number.isNaN(low)) break;
            least = Math.min(least, low);
            greatest = Math.max(greatest, Math.max(Math.max(a, b), Math.max(c, d)));
        }
        for (; at < start + count; at++) {
            const height = heights[at];
            if (height < least) least = height;
            if (height > greatest) greatest = height;
        }
    }
    ranges[block] = least;
    ranges[block + 1] = greatest;
}

function joinBlocks(finer: HeightRanges[number], left: number, top: number, ranges: Float32Array, block: number): void {
    ranges[block] = Infinity;
    ranges[block + 1] = -Infinity;
    for (let corner = 0; corner < 4; corner++) {
        const at = 2 * ((top + (corner >> 1)) * finer.across + left + (corner & 1));
        if (left + (corner & 1) >= finer.across || at >= finer.ranges.length) continue;
        ranges[block] = Math.min(ranges[block], finer.ranges[at]);
        ranges[block + 1] = Math.max(ranges[block + 1], finer.ranges[at + 1]);
    }
}

/** Changes the part of a range that lies in a grid whose first sample is at `corner`, and measures that part again. */
export function rewriteGrid(
    grid: { heights: Float32Array; ranges: HeightRanges },
    columns: number,
    corner: [number, number],
    range: SampleRange,
    heightOf: (column: number, row: number, at: number) => number,
): void {
    const { heights, ranges } = grid;
    const left = Math.max(range.left - corner[0], 0);
    const right = Math.min(range.right - corner[0], columns - 1);
    const near = Math.max(range.near - corner[1], 0);
    const far = Math.min(range.far - corner[1], heights.length / columns - 1);
    for (let row = near; row <= far; row++) {
        for (let column = left, at = row * columns + left; column <= right; column++, at++)
            heights[at] = heightOf(corner[0] + column, corner[1] + row, at);
    }
    remeasureRanges(ranges, heights, columns, { left, right, near, far });
}

/** Writes the range of the block of 2 to the power `level` cells that starts at this cell. */
export function readRange(levels: HeightRanges, level: number, column: number, row: number, result: Float64Array): void {
    const { across, ranges } = levels[Math.min(level - FINEST_RANGE_LEVEL, levels.length - 1)];
    const at = 2 * ((row >> level) * across + (column >> level));
    result[0] = ranges[at];
    result[1] = ranges[at + 1];
}
