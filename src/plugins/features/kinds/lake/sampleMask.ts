// A set of a heightfield's samples, kept as runs along each row, so that its size follows its outline and not its area.
import type { Extent } from "../../../../core/box.js";
import type { Lattice } from "../../../../core/heightfield/lattice.js";

export interface SampleMask {
    readonly lattice: Pick<Lattice, "originX" | "originZ" | "cellX" | "cellZ">;
    readonly firstRow: number;
    /** Where each row's runs start in `runs`, and then where the last row's end. */
    readonly rowStarts: Int32Array;
    /** The first and last column of each run, from left to right. */
    readonly runs: Int32Array;
}

export function hasSample({ firstRow, rowStarts, runs }: SampleMask, column: number, row: number): boolean {
    const index = row - firstRow;
    if (!(index >= 0 && index < rowStarts.length - 1)) return false;
    for (let at = rowStarts[index]; at < rowStarts[index + 1] && runs[at] <= column; at += 2)
        if (column <= runs[at + 1]) return true;
    return false;
}

/** Whether the ground's triangle at a place has a corner in the mask. */
export function coversPlace(mask: SampleMask, x: number, z: number): boolean {
    const across = (x - mask.lattice.originX) / mask.lattice.cellX;
    const along = (z - mask.lattice.originZ) / mask.lattice.cellZ;
    const column = Math.floor(across);
    const row = Math.floor(along);
    const corner = across - column + (along - row) > 1 ? 1 : 0;
    return hasSample(mask, column + corner, row + corner) || hasSample(mask, column + 1, row) || hasSample(mask, column, row + 1);
}

/** The box round the mask's samples and the cells beside them, at one height. It is inside out if the mask is empty. */
export function boxOfMask({ lattice, firstRow, rowStarts, runs }: SampleMask, y: number): Extent {
    let left = Infinity;
    let right = -Infinity;
    for (const column of runs) {
        left = Math.min(left, column);
        right = Math.max(right, column);
    }
    return {
        minX: lattice.originX + (left - 1) * lattice.cellX,
        maxX: lattice.originX + (right + 1) * lattice.cellX,
        minY: y,
        maxY: y,
        minZ: lattice.originZ + (firstRow - 1) * lattice.cellZ,
        maxZ: lattice.originZ + (firstRow + rowStarts.length - 1) * lattice.cellZ,
    };
}

/** Calls `visit` for each sample, row by row. */
export function forEachSample({ firstRow, rowStarts, runs }: SampleMask, visit: (column: number, row: number) => void): void {
    for (let index = 0; index < rowStarts.length - 1; index++) {
        for (let at = rowStarts[index]; at < rowStarts[index + 1]; at += 2)
            for (let column = runs[at]; column <= runs[at + 1]; column++) visit(column, firstRow + index);
    }
}

/** The most samples that a lake may cover. */
export const MOST_SAMPLES = 4_000_000;

/** Whether data from a save is a mask of this grid, within the limit. */
export function isSampleMask(mask: SampleMask | undefined, grid: Lattice): boolean {
    if (!mask?.lattice || !(mask.rowStarts instanceof Int32Array) || !(mask.runs instanceof Int32Array)) return false;
    const { lattice, firstRow, rowStarts, runs } = mask;
    const isOnGrid = (["originX", "originZ", "cellX", "cellZ"] as const).every((name) => lattice[name] === grid[name]);
    if (!isOnGrid || !Number.isInteger(firstRow) || Math.abs(firstRow) > 2 ** 31) return false;
    const areRowsInOrder = rowStarts.every((start, index) => start % 2 === 0 && start >= (rowStarts[index - 1] ?? 0));
    let count = 0;
    for (let at = 0; at < runs.length; at += 2) count += Math.abs(runs[at + 1] - runs[at]) + 1;
    return areRowsInOrder && rowStarts.at(-1) === runs.length && count <= MOST_SAMPLES;
}

/** Samples in any order, each listed once. */
export interface SampleList {
    readonly columns: number[];
    readonly rows: number[];
}

export function maskOf({ columns, rows }: SampleList, { originX, originZ, cellX, cellZ }: SampleMask["lattice"]): SampleMask {
    const firstRow = rows.reduce((least, row) => Math.min(least, row), rows[0] ?? 0);
    const columnsByRow: number[][] = [];
    for (let at = 0; at < rows.length; at++) {
        columnsByRow[rows[at] - firstRow] ??= [];
        columnsByRow[rows[at] - firstRow].push(columns[at]);
    }
    const rowStarts = new Int32Array(columnsByRow.length + 1);
    const runs: number[] = [];
    for (let index = 0; index < columnsByRow.length; index++) {
        for (const column of Int32Array.from(columnsByRow[index] ?? []).sort()) {
            const continuesRun = runs.length > rowStarts[index] && runs[runs.length - 1] === column - 1;
            if (continuesRun) runs[runs.length - 1] = column;
            else runs.push(column, column);
        }
        rowStarts[index + 1] = runs.length;
    }
    return { lattice: { originX, originZ, cellX, cellZ }, firstRow, rowStarts, runs: Int32Array.from(runs) };
}
