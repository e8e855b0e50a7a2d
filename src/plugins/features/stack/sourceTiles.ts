import type { GeneratedField } from "../../../core/heightfield/generatedField.js";
import { EDIT_TILE, windowOf, type SampleRange } from "../../../core/heightfield/heightEdits.js";
import type { EditableField } from "../../../core/heightfield/heightField.js";
import { keyOfTile, tileOfKey } from "../../../core/tileKeys.js";
import { yieldAsync } from "../../../core/yieldAsync.js";
import { cutTile } from "../../../core/heightfield/stack/cutTile.js";
import { padTile, rangeOfKey } from "./keptTiles.js";

/** 16 MB. */
const MAX_CACHED_TILES = 4096;
/** One job makes at most this many tiles, which lie side by side. */
const TILES_PER_JOB = 16;
/** A read of no more tiles than this is taken for a drag, and does not wait behind chunks. */
const MAX_URGENT_TILES = 256;
/** About a millisecond's copying. */
const TILES_PER_TASK = 128;

/** Reads the source's exact heights anywhere, in tiles of `EDIT_TILE`² samples. */
export class SourceTiles {
    /** Generated or fetched tiles, the least recently used first. */
    private readonly _cache = new Map<number, Float32Array>();
    private _sourceRevision = 0;

    public constructor(private readonly _field: EditableField) {}

    public get bytes(): number {
        return 4 * EDIT_TILE ** 2 * this._cache.size;
    }

    public async readAsync(keys: readonly number[], signal: AbortSignal): Promise<Float32Array[]> {
        const generated = this._field.readWindow ? undefined : await this._generateAsync(keys, signal);
        const tiles: Float32Array[] = [];
        for (const key of keys) {
            if (tiles.length % TILES_PER_TASK === TILES_PER_TASK - 1) await yieldAsync();
            signal.throwIfAborted();
            tiles.push(generated?.get(key)?.slice() ?? this._readKept(key));
        }
        return tiles;
    }

    /** With NaN where the field does not keep the source's heights. */
    private _readKept(key: number): Float32Array {
        const range = this._clip(rangeOfKey(key));
        if (!range) return new Float32Array(EDIT_TILE ** 2).fill(NaN);
        return padTile(this._field.readBelow(range), range.right - range.left + 1);
    }

    private async _generateAsync(keys: readonly number[], signal: AbortSignal): Promise<Map<number, Float32Array>> {
        const field = this._field as GeneratedField;
        const { sourceRevision } = field;
        if (sourceRevision !== this._sourceRevision) this._cache.clear();
        this._sourceRevision = sourceRevision;
        const tiles = new Map<number, Float32Array>();
        const missing: number[] = [];
        for (const key of new Set(keys)) {
            if (!this._clip(rangeOfKey(key))) continue;
            const tile = this._cache.get(key) ?? this._readExact(key);
            if (tile) tiles.set(key, tile);
            else missing.push(key);
        }
        const reads = runsOf(missing).map(async (run) => {
            const range = this._clip({ ...rangeOfKey(run[0]), right: rangeOfKey(run.at(-1)!).right })!;
            const heights = await field.supplier.readAsync(windowOf(range), signal, missing.length <= MAX_URGENT_TILES);
            run.forEach((key, index) => tiles.set(key, cutTile(heights, range.right - range.left + 1, index, EDIT_TILE)));
        });
        await Promise.all(reads);
        if (sourceRevision === field.sourceRevision) this._remember(tiles);
        return tiles;
    }

    /** Undefined unless the field holds all of the tile. A hole looks the same, so such a tile is generated too. */
    private _readExact(key: number): Float32Array | undefined {
        const tile = this._readKept(key);
        return tile.includes(NaN) ? undefined : tile;
    }

    private _remember(tiles: Map<number, Float32Array>): void {
        for (const [key, tile] of tiles) {
            this._cache.delete(key);
            this._cache.set(key, tile);
        }
        for (const key of this._cache.keys()) {
            if (this._cache.size <= MAX_CACHED_TILES) break;
            this._cache.delete(key);
        }
    }

    /** A tile's corner is on the lattice, or else none of it is. */
    private _clip({ left, right, near, far }: SampleRange): SampleRange | undefined {
        const { first, lastColumn, lastRow } = this._field.lattice;
        const isOnLattice = left >= first && near >= first && left <= lastColumn && near <= lastRow;
        return isOnLattice ? { left, right: Math.min(right, lastColumn), near, far: Math.min(far, lastRow) } : undefined;
    }
}

/** Groups tiles that lie side by side in a row. */
function runsOf(keys: readonly number[]): number[][] {
    const runs: number[][] = [];
    for (const key of keys.toSorted((a, b) => a - b)) {
        const [tileX, tileZ] = tileOfKey(key);
        const run = runs.at(-1);
        if (run?.at(-1) === keyOfTile(tileX - 1, tileZ) && run.length < TILES_PER_JOB) run.push(key);
        else runs.push([key]);
    }
    return runs;
}
