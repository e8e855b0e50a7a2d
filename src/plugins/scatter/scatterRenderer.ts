import type { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Ground } from "../../core/ground/ground.js";
import { boxOver } from "../../core/scatter/placement.js";
import type { Tile } from "./streaming/tile.js";
import { TileLoader } from "./streaming/tileLoader.js";
import { TileSet } from "./streaming/tileSet.js";
import { Viewers } from "./streaming/viewers.js";
import type { TerrainError } from "../../core/terrainError.js";
import { changeTouches, type GroundChange } from "../../core/groundChange.js";
import type { View } from "../../core/tree/view.js";
import { seesTerrain } from "../../scene/layers.js";
import type { TerrainSpace } from "../../scene/terrainSpace.js";
import { LayerRenderer } from "./layerRenderer.js";
import { Passes } from "./passes.js";
import type { ScatterLayer } from "./scatterLayer.js";

type DrawnLayer = ScatterLayer & { _renderer: LayerRenderer };

/** Streams the scatter layers of one terrain around the cameras, and hands them to each camera, cascade and mirror. */
export class ScatterRenderer {
    private _layers: readonly DrawnLayer[] = [];
    private readonly _viewers = new Viewers();
    private readonly _loader: TileLoader;
    private readonly _cameras: Passes;
    private readonly _cascades: Passes;
    private readonly _mirrors: Passes;
    private _frameId = -1;

    public constructor(
        private readonly _node: TransformNode,
        private readonly _ground: Ground,
        private readonly _space: TerrainSpace,
        onError: (error: TerrainError) => void,
    ) {
        const scene = _node.getScene();
        this._loader = new TileLoader(_ground, this._viewers, onError);
        this._cameras = new Passes(scene, _space);
        this._cascades = new Passes(scene, _space, true);
        this._mirrors = new Passes(scene, _space);
    }

    /** Tiles not yet placed, as of the last `update`. */
    public get pending(): number {
        return this._loader.pending;
    }

    public add(layer: ScatterLayer): void {
        const { rule, appearance, receiveShadows } = layer._plan;
        const radius = rule.scale[1] * Math.max(...layer._models.map((model) => model.radius));
        const tiles = new TileSet(rule, { ...appearance, radius }, this._ground.area);
        const stage = { terrain: this._node, viewers: this._viewers, mainPass: this._cameras.first };
        layer._renderer = new LayerRenderer(stage, tiles, layer._models, receiveShadows);
        this._layers = [...this._layers, layer as DrawnLayer];
        this._loader.sets.push(tiles);
    }

    public remove(layer: ScatterLayer): void {
        this._loader.sets = this._loader.sets.filter((tiles) => tiles !== layer._renderer?.tiles);
        this._layers = this._layers.filter((other) => other !== layer);
    }

    /** Past the deadline it starts no new job, unless no job is running. */
    public update(views: readonly View[], deadline: number): void {
        const layers = this._layers;
        if (layers.length === 0) return;
        this._startFrame();
        if (!this._node.isEnabled()) return;
        this._viewers.update(views);
        for (let index = 0; index < layers.length; index++)
            if (layers[index].isVisible) layers[index]._renderer.tiles.update(this._viewers);
        if (this.pending > 0 && (this._loader.isIdle || performance.now() < deadline)) this._loader.dispatch();
    }

    /** Places the objects again where the ground has changed. */
    public invalidate(change: GroundChange): void {
        const isAffected = (tile: Tile): boolean => changeTouches(change, boxOver(tile.request.area));
        this._loader.cancel(isAffected);
        for (const layer of this._layers) layer._renderer.tiles.invalidate(isAffected);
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
