import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { CascadeCuller, ViewCuller, type Culler } from "./streaming/culling.js";
import { strideOf, type Run } from "./streaming/runs.js";
import type { TileSet } from "./streaming/tileSet.js";
import type { Viewers } from "./streaming/viewers.js";
import { Batch } from "./batch.js";
import type { Model } from "./model.js";
import type { Pass } from "./passes.js";
import type { ScatterStats } from "./scatterLayer.js";

export interface LayerStage {
    terrain: TransformNode;
    viewers: Viewers;
    /** The pass of the first camera. */
    mainPass: Pass;
}

/** What a layer keeps for one pass. */
interface Drawing {
    culler: Culler;
    /** One for each level of detail, created when first needed. */
    batches: (Batch | undefined)[];
    take(run: Run): void;
}

/** Culls one layer for each pass, and draws what is left with one batch for each model. */
export class LayerRenderer {
    /** Totals over all passes since `startFrame`. */
    private readonly _counts = { drawn: 0, triangles: 0, drawCalls: 0 };
    private readonly _byPass = new Map<Pass, Drawing>();
    private readonly _batches: Batch[] = [];
    private _isCompiled = false;

    public constructor(
        private readonly _stage: LayerStage,
        public readonly tiles: TileSet,
        private readonly _models: Model[],
        private readonly _receiveShadows: boolean,
    ) {
        this._addDrawing(_stage.mainPass).batches.push(..._models.map((_, level) => this._createBatch(level)));
    }

    public get stats(): ScatterStats {
        const { filled, wanted } = this.tiles;
        const culled = [...this._byPass.values()].reduce((sum, { culler }) => sum + culler.bytes, 0);
        const batched = this._batches.reduce((sum, batch) => sum + batch.slots.instances.byteLength, 0);
        return {
            ...this._counts,
            objects: filled.reduce((sum, tile) => sum + tile.count, 0),
            bytes: filled.reduce((sum, tile) => sum + tile.bytes, culled + batched),
            pending: wanted.size,
        };
    }

    public startFrame(): void {
        this._counts.drawn = 0;
        this._counts.triangles = 0;
        this._counts.drawCalls = 0;
        if (!this._isCompiled) this._compile();
    }

    /** Shows the objects that a pass sees, and adds their meshes to `list`. */
    public gather(pass: Pass, list?: AbstractMesh[]): void {
        const { culler, batches, take } = this._byPass.get(pass) ?? this._addDrawing(pass);
        for (let level = 0; level < batches.length; level++) batches[level]?.slots.begin();
        culler.cull(pass.frustum, this._stage.viewers, take);
        for (let level = 0; level < batches.length; level++) {
            const batch = batches[level];
            batch?.end(pass.spaceRevision);
            if (!batch?.slots.count) continue;
            this._counts.drawn += batch.slots.count;
            this._counts.triangles += batch.slots.count * this._models[level].triangles;
            this._counts.drawCalls += this._models[level].drawCalls;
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
        this.tiles.clear();
        for (const batch of this._batches.splice(0)) batch.dispose();
        this._byPass.clear();
    }

    /** Compiles the shaders of every level of detail ahead of use, so that no object vanishes when it changes level. */
    private _compile(): void {
        const meshes = this._byPass.get(this._stage.mainPass)!.batches.flatMap((batch) => batch!.meshes);
        this._isCompiled = meshes.filter((mesh) => !mesh.isReady(true, true)).length === 0;
    }

    private _addDrawing(pass: Pass): Drawing {
        const drawing: Drawing = {
            culler: new (pass.isCascade ? CascadeCuller : ViewCuller)(this.tiles),
            batches: [],
            take: (run) => {
                drawing.batches[run.level] ??= this._createBatch(run.level);
                drawing.batches[run.level]!.slots.add(run);
            },
        };
        this._byPass.set(pass, drawing);
        return drawing;
    }

    private _createBatch(level: number): Batch {
        const batch = new Batch(this._models[level], this._stage.terrain, strideOf(this.tiles.appearance), this._receiveShadows);
        this._batches.push(batch);
        return batch;
    }
}
