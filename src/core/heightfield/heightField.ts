import type { HeightEdits, SampleRange } from "./heightEdits.js";
import type { Hold } from "../exactSurface.js";
import type { Extent } from "../box.js";
import type { Lattice, SampleWindow, Samples, Square } from "./lattice.js";
import type { FieldLayers, Overlay } from "./stack/overlay.js";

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
    /** The window's heights, copied over as many tasks as that needs, or generated. With `isBare`, they are the source's. */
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
    /** The features' layers, which lie under and over the edits. */
    layers?: FieldLayers;
    /** Its samples lie between those of a coarser grid, so reading more of them finds no more detail. */
    readonly isInterpolated?: boolean;
    /** The source's heights, beneath the edits and the layers; NaN where they are not exact. */
    readBelow(range: SampleRange): Float32Array;
    /** Brings the exact surface up to date, after the edits in a range have changed. */
    applyEdits(range: SampleRange): void;
    /** A field without `readWindow` has this: what a job must lay over the source's heights in a window. */
    overlayOf?(area: SampleWindow): Overlay;
    /**
     * A field with `readWindow` has this. It takes all the composed heights of one tile, whose key is that of `edits`.
     * Without `hasLayers`, they are what the source and the edits alone give.
     */
    showTile?(key: number, range: SampleRange, heights: Float32Array, hasLayers: boolean): void;
}
