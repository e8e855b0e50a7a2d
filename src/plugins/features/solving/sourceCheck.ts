// Notices that a save lies over other ground than it was made on, as when its heightmap file has been replaced.
import { EDIT_TILE } from "../../../core/heightfield/heightEdits.js";
import { tileOfKey } from "../../../core/tileKeys.js";
import { AsyncHeightSource } from "../../../sources/asyncHeightSource.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import type { LayerStack } from "../stack/layerStack.js";
import type { FeatureRecord } from "./featureRecord.js";
import { boxOfTile } from "./recordIndex.js";
import { checksumOfTile } from "./solveJobs.js";

/** Tiles that a height function of the user's is asked for before the first ground. */
const SAMPLED_TILES = 16;
const TILES_AT_ONCE = 256;

/** The built-in landscape is the same for ever, to the bit. */
export function canSourceChange({ generator }: TerrainContext): boolean {
    return generator?.defaults === undefined;
}

/** Compares the source with the checksums of the tiles that saved features have read. It never fetches heights to do so. */
export class SourceCheck {
    /** The saved checksum of each tile that has not been compared yet. */
    private readonly _unchecked = new Map<number, number>();
    /** It is a new object whenever ground has become exact. */
    private _seenExactCells: object | undefined;

    public constructor(
        private readonly _context: TerrainContext,
        private readonly _stack: LayerStack,
    ) {}

    public expect({ reads, shoreReads }: FeatureRecord): void {
        for (const { keys, checksums } of [reads, shoreReads])
            checksums.forEach((checksum, index) => this._unchecked.set(keys[index], checksum));
    }

    public forget(): void {
        this._unchecked.clear();
    }

    /** Compares what is cheap to read: all tiles of a heightmap, some of a height function's, and none of fetched ground. */
    public async differsAtOpeningAsync(): Promise<boolean> {
        const { ground, node, lifetime } = this._context;
        if (node.source instanceof AsyncHeightSource) return false;
        const step = ground.heights!.readWindow ? 1 : Math.ceil(this._unchecked.size / SAMPLED_TILES);
        const keys = [...this._unchecked.keys()].filter((_, index) => index % step === 0);
        for (let at = 0; at < keys.length; at += TILES_AT_ONCE) {
            const some = keys.slice(at, at + TILES_AT_ONCE);
            const tiles = await this._stack.readSourceTilesAsync(some, lifetime);
            if (some.some((key, index) => this._differs(key, tiles[index]))) return true;
        }
        return false;
    }

    /** Compares the tiles that have become exact since the last call. */
    public differsWhereExact(): boolean {
        if (this._unchecked.size === 0) return false;
        const { heights: field, surface } = this._context.ground;
        if (field!.exactCells === this._seenExactCells) return false;
        this._seenExactCells = field!.exactCells;
        const { lattice } = field!;
        for (const key of this._unchecked.keys()) {
            const { minX, minZ } = boxOfTile(key, lattice);
            if (!surface.isExactAt(minX + lattice.cellX / 2, minZ + lattice.cellZ / 2)) continue;
            const [left, near] = tileOfKey(key).map((tile) => tile * EDIT_TILE);
            // A tile that starts on the lattice's last sample has no cell of its own, so nothing says whether it is exact.
            if (left >= lattice.lastColumn || near >= lattice.lastRow) continue;
            const heights = field!.readBelow({ left, right: left + EDIT_TILE - 1, near, far: near + EDIT_TILE - 1 });
            if (this._differs(key, heights)) return true;
        }
        return false;
    }

    private _differs(key: number, heights: Float32Array): boolean {
        const saved = this._unchecked.get(key);
        this._unchecked.delete(key);
        return saved !== checksumOfTile(heights);
    }
}
