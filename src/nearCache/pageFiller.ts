import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Engine } from "@babylonjs/core/Engines/engine.js";
import { DrawWrapper } from "@babylonjs/core/Materials/drawWrapper.js";
import { EffectRenderer } from "@babylonjs/core/Materials/effectRenderer.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { suspendScissor } from "../babylon/renderTargets.js";
import { CACHE_PAGE_TEXELS } from "../material/blocks/cacheReads.js";
import type { TerrainShading } from "../material/chunkShading.js";
import { trackShaders } from "../material/shaderLifetime.js";
import { pageMetres } from "./cachePage.js";
import { createFillGraph } from "./fillGraph.js";
import type { PageStore } from "./pageStore.js";
import type { Slot } from "./pageTable.js";
import type { SoilSource, SoilSources } from "./soilSources.js";

/** Draws pages into their slots. */
export class PageFiller {
    public readonly graph: NodeMaterial;
    private readonly _engine: Engine;
    private readonly _quad: EffectRenderer;
    private readonly _drawWrapper: DrawWrapper;
    private readonly _releaseShaders: (isGone: boolean) => void;
    /** The blocks read their inputs from a mesh, so this one poses as a chunk that lies under the texels being drawn. */
    private readonly _standIn: Mesh;
    private readonly _chunk;

    public constructor(
        terrain: TerrainShading,
        private readonly _scene: Scene,
    ) {
        this._engine = _scene.getEngine() as Engine;
        this.graph = createFillGraph(_scene);
        this._releaseShaders = trackShaders(this.graph);
        this._quad = new EffectRenderer(this._engine);
        this._drawWrapper = new DrawWrapper(this._engine);
        const data = { origin: [0, 0, 0], span: [0, 0, 0] };
        const pages: { soil?: SoilSource["soil"]; surface?: SoilSource["surface"] } = {};
        this._chunk = { terrain, data, hasSoils: true, ...pages };
        this._standIn = new Mesh("near cache stand-in", _scene);
        Object.assign(this._standIn, { subMeshes: [], material: this.graph, chunkShading: this._chunk });
        new SubMesh(0, 0, 0, 0, 0, this._standIn, this._standIn, false);
        _scene.removeMesh(this._standIn);
        // A shader made for the atlas as it was must not fill pages while the new one compiles.
        this.graph.allowShaderHotSwapping = false;
    }

    /** Starts compiling the shader, and says whether that is done. */
    public isReady(): boolean {
        return this.graph.isReadyForSubMesh(this._standIn, this._standIn.subMeshes[0], false);
    }

    public fill(slots: readonly Slot[], store: PageStore, sources: SoilSources): void {
        const engine = this._engine;
        const effect = this._standIn.subMeshes[0].effect!;
        if (this._drawWrapper.effect !== effect) this._drawWrapper.setEffect(effect);
        const restoreScissor = suspendScissor(engine);
        const viewport = engine.currentViewport;
        // The host's last draw may have left blending on, which would mix each page with the one that had its slot.
        engine.setAlphaMode(Constants.ALPHA_DISABLE, true);
        engine.bindFramebuffer(store.target);
        engine.bindAttachments(engine.buildTextureLayout([true, true]));
        engine.setState(false);
        engine.enableEffect(this._drawWrapper);
        this._quad.bindBuffers(effect);
        for (const slot of slots) {
            // The first source also extends over the texels that no source covers, as beyond the terrain's edge.
            sources.under(slot.page!).forEach((source, index) => this._draw(slot, store.shape.gutter, source, index === 0));
        }
        engine.unBindFramebuffer(store.target, true);
        if (viewport) engine.setViewport(viewport);
        restoreScissor();
        this._chunk.soil = undefined;
        this._chunk.surface = undefined;
        this._scene.resetCachedMaterial();
    }

    public dispose(): void {
        this._standIn.dispose();
        this.graph.dispose();
        this._releaseShaders(true);
        this._drawWrapper.drawContext?.dispose();
        this._quad.dispose();
    }

    /** Draws the texels of a slot that lie on one soil page, or all of them. */
    private _draw({ x, y, page }: Slot, gutter: number, source: SoilSource, isWhole: boolean): void {
        const { level, column, row } = page!;
        const side = CACHE_PAGE_TEXELS + 2 * gutter;
        const texel = pageMetres(level) / CACHE_PAGE_TEXELS;
        const firstColumn = column * CACHE_PAGE_TEXELS - gutter;
        const firstRow = row * CACHE_PAGE_TEXELS - gutter;
        const toTexels = (metres: number, first: number): number =>
            Math.min(Math.max(Math.round(metres / texel) - first, 0), side);
        const left = isWhole ? 0 : toTexels(source.minX, firstColumn);
        const bottom = isWhole ? 0 : toTexels(source.minZ, firstRow);
        const width = isWhole ? side : toTexels(source.maxX, firstColumn) - left;
        const height = isWhole ? side : toTexels(source.maxZ, firstRow) - bottom;
        if (width === 0 || height === 0) return;

        const chunk = this._chunk;
        const { scale } = chunk.terrain.space;
        chunk.soil = source.soil;
        chunk.surface = source.surface;
        chunk.data.origin = [((firstColumn + left) * texel) / scale.x, 0, ((firstRow + bottom) * texel) / scale.z];
        chunk.data.span = [(width * texel) / scale.x, 0, (height * texel) / scale.z];
        // With a size of 1, the viewport is given in texels.
        this._engine.setViewport({ x: x * side + left, y: y * side + bottom, width, height }, 1, 1);
        this.graph.bindForSubMesh(Matrix.IdentityReadOnly as Matrix, this._standIn, this._standIn.subMeshes[0]);
        this._quad.draw();
    }
}
