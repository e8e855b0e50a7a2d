// Floods the finished ground from a lake's basin, so that the shore follows all that lies above the lake in the list.
import type { Extent } from "../../../../core/box.js";
import type { ExactGround, Surroundings } from "../../model/solver.js";
import { findPoolsAsync } from "../lake/findPools.js";
import { FloodRange, NEIGHBOUR_COLUMNS, NEIGHBOUR_ROWS } from "../lake/floodRange.js";
import type { LakeShore, SolvedLake } from "../lake/lake.js";
import { wallsOfRivers } from "./riverWalls.js";
import { forEachSample, maskOf, MOST_SAMPLES, type SampleList, type SampleMask } from "../lake/sampleMask.js";
import { describeLowering } from "../lake/solve.js";
import { traceOutline } from "./traceOutline.js";

/** The basin is loaded in bands of this many rows. */
const BAND = 32;
const FILLED_IN = "The lake has no water: the features or the sculpting above it in the list have filled or drained its basin.";

/**
 * Finds where a lake meets the finished ground. It runs in the worker, after every feature has been solved. The ground has all
 * layers, and the neighbours are the rivers near the lake.
 */
export async function solveShoreAsync({ spec, solution }: SolvedLake, { ground, neighbours }: Surroundings): Promise<LakeShore> {
    const { level, mask: basin } = solution;
    if (basin.runs.length === 0) return { level, mask: basin, outline: new Float64Array(), warnings: [] };
    const isWall = wallsOfRivers(solution, neighbours);
    const range = new FloodRange(ground, spec, isWall);
    await ground.loadAsync(bandsOver(basin, range));
    const wet = await spreadAsync(range, basin, level);
    if (wet) return shoreOf(wet, level, ground, []);

    const { column, row } = findDeepest(basin, ground);
    const [pool] = await findPoolsAsync(new FloodRange(ground, spec, isWall), column, row, level);
    if (!pool?.holdsSeed) return shoreOf({ columns: [], rows: [] }, level, ground, []);
    return shoreOf(pool, pool.level, ground, pool.level < level ? [describeLowering(pool, level)] : []);
}

function shoreOf(wet: SampleList, level: number, ground: ExactGround, warnings: string[]): LakeShore {
    const mask = maskOf(wet, ground.lattice);
    return { level, mask, outline: traceOutline(mask, level, ground), warnings: wet.rows.length > 0 ? warnings : [FILLED_IN] };
}

function bandsOver({ firstRow, rowStarts, runs }: SampleMask, range: FloodRange): Extent[] {
    const bands: Extent[] = [];
    for (let start = 0; start < rowStarts.length - 1; start += BAND) {
        const end = Math.min(start + BAND, rowStarts.length - 1);
        const columns = runs.slice(rowStarts[start], rowStarts[end]).sort();
        bands.push(range.boxOver(columns[0] - 1, firstRow + start - 1, columns[columns.length - 1] + 1, firstRow + end));
    }
    return bands;
}

/**
 * The samples under the level that are joined to the basin, or undefined if the water gets away. The whole basin is the seed, so a
 * causeway leaves water on both of its sides.
 */
async function spreadAsync(range: FloodRange, basin: SampleMask, level: number): Promise<SampleList | undefined> {
    const columns: number[] = [];
    const rows: number[] = [];
    forEachSample(basin, (column, row) => {
        if (!(range.heightAt(column, row) < level) || !range.enter(column, row)) return;
        columns.push(column);
        rows.push(row);
    });
    for (let at = 0; at < rows.length; at++) {
        if (at >= MOST_SAMPLES || range.isBeyondRadius(columns[at], rows[at])) return undefined;
        for (let side = 0; side < 6; side++) {
            const column = columns[at] + NEIGHBOUR_COLUMNS[side];
            const row = rows[at] + NEIGHBOUR_ROWS[side];
            if (range.needsLoading(column, row)) await range.loadAroundAsync(column, row);
            if (!range.enter(column, row)) continue;
            const height = range.heightAt(column, row);
            if (Number.isNaN(height)) return undefined;
            if (height >= level) continue;
            columns.push(column);
            rows.push(row);
        }
    }
    return { columns, rows };
}

function findDeepest(basin: SampleMask, ground: ExactGround): { column: number; row: number } {
    let deepest = { column: basin.runs[0], row: basin.firstRow, height: Infinity };
    forEachSample(basin, (column, row) => {
        const height = ground.sampleAt(column, row);
        if (height < deepest.height) deepest = { column, row, height };
    });
    return deepest;
}
