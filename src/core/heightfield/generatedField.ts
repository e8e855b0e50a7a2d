import { editsIn, heightOver, rangeOf, withEdits, type HeightEdits, type SampleRange } from "./heightEdits.js";
import type { Hold } from "../exactSurface.js";
import { HeldPieces } from "../heldPieces.js";
import type { TerrainError } from "../terrainError.js";
import { keyOfTile, tileOfKey, tilesWithin } from "../tileKeys.js";
import { Box } from "../box.js";
import type { EditableField } from "./heightField.js";
import { measureRanges, readRange, rewriteGrid, type HeightRanges } from "./heightRanges.js";
import { windowOver, type Lattice, type SampleWindow } from "./lattice.js";
import type { ComposedWindow, WindowJob } from "./stack/composeJobs.js";
import type { FieldLayers, Overlay } from "./stack/overlay.js";

const TILE_LEVEL = 6;
const TILE_CELLS = 1 << TILE_LEVEL;
/** A hold covers this many cells more than its radius, and is laid out again when it has moved that far. */
const SLACK_CELLS = 16;
/** A hold of this radius takes 280 MB. */
const MAX_RADIUS_CELLS = 4096;

export interface ExactTile {
    window: SampleWindow;
    heights: Float32Array;
    /** The generator's heights, where edits or layers may have changed `heights`. */
    below?: Float32Array;
    ranges: HeightRanges;
    /** The field's `revision` when its job was made, if that job composed it. */
    revision?: number;
}

/** Makes the heights of a field in workers, or fetches them. */
export interface HeightSupplier {
    /** The source's alone. A user is watching for the result of a read that `isUrgent`. */
    readAsync(area: SampleWindow, signal?: AbortSignal, isUrgent?: boolean): Promise<Float32Array>;
    composeAsync(job: WindowJob, signal?: AbortSignal): Promise<ComposedWindow>;
}

/** Generated or fetched ground. Only the tiles that something holds are exact, and in memory. */
export class GeneratedField implements EditableField {
    public readonly edits: HeightEdits = new Map();
    public layers?: FieldLayers;
    /** Counts the changes to the edits and the layers. */
    public revision = 0;
    /** Counts the changes to the source. */
    public sourceRevision = 0;
    /** Is given the source's heights in each tile that becomes exact. */
    public onExact?: (area: SampleWindow, heights: Float32Array) => void;
    private readonly _tiles: HeldPieces<ExactTile>;
    private _exactCells: Box | undefined;

    public constructor(
        public readonly lattice: Lattice,
        public readonly supplier: HeightSupplier,
        onError: (error: TerrainError) => void,
    ) {
        const slack = SLACK_CELLS * lattice.cellX;
        this._tiles = new HeldPieces(
            {
                slack,
                failure: "Exact ground could not be generated",
                keysAround: (x, z, radius) => this._keysAround(x, z, radius, slack),
                loadAsync: (key, signal) => this._generateAsync(key, signal),
                onLoaded: (tile) => {
                    this._finish(tile);
                    this.onExact?.(tile.window, tile.below ?? tile.heights);
                },
                onChange: () => {
                    this._exactCells = undefined;
                },
            },
            onError,
        );
    }

    /** A world that is no larger than the limit can be held whole. */
    public get maxHoldRadius(): number {
        const { lastColumn, lastRow, cellX } = this.lattice;
        return Math.max(lastColumn, lastRow) > 2 * MAX_RADIUS_CELLS ? MAX_RADIUS_CELLS * cellX : Infinity;
    }

    public get exactCells(): Box {
        if (this._exactCells) return this._exactCells;
        const box = new Box();
        this._exactCells = box;
        for (const { window: area, ranges } of this._tiles.loaded()) {
            const [least, greatest] = ranges.at(-1)!.ranges;
            box.include(new Box(area.columns[0], least, area.rows[0], area.columns.at(-1), greatest, area.rows.at(-1)));
        }
        return box;
    }

    /** Blocks larger than a tile have no range of their own, and a tile that is not exact has an empty one. */
    public readRange(level: number, column: number, row: number, range: Float64Array): void {
        const tileX = Math.floor(column / TILE_CELLS);
        const tileZ = Math.floor(row / TILE_CELLS);
        const ranges = level > TILE_LEVEL ? undefined : this._tiles.get(keyOfTile(tileX, tileZ))?.ranges;
        if (ranges) return readRange(ranges, level, column - tileX * TILE_CELLS, row - tileZ * TILE_CELLS, range);
        range[1] = level > TILE_LEVEL ? Infinity : -Infinity;
        range[0] = -range[1];
    }

    public readCell(column: number, row: number, corners: Float64Array): boolean {
        const tileX = Math.floor(column / TILE_CELLS);
        const tileZ = Math.floor(row / TILE_CELLS);
        const tile = this._tiles.get(keyOfTile(tileX, tileZ));
        if (!tile) return false;
        const across = tile.window.columns.length;
        const at = (row - tileZ * TILE_CELLS) * across + column - tileX * TILE_CELLS;
        corners[0] = tile.heights[at];
        corners[1] = tile.heights[at + 1];
        corners[2] = tile.heights[at + across];
        corners[3] = tile.heights[at + across + 1];
        return true;
    }

