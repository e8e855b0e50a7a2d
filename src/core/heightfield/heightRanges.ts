/** Blocks of the finest level have 2 to this power cells a side. */
export const FINEST_RANGE_LEVEL = 3;

/** For each level of square blocks, doubling in size up to the whole grid: the least and greatest height in each. */
export type HeightRanges = { across: number; ranges: Float32Array }[];

/** A block that is all hole has its least above its greatest. */
export function measureRanges(heights: Float32Array, columns: number, rows: number): HeightRanges {
    const size = 1 << FINEST_RANGE_LEVEL;
    let [across, down] = [Math.ceil((columns - 1) / size), Math.ceil((rows - 1) / size)];
    const finest = new Float32Array(2 * across * down);
    for (let top = 0, block = 0; top < rows - 1; top += size) {
        const end = Math.min(top + size + 1, rows) * columns;
        for (let left = 0; left < columns - 1; left += size) {
            const count = Math.min(size + 1, columns - left);
            let least = Infinity;
            let greatest = -Infinity;
            for (let start = top * columns + left; start < end; start += columns) {
                for (let at = start; at < start + count; at++) {
                    const height = heights[at];
                    if (height < least) least = height;
                    if (height > greatest) greatest = height;
                }
            }
            finest[block++] = least;
            finest[block++] = greatest;
        }
    }
    const levels = [{ across, ranges: finest }];
    while (across > 1 || down > 1) {
        const finer = levels.at(-1)!;
        [across, down] = [Math.ceil(across / 2), Math.ceil(down / 2)];
        const ranges = new Float32Array(2 * across * down).map((_, at) => (at % 2 === 0 ? Infinity : -Infinity));
        for (let block = 0; block < finer.ranges.length / 2; block++) {
            const at = 2 * ((Math.floor(block / finer.across) >> 1) * across + ((block % finer.across) >> 1));
            ranges[at] = Math.min(ranges[at], finer.ranges[2 * block]);
            ranges[at + 1] = Math.max(ranges[at + 1], finer.ranges[2 * block + 1]);
        }
        levels.push({ across, ranges });
    }
    return levels;
}

/** Writes the range of the block of 2 to the power `level` cells that starts at this cell. */
export function readRange(levels: HeightRanges, level: number, column: number, row: number, result: Float64Array): void {
    const { across, ranges } = levels[Math.min(level - FINEST_RANGE_LEVEL, levels.length - 1)];
    const at = 2 * ((row >> level) * across + (column >> level));
    result[0] = ranges[at];
    result[1] = ranges[at + 1];
}
