import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { beforeMeshesAreChosen } from "../../../babylon/renderQueues.js";
import { Subscriptions } from "../../../babylon/subscriptions.js";
import type { Lighting } from "../../../material/terrainGraph.js";
import { seesTerrain } from "../../../scene/layers.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import type { GrassSettings } from "../settings.js";
import type { GrassTiles } from "../streaming/grassTiles.js";
import { BladeBatch } from "./bladeBatch.js";
import { GrassMaterials } from "./grassMaterial.js";
import { GrassUniforms } from "./grassUniforms.js";

/** The most cameras and mirrors in a frame that get grass. */
const MOST_PASSES = 32;

/** Hands the grass to each camera and mirror, with a material that is lit as the ground is. */
export class GrassRenderer {
    /** They go to the same passes in the same order in every frame, so a view that has not changed uploads nothing. */
    private readonly _batches: BladeBatch[] = [];
    private readonly _subscriptions = new Subscriptions();
    private readonly _uniforms: GrassUniforms;
    private _materials: GrassMaterials;
    private _used = 0;
    private _frameId = -1;

    public constructor(
        private readonly _context: TerrainContext,
        private readonly _settings: GrassSettings,
        private readonly _tiles: GrassTiles,
    ) {
        const scene = _context.node.getScene();
        this._uniforms = new GrassUniforms(_context, _settings, _tiles);
        this._materials = new GrassMaterials(_context.material.lighting, this._uniforms, scene);
        this._addBatch();
        beforeMeshesAreChosen(scene, this._subscriptions, () => this.showToCamera());
        this._subscriptions.add(scene.getEngine().onContextRestoredObservable, () => this._restore());
    }

    public get blades(): number {
        return this._used > 0 ? this._batches[0].blades : 0;
    }

    public get bytes(): number {
        return this._batches.flatMap(({ meshes }) => meshes).reduce((sum, mesh) => sum + mesh.bytes, 0);
    }

    public update(): void {
        const { node, material } = this._context;
        const scene = node.getScene();
        if (material.lighting !== this._materials.lighting) this._replaceMaterials(material.lighting);
        this._materials.follow(material.current.graph);
        if (scene.getFrameId() !== this._frameId) this._used = 0;
        this._frameId = scene.getFrameId();
    }

    /** Hides all batches, and shows the active camera's. Babylon picks a camera's meshes before it draws its mirrors. */
    public showToCamera(list?: AbstractMesh[]): void {
        const { node, shading } = this._context;
        for (let index = 0; index < this._batches.length; index++) this._batches[index].hide();
        // The game may have moved the terrain since the frame began.
        shading.space.refresh();
        if (seesTerrain(node.getScene().activeCamera!, node)) this._show(list);
    }

    /** A mirror sees the same blades as its camera does. */
    public showToMirror(list: AbstractMesh[]): void {
        this._show(list);
    }

    public dispose(): void {
        this._subscriptions.dispose();
        for (const batch of this._batches) batch.dispose();
        this._materials.dispose();
    }

    private _show(list?: AbstractMesh[]): void {
        const { node } = this._context;
        const scene = node.getScene();
        if (!node.isEnabled() || !scene.activeCamera) return;
        const worldToClip = scene.getTransformMatrix();
        // Babylon asks for a target's meshes again whenever it checks whether the scene is ready.
        let index = 0;
        while (index < this._used && !this._batches[index].worldToClip.equals(worldToClip)) index++;
        if (index === MOST_PASSES) return;
        if (index === this._used) this._used++;
        if (index === this._batches.length) this._addBatch();
        this._batches[index].show(worldToClip, scene.activeCamera.globalPosition, list);
    }

    private _addBatch(): void {
        const batch = new BladeBatch(this._context, this._settings, this._tiles);
        batch.setMaterials(this._materials);
        this._batches.push(batch);
    }

    private _replaceMaterials(lighting: Lighting): void {
        this._materials.dispose();
        this._materials = new GrassMaterials(lighting, this._uniforms, this._context.node.getScene());
        for (const batch of this._batches) batch.setMaterials(this._materials);
    }

    private _restore(): void {
        this._tiles.atlas.uploadAll();
        for (const batch of this._batches) for (const mesh of batch.meshes) mesh.createBuffer();
    }
}