    public async readHeightsAsync(area: SampleWindow, isBare = false): Promise<Float32Array> {
        const overlay = isBare ? {} : this.overlayOf(area);
        if (overlay.layers) return (await this._composeAsync(area, overlay)).heights;
        const heights = await this.supplier.readAsync(area);
        return isBare ? heights : withEdits(heights, area, this.edits);
    }

    public overlayOf(area: SampleWindow): Overlay {
        const layers = this.layers?.over(area);
        return { edits: editsIn(this.edits, rangeOf(area)), layers: layers && new Map([["layers", layers]]) };
    }

    public readBelow(range: SampleRange): Float32Array {
        const columns = range.right - range.left + 1;
        const heights = new Float32Array(columns * (range.far - range.near + 1)).fill(NaN);
        this.forEachTileIn(range, (tile) => {
            const { window: area, below: source = tile.heights } = tile;
            const left = Math.max(range.left, area.columns[0]);
            const right = Math.min(range.right, area.columns.at(-1)!);
            for (let row = Math.max(range.near, area.rows[0]); row <= Math.min(range.far, area.rows.at(-1)!); row++) {
                const start = (row - area.rows[0]) * area.columns.length - area.columns[0];
                heights.set(source.subarray(start + left, start + right + 1), (row - range.near) * columns + left - range.left);
            }
        });
        return heights;
    }

    public applyEdits(range: SampleRange): void {
        this.revision++;
        this.forEachTileIn(range, (tile) => {
            tile.below ??= tile.heights.slice();
            const below = tile.below;
            const { columns, rows } = tile.window;
            const heightOf = (column: number, row: number, at: number): number => heightOver(this.edits, column, row, below[at]);
            rewriteGrid(tile, columns.length, [columns[0], rows[0]], range, heightOf);
        });
        this._exactCells = undefined;
        this.layers?.layAgain(range);
    }

    /** Takes all the composed heights of an exact tile. With `isBare`, they are the source's. */
    public showExactTile(tile: ExactTile, heights: Float32Array, isBare: boolean): void {
        tile.below = isBare ? undefined : (tile.below ?? tile.heights);
        tile.heights = heights.slice();
        tile.ranges = measureRanges(heights, tile.window.columns.length, tile.window.rows.length);
        this._exactCells = undefined;
    }

    /** Visits the exact tiles that have any of these samples. Tiles share the samples on their borders. */
    public forEachTileIn(range: SampleRange, visit: (tile: ExactTile) => void): void {
        for (let tileZ = Math.floor((range.near - 1) / TILE_CELLS); tileZ <= range.far / TILE_CELLS; tileZ++) {
            for (let tileX = Math.floor((range.left - 1) / TILE_CELLS); tileX <= range.right / TILE_CELLS; tileX++) {
                const tile = this._tiles.get(keyOfTile(tileX, tileZ));
                if (tile) visit(tile);
            }
        }
    }

    public hold(): Hold {
        return this._tiles.hold();
    }

    public reloadAsync(): Promise<void> {
        this.sourceRevision++;
        return this._tiles.reloadAsync();
    }

    public dispose(): void {
        this._tiles.dispose();
    }

    private _keysAround(x: number, z: number, radius: number, slack: number): number[] {
        const { originX, originZ, cellX, first, lastColumn, lastRow } = this.lattice;
        const side = TILE_CELLS * cellX;
        const reach = (Math.min(radius, 1.05 * this.maxHoldRadius) + slack) / side;
        const [lastX, lastZ] = [lastColumn, lastRow].map((last) => Math.ceil(last / TILE_CELLS) - 1);
        return tilesWithin((x - originX) / side, (z - originZ) / side, reach, first, lastX, lastZ);
    }

    private async _generateAsync(key: number, signal: AbortSignal): Promise<ExactTile> {
        const [tileX, tileZ] = tileOfKey(key);
        const square = { column: tileX * TILE_CELLS, row: tileZ * TILE_CELLS, size: TILE_CELLS };
        const area = windowOver(this.lattice, square, 1, 0);
        const overlay = this.overlayOf(area);
        const tile = { window: area, ranges: [] };
        if (!overlay.layers) return { ...tile, heights: await this.supplier.readAsync(area, signal) };
        const { revision } = this;
        return { ...tile, ...(await this._composeAsync(area, overlay, signal)), revision };
    }

    private _composeAsync(area: SampleWindow, overlay: Overlay, signal?: AbortSignal): Promise<ComposedWindow> {
        return this.supplier.composeAsync({ lattice: this.lattice, window: area, ...overlay }, signal);
    }

    /** Edits alone are laid here, which costs less than to copy them for a job. So is all that changed while the job ran. */
    private _finish(tile: ExactTile): void {
        const { window: area, below: source = tile.heights } = tile;
        if (tile.revision !== this.revision) {
            const isBare = editsIn(this.edits, rangeOf(area)).size === 0 && !this.layers?.over(area);
            tile.below = isBare ? undefined : source;
            tile.heights = isBare ? source : source.slice();
            if (this.layers) this.layers.compose(tile.heights, area);
            else withEdits(tile.heights, area, this.edits);
        }
        tile.ranges = measureRanges(tile.heights, area.columns.length, area.rows.length);
    }
}
