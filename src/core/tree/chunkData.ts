import type { Extent } from "../box.js";

/** Numbers in one vertex: x, y, z and, at the bottom of a skirt, the y of the border vertex above it. */
export const VERTEX_SIZE = 4;
/** The quantised coordinate that the GPU reads as 1. */
export const FULL_SCALE = 65535;
/** Blocks along the side of a chunk's skyline. */
export const SKYLINE_BLOCKS = 5;

/** Where a chunk's shading comes from: pages of texels, or attributes of its vertices. */
export type VertexLayout = "paged" | "mesh" | "blocks";

/**
 * The attributes of a mesh's vertex, of four bytes each. In a signed value, 128 means 0.
 * - `terrainNormal`: the normal, and the occlusion.
 * - `terrainColor`: the far colour, and the grain.
 * - `terrainSoils`, near a camera only: three soil ids, and the weight of the first.
 * - `terrainTint`, near a camera only: the tint, and the weight of the second soil.
 */
export const MESH_ATTRIBUTES = { far: ["terrainNormal", "terrainColor"], near: ["terrainSoils", "terrainTint"] };

/** The last four bytes of a mesh's position. The last two of those hold the direction of the open sky, in octahedral form. */
export const SKY_ATTRIBUTE = "terrainSky";

/** The last four bytes of a block's vertex. */
export const BLOCK_ATTRIBUTE = "terrainBlock";

/** A picture of the ground from above, in one or four bytes a texel, with row 0 at the least z. */
export interface PageImage {
    pixels: Uint8Array;
    columns: number;
    rows: number;
    /** Its bytes are packed fields, so it is never filtered. */
    isData?: boolean;
    /** Default: true, unless it is data. */
    hasMips?: boolean;
}

/** Shading data for the ground under a node. The node's descendants use it until they have their own. */
export interface Page<Layer extends string> {
    /** Metres, in the terrain's space, covered by the images with their gutters. */
    x: number;
    z: number;
    width: number;
    depth: number;
    images: Record<Layer, PageImage>;
}

/** The images that are needed at every distance. */
export type SurfaceLayer = "normal" | "color" | "sky";
/** The image that is needed only near a camera. */
export type SoilLayer = "soils";

/** The geometry of one draw call. */
export interface ChunkPiece {
    /** Floats where 16 bits would be too coarse; `span` then multiplies them as they are. */
    vertices: Uint16Array | Float32Array;
    indices: Uint16Array | Uint32Array;
    /** Where each group of border faces starts among the indices, and where the last ends. Blocks have one for each of six sides. */
    borderStarts?: number[];
}

/**
 * A draft stands in for the chunk of a node whose children will be drawn in its place, and costs far less to make. A coarse draft
 * has few triangles and no page, and is drawn until the children arrive. An empty one is never drawn, so an ancestor is.
 */
export type Draft = "coarse" | "empty";

/** What a worker makes for one node. */
export interface ChunkData extends ChunkPiece {
    draft?: Draft;
    /** Further pieces, where one would overflow 16-bit indices. */
    more?: ChunkPiece[];
    /** For voxels, the number of cells along `span`. */
    cells?: number;
    /** The spacing of the generated samples is 2 to this power. */
    generationLevel?: number;
    /** Interleaved `MESH_ATTRIBUTES`. */
    attributes?: Uint8Array;
    /** The sRGB bytes of a mesh chunk that is all of the first soil, with no tint. Its only attribute is then the normal. */
    plainColor?: readonly [number, number, number];
    /** The vertices carry soil ids. */
    hasSoils?: boolean;
    /** A position is `origin + span * vertex / FULL_SCALE`. */
    origin: [number, number, number];
    span: [number, number, number];
    /** Vertices from this one on form the bottom edge of the skirts. */
    firstHemVertex: number;
    /** The least depth of the skirts, in metres. It is 0 if their depth does not depend on the neighbours. */
    leastSkirt: number;
    /** Encloses both this chunk and the exact surface under it. */
    bounds: Extent;
    /** Largest distance, in metres, from this chunk to the exact surface. */
    error: number;
    /** Largest vertical gap, in metres, that its border can leave to the exact surface. Neighbours' skirts must span it. */
    seamError: number;
    /** Sine of the slope that nearly all of the chunk stays under. */
    steepness: number;
    /** Least and greatest height of the mesh over each of the blocks that divide its bounds, if it covers them all. */
    skyline?: Float32Array;
    surface?: Page<SurfaceLayer>;
    soil?: Page<SoilLayer>;
    /** A mesh's part of the colour map. */
    colors?: Page<"colors">;
    /** How each kind of block looks. Only roots have it. */
    palette?: Page<"blocks">;
    /** The horizons for occlusion, which the children's builds start from. */
    horizons?: Uint8Array;
}

export function piecesOf(data: ChunkData): ChunkPiece[] {
    return [data, ...(data.more ?? [])].filter(({ indices }) => indices.length > 0);
}

export function geometryBytesOf(data: ChunkData): number {
    return piecesOf(data).reduce(
        (sum, { vertices, indices }) => sum + vertices.byteLength + indices.byteLength,
        data.attributes?.byteLength ?? 0,
    );
}

/** Bytes on the GPU, mips included. */
export function bytesOfPage(page: Page<string> | undefined): number {
    const images = Object.values(page?.images ?? {});
    return images.reduce(
        (sum, { pixels, isData, hasMips = !isData }) => sum + Math.ceil(pixels.byteLength * (hasMips ? 4 / 3 : 1)),
        0,
    );
}

export function textureBytesOf(data: ChunkData): number {
    return bytesOfPage(data.surface) + bytesOfPage(data.soil) + bytesOfPage(data.colors);
}

/** Moves the bottom edge of the skirts to `depth` metres below the chunk's border. */
export function hangSkirts(data: ChunkData, depth: number): void {
    const { vertices } = data;
    const steps = Math.ceil((Math.max(depth, data.leastSkirt) * FULL_SCALE) / data.span[1]);
    for (let at = data.firstHemVertex * VERTEX_SIZE; at < vertices.length; at += VERTEX_SIZE) {
        vertices[at + 1] = Math.max(0, vertices[at + 3] - steps);
    }
}

/** The fields of a chunk that has no skirts and no skyline. */
export const SEAMLESS = { firstHemVertex: Infinity, leastSkirt: 0, seamError: 0, steepness: 1 };
