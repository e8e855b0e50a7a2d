// The tiles that the features' solvers have read, in a save. All features share two arrays, which pack far better than many small ones.
import { check, isArrayOf } from "../../../core/savedChecks.js";
import { keyOfTile, tileOfKey } from "../../../core/tileKeys.js";
import { MAX_TILES_READ, type TileReads } from "../solving/solveJobs.js";

export interface SavedReads {
    /** The x of every tile, and then the z of every tile. */
    tiles: Int32Array;
    /** Left out if the source cannot change. */
    checksums?: Uint16Array;
}

export function writeReads(all: readonly TileReads[], hasChecksums: boolean): SavedReads {
    const count = all.reduce((sum, { keys }) => sum + keys.length, 0);
    const tiles = new Int32Array(2 * count);
    const checksums = new Uint16Array(count);
    let at = 0;
    for (const reads of all) {
        checksums.set(reads.checksums, at);
        for (const key of reads.keys) {
            const [x, z] = tileOfKey(key);
            tiles[at] = x;
            tiles[count + at] = z;
            at++;
        }
    }
    return { tiles, checksums: hasChecksums ? checksums : undefined };
}

/** Hands out the saved tiles in the order in which they were written. */
export class ReadsReader {
    private _at = 0;

    public constructor(private readonly _saved: SavedReads) {
        const { tiles, checksums } = Object(_saved) as SavedReads;
        check(isArrayOf(tiles, "Int32Array") && tiles.length % 2 === 0, "features' tiles");
        if (checksums === undefined) return;
        check(isArrayOf(checksums, "Uint16Array") && 2 * checksums.length === tiles.length, "features' tiles");
    }

    public take(count = 0): TileReads {
        const { tiles, checksums = new Uint16Array() } = this._saved;
        const total = tiles.length / 2;
        const start = this._at;
        check(Number.isInteger(count) && count >= 0 && count <= Math.min(MAX_TILES_READ, total - start), "features' tiles");
        this._at += count;
        const keys = Array.from({ length: count }, (_, index) => keyOfTile(tiles[start + index], tiles[total + start + index]));
        check(keys.every(Number.isSafeInteger), "features' tiles");
        return { keys, checksums: checksums.subarray(start, start + count) };
    }
}
