import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import { CascadeCuller, ViewCuller, widthOf, type Culler } from "./streaming/culling.js";
import { strideOf, type Run } from "./streaming/runs.js";
import { Tile } from "./streaming/tile.js";
import { TileSet, type StreamedTile } from "./streaming/tileSet.js";
import type { Viewers } from "./streaming/viewers.js";
import { Batch } from "./batch.js";
import type { ImpostorRenderer } from "./impostors/impostorRenderer.js";
import type { LayerFeatures } from "./layerFeatures.js";
import type { Pass } from "./passes.js";
import type { ScatterLayer, ScatterStats } from "./scatterLayer.js";
import type { CrossFade } from "./shading/crossFade.js";
import type { Sway } from "./shading/sway.js";

/** A cascade whose texels are this many times the size of an impostor's cannot tell it from the mesh. */
const COARSE_CASCADE = 1.5;

export interface LayerStage {
    context: TerrainContext;
    viewers: Viewers;
    /** The pass of the first camera. */
    mainPass: Pass;
}

/** What a layer keeps for one pass. */
interface Drawing {
    culler: Culler;
    /** One for each level of detail, created when first needed. */
    batches: (Batch | undefined)[];
    /** Meshes of this level and beyond are left to the impostors. */
    impostorLevel: number;
    take(run: Run): void;
}

/** Culls one layer for each pass, and draws what is left with one batch for each model, and one for the impostors. */
export class LayerRenderer {
    /** The objects that are drawn as meshes. */
    public readonly tiles: TileSet;
    public readonly impostors: ImpostorRenderer | undefined;
    private readonly _fade: CrossFade | undefined;
    private readonly _sway: Sway | undefined;
    /** Totals over all passes since `startFrame`. */
    private readonly _counts = { drawn: 0, triangles: 0, drawCalls: 0 };
    private readonly _byPass = new Map<Pass, Drawing>();
    private readonly _batches: Batch[] = [];
    private _isCompiled = false;

    /** It takes over whichever tiles and impostors of `previous` still suit the layer. */
    public constructor(
        private readonly _stage: LayerStage,
        private readonly _layer: ScatterLayer,
        private readonly _features: LayerFeatures,
        previous?: LayerRenderer,
    ) {
        const { context, viewers, mainPass } = _stage;
        const { models, swaps, shading, Sway, impostors } = _features;
        const { rule } = _layer._plan;
        const radius = rule.scale[1] * Math.max(..._layer._models.map((model) => model.radius));
        const hasImpostors = swaps.length === models.length;
        const appearance = { ..._layer._plan.appearance, swaps, radius, hasImpostors, isCrossFaded: shading !== undefined };
        const meshRange = hasImpostors ? swaps.at(-1) : appearance.range;
        const hasSameSwaps =
            previous?._features.swaps.join() === swaps.join() && previous._features.models.length === models.length;
        this.tiles = hasSameSwaps
            ? previous.tiles
            : new TileSet(rule, appearance, context.ground.area, (request) => new Tile(request, appearance), meshRange);
        this._fade = shading && swaps.length > 0 ? new shading.CrossFade(swaps, viewers, context.shading.space) : undefined;
        this._sway = Sway && new Sway(context, _layer);
        this._addDrawing(mainPass).batches.push(...models.map((_, level) => this._createBatch(level)));
        if (!impostors) return;
        const model = models.at(-1)!;
        const hasSameModel = previous?.impostors?.model === model;
        this.impostors = hasSameModel
            ? previous.impostors
            : new impostors.Renderer(context, _layer, model, radius, impostors.Material);
        this.impostors!.setShading({ fade: this._fade!, sway: this._sway?.forImpostors }, mainPass);
    }

    public get tileSets(): TileSet<StreamedTile>[] {
        return this.impostors ? [this.tiles, this.impostors.tileSet] : [this.tiles];
    }

