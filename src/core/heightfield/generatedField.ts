import { editsIn, heightOver, rangeOf, withEdits, type HeightEdits, type SampleRange } from "./heightEdits.js";
import type { Hold } from "../exactSurface.js";
import { HeldPieces } from "../heldPieces.js";
import type { TerrainError } from "../terrainError.js";
import { keyOfTile, tileOfKey, tilesWithin } from "../tileKeys.js";
import { Box } from "../box.js";
import type { EditableField } from "./heightField.js";
import { measureRanges, readRange, rewriteGrid, type HeightRanges } from "./heightRanges.js";
import { windowOver, type Lattice, type SampleWindow } from "./lattice.js";

const TILE_LEVEL = 6;
const TILE_CELLS = 1 << TILE_LEVEL;
/** A hold covers this many cells more than its radius, and is laid out again when it has moved that far. */
const SLACK_CELLS = 16;
/** A hold of this radius takes 280 MB. */
const MAX_RADIUS_CELLS = 4096;

interface Tile {
    window: SampleWindow;
    heights: Float32Array;
    /** The generator's heights, where edits may have changed `heights`. */
    below?: Float32Array;
    ranges: HeightRanges;
}

export type GenerateAsync = (samples: SampleWindow, signal?: AbortSignal) => Promise<Float32Array>;

/** Generated or fetched ground. Only the tiles that something holds are exact, and in memory. */
export class GeneratedField implements EditableField {
    public readonly edits: HeightEdits = new Map();
    private readonly _tiles: HeldPieces<Tile>;
    private _exactCells: Box | undefined;

    public constructor(
        public readonly lattice: Lattice,
        private readonly _generateHeightsAsync: GenerateAsync,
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
                    if (editsIn(this.edits, rangeOf(tile.window)).size > 0) tile.below = tile.heights.slice();
                    withEdits(tile.heights, tile.window, this.edits);
                    tile.ranges = measureRanges(tile.heights, tile.window.columns.length, tile.window.rows.length);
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
        const heights = await this._generateHeightsAsync(area);
        return isBare ? heights : withEdits(heights, area, this.edits);
    }

    public readBelow(range: SampleRange): Float32Array {
        const columns = range.right - range.left + 1;
        const heights = new Float32Array(columns * (range.far - range.near + 1)).fill(NaN);
        this._forEachTileIn(range, (tile) => {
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
        this._forEachTileIn(range, (tile) => {
            tile.below ??= tile.heights.slice();
            const below = tile.below;
            const { columns, rows } = tile.window;
            const heightOf = (column: number, row: number, at: number): number => heightOver(this.edits, column, row, below[at]);
            rewriteGrid(tile, columns.length, [columns[0], rows[0]], range, heightOf);
        });
        this._exactCells = undefined;
    }

    public hold(): Hold {
        return this._tiles.hold();
    }

    public reloadAsync(): Promise<void> {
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

    private async _generateAsync(key: number, signal: AbortSignal): Promise<Tile> {
        const [tileX, tileZ] = tileOfKey(key);
        const square = { column: tileX * TILE_CELLS, row: tileZ * TILE_CELLS, size: TILE_CELLS };
        const area = windowOver(this.lattice, square, 1, 0);
        return { window: area, heights: await this._generateHeightsAsync(area, signal), ranges: [] };
    }

    /** Tiles share the samples on their borders. */
    private _forEachTileIn(range: SampleRange, visit: (tile: Tile) => void): void {
        for (let tileZ = Math.floor((range.near - 1) / TILE_CELLS); tileZ <= range.far / TILE_CELLS; tileZ++) {
            for (let tileX = Math.floor((range.left - 1) / TILE_CELLS); tileX <= range.right / TILE_CELLS; tileX++) {
                const tile = this._tiles.get(keyOfTile(tileX, tileZ));
                if (tile) visit(tile);
            }
        }
    }
}
