import type { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { reachOfChange } from "../../core/scatter/markShares.js";
import { boxOver } from "../../core/scatter/placement.js";
import { TileLoader } from "./streaming/tileLoader.js";
import type { StreamedTile } from "./streaming/tileSet.js";
import { Viewers } from "./streaming/viewers.js";
import { TerrainError } from "../../core/terrainError.js";
import { changeTouches, type GroundChange } from "../../core/groundChange.js";
import type { View } from "../../core/tree/view.js";
import { seesTerrain } from "../../scene/layers.js";
import type { TerrainSpace } from "../../scene/terrainSpace.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import { featureKeyOf, loadFeaturesAsync, plainFeaturesOf, switchingFeaturesOf, type LayerFeatures } from "./layerFeatures.js";
import { LayerRenderer } from "./layerRenderer.js";
import { setClearance } from "./modelShape.js";
import { Passes } from "./passes.js";
import type { ScatterLayer } from "./scatterLayer.js";

type DrawnLayer = ScatterLayer & { _renderer: LayerRenderer };

/** Streams the scatter layers of one terrain around the cameras, and hands them to each camera, cascade and mirror. */
export class ScatterRenderer {
    private _layers: readonly DrawnLayer[] = [];
    /** For each layer, the `featureKeyOf` that it was last set up for. */
    private readonly _featureKeys = new Map<ScatterLayer, string>();
    /** The number of layers whose features' code is loading. */
    private _loading = 0;
    private readonly _node: TransformNode;
    private readonly _space: TerrainSpace;
    private readonly _viewers = new Viewers();
    private readonly _loader: TileLoader;
    private readonly _cameras: Passes;
    private readonly _cascades: Passes;
    private readonly _mirrors: Passes;
    private _frameId = -1;

    public constructor(private readonly _context: TerrainContext) {
        const { node, ground, soils, shading, onError } = _context;
        const scene = node.getScene();
        this._node = node;
        this._space = shading.space;
        this._loader = new TileLoader(ground, soils, this._viewers, onError);
        this._cameras = new Passes(scene, shading.space);
        this._cascades = new Passes(scene, shading.space, true);
        this._mirrors = new Passes(scene, shading.space);
    }

    /** Tiles not yet placed, as of the last `update`; and layers whose code is loading, or whose impostor is being baked. */
    public get pending(): number {
        let count = this._loader.pending + this._loading;
        for (let index = 0; index < this._layers.length; index++) if (this._layers[index]._renderer.impostors?.isBaking) count++;
        return count;
    }

    /** Starts to draw a layer, or follows a change of its settings. */
    public add(layer: ScatterLayer): void {
        const key = featureKeyOf(layer);
        if (layer.isDisposed || key === this._featureKeys.get(layer)) return;
        this._featureKeys.set(layer, key);
        setClearance(layer._plan.rule, layer._models[0]);
        const features = plainFeaturesOf(layer);
        if (features) this._draw(layer, features);
        else void this._loadAndDrawAsync(layer, key);
    }

    public remove(layer: ScatterLayer): void {
        this._featureKeys.delete(layer);
        this._setLayers(this._layers.filter((other) => other !== layer));
    }

    /** Past the deadline it starts no new job, unless no job is running. */
    public update(views: readonly View[], deadline: number): void {
        const layers = this._layers;
        if (layers.length === 0) return;
        this._startFrame();
        for (let index = 0; index < layers.length; index++) layers[index]._renderer.impostors?.bake();
        if (!this._node.isEnabled()) return;
        this._viewers.update(views);
        for (let index = 0; index < layers.length; index++) {
            const { isVisible, _renderer: renderer } = layers[index];
            if (!isVisible) continue;
            renderer.tiles.update(this._viewers);
            renderer.impostors?.tileSet.update(this._viewers);
        }
        if (this._loader.pending > 0 && (this._loader.isIdle || performance.now() < deadline)) this._loader.dispatch();
    }

    /** Places the objects again where the ground has changed. */
    public invalidate(change: GroundChange): void {
        const isAffected = ({ request: { area, rule } }: StreamedTile): boolean =>
            changeTouches(change, boxOver(area).grow(reachOfChange(change, rule.marks)));
        this._loader.cancel(isAffected);
        for (const tiles of this._loader.sets) tiles.invalidate(isAffected);
    }

    /**
     * Hides all batches, and shows the active camera's. Babylon picks a camera's meshes before it draws its cascades and mirrors.
     */
    public showToCamera(list?: AbstractMesh[]): void {
        const scene = this._node.getScene();
        for (let index = 0; index < this._layers.length; index++) this._layers[index]._renderer.hide();
        // The game may have moved the terrain since the frame began.
        this._space.refresh();
        if (seesTerrain(scene.activeCamera!, this._node)) this._gather(this._cameras, scene.getTransformMatrix(), list);
    }

    public showToMirror(list: AbstractMesh[]): void {
        this._gather(this._mirrors, this._node.getScene().getTransformMatrix(), list);
    }

    public listCasters(worldToClip: Matrix, list?: AbstractMesh[]): void {
        this._gather(this._cascades, worldToClip, list);
    }

    /** Creates the buffers again after a lost context. */
    public restore(): void {
        for (const layer of this._layers) layer._renderer.restore();
    }

    /** Drops the results of the jobs under way. */
    public cancel(): void {
        this._loader.cancel();
    }

    /** If the code does not load, the layer is drawn without those features. */
    private async _loadAndDrawAsync(layer: ScatterLayer, key: string): Promise<void> {
        const isWanted = (): boolean => this._featureKeys.get(layer) === key;
        this._loading++;
        try {
            const features = await loadFeaturesAsync(layer, this._context);
            if (isWanted()) this._draw(layer, features);
        } catch (error) {
            if (!isWanted()) return;
            this._context.onError(TerrainError.From(error, "A scatter layer is drawn without cross-fading, sway or impostors"));
            this._draw(layer, switchingFeaturesOf(layer));
        } finally {
            this._loading--;
        }
    }

    private _draw(layer: ScatterLayer, features: LayerFeatures): void {
        const previous = layer._renderer;
        const stage = { context: this._context, viewers: this._viewers, mainPass: this._cameras.first };
        layer._renderer = new LayerRenderer(stage, layer, features, previous);
        layer._impostors = layer._renderer.impostors;
        previous?.dispose(layer._renderer);
        // The new meshes may compile before the next frame, and would then do so twice: first with Babylon's own shadows.
        const generator = this._context.shading.shadows?.generator;
        if (generator?.getShadowMap()) generator._receivers.update(this._node.getScene());
        this._setLayers(previous ? this._layers : [...this._layers, layer as DrawnLayer]);
    }

    private _setLayers(layers: readonly DrawnLayer[]): void {
        this._layers = layers;
        this._loader.sets = layers.flatMap((layer) => layer._renderer.tileSets);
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

    private _gather(passes: Passes, worldToClip: Matrix, list?: AbstractMesh[]): void {
        if (this._layers.length === 0 || !this._node.isEnabled()) return;
        const pass = passes.take(worldToClip);
        for (let index = 0; index < this._layers.length; index++) {
            const layer = this._layers[index];
            if (layer.isVisible && (layer.castShadows || !pass.isCascade)) layer._renderer.gather(pass, list);
        }
    }
}
