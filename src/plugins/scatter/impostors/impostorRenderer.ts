import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import { presetOf } from "../../effects/preset.js";
import type { Crown, ImpostorSummary } from "../impostorSummary.js";
import type { Model } from "../model.js";
import { measureModel } from "../modelShape.js";
import type { Pass } from "../passes.js";
import type { ScatterLayer } from "../scatterLayer.js";
import type { CrossFade } from "../shading/crossFade.js";
import { patchMesh } from "../shading/patchedMeshes.js";
import type { BoundPatch } from "../shading/shaderPatch.js";
import { TileSet } from "../streaming/tileSet.js";
import type { Viewers } from "../streaming/viewers.js";
import { BlockList } from "./blockList.js";
import type { ImpostorAtlas } from "./impostorAtlas.js";
import { ImpostorBatch } from "./impostorBatch.js";
import type { MaterialClass } from "./impostorMaterial.js";
import { IMPOSTOR_PATCH, IMPOSTOR_ROW } from "./impostorPatch.js";
import { ImpostorTile } from "./impostorTile.js";
import { joinCanopy } from "./joinCanopy.js";
import { ObjectStore } from "./objectStore.js";
import { writeEye } from "./passEye.js";
import { acquireAtlas, releaseAtlas } from "./sharedAtlases.js";

export { loadMaterialClassAsync } from "./impostorMaterial.js";

/** Texels along a side of one view, for each preset. */
const VIEW_SIZES = { default: 128, low: 64 };
const NO_TINT = [1, 1, 1, 1, 1, 1];

/** What a layer's impostors share with its meshes. */
export interface ImpostorShading {
    fade: CrossFade;
    sway: BoundPatch | undefined;
}

/** Streams the far objects of one layer, and draws them as impostors. */
export class ImpostorRenderer implements ImpostorSummary {
    public readonly tileSet: TileSet<ImpostorTile>;
    public readonly crown: Crown;
    private readonly _atlas: ImpostorAtlas;
    private readonly _store: ObjectStore;
    private readonly _list: BlockList;
    private readonly _batches = new Map<Pass, ImpostorBatch>();
    private readonly _allBatches: ImpostorBatch[] = [];
    private readonly _rows = new Float32Array(4 * IMPOSTOR_ROW.count);
    private readonly _leaveCanopy: () => void;
    private _shading: ImpostorShading | undefined;

    /** `radius` is that of a sphere, about an object's origin, that holds the largest object. */
    public constructor(
        private readonly _context: TerrainContext,
        private readonly _layer: ScatterLayer,
        public readonly model: Model,
        radius: number,
        Material: MaterialClass,
    ) {
        const scene = _context.node.getScene();
        const { rule } = _layer._plan;
        const appearance = { ..._layer._plan.appearance, radius };
        this.crown = measureModel(model);
        const preset = _layer._hasSmallViews ? "low" : presetOf(_context, _layer._preset);
        this._atlas = acquireAtlas(model, VIEW_SIZES[preset], Material, scene);
        this._store = new ObjectStore(scene);
        this.tileSet = new TileSet(
            rule,
            appearance,
            _context.ground.area,
            (request) => new ImpostorTile(request, appearance, this._store),
        );
        this._list = new BlockList(this.tileSet);
        const tint = appearance.tint ?? NO_TINT;
        this._rows.set([...tint.slice(0, 3), 1, ...tint.slice(3), 1], 4 * IMPOSTOR_ROW.tints);
        this._rows[4 * IMPOSTOR_ROW.distances] = appearance.range;
        this._leaveCanopy = joinCanopy(_layer, this, _context);
    }

    public get tiles(): readonly ImpostorTile[] {
        return this.tileSet.filled;
    }

    public get revision(): number {
        return this.tileSet.revision;
    }

    public get meanColor(): Color3 | undefined {
        const tint = this.tileSet.appearance.tint ?? NO_TINT;
        const meanTint = Color3.Lerp(Color3.FromArray(tint), Color3.FromArray(tint, 3), 0.5);
        return this._atlas.meanColor?.multiply(this._atlas.look.isPbr ? meanTint.toGammaSpace() : meanTint);
    }

