import {
    dropLevelledSmoothing,
    EDIT_TILE,
    forEachInTiles,
    heightOver,
    keyOfSample,
    windowOf,
    withEdits,
    type HeightEdits,
    type SampleRange,
    type TilePlace,
} from "../heightEdits.js";
import { TerrainError } from "../../terrainError.js";
import { Box } from "../../box.js";
import type { EditableField } from "../heightField.js";
import { FINEST_RANGE_LEVEL, readRange } from "../heightRanges.js";
import type { Lattice, SampleWindow, Samples, Square } from "../lattice.js";
import type { PreparedGrid } from "../prepareGrid.js";
import { readGentlyAsync } from "../readGently.js";
import { RESIDUAL_BLOCK, residualOver } from "../residuals.js";
import type { FieldLayers } from "../stack/overlay.js";
import { EditedBlocks } from "./editedBlocks.js";
import { Interpolator } from "./interpolator.js";

const MAX_CELLS = 2 ** 24;
/** About a millisecond's work. */
const SAMPLES_PER_TASK = 1 << 17;
/** A cubic is taken to leave its chord by at most this many times the grid's residual at a stride of 2, times the chord's share of a cell squared. */
const BULGE = 4;

/** A grid with each of its cells divided. The fine samples are worked out whenever they are read, so only those that have been moved take memory. */
export class RefinedField implements EditableField {
    public readonly edits: HeightEdits = new Map();
    public layers?: FieldLayers;
    public readonly lattice: Lattice;
    public readonly isInterpolated = true;
    /** A cell of the grid has 2 to this power fine cells a side. So coarse levels of detail fall on the grid's own samples. */
    private readonly _halvings: number;
    private readonly _ground: Interpolator;
    /** The ground as shading sees it, where the grid has terraces to hide. */
    private readonly _shaded: Interpolator | undefined;
    /** The finished heights of the tiles that layers have changed, by the keys of `edits`. */
    private readonly _composed = new Map<number, TilePlace & { heights: Float32Array }>();
    private readonly _edited: EditedBlocks;
    private readonly _exactCells: Box;
    private readonly _cell = { stride: 1, columns: new Float64Array(2), rows: new Float64Array(2) };
    private readonly _corners = new Float32Array(4);
    private readonly _range = new Float64Array(2);

    public constructor(
        private readonly _grid: PreparedGrid,
        cellSize: number,
    ) {
        const { cellX, cellZ, lastColumn, lastRow } = _grid.lattice;
        this._halvings = Math.ceil(Math.log2(Math.max(cellX, cellZ) / cellSize));
        const factor = 2 ** this._halvings;
        if (Math.max(lastColumn, lastRow) * factor > MAX_CELLS)
            throw new TerrainError(`A heightmap can be refined to at most ${MAX_CELLS} cells a side: raise cellSize.`);
        const fine = { cellX: cellX / factor, cellZ: cellZ / factor, lastColumn: lastColumn * factor, lastRow: lastRow * factor };
        this.lattice = { ..._grid.lattice, ...fine };
        this._exactCells = new Box(0, 0, 0, fine.lastColumn, 0, fine.lastRow);
        this._edited = new EditedBlocks(this.lattice, (area) => this._finish(this._readSource(area), area));
        this._ground = new Interpolator((column, row) => this._gridHeight(column, row), factor);

        const { smoothing, smoothingUnit = 0 } = _grid.samples;
        const shadedHeight = (column: number, row: number): number =>
            this._gridHeight(column, row) + smoothing![row * (lastColumn + 1) + column] * smoothingUnit;
        this._shaded = smoothing && new Interpolator(shadedHeight, factor);
    }

    public get exactCells(): Box {
        this.readRange(Math.log2(MAX_CELLS), 0, 0, this._range);
        this._exactCells.minY = this._range[0];
        this._exactCells.maxY = this._range[1];
        return this._exactCells;
    }

    public readRange(level: number, column: number, row: number, range: Float64Array): void {
        const gridLevel = level - this._halvings;
        const gridColumn = column >> this._halvings;
        const gridRow = row >> this._halvings;
        if (gridLevel > 0) readRange(this._grid.ranges, Math.max(gridLevel, FINEST_RANGE_LEVEL), gridColumn, gridRow, range);
        else this._readRangeOfCell(gridColumn, gridRow, range);
        this._edited.correctRange(level, column, row, range);
    }

