// The sizes of an offset heightmap's quadtree.
import type { Lattice, Square } from "../heightfield/lattice.js";
import type { GridWindow } from "./offsetGrid.js";

/** A node this many cells wide is drawn exactly. */
export const LEAF_CELLS = 32;
/** The grid is measured in blocks this many cells wide. The root is at least one block. */
export const BLOCK_CELLS = 64;
/** Queries make the triangles of a patch this many cells wide at a time. */
export const PATCH_CELLS = 16;
/** A node is fitted to at most this many steps along each side. */
const WINDOW_STEPS = 256;

/** A rectangle of cells. */
export interface CellRange {
    column: number;
    row: number;
    columns: number;
    rows: number;
}

export function rootSizeOf({ lastColumn, lastRow }: Lattice): number {
    return 2 ** Math.ceil(Math.log2(Math.max(lastColumn, lastRow, BLOCK_CELLS)));
}

/** The cells between the samples that a node of this size is fitted to. */
export function strideOf(size: number): number {
    return Math.max(1, size / WINDOW_STEPS);
}

/** The samples of a square, as far as the lattice goes. Where it ends, the last step may be shorter. */
export function windowOfSquare(lattice: Lattice, { column, row, size }: Square, stride = strideOf(size)): GridWindow {
    const across = Math.ceil(Math.min(size, lattice.lastColumn - column) / stride) + 1;
    const down = Math.ceil(Math.min(size, lattice.lastRow - row) / stride) + 1;
    return { column, row, stride, across, down };
}

/** The quarters of a square that hold any cells. */
export function quartersOf(lattice: Lattice, { column, row, size }: Square): Square[] {
    const half = size / 2;
    return [0, 1, 2, 3]
        .map((quarter) => ({ column: column + (quarter & 1) * half, row: row + (quarter >> 1) * half, size: half }))
        .filter((square) => square.column < lattice.lastColumn && square.row < lattice.lastRow);
}

/** Whether a square, with `margin` more cells on each side, shares a cell with a range. */
export function touches({ column, row, size }: Square, cells: CellRange, margin: number): boolean {
    const isBeside = column - margin >= cells.column + cells.columns || cells.column >= column + size + margin;
    return !isBeside && row - margin < cells.row + cells.rows && cells.row < row + size + margin;
}
