// The trees, or the rocks, of one terrain: their options, and the layers that follow from them.
import type { TerrainContext } from "../../terrain/plugin.js";
import type { ScatterLayer } from "../scatter/scatterLayer.js";
import type { ModelStore } from "./modelStore.js";
import type { NatureTreeOptions, ScatteredPart } from "./natureOptions.js";
import { planLayers, type Site } from "./planLayers.js";
import { PlantedLayers, type LayerChanges } from "./plantedLayers.js";
import type { SavedPlanting } from "./savedNature.js";

/** A change that has been checked, and can no longer fail. */
export interface PreparedChange {
    commit(): void;
    cancel(): void;
}

export class Planting {
    /** Undefined while there is none. */
    private _options: NatureTreeOptions | undefined;
    private _planted: PlantedLayers;
    /** What a save holds, until its layers are there. */
    private _saved: SavedPlanting | undefined;
    /** What a save says was changed on single layers, until they have been planted with it. */
    private _savedChanges: Record<string, LayerChanges> | undefined;

    public constructor(
        private readonly _context: TerrainContext,
        private readonly _part: ScatteredPart,
        private readonly _models: ModelStore,
        saved: SavedPlanting | undefined,
    ) {
        this._planted = new PlantedLayers(_context);
        this._options = saved?.options;
        this._saved = saved;
        this._savedChanges = saved?.changes;
    }

    public get options(): NatureTreeOptions | undefined {
        this._adoptSavedLayers();
        return this._options;
    }

    public get layers(): ScatterLayer[] {
        this._adoptSavedLayers();
        return this._planted.layers;
    }

    /** Makes the models that these options need. */
    public async prepareModelsAsync(site: Site, options: NatureTreeOptions | undefined): Promise<void> {
        if (!options || this._lacksOwnModel(options)) return;
        await this._models.makeAsync(planLayers(this._context, site, this._part, options).flatMap(({ recipe }) => recipe ?? []));
    }

    /**
     * Adds the layers for some options beside the present ones, which stay until the change is committed. If it throws, it has
     * added nothing.
     */
    public prepare(site: Site, options: NatureTreeOptions | undefined): PreparedChange {
        if (options && this._lacksOwnModel(options)) return { commit() {}, cancel() {} };
        const next = new PlantedLayers(this._context);
        // What was changed on single layers outlasts a new site, and gives way to new options.
        const changes: Record<string, LayerChanges> = options === this.options ? this._changes : {};
        try {
            for (const layer of options ? planLayers(this._context, site, this._part, options) : []) {
                const model = layer.recipe ? this._models.get(layer.recipe) : { mesh: options!.mesh!, lods: options!.lods };
                next.add(layer, model, changes[layer.name]);
            }
        } catch (error) {
            next.dispose();
            throw error;
        }
        return {
            commit: () => {
                this.dispose();
                this._planted = next;
                this._options = options;
            },
            cancel: () => next.dispose(),
        };
    }

    public save(): SavedPlanting | undefined {
        const { options, layers } = this;
        if (this._saved || !options) return this._saved;
        const plain = { ...options, mesh: undefined, lods: undefined };
        // A user's model is saved only with its layers.
        if (options.mesh && layers.length === 0) return undefined;
        return { options: plain, changes: this._changes, ownSeeds: options.mesh && layers.map(({ seed }) => seed) };
    }

    public dispose(): void {
        this._adoptSavedLayers();
        this._planted.dispose();
        this._options = undefined;
        this._saved = undefined;
        this._savedChanges = undefined;
    }

    private get _changes(): Record<string, LayerChanges> {
        return this._savedChanges ?? this._planted.changes;
    }

    /** True if a save had a model of the user's that scatter has not found, and these options name no other. */
    private _lacksOwnModel({ mesh, species }: NatureTreeOptions): boolean {
        this._adoptSavedLayers();
        return this._saved?.ownSeeds !== undefined && !mesh && !species;
    }

    /** Scatter restores the layers of a user's model, in its own time. They are known by their seeds. */
    private _adoptSavedLayers(): void {
        const seeds = this._saved?.ownSeeds;
        const layers = this._context.node.scatterLayers.filter(({ seed }) => seeds?.includes(seed));
        if (!seeds || layers.length < Math.max(seeds.length, 1)) return;
        for (const layer of layers) this._planted.adopt(`seed ${layer.seed}`, layer);
        const { mesh, lods } = layers[0]._options;
        this._options = { ...this._options, mesh, lods };
        this._saved = undefined;
    }
}
