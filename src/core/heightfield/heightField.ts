import type { HeightEdits, SampleRange } from "../edit/heightEdits.js";
import type { Hold } from "../exactSurface.js";
import type { Extent } from "../tree/box.js";
import type { Lattice, SampleWindow, Samples, Square } from "./lattice.js";

/** Heights on a lattice: a grid in memory, or a generator and the parts of it that are exact. */
export interface HeightField {
    readonly lattice: Lattice;
    /** Holds all that is exact: x and z in cells, y in metres. Its corner is that of a block at every level that has ranges. */
    readonly exactCells: Extent;
    /** Writes bounds on the heights in the block of 2 to the power `level` cells that starts at this cell. */
    readRange(level: number, column: number, row: number, range: Float64Array): void;
    /** Writes a cell's four corners in the order of `heightInCell`. Returns false if they are not exact yet. */
    readCell(column: number, row: number, corners: Float64Array): boolean;
    /** Copies the window's samples, if they are in memory. */
    readWindow?(samples: SampleWindow): Samples;
    /** The window's heights, copied over as many tasks as that needs, or generated; then without the edits if `isBare`. */
    readHeightsAsync(samples: SampleWindow, isBare?: boolean): Promise<Float32Array>;
    /** How far the exact surface lies from that of every `stride`th sample, if it is known. */
    residual?(square: Square, stride: number): number;
    hold?(): Hold;
    readonly maxHoldRadius?: number;
    dispose?(): void;
}

export interface EditableField extends HeightField {
    /** Every read lays these over the source. */
    readonly edits: HeightEdits;
    /** NaN where it is not exact. */
    readExact(range: SampleRange): Float32Array;
    /** Replaces each height of a range in the exact copy, where there is one. */
    rewrite(range: SampleRange, change: Rewrite): void;
}

export type Rewrite = (column: number, row: number, height: number) => number;
