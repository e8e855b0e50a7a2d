// The ground that a solver reads, in the worker.
import type { Extent } from "../../../core/box.js";
import { heightInCell } from "../../../core/heightfield/cell.js";
import { EDIT_TILE, keyOfSample, rangeOver, windowOf } from "../../../core/heightfield/heightEdits.js";
import type { Lattice } from "../../../core/heightfield/lattice.js";
import { composeWindow } from "../../../core/heightfield/stack/composeWindow.js";
import { TerrainError } from "../../../core/terrainError.js";
import { keyOfTile, tileOfKey } from "../../../core/tileKeys.js";
import type { ExactGround } from "../model/solver.js";
import { checksumOfTile, MAX_TILES_READ, type TileReads, type TileRequest, type TileSupply } from "./solveJobs.js";

/** Tiles in one request. The main thread answers each in one task. */
const REQUEST_TILES = 256;
/** Tiles of the source that are kept between jobs, at 4 KB each. */
const KEPT_TILES = 2048;

interface SourceTile {
    readonly heights: Float32Array;
    readonly checksum: number;
}

/** The source's tiles by their keys, the longest unused first. */
export type SourceCache = Map<number, SourceTile>;

export class TiledGround implements ExactGround {
    private readonly _tiles = new Map<number, SourceTile>();
    private _lastKey = NaN;
    private _lastHeights: Float32Array | undefined;
    /** Loads run one after another, since only one request can be open. */
    private _loading: Promise<void> = Promise.resolve();

    public constructor(
        public readonly lattice: Lattice,
        private readonly _sources: SourceCache,
        private readonly _requestAsync: (request: TileRequest) => Promise<TileSupply>,
    ) {}

    public get reads(): TileReads {
        const keys = [...this._tiles.keys()].sort((a, b) => a - b);
        return { keys, checksums: Uint16Array.from(keys, (key) => this._tiles.get(key)!.checksum) };
    }

    public loadAsync(boxes: readonly Extent[]): Promise<void> {
        this._loading = this._loading.then(async () => {
            const keys = this._missingUnder(boxes);
            for (let at = 0; at < keys.length; at += REQUEST_TILES)
                await this._loadTilesAsync(keys.slice(at, at + REQUEST_TILES));
        });
        return this._loading;
    }

    public isLoaded(column: number, row: number): boolean {
        return !this._isOnLattice(column, row) || this._tiles.has(keyOfSample(column, row));
    }

    public sampleAt(column: number, row: number): number {
        if (!this._isOnLattice(column, row)) return NaN;
        const key = keyOfSample(column, row);
        if (key !== this._lastKey || !this._lastHeights) {
            this._lastKey = key;
            this._lastHeights = this._tiles.get(key)?.heights;
        }
        if (!this._lastHeights) throw new Error(`A solver read the sample ${column}, ${row}, which it had not loaded.`);
        return this._lastHeights[(row & (EDIT_TILE - 1)) * EDIT_TILE + (column & (EDIT_TILE - 1))];
    }

    public heightAt(x: number, z: number): number {
        const { originX, originZ, cellX, cellZ, lastColumn, lastRow } = this.lattice;
        const u = (x - originX) / cellX;
        const v = (z - originZ) / cellZ;
        if (!this._isOnLattice(u, v)) return NaN;
        const column = Math.min(Math.floor(u), lastColumn - 1);
        const row = Math.min(Math.floor(v), lastRow - 1);
        const a = this.sampleAt(column, row);
        const b = this.sampleAt(column + 1, row);
        const c = this.sampleAt(column, row + 1);
        const d = this.sampleAt(column + 1, row + 1);
        return heightInCell(a, b, c, d, u - column, v - row);
    }

    private _isOnLattice(column: number, row: number): boolean {
        const { first, lastColumn, lastRow } = this.lattice;
        return column >= first && column <= lastColumn && row >= first && row <= lastRow;
    }

    private _missingUnder(boxes: readonly Extent[]): number[] {
        const missing = new Set<number>();
        for (const box of boxes) {
            // The margin holds the far corners of a cell whose near corner is on the box's edge.
            const range = rangeOver(this.lattice, box, 1);
            if (!range) continue;
            for (let tileZ = Math.floor(range.near / EDIT_TILE); tileZ <= range.far / EDIT_TILE; tileZ++) {
                for (let tileX = Math.floor(range.left / EDIT_TILE); tileX <= range.right / EDIT_TILE; tileX++) {
                    const key = keyOfTile(tileX, tileZ);
                    if (!this._tiles.has(key)) missing.add(key);
                    if (missing.size + this._tiles.size > MAX_TILES_READ) throw tooLarge();
                }
            }
        }
        return [...missing];
    }

    private async _loadTilesAsync(keys: readonly number[]): Promise<void> {
        const sourceKeys = keys.filter((key) => !this._sources.has(key));
        const { sources, tiles } = await this._requestAsync({ keys, sourceKeys });
        sources.forEach((heights, index) => this._sources.set(sourceKeys[index], { heights, checksum: checksumOfTile(heights) }));
        keys.forEach((key, index) => {
            const source = this._sources.get(key)!;
            this._sources.delete(key);
            this._sources.set(key, source);
            this._tiles.set(key, { heights: this._compose(key, source.heights, tiles[index]), checksum: source.checksum });
        });
        for (const key of this._sources.keys()) {
            if (this._sources.size <= KEPT_TILES) break;
            this._sources.delete(key);
        }
    }

    private _compose(key: number, source: Float32Array, { sculpting, layers }: TileSupply["tiles"][number]): Float32Array {
        if (!sculpting && layers.underSculpting.length + layers.overSculpting.length === 0) return source;
        const [left, near] = tileOfKey(key).map((tile) => tile * EDIT_TILE);
        const area = windowOf({ left, right: left + EDIT_TILE - 1, near, far: near + EDIT_TILE - 1 });
        return composeWindow(source.slice(), area, this.lattice, sculpting && new Map([[key, sculpting]]), layers);
    }
}

function tooLarge(): TerrainError {
    const millions = Math.floor((MAX_TILES_READ * EDIT_TILE * EDIT_TILE) / 1e6);
    return new TerrainError(`One feature can cover at most ${millions} million samples of the ground. Split it into several.`);
}
