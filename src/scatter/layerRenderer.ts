import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Tile } from "../core/scatter/tile.js";
import type { Viewers } from "../core/scatter/viewers.js";
import { OUTSIDE } from "../core/tree/frustum.js";
import { Batch } from "./batch.js";
import type { Model } from "./model.js";
import type { Pass } from "./passes.js";

export interface LayerStage {
    terrain: TransformNode;
    viewers: Viewers;
    /** The pass of the first camera. */
    mainPass: Pass;
}

/** Culls one layer's tiles for each pass, and draws what is left with one batch for each model. */
export class LayerRenderer {
    /** Since `startFrame`, over all passes. */
    public readonly counts = { drawn: 0, triangles: 0, drawCalls: 0 };
    private readonly _byPass = new Map<Pass, (Batch | undefined)[]>();
    private readonly _batches: Batch[] = [];
    private _isCompiled = false;

    public constructor(
        private readonly _stage: LayerStage,
        private readonly _models: Model[],
        private readonly _stride: number,
        private readonly _receiveShadows: boolean,
    ) {
        const batches = _models.map((_, level) => this._createBatch(level));
        this._byPass.set(_stage.mainPass, batches);
    }

    public get bytes(): number {
        return this._batches.reduce((sum, batch) => sum + batch.slots.instances.byteLength, 0);
    }

    public startFrame(): void {
        this.counts.drawn = this.counts.triangles = this.counts.drawCalls = 0;
        if (!this._isCompiled) this._compile();
    }

    /** Shows the objects that touch the planes in `mask`, and adds their meshes to `list`. */
    public gather(tiles: readonly Tile[], pass: Pass, mask: number, list?: AbstractMesh[]): void {
        let batches = this._byPass.get(pass);
        if (!batches) this._byPass.set(pass, (batches = []));
        const levels = this._models.length;
        for (let level = 0; level < levels; level++) batches[level]?.slots.begin();
        for (let index = 0; index < tiles.length; index++) {
            const tile = tiles[index];
            const straddled = pass.frustum.classify(tile.bounds, mask);
            if (straddled === OUTSIDE) continue;
            tile.refresh(this._stage.viewers);
            for (let level = 0; level < levels; level++) {
                const run = tile.runs[level];
                if (run.count === 0 || pass.frustum.classify(run.bounds, straddled) === OUTSIDE) continue;
                (batches[level] ??= this._createBatch(level)).slots.add(run);
            }
        }
        for (let level = 0; level < levels; level++) {
            const batch = batches[level];
            batch?.end();
            if (!batch?.slots.count) continue;
            this.counts.drawn += batch.slots.count;
            this.counts.triangles += batch.slots.count * this._models[level].triangles;
            this.counts.drawCalls += this._models[level].drawCalls;
            for (let part = 0; part < batch.meshes.length; part++) list?.push(batch.meshes[part]);
        }
    }

    public hide(): void {
        for (let index = 0; index < this._batches.length; index++) this._batches[index].show(false);
    }

    public restore(): void {
        for (const batch of this._batches) batch.createBuffer();
    }

    public dispose(): void {
        for (const batch of this._batches.splice(0)) batch.dispose();
        this._byPass.clear();
    }

    /** Asking starts the shaders of every model, so that no object vanishes while it changes to one not yet seen. */
    private _compile(): void {
        const meshes = this._byPass.get(this._stage.mainPass)!.flatMap((batch) => batch!.meshes);
        this._isCompiled = meshes.filter((mesh) => !mesh.isReady(true, true)).length === 0;
    }

    private _createBatch(level: number): Batch {
        const batch = new Batch(this._models[level], this._stage.terrain, this._stride, this._receiveShadows);
        this._batches.push(batch);
        return batch;
    }
}
