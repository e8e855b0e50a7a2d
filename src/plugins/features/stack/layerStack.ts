import { Box, type Extent, type Footprint } from "../../../core/box.js";
import type { GeneratedField } from "../../../core/heightfield/generatedField.js";
import { EDIT_TILE, rangeOver } from "../../../core/heightfield/heightEdits.js";
import type { EditableField } from "../../../core/heightfield/heightField.js";
import type { HeightLayer, StackedLayers } from "../../../core/heightfield/layers/heightLayer.js";
import { TerrainError } from "../../../core/terrainError.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import { differenceOf, fewerBoxes, type Difference } from "./changedBoxes.js";
import { ComposePool } from "./composePool.js";
import { countSamples, type TileJob } from "./composeTiles.js";
import { ExactTiles, GridTiles, type ComposedTile, type KeptTiles } from "./keptTiles.js";
import { LayerList, type FeatureFilter, type LayerChange } from "./layerList.js";
import { SourceTiles } from "./sourceTiles.js";
import { footprintOf, TileComposer } from "./tileComposer.js";

export type { LayerChange } from "./layerList.js";

/** On a refined heightmap, each sample that a feature moves takes memory. */
const MAX_REFINED_SAMPLES = 8192 ** 2;
/** Metres by which a feature is taken to move ground that is not exact. That sets how far round it occlusion is baked again. */
const ASSUMED_RISE = 20;

/** A tile's new heights, and how they differ from those on show. */
interface Outcome {
    composed: ComposedTile;
    difference: Difference | undefined;
}

/** Shows the features' layers in a heightfield. It needs no disposing, since it ends with the terrain. */
export class LayerStack {
    private readonly _list = new LayerList();
    private readonly _field: EditableField;
    private readonly _kept: KeptTiles;
    private readonly _composer: TileComposer;
    private readonly _source: SourceTiles;
    private readonly _pool: ComposePool;

    public constructor(private readonly _context: TerrainContext) {
        const field = _context.ground.heights!;
        this._field = field;
        this._kept = field.readWindow ? new GridTiles(field) : new ExactTiles(field as GeneratedField);
        this._composer = new TileComposer(field, this._list, this._kept);
        this._source = new SourceTiles(field);
        this._pool = new ComposePool(field.lattice, {
            signal: _context.lifetime,
            workersUrl: _context.origin.options.workersUrl,
        });
        field.layers = this._composer;
    }

    /** The memory that it holds. */
    public get bytes(): number {
        return this._kept.bytes + this._source.bytes;
    }

    /**
     * The source's exact heights in tiles of `EDIT_TILE`² samples, by `keyOfTile`, with NaN in holes and off the lattice.
     * The arrays are the caller's own, and may be moved to a worker.
     */
    public readSourceTilesAsync(keys: readonly number[], signal: AbortSignal): Promise<Float32Array[]> {
        // A feature is being solved, so its layers will soon need composing.
        this._pool.warmUp();
        return this._source.readAsync(keys, signal);
    }

    /** The layers that touch a box, of the features that pass the filter. They are shared, so they must not be moved to a worker. */
    public layersIn(box: Footprint, filter?: FeatureFilter): StackedLayers {
        return this._list.within(box, filter);
    }

    /**
     * Composes the ground for features' new layers or places, and changes nothing. Features that are left out keep theirs.
     * It resolves to a function that shows the result, to be called within the same edit. Change the marks in the same task as
     * that, or the chunks on screen are built twice.
     */
    public async prepareLayersAsync(listed: readonly LayerChange[]): Promise<() => void> {
        const changes = listed.filter((change) => this._list.differs(change));
        const { changed, jobs } = this._plan(changes);
        const outcomes = new Map<unknown, Outcome>();
        await this._pool.composeAsync(jobs, this._kept, (tile, composed) => outcomes.set(tile, this._outcomeOf(tile, composed)));
        this._context.lifetime.throwIfAborted();
        return () => this._commit(changes, changed, outcomes);
    }

    /** Does both steps, and resolves when queries show the layers. If it rejects, nothing has changed. */
    public async setLayersAsync(changes: readonly LayerChange[]): Promise<void> {
        const show = await this.prepareLayersAsync(changes);
        show();
    }

    /** Takes the layers of a save, while its plugin is being created. The terrain's loading waits until they show. */
    public restore(changes: readonly LayerChange[]): void {
        // Generated ground has no exact tiles yet, and its first jobs will carry the layers.
        if (!this._field.readWindow) this._list.change(changes);
        else this._context.restoring = this._restoreAsync(changes);
    }