    public readCell(column: number, row: number, corners: Float64Array): boolean {
        const { columns, rows } = this._cell;
        columns[0] = column;
        columns[1] = column + 1;
        rows[0] = row;
        rows[1] = row + 1;
        this._ground.read(this._cell, this._corners);
        for (let corner = 0; corner < 4; corner++)
            corners[corner] = this._heightOver(column + (corner & 1), row + (corner >> 1), this._corners[corner]);
        return true;
    }

    public readWindow(area: SampleWindow): Samples {
        const heights = this._readSource(area);
        const shaded = this._shaded?.read(area, new Float32Array(heights.length));
        const smoothing = shaded?.map((height, at) => height - heights[at] || 0);
        const samples = { heights: this._finish(heights, area), smoothing, smoothingUnit: 1 };
        dropLevelledSmoothing(samples, area, this.edits);
        this.layers?.clearBeds(samples, area);
        return samples;
    }

    public readHeightsAsync(area: SampleWindow, isBare = false): Promise<Float32Array> {
        const read = (strip: SampleWindow, heights: Float32Array): void => {
            this._ground.read(strip, heights);
            if (!isBare) this._finish(heights, strip);
        };
        return readGentlyAsync(area, read, SAMPLES_PER_TASK);
    }

    public residual(square: Square, stride: number): number {
        if (stride === 1) return 0;
        const factor = 2 ** this._halvings;
        const gridStride = stride / factor;
        const toBlock = (cells: number): number => RESIDUAL_BLOCK * Math.floor(cells / factor / RESIDUAL_BLOCK);
        const blocks = { column: toBlock(square.column), row: toBlock(square.row), size: toBlock(square.size) || RESIDUAL_BLOCK };
        const skipped = residualOver(this._grid.residuals, blocks, Math.max(gridStride, 1));
        const bulge = residualOver(this._grid.residuals, blocks, 2) * Math.min(BULGE * gridStride ** 2, 1);
        const edited = this._edited.residual(square, stride);
        // Up to a block's side, the edited blocks have been measured with the source in them.
        return stride <= RESIDUAL_BLOCK ? Math.max(skipped + bulge, edited) : skipped + bulge + edited;
    }

    public readBelow(range: SampleRange): Float32Array {
        return this._readSource(windowOf(range));
    }

    public applyEdits(range: SampleRange): void {
        this._edited.invalidate(range);
        this.layers?.layAgain(range);
    }

    public showTile(key: number, range: SampleRange, heights: Float32Array, hasLayers: boolean): void {
        if (hasLayers) this._composed.set(key, { column: range.left, row: range.near, heights: heights.slice() });
        else this._composed.delete(key);
        this._edited.invalidate(range);
    }

    /** Turns the source's heights into the finished ones, in place. */
    private _finish(heights: Float32Array, area: SampleWindow): Float32Array {
        withEdits(heights, area, this.edits);
        forEachInTiles(this._composed, area, (at, tile, inTile) => {
            heights[at] = tile.heights[inTile];
        });
        return heights;
    }

    /** The same for one sample. */
    private _heightOver(column: number, row: number, below: number): number {
        const tile = this._composed.size > 0 ? this._composed.get(keyOfSample(column, row)) : undefined;
        if (!tile) return heightOver(this.edits, column, row, below);
        return tile.heights[(row - tile.row) * EDIT_TILE + column - tile.column];
    }

    private _readSource(area: SampleWindow): Float32Array {
        return this._ground.read(area, new Float32Array(area.columns.length * area.rows.length));
    }

    private _gridHeight(column: number, row: number): number {
        const { lastColumn, lastRow } = this._grid.lattice;
        const isInside = column >= 0 && row >= 0 && column <= lastColumn && row <= lastRow;
        return isInside ? this._grid.samples.heights[row * (lastColumn + 1) + column] : NaN;
    }

    private _readRangeOfCell(column: number, row: number, range: Float64Array): void {
        range[0] = Infinity;
        range[1] = -Infinity;
        for (let corner = 0; corner < 4; corner++) {
            const height = this._gridHeight(column + (corner & 1), row + (corner >> 1));
            if (height < range[0]) range[0] = height;
            if (height > range[1]) range[1] = height;
        }
    }
}
