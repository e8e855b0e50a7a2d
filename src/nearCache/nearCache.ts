// Blends soils once into pages that are fixed to the ground, which is the last extension in Pintér's chapter (see docs/credits.md).
// A page is never shown in place of a finer one that is missing: that ground is blended live, so nothing sharpens late.
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { noteRelease } from "../babylon/bindGroups.js";
import { drawingTasksOf } from "../babylon/frameGraphs.js";
import { bindInternalTexture } from "../babylon/materials.js";
import { ALL_PLANES } from "../core/tree/frustum.js";
import { NodeList } from "../core/tree/nodeList.js";
import type { View } from "../core/tree/view.js";
import { SoilBlendBlock } from "../material/blocks/soilBlendBlock.js";
import type { CacheCover, CacheShading, ChunkShading, TerrainShading } from "../material/chunkShading.js";
import type { AtlasTextures } from "../material/soilAtlas.js";
import { buildAsync } from "../material/wiring.js";
import type { SceneChunk } from "../rendering/sceneChunk.js";
import type { TerrainRenderer } from "../rendering/terrainRenderer.js";
import { ChunkPlan, LEAST_SHARE } from "./chunkPlan.js";
import { GroundPatch } from "./groundPatch.js";
import { PageChooser } from "./pageChooser.js";
import { PageFiller } from "./pageFiller.js";
import { fitStore, PageStore } from "./pageStore.js";
import type { Slot } from "./pageTable.js";
import { liesUnder, SoilSources } from "./soilSources.js";

/** A viewport of 1080 pixels in height gets up to this many slots, and fills a frame. Others get more or fewer, by their area. */
const SLOTS_AT_1080 = 1000;
const FILLS_AT_1080 = 24;
/** Even a small viewport needs a few pages of every level. */
const LEAST_SLOTS = 200;
const LEAST_FILLS = 8;
/** What is known of a chunk's triangles is dropped when it has been out of view for this many frames. */
const FRAMES_KEPT = 120;

/** The cache of one terrain. Each frame it chooses pages for the cameras, fills some, and picks each chunk's shader. */
export class NearCache implements CacheShading {
    /** Pages that the cameras needed in the last frame, and how many of those it filled. */
    public wantedPages = 0;
    public filledPages = 0;
    private readonly _scene: Scene;
    private readonly _filler: PageFiller;
    private readonly _chooser: PageChooser;
    private readonly _sources: SoilSources;
    private readonly _visible = new NodeList();
    private readonly _plans = new Map<ChunkShading, ChunkPlan>();
    /** The plans of the chunks in view, from near to far. */
    private readonly _inView: ChunkPlan[] = [];
    private _store: PageStore | undefined;
    /** What the pages were filled with. */
    private _atlas: AtlasTextures | undefined;
    private _inputs: number[] = [];
    private _frame = 0;

    private constructor(
        private readonly _renderer: TerrainRenderer,
        private readonly _shading: TerrainShading,
    ) {
        this._scene = _renderer.terrain.getScene();
        this._filler = new PageFiller(_shading, this._scene);
        this._chooser = new PageChooser(_shading.space.scale);
        this._sources = new SoilSources(_shading.space.scale, (source) => {
            const table = this._store?.table;
            for (const slot of table?.slots ?? []) if (slot.page && liesUnder(source, slot.page)) table!.free(slot);
        });
    }

    public static async CreateAsync(
        renderer: TerrainRenderer,
        shading: TerrainShading,
        lifetime: AbortSignal,
    ): Promise<NearCache> {
        if (renderer.terrain.getEngine().isWebGPU)
            await import("@babylonjs/core/Engines/WebGPU/Extensions/engine.multiRender.js");
        else await import("@babylonjs/core/Engines/Extensions/engine.multiRender.js");
        lifetime.throwIfAborted();
        const cache = new NearCache(renderer, shading);
        lifetime.addEventListener("abort", () => cache._dispose());
        await buildAsync(cache._filler.graph);
        return cache;
    }

