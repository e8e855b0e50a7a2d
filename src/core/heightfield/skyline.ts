import { SKYLINE_BLOCKS } from "../tree/chunkData.js";
import type { Patch } from "./chunkGeometry.js";

/** The least and greatest height in each block of a patch, each widened by `error`. Undefined if the patch has a hole. */
export function measureSkyline({ columns, rows, heights }: Patch, error: number): Float32Array | undefined {
    const skyline = new Float32Array(2 * SKYLINE_BLOCKS ** 2);
    // Blocks divide the distance, not the steps, so a short last step can move a block back by one.
    const span = (block: number, last: number): number[] => [
        Math.max(Math.floor((block * last) / SKYLINE_BLOCKS) - 1, 0),
        Math.ceil(((block + 1) * last) / SKYLINE_BLOCKS),
    ];
    for (let block = 0; block < SKYLINE_BLOCKS ** 2; block++) {
        const [left, right] = span(block % SKYLINE_BLOCKS, columns.length - 1);
        const [near, far] = span(Math.floor(block / SKYLINE_BLOCKS), rows.length - 1);
        let least = Infinity;
        let greatest = -Infinity;
        for (let row = near; row <= far; row++) {
            for (let at = row * columns.length + left, end = at + right - left; at <= end; at++) {
                least = Math.min(least, heights[at]);
                greatest = Math.max(greatest, heights[at]);
            }
        }
        if (Number.isNaN(least)) return undefined;
        skyline.set([least - error, greatest + error], 2 * block);
    }
    return skyline;
}