    /** Nothing is baked without a camera, so nothing is waited for then. */
    public get isBaking(): boolean {
        const { state } = this._atlas;
        return state === "reading" || (state === "baking" && Boolean(this._context.node.getScene().activeCamera));
    }

    /** The size of a view's texel on an object of the mean scale, in metres. It is infinite until the views are baked. */
    public get texelSize(): number {
        const { state, viewSize } = this._atlas;
        const { radius, bottom, top } = this.crown;
        const { scale } = this._layer._plan.rule;
        return state === "ready" ? (Math.max(2 * radius, top - bottom) * (scale[0] + scale[1])) / 2 / viewSize : Infinity;
    }

    public get bytes(): number {
        const batches = this._allBatches.reduce((sum, batch) => sum + batch.bytes, 0);
        return this._store.floats.byteLength + this._list.boxes.byteLength + batches;
    }

    /** Call it before anything is drawn, and again when the layer's levels or its sway change. */
    public setShading(shading: ImpostorShading, mainPass: Pass): void {
        const old = this._allBatches.splice(0);
        this._batches.clear();
        this._shading = shading;
        this._rows[4 * IMPOSTOR_ROW.distances + 1] = this._layer.impostor ?? Infinity;
        // With a mesh in the scene, the material gets its plugins and compiles while the views are baked.
        this._addBatch(mainPass);
        for (const batch of old) batch.dispose();
    }

    /** Once a frame or timer tick. */
    public bake(): void {
        if (this._context.node.getScene().activeCamera) this._atlas.update(this._context.onError);
    }

    /**
     * Shows the impostors that a pass sees, and adds their mesh to `list`.
     * @param level The level of detail that they take the place of.
     * @returns How many there are.
     */
    public gather(pass: Pass, level: number, viewers: Viewers, list?: AbstractMesh[]): number {
        if (this._atlas.state !== "ready") return 0;
        this._store.upload();
        this._list.update(viewers);
        const batch = this._batches.get(pass) ?? this._addBatch(pass);
        batch.level = level;
        batch.gather(pass, this._list, viewers);
        if (batch.count > 0) list?.push(batch.meshes[0]);
        return batch.count;
    }

    public hide(): void {
        for (let index = 0; index < this._allBatches.length; index++) this._allBatches[index].show(false);
    }

    /** After a lost context. The atlas looks after itself. */
    public restore(): void {
        this._store.discardTexture();
        for (const batch of this._allBatches) batch.createBuffer();
    }

    public dispose(): void {
        this._leaveCanopy();
        this.tileSet.clear();
        for (const batch of this._allBatches.splice(0)) batch.dispose();
        this._store.discardTexture();
        releaseAtlas(this._atlas, this._context.node.getScene());
    }

    private _addBatch(pass: Pass): ImpostorBatch {
        const { sway } = this._shading!;
        const { material } = this._atlas.look;
        const batch = new ImpostorBatch(material, this.model.parts[0].look, this._context.node, this._layer._plan.receiveShadows);
        const own = { patch: IMPOSTOR_PATCH, bind: (effect: Effect) => this._bind(effect, batch, pass) };
        patchMesh(batch.meshes[0], sway ? [own, sway] : [own]);
        this._batches.set(pass, batch);
        this._allBatches.push(batch);
        return batch;
    }

    private _bind(effect: Effect, batch: ImpostorBatch, pass: Pass): void {
        const { _atlas: atlas, _rows: rows } = this;
        const mesh = batch.meshes[0];
        writeEye(pass.frustum, mesh.position, rows, 4 * IMPOSTOR_ROW.eye);
        rows.set(atlas.cutOffs, 4 * IMPOSTOR_ROW.cutOffs);
        effect.setArray4("terrainImpostor", rows as unknown as number[]);
        effect.setArray4("terrainImpostorShape", atlas.shape as unknown as number[]);
        effect.setTexture("terrainImpostorObjects", this._store.texture!);
        effect.setTexture("terrainImpostorColors", atlas.colors);
        effect.setTexture("terrainImpostorShapes", atlas.shapes);
        this._shading!.fade.bind(effect, mesh, batch.level);
    }
}