    /** The memory that it takes on the GPU. */
    public get bytes(): number {
        return this._store?.bytes ?? 0;
    }

    public coverOf(chunk: ChunkShading): CacheCover {
        const cover = this._plans.get(chunk)?.cover ?? "none";
        return cover !== "none" && this._isCameraPass() ? cover : "none";
    }

    public bind(effect: Effect, chunk: ChunkShading): void {
        if (!effect.defines.includes("TERRAIN_CACHE")) return;
        const plan = this._plans.get(chunk);
        if (plan) plan.canFallBack = true;
        // Babylon draws with the old shader while a new one compiles, which may be after the store has gone.
        const store = this._store;
        const empty = this._scene.getEngine().emptyTexture;
        bindInternalTexture(effect, "cacheTable", store?.tableTexture.getInternalTexture() ?? empty);
        bindInternalTexture(effect, "cacheAlbedoLean", store?.target.textures![0] ?? empty);
        bindInternalTexture(effect, "cacheLeanRoughness", store?.target.textures![1] ?? empty);
        if (!store) return;
        effect.setFloat4(
            "cacheLayout",
            1 / store.target.width,
            1 / store.target.height,
            store.shape.gutter,
            this._chooser.anisotropy,
        );
    }

    /** Once a frame, after the chunks have been chosen and before they are drawn with `graph`. */
    public update(graph: NodeMaterial, isWanted: boolean): void {
        const { cameras, tree, terrain, isLodFrozen } = this._renderer;
        this._frame++;
        this._inView.length = 0;
        this.wantedPages = 0;
        this.filledPages = 0;
        const suitsGraph = graph.attachedBlocks.some((block) => block instanceof SoilBlendBlock && block._suitsCache);
        if (isWanted && suitsGraph && graph.allowShaderHotSwapping && terrain.isEnabled() && !isLodFrozen) {
            const area = cameras.views.reduce((sum, { height }) => sum + (height / 1080) ** 2, 0);
            this._followInputs();
            this._sources.update(tree.selection.chosen);
            if (this._sources.isEmpty) this._releaseStore();
            else if (this._filler.isReady()) this._serve(cameras.views, area);
        } else {
            this._releaseStore();
            this._sources.clear();
        }
        for (const plan of this._plans.values()) {
            plan.chooseCover(plan.plannedAt === this._frame ? this._store?.table : undefined, graph.isFrozen);
            if (plan.plannedAt < this._frame - FRAMES_KEPT || plan.chunk.meshes.length === 0) this._plans.delete(plan.chunk);
        }
    }

    /** Drops every page if anything has changed that they all depend on. */
    private _followInputs(): void {
        const { atlas, settings, space } = this._shading;
        const { x, y, z } = space.scale;
        // A rotation changes the scale in its last digits, which is no reason to start again.
        const inputs = [x, y, z, settings.secondScale, settings.closeDetail, ...atlas._table];
        const isSame = inputs.every((value, index) => Math.abs(value - this._inputs[index]) <= 1e-6 * value);
        if (isSame && atlas._textures === this._atlas) return;
        if (atlas._textures !== this._atlas) this._releaseStore();
        this._atlas = atlas._textures;
        this._inputs = inputs;
        for (const plan of this._plans.values()) plan.roots = undefined;
        this._sources.clear();
        for (const slot of this._store?.table.slots ?? []) this._store!.table.free(slot);
    }

    /** `area` is that of all viewports together, as a multiple of 1080p's. */
    private _serve(views: readonly View[], area: number): void {
        const { mipMethod, nearRange } = this._shading.settings;
        const isAnisotropic = mipMethod === "branch" || mipMethod === "gradient";
        this._chooser.anisotropy = isAnisotropic ? this._shading.atlas.settings.anisotropy : 1;
        this._chooser.nearRange = nearRange;
        this._chooser.dropsUnused = views.length === 1;
        this._choosePages(views);
        if (this._inView.some((plan) => plan.isWorthCaching)) this._fitStore(area);
        if (this._store) this._fillPages(this._store, Math.max(FILLS_AT_1080 * area, LEAST_FILLS));
    }

