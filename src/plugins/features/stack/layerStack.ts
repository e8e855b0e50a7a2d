import type { StackedLayers } from "../../../core/heightfield/layers/heightLayer.js";
import { EDIT_TILE, windowOf } from "../../../core/heightfield/heightEdits.js";
import { tileOfKey } from "../../../core/tileKeys.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import type { Footprint } from "../model/pieceIndex.js";
import { LayerList, type FeatureFilter, type LayerChange } from "./layerList.js";

export type { LayerChange } from "./layerList.js";

/** Shows the features' layers in a heightfield. It needs no disposing, since it ends with the terrain. */
export class LayerStack {
    private readonly _list = new LayerList();

    public constructor(private readonly _context: TerrainContext) {}

    /** The memory that it holds. */
    public get bytes(): number {
        return 0;
    }

    /**
     * The source's exact heights in tiles of `EDIT_TILE`² samples, by `keyOfTile`, with NaN in holes and off the lattice.
     * The arrays are the caller's own, and may be moved to a worker.
     */
    public async readSourceTilesAsync(keys: readonly number[], signal: AbortSignal): Promise<Float32Array[]> {
        const field = this._context.ground.heights!;
        const { first, lastColumn, lastRow } = field.lattice;
        const reads = keys.map(async (key) => {
            const [left, near] = tileOfKey(key).map((tile) => tile * EDIT_TILE);
            const tile = new Float32Array(EDIT_TILE ** 2).fill(NaN);
            const right = Math.min(left + EDIT_TILE - 1, lastColumn);
            const far = Math.min(near + EDIT_TILE - 1, lastRow);
            if (left < first || near < first || right < left || far < near) return tile;
            const heights = await field.readHeightsAsync(windowOf({ left, right, near, far }), true);
            signal.throwIfAborted();
            const across = right - left + 1;
            for (let row = 0; row <= far - near; row++)
                tile.set(heights.subarray(row * across, (row + 1) * across), row * EDIT_TILE);
            return tile;
        });
        return Promise.all(reads);
    }

    /** The layers that touch a box, of the features that pass the filter. They are shared, so they must not be moved to a worker. */
    public layersIn(box: Footprint, filter?: FeatureFilter): StackedLayers {
        return this._list.within(box, filter);
    }

    /**
     * Gives features new layers or places, and resolves when queries show them. If it rejects, nothing has changed. Features that
     * are left out keep theirs, and listing one with the same array of layers costs next to nothing. Call it within an edit.
     */
    public async setLayersAsync(changes: readonly LayerChange[]): Promise<void> {
        this._list.change(changes);
    }

    /** The same for a save, while its plugin is being created. The terrain's loading waits until the layers show. */
    public restore(changes: readonly LayerChange[]): void {
        this._list.change(changes);
    }
}
