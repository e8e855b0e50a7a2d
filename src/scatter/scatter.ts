import type { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Ground } from "../core/ground.js";
import { boxOver } from "../core/scatter/placement.js";
import type { Tile } from "../core/scatter/tile.js";
import { TileLoader } from "../core/scatter/tileLoader.js";
import { Viewers } from "../core/scatter/viewers.js";
import { TerrainError } from "../core/terrainError.js";
import type { Extent } from "../core/tree/box.js";
import type { View } from "../core/tree/view.js";
import type { TerrainShading } from "../material/chunkShading.js";
import { beforeMeshesAreChosen } from "../rendering/keptQueues.js";
import { seesTerrain } from "../rendering/layers.js";
import { Subscriptions } from "../rendering/subscriptions.js";
import type { ShadowGuest } from "../shadows/exponentialCascades.js";
import { Passes } from "./passes.js";
import { ScatterLayer } from "./scatterLayer.js";
import { planLayer, type ScatterOptions } from "./scatterOptions.js";

export { ScatterLayer, type ScatteredObject, type ScatterStats } from "./scatterLayer.js";
export type { ScatterMesh, ScatterOptions } from "./scatterOptions.js";

/** The scatter layers of one terrain: streams them round the cameras, and hands them to each camera, cascade and mirror. */
export class Scatter {
    /** Those of saved layers that lack their meshes, and may come back. */
    public readonly reservedSeeds = new Set<number | undefined>();
    private _layers: readonly ScatterLayer[] = [];
    private readonly _viewers = new Viewers();
    private readonly _loader: TileLoader;
    private readonly _subscriptions = new Subscriptions();
    private readonly _cameras: Passes;
    private readonly _cascades: Passes;
    private readonly _mirrors: Passes;
    private readonly _guest: ShadowGuest = {
        staticShadow: undefined,
        distanceSquaredTo: () => Infinity,
        gatherCasters: (worldToClip, list) => this._gather(this._cascades, worldToClip, list),
    };
    private _frameId = -1;
    private _isDisposed = false;

    public constructor(
        private readonly _node: TransformNode,
        private readonly _ground: Ground,
        private readonly _shading: TerrainShading,
        private readonly _soilNames: readonly string[],
        onError: (error: TerrainError) => void,
    ) {
        const scene = _node.getScene();
        this._loader = new TileLoader(_ground, this._viewers, onError);
        this._cameras = new Passes(scene, _shading.space);
        this._cascades = new Passes(scene, _shading.space, true);
        this._mirrors = new Passes(scene, _shading.space);
        beforeMeshesAreChosen(scene, this._subscriptions, () => this._showToCamera());
        this._subscriptions.add(scene.getEngine().onContextRestoredObservable, () => {
            for (const layer of this._layers) layer._renderer.restore();
        });
    }

    public get layers(): readonly ScatterLayer[] {
        return this._layers;
    }

    /** Tiles not yet placed, as of the last `update`. */
    public get pending(): number {
        return this._loader.pending;
    }

    public add(options: ScatterOptions): ScatterLayer {
        if (this._isDisposed) throw new TerrainError("The terrain has been disposed.");
        let freeSeed = 0;
        while (this.reservedSeeds.has(freeSeed) || this._layers.some((layer) => layer.seed === freeSeed)) freeSeed++;
        const layer = new ScatterLayer(planLayer(options, this._soilNames, this._ground.area, freeSeed), {
            terrain: this._node,
            ground: this._ground,
            space: this._shading.space,
            viewers: this._viewers,
            mainPass: this._cameras.first,
            onDispose: (gone) => this._remove(gone),
        });
        this._layers = [...this._layers, layer];
        this._loader.sets.push(layer._tiles);
        this._shading.shadows?.generator._guests.add(this._guest);
        return layer;
    }

    /** Once a frame or timer tick, after the chunks. Past the deadline it starts no new job, unless none is under way. */
    public update(views: readonly View[], deadline: number): void {
        const layers = this._layers;
        if (layers.length === 0) return;
        this._startFrame();
        if (!this._node.isEnabled()) return;
        this._viewers.update(views);
        for (let index = 0; index < layers.length; index++)
            if (layers[index].isVisible) layers[index]._tiles.update(this._viewers);
        if (this.pending > 0 && (this._loader.isIdle || performance.now() < deadline)) this._loader.dispatch();
    }

    /** After the soil rules have changed, or the ground in a box. */
    public invalidate(box?: Extent): void {
        const isAffected = (tile: Tile): boolean => !box || boxOver(tile.request.area).touchesFromAbove(box);
        this._loader.cancel(isAffected);
        for (const layer of this._layers) layer._tiles.invalidate(isAffected);
    }

    /** Adds the meshes for the view that the scene's matrices hold, as they do a mirror's when it asks for its list. */
    public listMeshes(list: AbstractMesh[], isCamera: boolean): void {
        if (isCamera) return this._showToCamera(list);
        this._gather(this._mirrors, this._node.getScene().getTransformMatrix(), list);
    }

    public dispose(): void {
        this._isDisposed = true;
        this._subscriptions.dispose();
        this._loader.cancel();
        for (const layer of this._layers) layer.dispose();
    }

    private _remove(layer: ScatterLayer): void {
        this._loader.sets.splice(this._layers.indexOf(layer), 1);
        this._layers = this._layers.filter((other) => other !== layer);
        const { shadows } = this._shading;
        if (this._layers.length > 0 || !shadows) return;
        shadows.generator._guests.delete(this._guest);
        // If the terrain's own part in the generator has gone first, it spared the generator for this guest alone.
        if (shadows.generator._guests.size === 0) shadows.dispose();
    }

    private _startFrame(): void {
        const frameId = this._node.getScene().getFrameId();
        if (frameId === this._frameId) return;
        this._frameId = frameId;
        this._cameras.startFrame();
        this._cascades.startFrame();
        this._mirrors.startFrame();
        for (let index = 0; index < this._layers.length; index++) this._layers[index]._renderer.startFrame();
    }

    /** Babylon picks a camera's meshes before it draws that camera's cascades and mirrors, so theirs can be hidden here. */
    private _showToCamera(list?: AbstractMesh[]): void {
        const scene = this._node.getScene();
        for (let index = 0; index < this._layers.length; index++) this._layers[index]._renderer.hide();
        // The host may have moved the terrain since the frame began.
        this._shading.space.refresh();
        if (seesTerrain(scene.activeCamera!, this._node)) this._gather(this._cameras, scene.getTransformMatrix(), list);
    }

    private _gather(passes: Passes, worldToClip: Matrix, list?: AbstractMesh[]): void {
        if (this._layers.length === 0 || !this._node.isEnabled()) return;
        const pass = passes.take(worldToClip);
        for (let index = 0; index < this._layers.length; index++) {
            const layer = this._layers[index];
            if (layer.isVisible && (layer.castShadows || !pass.isCascade)) layer._renderer.gather(pass, list);
        }
    }
}