    private _choosePages(views: readonly View[]): void {
        // Summing up a chunk's triangles can take milliseconds, so a frame does it for one chunk at most.
        let hasSurveyed = false;
        for (const view of views) {
            this._renderer.tree.cull(view.frustum, ALL_PLANES, this._visible, view.isOrthographic ? undefined : view);
            for (let index = 0; index < this._visible.length; index++) {
                const chunk = this._visible.at(index).chunk as SceneChunk;
                if (!chunk.soil || this._sources.isBeingEdited(chunk.soil)) continue;
                const plan = this._plans.get(chunk) ?? new ChunkPlan(chunk);
                if (!plan.roots) {
                    if (hasSurveyed) continue;
                    hasSurveyed = true;
                    plan.roots = GroundPatch.Over(chunk.data, this._shading.space.scale);
                    this._plans.set(chunk, plan);
                }
                if (plan.plannedAt !== this._frame) {
                    plan.plannedAt = this._frame;
                    plan.clear();
                    this._inView.push(plan);
                }
                for (const root of plan.roots) this._chooser.choose(root, view, plan);
            }
        }
    }

    /** Makes the textures, and makes them again when the settings or the viewports call for another size. */
    private _fitStore(area: number): void {
        // Whole powers of two keep a window that is being resized from emptying the cache in every frame.
        const slots = LEAST_SLOTS + SLOTS_AT_1080 * 2 ** Math.ceil(Math.log2(area));
        const bytes = this._shading.settings.nearCacheMB * 1e6;
        const gutter = Math.max(this._chooser.anisotropy, 2);
        const shape = fitStore(slots, bytes, gutter, this._atlas!.hasRoughness, this._scene.getEngine().getCaps().maxTextureSize);
        const old = this._store?.shape;
        if (old?.columns === shape.columns && old.rows === shape.rows && old.gutter === gutter) return;
        this._releaseStore();
        if (shape.rows > 0) this._store = new PageStore(shape, this._scene);
    }

    /** Keeps the nearest pages that there is room for, and fills the nearest of those that are missing. */
    private _fillPages(store: PageStore, mostFills: number): void {
        const { table } = store;
        const missing: GroundPatch[] = [];
        let room = table.slots.length;
        for (const plan of this._inView) {
            if (!plan.isWorthCaching) continue;
            this.wantedPages += plan.patches.length;
            if (room < LEAST_SHARE * plan.patches.length) continue;
            for (let index = 0; index < plan.patches.length && room > 0; index++) {
                const slot = table.find(plan.patches[index]);
                if (slot?.usedAt === this._frame) continue;
                room--;
                if (slot) slot.usedAt = this._frame;
                else missing.push(plan.patches[index]);
            }
        }
        const added: Slot[] = [];
        for (let index = 0; index < missing.length && added.length < mostFills; index++) {
            const slot = table.add(missing[index], this._frame);
            if (slot) added.push(slot);
        }
        this.filledPages = added.length;
        if (added.length > 0) this._filler.fill(added, store, this._sources);
    }

    /** Pages are chosen for the cameras alone. A mirror sees the ground from elsewhere, and so blends it live. */
    private _isCameraPass(): boolean {
        const pass = this._scene.getEngine().currentRenderPassId;
        const camera = this._scene.activeCamera;
        if (pass === (camera?.outputRenderTarget ?? camera)?.renderPassId) return true;
        return drawingTasksOf(this._scene).some(({ objectRenderer }) => objectRenderer.renderPassId === pass);
    }

    private _releaseStore(): void {
        if (!this._store) return;
        this._store.dispose();
        this._store = undefined;
        noteRelease(this._scene.getEngine());
    }

    private _dispose(): void {
        this._releaseStore();
        this._filler.dispose();
    }
}
