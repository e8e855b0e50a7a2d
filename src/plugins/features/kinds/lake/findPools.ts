// A priority flood. From a seed it always takes the lowest sample beside those that it has, so it runs downhill, fills each hollow
// that it meets, and leaves by the lowest pass. A sample is under water if a later one is higher.
import { NEIGHBOUR_COLUMNS, NEIGHBOUR_ROWS, type Escape, type FloodRange } from "./floodRange.js";
import { LowestFirst } from "./lowestFirst.js";
import { MOST_SAMPLES, type SampleList } from "./sampleMask.js";

/** A hollow that the flood has filled. */
export interface Pool extends SampleList {
    level: number;
    /** The height of its lowest sample. */
    floor: number;
    /** The sum of its samples' depths. */
    volume: number;
    holdsSeed: boolean;
    /** What keeps it from rising: the wanted level, a pass in its rim, or an escape that it reaches. */
    limit: "level" | "pass" | Escape;
}

interface Flood extends SampleList {
    readonly heights: number[];
    /** Indices into the three lists, in the order in which the flood took them. */
    readonly order: number[];
    limit: "level" | Escape;
}

/** The hollows that water from a seed would fill, from the first to the last. It stops at the first that holds `level`. */
export async function findPoolsAsync(range: FloodRange, column: number, row: number, level: number): Promise<Pool[]> {
    const { columns, rows, heights, order, limit } = await floodAsync(range, column, row, level);
    const pools: Pool[] = [];
    let end = order.length - 1;
    while (end > 0) {
        const isLast = end === order.length - 1;
        const rim = isLast && limit === "level" ? level : heights[order[end]];
        const pool: Pool = { columns: [], rows: [], level: rim, floor: rim, volume: 0, holdsSeed: false, limit: "pass" };
        if (isLast) pool.limit = limit;
        for (end--; end >= 0 && heights[order[end]] < rim; end--) {
            const sample = order[end];
            pool.columns.push(columns[sample]);
            pool.rows.push(rows[sample]);
            pool.floor = Math.min(pool.floor, heights[sample]);
            pool.volume += rim - heights[sample];
        }
        pool.holdsSeed = end < 0;
        if (pool.volume > 0) pools.push(pool);
    }
    return pools.reverse();
}

async function floodAsync(range: FloodRange, seedColumn: number, seedRow: number, level: number): Promise<Flood> {
    if (range.needsLoading(seedColumn, seedRow)) await range.loadAroundAsync(seedColumn, seedRow);
    const seedHeight = range.heightAt(seedColumn, seedRow);
    const flood: Flood = { columns: [seedColumn], rows: [seedRow], heights: [seedHeight], order: [], limit: "level" };
    if (Number.isNaN(seedHeight)) return flood;
    const { columns, rows, heights, order } = flood;
    const waiting = new LowestFirst();
    range.enter(seedColumn, seedRow);
    waiting.push(0, seedHeight);
    let isUnderLevel = false;
    while (waiting.size > 0) {
        const sample = waiting.pop();
        order.push(sample);
        if (isUnderLevel && heights[sample] >= level) break;
        isUnderLevel = heights[sample] < level;
        if (order.length >= MOST_SAMPLES) return { ...flood, limit: "size" };
        if (range.isBeyondRadius(columns[sample], rows[sample])) return { ...flood, limit: "radius" };
        for (let side = 0; side < 6; side++) {
            const column = columns[sample] + NEIGHBOUR_COLUMNS[side];
            const row = rows[sample] + NEIGHBOUR_ROWS[side];
            if (range.needsLoading(column, row)) await range.loadAroundAsync(column, row);
            if (!range.enter(column, row)) continue;
            const height = range.heightAt(column, row);
            if (Number.isNaN(height)) return { ...flood, limit: "edge" };
            waiting.push(heights.length, height);
            columns.push(column);
            rows.push(row);
            heights.push(height);
        }
    }
    return flood;
}
