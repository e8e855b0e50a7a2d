import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { ChunkData, SurfaceLayer } from "../core/tree/chunkData.js";

/** A page on the GPU, as one chunk reads it. */
export interface PageBinding<Layer extends string> {
    textures: Record<Layer, BaseTexture>;
    /** Scale in x and z, then offset, from the chunk's quantised position to the page's texture coordinates. */
    frame: [number, number, number, number];
}

/** What the blocks read from the chunk being drawn. */
export interface ChunkShading {
    readonly data: ChunkData;
    readonly surface: PageBinding<SurfaceLayer>;
    /** Takes normals from the terrain's space to the world's. */
    readonly normalMatrix: Matrix;
}

/** Undefined for a mesh that is no chunk, such as the Node Material Editor's preview. */
export function shadingOf(mesh: AbstractMesh | undefined): ChunkShading | undefined {
    return (mesh as { chunkShading?: ChunkShading } | undefined)?.chunkShading;
}
