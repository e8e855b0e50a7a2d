// Notices that a save lies over other ground than it was made on, as when its heightmap file has been replaced.
import type { GeneratedField } from "../../../core/heightfield/generatedField.js";
import { EDIT_TILE, keyOfSample } from "../../../core/heightfield/heightEdits.js";
import type { SampleWindow } from "../../../core/heightfield/lattice.js";
import { AsyncHeightSource } from "../../../sources/asyncHeightSource.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import type { LayerStack } from "../stack/layerStack.js";
import type { FeatureRecord } from "./featureRecord.js";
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

    /** `onChanged` is called if ground that becomes exact later differs from the save's. */
    public constructor(
        private readonly _context: TerrainContext,
        private readonly _stack: LayerStack,
        onChanged: () => void,
    ) {
        const field = _context.ground.heights!;
        if (field.readWindow) return;
        (field as GeneratedField).onExact = (area, heights) => {
            if (this._unchecked.size === 0 || !this._differsIn(area, heights)) return;
            this.forget();
            onChanged();
        };
    }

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

    /** Compares the tiles that start in a window of the source's heights. It holds them whole, as far as the lattice reaches. */
    private _differsIn({ columns, rows }: SampleWindow, heights: Float32Array): boolean {
        for (let near = 0; near < rows.length - 1; near += EDIT_TILE) {
            for (let left = 0; left < columns.length - 1; left += EDIT_TILE) {
                const tile = new Float32Array(EDIT_TILE * EDIT_TILE).fill(NaN);
                const across = Math.min(EDIT_TILE, columns.length - left);
                for (let row = 0; row < EDIT_TILE && near + row < rows.length; row++) {
                    const start = (near + row) * columns.length + left;
                    tile.set(heights.subarray(start, start + across), row * EDIT_TILE);
                }
                if (this._differs(keyOfSample(columns[left], rows[near]), tile)) return true;
            }
        }
        return false;
    }

    private _differs(key: number, heights: Float32Array): boolean {
        const saved = this._unchecked.get(key);
        this._unchecked.delete(key);
        return saved !== undefined && saved !== checksumOfTile(heights);
    }
}
