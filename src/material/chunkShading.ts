import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Area } from "../core/soil/soilPlan.js";
import type { TerrainError } from "../core/terrainError.js";
import type { ChunkData, Page, SoilLayer, SurfaceLayer, VertexLayout } from "../core/tree/chunkData.js";
import type { TerrainSpace } from "../scene/terrainSpace.js";
import type { BakedShadow } from "./bakedShadow.js";
import type { TerrainSettings } from "../core/terrainSettings.js";
import type { SoilAtlas } from "./soilAtlas.js";
import { TILING_PERIOD } from "./soilTable.js";

export interface PageOnGpu<Layer extends string> {
    readonly page: Page<Layer>;
    readonly textures: Record<Layer, BaseTexture>;
    /** Goes up whenever an edit changes the page in place. */
    readonly revision: number;
}

export interface ShadowShading {
    /** Known before there is a static shadow, so that shaders can compile. */
    readonly bakedKind: BakedShadow["kind"] | undefined;
    readonly staticShadow: BakedShadow | undefined;
}

/** How much of a chunk's visible ground the cache of near ground holds. The rest is blended for each pixel. */
export type CacheCover = "none" | "part" | "whole";

export interface CacheShading {
    /** The cover in the render pass that is under way. */
    coverOf(chunk: ChunkShading): CacheCover;
    bind(effect: Effect, chunk: ChunkShading): void;
}

/** What all chunks of a terrain are shaded with. */
export interface TerrainShading {
    readonly settings: Readonly<TerrainSettings>;
    readonly layout: VertexLayout;
    readonly space: TerrainSpace;
    readonly atlas: SoilAtlas;
    readonly soils: { readonly hasColorMap: boolean };
    /** Undefined without a sun. */
    readonly shadows: ShadowShading | undefined;
    /** Undefined until the cache's code has loaded. */
    nearCache?: CacheShading;
    /** Reports a fault that the terrain can be drawn in spite of. */
    readonly onNotice: (notice: TerrainError) => void;
}

/** What the blocks read from the chunk being drawn. */
export interface ChunkShading {
    readonly terrain: TerrainShading;
    readonly data: ChunkData;
    /** Levels below its root. */
    readonly depth: number;
    /** Undefined where the vertices carry the shading. */
    readonly surface: PageOnGpu<SurfaceLayer> | undefined;
    readonly soil: PageOnGpu<SoilLayer> | undefined;
    readonly palette: PageOnGpu<"blocks"> | undefined;
    readonly colors: PageOnGpu<"colors"> | undefined;
    /** False while the chunk is too far away to show soil textures. */
    readonly hasSoils: boolean;
}

/** Undefined for a mesh that is no chunk, such as the Node Material Editor's preview. */
export function shadingOf(mesh: AbstractMesh | undefined): ChunkShading | undefined {
    return (mesh as { chunkShading?: ChunkShading } | undefined)?.chunkShading;
}

/** Whether a chunk gets the near variant of the shader, which blends soils from the atlas. */
export function isShadedNear({ hasSoils, terrain }: ChunkShading): boolean {
    return (
        hasSoils &&
        terrain.atlas._textures !== undefined &&
        terrain.settings.nearRange > 0 &&
        terrain.settings.debugView !== "soil"
    );
}

/** Sets a vec4 to the scale and the offset that turn the x and z of a chunk's `position` attribute into a page's coordinates. */
export function bindPageFrame(effect: Effect, name: string, { origin, span }: ChunkData, { x, z, width, depth }: Area): void {
    effect.setFloat4(name, span[0] / width, span[2] / depth, (origin[0] - x) / width, (origin[2] - z) / depth);
}

/** Sets the uniforms that turn a chunk's `position` attribute into a `TerrainSurfaceBlock`'s place and anchor. */
export function bindPlace(effect: Effect, { data, terrain }: ChunkShading): void {
    const { origin, span } = data;
    const { x, y, z } = terrain.space.scale;
    const anchorX = Math.round((origin[0] * x) / TILING_PERIOD) * TILING_PERIOD;
    const anchorZ = Math.round((origin[2] * z) / TILING_PERIOD) * TILING_PERIOD;
    effect.setFloat3("terrainSpan", span[0] * x, span[1] * y, span[2] * z);
    effect.setFloat3("terrainOrigin", origin[0] * x - anchorX, origin[1] * y, origin[2] * z - anchorZ);
    effect.setFloat3("terrainAnchor", anchorX, 0, anchorZ);
}
