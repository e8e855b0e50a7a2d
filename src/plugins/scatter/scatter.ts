import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Ground } from "../../core/ground/ground.js";
import { TerrainError } from "../../core/terrainError.js";
import type { GroundChange } from "../../core/groundChange.js";
import type { View } from "../../core/tree/view.js";
import type { TerrainShading } from "../../material/chunkShading.js";
import { beforeMeshesAreChosen } from "../../babylon/renderQueues.js";
import { Subscriptions } from "../../babylon/subscriptions.js";
import type { ShadowGuest } from "../../shadows/exponentialCascades.js";
import type { TerrainShadows } from "../../shadows/terrainShadows.js";
import { ScatterLayer } from "./scatterLayer.js";
import { planLayer, type ScatterOptions } from "./scatterOptions.js";
import type { ScatterRenderer } from "./scatterRenderer.js";

export { ScatterLayer, type ScatteredObject, type ScatterStats } from "./scatterLayer.js";
export type { ScatterMesh, ScatterOptions } from "./scatterOptions.js";

/** The scatter layers of one terrain. The code that streams and draws them is loaded when the first is added. */
export class Scatter {
    /** Those of saved layers that lack their meshes, and may come back. */
    public readonly reservedSeeds = new Set<number | undefined>();
    private _layers: readonly ScatterLayer[] = [];
    private _renderer: ScatterRenderer | undefined;
    private readonly _subscriptions = new Subscriptions();
    private readonly _guest: ShadowGuest = {
        staticShadow: undefined,
        distanceSquaredTo: () => Infinity,
        gatherCasters: (worldToClip, list) => this._renderer?.listCasters(worldToClip, list),
    };
    private _isLoading = false;
    private _isDisposed = false;

    public constructor(
        private readonly _node: TransformNode,
        private readonly _ground: Ground,
        private readonly _shading: TerrainShading & { shadows: TerrainShadows | undefined },
        private readonly _soilNames: readonly string[],
        private readonly _onError: (error: TerrainError) => void,
    ) {
        const scene = _node.getScene();
        beforeMeshesAreChosen(scene, this._subscriptions, () => this._renderer?.showToCamera());
        this._subscriptions.add(scene.getEngine().onContextRestoredObservable, () => this._renderer?.restore());
    }

    public get layers(): readonly ScatterLayer[] {
        return this._layers;
    }

    /** Tiles not yet placed, as of the last `update`. The loading of the code counts as one. */
    public get pending(): number {
        return this._renderer?.pending ?? Number(this._isLoading);
    }

    public add(options: ScatterOptions): ScatterLayer {
        if (this._isDisposed) throw new TerrainError("The terrain has been disposed.");
        let freeSeed = 0;
        while (this.reservedSeeds.has(freeSeed) || this._layers.some((layer) => layer.seed === freeSeed)) freeSeed++;
        const layer = new ScatterLayer(planLayer(options, this._soilNames, this._ground.area, freeSeed), {
            terrain: this._node,
            ground: this._ground,
            space: this._shading.space,
            countPending: () => Number(this._isLoading),
            onDispose: (gone) => this._remove(gone),
        });
        this._layers = [...this._layers, layer];
        this._shading.shadows?.generator._guests.add(this._guest);
        if (this._renderer) this._renderer.add(layer);
        else if (!this._isLoading) void this._loadRendererAsync();
        return layer;
    }

    /** Once a frame or timer tick, after the chunks. */
    public update(views: readonly View[], deadline: number): void {
        this._renderer?.update(views, deadline);
    }

    /** Places the objects again where the ground has changed. */
    public invalidate(change: GroundChange): void {
        this._renderer?.invalidate(change);
    }

    /** Adds the meshes for the view that the scene's matrices hold, as they do a mirror's when it asks for its list. */
    public listMeshes(list: AbstractMesh[], isCamera: boolean): void {
        if (isCamera) this._renderer?.showToCamera(list);
        else this._renderer?.showToMirror(list);
    }

    public dispose(): void {
        this._isDisposed = true;
        this._subscriptions.dispose();
        this._renderer?.cancel();
        for (const layer of this._layers) layer.dispose();
    }

    /** If it fails, the next layer to be added tries again. */
    private async _loadRendererAsync(): Promise<void> {
        this._isLoading = true;
        try {
            const { ScatterRenderer } = await import("./scatterRenderer.js");
            if (this._isDisposed) return;
            this._renderer = new ScatterRenderer(this._node, this._ground, this._shading.space, this._onError);
            for (const layer of this._layers) this._renderer.add(layer);
        } catch (error) {
            if (!this._isDisposed) this._onError(TerrainError.From(error, "Objects could not be scattered"));
        } finally {
            this._isLoading = false;
        }
    }

    private _remove(layer: ScatterLayer): void {
        this._renderer?.remove(layer);
        this._layers = this._layers.filter((other) => other !== layer);
        const { shadows } = this._shading;
        if (this._layers.length > 0 || !shadows) return;
        shadows.generator._guests.delete(this._guest);
        // If the terrain's own part in the generator has gone first, it spared the generator for this guest alone.
        if (shadows.generator._guests.size === 0) shadows.dispose();
    }
}
