import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { TerrainError } from "../../core/terrainError.js";
import type { GroundChange } from "../../core/groundChange.js";
import type { View } from "../../core/tree/view.js";
import { beforeMeshesAreChosen } from "../../babylon/renderQueues.js";
import { Subscriptions } from "../../babylon/subscriptions.js";
import type { CasterSource } from "../../shadows/exponentialCascades.js";
import { generatedNodes } from "./nodeLabels.js";
import { ScatterLayer } from "./scatterLayer.js";
import { planLayer, type LayerPlan, type ScatterOptions } from "./scatterOptions.js";
import type { ScatterRenderer } from "./scatterRenderer.js";
import type { RenderPass } from "../../rendering/terrainRenderer.js";
import type { PluginType, TerrainContext, TerrainPlugin } from "../../terrain/plugin.js";
import {
    levelsOf,
    optionsOf,
    readLayer,
    saveLayers,
    withMissing,
    type ReadLayer,
    type SavedLayer,
    type ScatterParseOptions,
} from "./savedScatter.js";

/** The scatter layers of one terrain. The code that streams and draws them is loaded when the first is added. */
export class Scatter implements TerrainPlugin {
    /**
     * The saved layers whose mesh was not found, by their index in the save. Their seeds stay reserved, and later saves keep
     * them.
     */
    private readonly _missing = new Map<number, SavedLayer>();
    private _layers: readonly ScatterLayer[] = [];
    private _renderer: ScatterRenderer | undefined;
    private readonly _subscriptions = new Subscriptions();
    private readonly _casterSource: CasterSource = {
        staticShadow: undefined,
        distanceSquaredTo: () => Infinity,
        gatherCasters: (worldToClip, list) => this._renderer?.listCasters(worldToClip, list),
    };
    private _isLoading = false;

    public constructor(
        private readonly _context: TerrainContext,
        saved: readonly ReadLayer[] = [],
    ) {
        const scene = _context.node.getScene();
        beforeMeshesAreChosen(scene, this._subscriptions, () => this._renderer?.showToCamera());
        this._subscriptions.add(scene.getEngine().onContextRestoredObservable, () => this._renderer?.restore());
        saved.forEach((layer, index) => this._addSaved(layer, index));
    }

    public get layers(): readonly ScatterLayer[] {
        return this._layers;
    }

    /** Tiles not yet placed, as of the last `update`. While the renderer's code is loading, this is 1. */
    public get pending(): number {
        return this._renderer?.pending ?? Number(this._isLoading);
    }

    public get bytes(): number {
        return this._layers.reduce((sum, layer) => sum + layer.stats.bytes, 0);
    }

    private get _savedLayers(): ScatterLayer[] {
        return this._layers.filter((layer) => layer._isSaved);
    }

    public add(options: ScatterOptions): ScatterLayer {
        const { node, ground, soils, shading } = this._context;
        const seeds = withMissing(this._layers, this._missing).map((layer) =>
            "levels" in layer ? layer.options?.seed : layer.seed,
        );
        let freeSeed = 0;
        while (seeds.includes(freeSeed)) freeSeed++;
        const plan = (given: ScatterOptions): LayerPlan => planLayer(given, soils.names, ground.area, freeSeed);
        const layer = new ScatterLayer(plan(options), {
            plan,
            terrain: node,
            ground,
            soils,
            space: shading.space,
            countPending: () => Math.min(this.pending, 1),
            onChange: (changed) => this._renderer?.add(changed),
            onDispose: (gone) => this._remove(gone),
        });
        this._layers = [...this._layers, layer];
        shading.shadows?.generator._casterSources.add(this._casterSource);
        if (this._renderer) this._renderer.add(layer);
        else if (!this._isLoading) void this._loadRendererAsync();
        return layer;
    }

    /** Once a frame or timer tick, after the chunks. */
    public update(views: readonly View[], deadline: number): void {
        this._renderer?.update(views, deadline);
    }

    /** Places the objects again where the ground has changed. */
    public afterChange(change: GroundChange): void {
        this._renderer?.invalidate(change);
    }

    /**
     * Adds the meshes that the scene's current view matrix sees. Babylon sets that to a mirror's before it asks for the mirror's
     * list.
     */
    public gather(pass: RenderPass, list: AbstractMesh[]): void {
        if (pass === "camera") this._renderer?.showToCamera(list);
        else this._renderer?.showToMirror(list);
    }

    public save(): SavedLayer[] {
        return saveLayers(this._savedLayers, this._missing, this._context.node.getScene().getNodes());
    }

    /** Gives a clone the very same nodes to scatter, since they may be outside the scene or have no unique names. */
    public cloneOptions(): ScatterParseOptions {
        const layers = withMissing(this._savedLayers, this._missing);
        return {
            scatterMesh(_name, index, level) {
                const layer = layers[index];
                return "levels" in layer ? undefined : levelsOf(layer)[level].nodes;
            },
        };
    }

    public dispose(): void {
        this._subscriptions.dispose();
        this._renderer?.cancel();
        for (const layer of this._layers) layer.dispose();
    }

    private _addSaved(read: ReadLayer, index: number): void {
        try {
            // A mesh that was found may have no vertices, or may have been disposed while the ground loaded.
            const layer = this.add(optionsOf(read));
            layer.isVisible = read.saved.isVisible !== false;
        } catch (error) {
            this._missing.set(index, read.saved);
            this._context.onMissing(TerrainError.From(error, "A scatter layer could not be added"));
        }
    }

    /** If loading fails, it is tried again when the next layer is added. */
    private async _loadRendererAsync(): Promise<void> {
        const { lifetime, onError } = this._context;
        this._isLoading = true;
        try {
            const { ScatterRenderer } = await import("./scatterRenderer.js");
            if (lifetime.aborted) return;
            this._renderer = new ScatterRenderer(this._context);
            for (const layer of this._layers) this._renderer.add(layer);
        } catch (error) {
            if (!lifetime.aborted) onError(TerrainError.From(error, "Objects could not be scattered"));
        } finally {
            this._isLoading = false;
        }
    }

    private _remove(layer: ScatterLayer): void {
        this._renderer?.remove(layer);
        for (const { nodes } of levelsOf(layer)) for (const node of nodes) generatedNodes.get(node)?.release?.();
        this._layers = this._layers.filter((other) => other !== layer);
        const { shadows } = this._context.shading;
        if (this._layers.length > 0 || !shadows) return;
        shadows.generator._casterSources.delete(this._casterSource);
        // If the terrain left the generator first, it kept the generator alive only because the scatter still used it.
        if (shadows.generator._casterSources.size === 0) shadows.dispose();
    }
}

export const ScatterPlugin: PluginType<Scatter, ReadLayer[]> = {
    name: "terrain.scatter",
    read: (layers, { options, nodeGroups }) =>
        (layers as SavedLayer[]).map((saved, index) => readLayer(saved, index, options, nodeGroups)),
    create: (context, saved) => new Scatter(context, saved),
};