    public get stats(): ScatterStats {
        const { tileSets, impostors } = this;
        const culled = [...this._byPass.values()].reduce((sum, { culler }) => sum + culler.bytes, 0);
        const batched = this._batches.reduce((sum, batch) => sum + batch.slots.instances.byteLength, 0);
        return {
            ...this._counts,
            // The impostors' tiles hold the near objects too.
            objects: tileSets.at(-1)!.filled.reduce((sum, tile) => sum + tile.count, 0),
            bytes: this.tiles.filled.reduce((sum, tile) => sum + tile.bytes, culled + batched + (impostors?.bytes ?? 0)),
            pending: tileSets.reduce((sum, { wanted }) => sum + wanted.size, Number(impostors?.isBaking ?? false)),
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
        const drawing = this._byPass.get(pass) ?? this._addDrawing(pass);
        const { culler, batches, take } = drawing;
        const { models } = this._features;
        const { viewers } = this._stage;
        const { impostorLevel } = drawing;
        if (pass.isCascade) this._prepareCascade(pass, drawing);
        const hasMeshes = drawing.impostorLevel > 0;
        if (drawing.impostorLevel !== impostorLevel || (hasMeshes && !culler.isCurrent(pass.frustum, viewers))) {
            for (let level = 0; level < batches.length; level++) batches[level]?.slots.begin();
            if (hasMeshes) culler.cull(pass.frustum, viewers, take);
        }
        for (let level = 0; level < batches.length; level++) {
            const batch = batches[level];
            batch?.end(pass.spaceRevision);
            if (!batch?.slots.count) continue;
            this._counts.drawn += batch.slots.count;
            this._counts.triangles += batch.slots.count * models[level].triangles;
            this._counts.drawCalls += models[level].drawCalls;
            for (let part = 0; part < batch.meshes.length; part++) list?.push(batch.meshes[part]);
        }
        const cards = this.impostors?.gather(pass, drawing.impostorLevel, viewers, list) ?? 0;
        this._counts.drawn += cards;
        this._counts.triangles += 2 * cards;
        this._counts.drawCalls += Math.min(cards, 1);
    }

    public hide(): void {
        for (let index = 0; index < this._batches.length; index++) this._batches[index].show(false);
        this.impostors?.hide();
    }

    public restore(): void {
        for (const batch of this._batches) batch.createBuffer();
        this.impostors?.restore();
    }

    /** It leaves whatever `successor` has taken over. */
    public dispose(successor?: LayerRenderer): void {
        if (this.tiles !== successor?.tiles) this.tiles.clear();
        if (this.impostors !== successor?.impostors) this.impostors?.dispose();
        for (const batch of this._batches.splice(0)) batch.dispose();
        this._byPass.clear();
    }

    /** Compiles the shaders of every level of detail ahead of use, so that no object vanishes when it changes level. */
    private _compile(): void {
        const meshes = this._byPass.get(this._stage.mainPass)!.batches.flatMap((batch) => batch!.meshes);
        this._isCompiled = meshes.filter((mesh) => !mesh.isReady(true, true)).length === 0;
    }

    private _prepareCascade({ frustum }: Pass, drawing: Drawing): void {
        const generator = this._stage.context.shading.shadows?.generator;
        if (!generator) return;
        this._features.shading?.patchShadows(generator);
        if (this.impostors) drawing.impostorLevel = this._firstImpostorLevel(widthOf(frustum), generator.mapSize);
    }

    /** In a cascade, impostors cast in place of the meshes wherever that cannot be seen, which saves draws and triangles. */
    private _firstImpostorLevel(width: number, mapSize: number): number {
        if (width / mapSize > COARSE_CASCADE * this.impostors!.texelSize) return 0;
        // An object that is farther from the camera than the cascade is wide can shade it, but cannot shade itself in it.
        const { swaps } = this._features;
        let level = 1;
        while (level < swaps.length && swaps[level - 1] < width) level++;
        return level;
    }

    private _addDrawing(pass: Pass): Drawing {
        const drawing: Drawing = {
            culler: new (pass.isCascade ? CascadeCuller : ViewCuller)(this.tiles),
            batches: [],
            impostorLevel: this._features.models.length,
            take: (run) => {
                if (run.level >= drawing.impostorLevel) return;
                drawing.batches[run.level] ??= this._createBatch(run.level);
                drawing.batches[run.level]!.slots.add(run);
            },
        };
        this._byPass.set(pass, drawing);
        return drawing;
    }

    private _createBatch(level: number): Batch {
        const { models, shading } = this._features;
        const stride = strideOf(this.tiles.appearance);
        const batch = new Batch(models[level], this._stage.context.node, stride, this._layer._plan.receiveShadows);
        const patches = [this._fade?.patchFor(level), this._sway?.forMeshes].filter((patch) => patch !== undefined);
        if (patches.length > 0) for (const mesh of batch.meshes) shading!.patchMesh(mesh, patches);
        this._batches.push(batch);
        return batch;
    }
}
