// The forms that a mesh takes on its way to the screen. In all of them a triangle (a, b, c) faces along (c - a) × (b - a), in
// either handedness, and positions are in the terrain's own space.
import type { Extent } from "../box.js";

/** Doubles are used only for a mesh that is far from zero, and while a file is read. */
export type Positions = Float32Array | Float64Array;

/** The point that a mesh's floats are measured from, when the mesh is far from zero. */
export type MeshOrigin = [number, number, number];

/** One primitive as an artist left it: it may be unwelded or degenerate. Its transform is already applied. */
export interface RawMesh {
    /** For error messages. */
    name: string;
    positions: Float32Array;
    indices: Uint32Array;
    normals?: Float32Array;
    /** RGBA bytes. */
    colors?: Uint8Array;
    /** With v = 0 at the top of an image. */
    uvs?: Float32Array;
    isDoubleSided: boolean;
}

/** A mesh as it is read from a file, before its positions are rounded to floats. */
export interface FileMesh extends Omit<RawMesh, "positions"> {
    positions: Float64Array;
    /** Metres between neighbouring 32-bit floats at its farthest vertex, if the file stores those. */
    floatSpacing?: number;
}

/** Bits in the fourth byte of a normal. */
export const VERTEX_FLAG = {
    /** The file's normals disagree at this vertex, so each triangle uses its face normal. */
    crease: 1,
    doubleSided: 2,
    /** The normal was blended with another ground's, and is kept however much it differs from its triangles' normals. */
    blended: 4,
} as const;

/** The attributes of each vertex. Vertices at the same position differ only in colour or in being double-sided. */
export interface MeshVertices {
    positions: Float32Array;
    /** x, y and z from -127 to 127, then flags. */
    normals: Int8Array;
    /** The axis of the open sky, as x, y and z from -127 to 127; then the share of the sky that is seen, from 0 to 127. */
    sky?: Int8Array;
    /** RGBA bytes, whose meaning a `VertexPaint` gives. */
    colors?: Uint8Array;
}

/** Small enough for 16-bit indices even if every triangle needs vertices of its own. */
export const MAX_PART_TRIANGLES = 21845;

/** The triangles of one node, with only the vertices that they use. */
export interface MeshPart extends Omit<MeshVertices, "positions"> {
    positions: Positions;
    indices: Uint16Array;
    /** Indices from this one on are skirts, which are drawn and are no part of the surface. */
    firstSkirtIndex?: number;
}

/** A node of a hierarchy. Its leaves together are the exact surface, and any cut through it has no cracks. */
export interface MeshNode {
    /** Holds the exact surface under it. */
    readonly bounds: Extent;
    /**
     * The measured distance, in metres, from its part to the exact surface. It is never less than a child's, and is 0 on a leaf.
     */
    readonly error: number;
    readonly children: readonly MeshNode[];
    /** Set if it is a view of a node that was built round an origin. */
    readonly original?: MeshNode;
}

/** Says how to read vertex colours. */
export interface VertexPaint {
    /** `tint`: RGB multiplies the soils. `weights`: each channel is a soil's share. `tiles`: a tint, and a soil's index in alpha. */
    kind: "tint" | "weights" | "tiles" | "ignore";
    /** For weights: the soil of each channel, or -1 for none. */
    soils: number[];
}

/** A hierarchy, in memory or on a server. */
export interface MeshTree {
    readonly root: MeshNode;
    /** Whether no triangles, some or all are seen from both sides. */
    readonly doubleSided: "none" | "some" | "all";
    /**
     * Resolves to arrays that the caller may keep. By then the node's error is final, unless the part is the root's placeholder.
     */
    loadAsync(node: MeshNode, signal: AbortSignal): Promise<MeshPart>;
}

/**
 * The quantisation grid. A position on the GPU or in a tile is `origin + step * n`, where n has 16 bits. All nodes share one
 * grid, so seams match exactly.
 */
export interface MeshGrid {
    origin: [number, number, number];
    step: number;
}

/** A mesh whose grid would need a longer step than this many metres keeps 32-bit floats. */
const COARSEST_STEP = 1 / 16;

/** The finest grid over some bounds whose step is a power of two, or undefined if that is too coarse. */
export function gridOver(bounds: Extent): MeshGrid | undefined {
    const { maxX, maxY, maxZ } = bounds;
    // The grid's origin goes into a chunk's matrix, which may be of 32-bit floats.
    const [minX, minY, minZ] = [bounds.minX, bounds.minY, bounds.minZ].map(floatAtOrBelow);
    const step = 2 ** Math.ceil(Math.log2(Math.max(maxX - minX, maxY - minY, maxZ - minZ, 1e-20) / 65534));
    const snapped = (value: number): number => Math.floor(value / step) * step;
    return step > COARSEST_STEP ? undefined : { origin: [snapped(minX), snapped(minY), snapped(minZ)], step };
}

function floatAtOrBelow(value: number): number {
    const nearest = Math.fround(value);
    return nearest <= value ? nearest : Math.fround(value - Math.abs(value) * 2 ** -23);
}

/** The number of steps from the grid's origin to its nearest point along an axis. */
export function stepsOn(grid: MeshGrid, axis: number, position: number): number {
    return Math.round((position - grid.origin[axis]) / grid.step);
}

/** The farthest that a grid moves a vertex. */
export function snapErrorOf(grid: MeshGrid | undefined): number {
    return grid ? (grid.step * Math.sqrt(3)) / 2 : 0;
}
