import { SKYLINE_BLOCKS } from "../tree/chunkData.js";

/** The least and greatest height in each block of a grid. Both are NaN in a block that has a hole. */
export function measureSkyline(heights: Float32Array, columns: number, rows: number): Float32Array {
    const skyline = new Float32Array(2 * SKYLINE_BLOCKS ** 2);
    // Blocks divide the distance, not the steps, so a short last step can move a block back by one.
    const startOf = (block: number, samples: number): number =>
        Math.max(Math.floor((block * (samples - 1)) / SKYLINE_BLOCKS) - 1, 0);
    const endOf = (block: number, samples: number): number => Math.ceil(((block + 1) * (samples - 1)) / SKYLINE_BLOCKS);
    for (let z = 0, at = 0; z < SKYLINE_BLOCKS; z++) {
        for (let x = 0; x < SKYLINE_BLOCKS; x++, at += 2) {
            const left = startOf(x, columns);
            const right = endOf(x, columns);
            skyline[at] = Infinity;
            skyline[at + 1] = -Infinity;
            for (let row = startOf(z, rows), far = endOf(z, rows); row <= far; row++)
                widenRange(skyline, at, heights, row * columns + left, row * columns + right);
        }
    }
    return skyline;
}

function widenRange(ranges: Float32Array, at: number, heights: Float32Array, first: number, last: number): void {
    let least = ranges[at];
    let greatest = ranges[at + 1];
    for (let sample = first; sample <= last; sample++) {
        least = Math.min(least, heights[sample]);
        greatest = Math.max(greatest, heights[sample]);
    }
    ranges[at] = least;
    ranges[at + 1] = greatest;
}
