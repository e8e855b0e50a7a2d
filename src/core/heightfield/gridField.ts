import {
    dropLevelledSmoothing,
    EDIT_TILE,
    editsIn,
    forEachInTiles,
    heightInTile,
    rangeOfTile,
    windowOf,
    type HeightEdits,
    type SampleRange,
    type TilePlace,
} from "./heightEdits.js";
import { Box } from "../box.js";
import type { EditableField } from "./heightField.js";
import { readRange, rewriteGrid } from "./heightRanges.js";
import { type Lattice, type SampleWindow, type Samples, type Square } from "./lattice.js";
import type { PreparedGrid } from "./prepareGrid.js";
import { readGentlyAsync } from "./readGently.js";
import { blocksOver, measureBlock, residualOver } from "./residuals.js";
import type { FieldLayers } from "./stack/overlay.js";

/** A whole grid in memory, with the edits and the layers laid over it: exact everywhere. */
export class GridField implements EditableField {
    public readonly edits: HeightEdits = new Map();
    public layers?: FieldLayers;
    public readonly lattice: Lattice;
    public readonly exactCells: Box;
    private readonly _heights: Float32Array;
    private readonly _across: number;
    /** The source's heights in each tile that something has been laid over, by the same keys. */
    private readonly _covered = new Map<number, TilePlace & { below: Float32Array }>();
    /** Blocks whose residuals wait to be measured again until a coarse node asks. */
    private readonly _unmeasured = new Set<number>();

    public constructor(private readonly _grid: PreparedGrid) {
        this.lattice = _grid.lattice;
        this._heights = _grid.samples.heights;
        this._across = _grid.lattice.lastColumn + 1;
        const [least, greatest] = _grid.ranges.at(-1)!.ranges;
        this.exactCells = new Box(0, least, 0, _grid.lattice.lastColumn, greatest, _grid.lattice.lastRow);
    }

    public readRange(level: number, column: number, row: number, range: Float64Array): void {
        readRange(this._grid.ranges, level, column, row, range);
    }

    public readCell(column: number, row: number, corners: Float64Array): boolean {
        const at = row * this._across + column;
        corners[0] = this._heights[at];
        corners[1] = this._heights[at + 1];
        corners[2] = this._heights[at + this._across];
        corners[3] = this._heights[at + this._across + 1];
        return true;
    }

    public readWindow(area: SampleWindow): Samples {
        const { heights, smoothing, smoothingUnit, flow, sediment } = this._grid.samples;
        const count = area.columns.length * area.rows.length;
        const samples = {
            heights: this._copy(heights, new Float32Array(count), area),
            smoothing: smoothing && this._copy(smoothing as Int8Array, new Int8Array(count), area),
            smoothingUnit,
            flow: flow && this._copy(flow, new Uint8Array(count), area),
            sediment: sediment && this._copy(sediment, new Uint8Array(count), area),
        };
        dropLevelledSmoothing(samples, area, this.edits);
        this.layers?.clearBeds(samples, area);
        return samples;
    }

    public readHeightsAsync(area: SampleWindow, isBare = false): Promise<Float32Array> {
        return readGentlyAsync(area, (strip, heights) => {
            this._copy(this._heights, heights, strip);
            if (isBare) this._uncover(heights, strip);
        });
    }

    public residual(square: Square, stride: number): number {
        if (stride === 1) return 0;
        const cell = Math.max(this.lattice.cellX, this.lattice.cellZ);
        for (const block of this._unmeasured) measureBlock(this._grid.residuals, block, this._heights, this._across, cell);
        this._unmeasured.clear();
        return residualOver(this._grid.residuals, square, stride);
    }

    public readBelow(range: SampleRange): Float32Array {
        const area = windowOf(range);
        const heights = this._copy(this._heights, new Float32Array(area.columns.length * area.rows.length), area);
        this._uncover(heights, area);
        return heights;
    }

    /** Takes the samples of another grid of the same size, and keeps its edits over them. */
    public replace({ samples }: PreparedGrid): void {
        Object.assign(this._grid.samples, { ...samples, heights: this._heights });
        this._covered.clear();
        const whole = { left: 0, right: this.lattice.lastColumn, near: 0, far: this.lattice.lastRow };
        this._rewrite(whole, (_column, _row, at) => samples.heights[at]);
        this.applyEdits(whole);
    }

    public applyEdits(range: SampleRange): void {
        for (const [key, tile] of editsIn(this.edits, range)) {
            const whole = rangeOfTile(tile, this.lattice);
            this._cover(key, whole);
            const { below } = this._covered.get(key)!;
            const left = Math.max(whole.left, range.left);
            const right = Math.min(whole.right, range.right);
            const near = Math.max(whole.near, range.near);
            const far = Math.min(whole.far, range.far);
            this._rewrite({ left, right, near, far }, (column, row) => {
                const inTile = (row - tile.row) * EDIT_TILE + column - tile.column;
                return heightInTile(tile, inTile, below[inTile]);
            });
        }
        this.layers?.layAgain(range);
    }

    public showTile(key: number, range: SampleRange, heights: Float32Array, hasLayers: boolean): void {
        if (hasLayers || this.edits.has(key)) this._cover(key, range);
        else this._covered.delete(key);
        this._rewrite(range, (column, row) => heights[(row - range.near) * EDIT_TILE + column - range.left]);
    }

    private _cover(key: number, { left, right, near, far }: SampleRange): void {
        if (this._covered.has(key)) return;
        const below = new Float32Array(EDIT_TILE ** 2);
        for (let row = near; row <= far; row++)
            below.set(
                this._heights.subarray(row * this._across + left, row * this._across + right + 1),
                (row - near) * EDIT_TILE,
            );
        this._covered.set(key, { column: left, row: near, below });
    }

    /** Puts the source's heights back into a copy of a window. */
    private _uncover(heights: Float32Array, area: SampleWindow): void {
        forEachInTiles(this._covered, area, (at, { below }, inTile) => {
            heights[at] = below[inTile];
        });
    }

    private _rewrite(range: SampleRange, heightOf: (column: number, row: number, at: number) => number): void {
        const { ranges, residuals } = this._grid;
        rewriteGrid({ heights: this._heights, ranges }, this._across, [0, 0], range, heightOf);
        [this.exactCells.minY, this.exactCells.maxY] = ranges.at(-1)!.ranges;
        for (const block of blocksOver(residuals, range)) this._unmeasured.add(block);
    }

    private _copy<Values extends Float32Array | Int8Array | Uint8Array>(
        source: Values,
        result: Values,
        area: SampleWindow,
    ): Values {
        const columns = new Int32Array(area.columns);
        for (let row = 0, at = 0; row < area.rows.length; row++, at += columns.length) {
            const start = (area.rows[row] * this._across) | 0;
            // A view costs more to make than a short row does to copy.
            if (area.stride === 1 && columns.length > 64)
                result.set(source.subarray(start + columns[0], start + columns[0] + columns.length), at);
            else for (let step = 0; step < columns.length; step++) result[at + step] = source[start + columns[step]];
        }
        return result;
    }
}
