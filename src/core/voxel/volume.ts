import type { Point } from "../point.js";

export const AIR = 0;
/** Bytes before a column's first cell: its margin, and padding that lets the mesher read four cells at a time. */
const LEAD = 4;

/** A box of cells, each holding a block id, with a margin of one cell all round. Columns run along y. */
export class Volume {
    public readonly cells: Uint8Array;
    /** From a cell to the next along x, y and z. */
    public readonly strides: [number, number, number];

    public constructor(public readonly size: Readonly<Point>) {
        const column = 4 * Math.ceil(size.y / 4) + 2 * LEAD;
        this.strides = [column, 1, column * (size.x + 2)];
        this.cells = new Uint8Array(this.strides[2] * (size.z + 2));
    }

    /** Each coordinate runs from -1 to the size. */
    public indexOf(x: number, y: number, z: number): number {
        return (x + 1) * this.strides[0] + (z + 1) * this.strides[2] + LEAD + y;
    }
}

/** The heights, in blocks, between which a world has blocks. `maxY` is the first that is always air. */
export interface Layers {
    minY: number;
    maxY: number;
}

/** Makes blocks a column at a time, which lets neighbouring cells share their work. */
export interface ColumnGenerator {
    /** Fills `column`, which holds air, upwards from the cell whose least corner is the block (x, y, z). A cell is `step` blocks wide. */
    (x: number, y: number, z: number, step: number, column: Uint8Array): void;
}