    /** Nothing can query the ground yet, so each tile is shown as it comes, while the workers go on with the rest. */
    private async _restoreAsync(changes: readonly LayerChange[]): Promise<void> {
        const { renderer } = this._context;
        const { jobs } = this._plan(changes);
        this._list.change(changes);
        await this._pool.composeAsync(jobs, this._kept, (tile, composed) => {
            if (composed.depth > 0) this._kept.show(tile, composed);
        });
        // A scene that renders meanwhile may have started to build chunks.
        if (renderer.tree.roots.length > 0) renderer.tree.restart();
    }

    /** Finds the layers that differ, and a job for each kept tile under them. The list is left as it was. */
    private _plan(changes: readonly LayerChange[]): { changed: HeightLayer[]; jobs: Map<unknown, TileJob> } {
        for (const { layers } of this._field.isInterpolated ? changes : []) this._checkSize(layers);
        const reverse = this._list.reverseOf(changes);
        const changed = this._list.change(changes);
        const jobs = new Map<unknown, TileJob>();
        for (const tile of this._tilesUnder(changed).tiles) jobs.set(tile, this._composer.jobFor(tile));
        this._list.change(reverse);
        return { changed, jobs };
    }

    private _checkSize(layers: readonly HeightLayer[]): void {
        const tiles = new Set<unknown>();
        for (const { box } of layers) {
            const range = rangeOver(this._field.lattice, box);
            const isTooLarge = range !== undefined && countSamples(range) > MAX_REFINED_SAMPLES;
            if (range && !isTooLarge) this._kept.collect(range, tiles);
            if (isTooLarge || tiles.size * EDIT_TILE ** 2 > MAX_REFINED_SAMPLES)
                throw new TerrainError(
                    "A feature can reach at most 67 million samples of a heightmap with a cellSize: make it smaller, or raise cellSize.",
                );
        }
    }

    /** `unkept` has boxes round the ground with no tile that the layers reach. */
    private _tilesUnder(layers: readonly HeightLayer[]): { tiles: Set<unknown>; unkept: Extent[] } {
        const { lattice } = this._field;
        const tiles = new Set<unknown>();
        const unkept: Extent[] = [];
        for (const { box } of layers) {
            const range = rangeOver(lattice, box);
            if (!range) continue;
            this._kept.collect(range, tiles);
            const heights = Number.isFinite(box.maxY - box.minY) ? { minY: box.minY, maxY: box.maxY } : {};
            for (const part of this._kept.unkeptIn(range))
                unkept.push(Object.assign(new Box(), footprintOf(part, lattice, 1), heights));
        }
        return { tiles, unkept };
    }

    private _outcomeOf(tile: unknown, composed: ComposedTile): Outcome {
        const kept = this._kept;
        if (composed.depth === 0 && !kept.mayHaveLayers(tile)) return { composed, difference: undefined };
        return {
            composed,
            difference: differenceOf(kept.readShown(tile), composed.heights, kept.rangeOf(tile), this._field.lattice),
        };
    }

    private _commit(changes: readonly LayerChange[], changed: readonly HeightLayer[], outcomes: Map<unknown, Outcome>): void {
        this._list.change(changes);
        if (changed.length === 0) return;
        if (!this._field.readWindow) (this._field as GeneratedField).revision++;
        const { tiles, unkept: changedBoxes } = this._tilesUnder(changed);
        let rise = changedBoxes.length > 0 ? ASSUMED_RISE : 0;
        for (const tile of tiles) {
            // A tile may have become exact while the workers were busy.
            const outcome = outcomes.get(tile) ?? this._outcomeOf(tile, this._composer.composeNow(tile));
            outcomes.set(tile, outcome);
            if (!outcome.difference) continue;
            changedBoxes.push(outcome.difference.box);
            // The depth lets the small steps of a drag add up.
            rise = Math.max(rise, outcome.difference.rise, outcome.composed.depth);
        }
        const boxes = fewerBoxes(changedBoxes, this._field.lattice);
        const { events } = this._context.ground;
        if (boxes.length > 0) events.beforeChange.notify({ kind: "shape", boxes });
        for (const tile of tiles) {
            const { composed, difference } = outcomes.get(tile)!;
            if (difference) this._kept.show(tile, composed);
        }
        if (boxes.length > 0) events.afterChange.notify({ kind: "shape", boxes, rise });
    }
}
