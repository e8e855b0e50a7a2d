import { withEdits, type HeightEdits, type SampleRange } from "../edit/heightEdits.js";
import { Box } from "../tree/box.js";
import { ELEMENTS_PER_TASK, yieldAsync } from "../yieldAsync.js";
import type { EditableField, Rewrite } from "./heightField.js";
import { readRange, rewriteGrid } from "./heightRanges.js";
import { windowOver, type Lattice, type SampleWindow, type Samples, type Square } from "./lattice.js";
import type { PreparedGrid } from "./prepareGrid.js";
import { blocksOver, measureBlock, residualOver } from "./residuals.js";

/** A whole grid in memory: exact everywhere. */
export class GridField implements EditableField {
    public readonly edits: HeightEdits = new Map();
    public readonly lattice: Lattice;
    public readonly exactCells: Box;
    private readonly _heights: Float32Array;
    private readonly _across: number;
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
            smoothing: smoothing && this._copy(smoothing, new Int8Array(count), area),
            smoothingUnit,
            flow: flow && this._copy(flow, new Uint8Array(count), area),
            sediment: sediment && this._copy(sediment, new Uint8Array(count), area),
        };
        return smoothing ? withEdits(samples, area, this.edits) : samples;
    }

    public async readHeightsAsync(area: SampleWindow): Promise<Float32Array> {
        const across = area.columns.length;
        const heights = new Float32Array(across * area.rows.length);
        const rowsPerTask = Math.ceil(ELEMENTS_PER_TASK / across);
        for (let row = 0; row < area.rows.length; row += rowsPerTask) {
            await yieldAsync();
            this._copy(this._heights, heights.subarray(row * across), {
                ...area,
                rows: area.rows.subarray(row, row + rowsPerTask),
            });
        }
        return heights;
    }

    public residual(square: Square, stride: number): number {
        if (stride === 1) return 0;
        const cell = Math.max(this.lattice.cellX, this.lattice.cellZ);
        for (const block of this._unmeasured) measureBlock(this._grid.residuals, block, this._heights, this._across, cell);
        this._unmeasured.clear();
        return residualOver(this._grid.residuals, square, stride);
    }

    public readExact({ left, right, near, far }: SampleRange): Float32Array {
        const columns = right - left + 1;
        const heights = new Float32Array(columns * (far - near + 1));
        for (let row = near; row <= far; row++)
            heights.set(
                this._heights.subarray(row * this._across + left, row * this._across + right + 1),
                (row - near) * columns,
            );
        return heights;
    }

    /** Takes the samples of another grid of the same size, and keeps its edits over them. */
    public replace({ samples }: PreparedGrid): void {
        const { lastColumn, lastRow } = this.lattice;
        const { heights } = withEdits(
            samples,
            windowOver(this.lattice, { column: 0, row: 0, size: Math.max(lastColumn, lastRow) }, 1, 0),
            this.edits,
        );
        Object.assign(this._grid.samples, { ...samples, heights: this._heights });
        this.rewrite(
            { left: 0, right: lastColumn, near: 0, far: lastRow },
            (column, row) => heights[row * this._across + column],
        );
    }

    public rewrite(range: SampleRange, change: Rewrite): void {
        const { ranges, residuals } = this._grid;
        rewriteGrid({ heights: this._heights, ranges }, this._across, [0, 0], range, change);
        [this.exactCells.minY, this.exactCells.maxY] = ranges.at(-1)!.ranges;
        for (const block of blocksOver(residuals, range)) this._unmeasured.add(block);
    }

    private _copy<Values extends Float32Array | Int8Array | Uint8Array>(
        source: Values,
        result: Values,
        area: SampleWindow,
    ): Values {
        const columns = Int32Array.from(area.columns);
        for (let row = 0, at = 0; row < area.rows.length; row++, at += columns.length) {
            const start = (area.rows[row] * this._across) | 0;
            if (area.stride === 1) result.set(source.subarray(start + columns[0], start + columns[0] + columns.length), at);
            else for (let step = 0; step < columns.length; step++) result[at + step] = source[start + columns[step]];
        }
        return result;
    }
}
