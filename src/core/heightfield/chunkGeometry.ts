import { FULL_SCALE, VERTEX_SIZE, type ChunkData } from "../tree/chunkData.js";
import type { Lattice, SampleWindow, Square } from "./lattice.js";
import { inDrawingOrder, renumberByFirstUse } from "./drawingOrder.js";
import type { Triangulation } from "./exactMesh.js";

/** A node spans this many quantised units in x and z, so that cell offsets are whole, with room on both sides for the skirts. */
const NODE_UNITS = 32768;
const NODE_START = 16384;
/**
 * Units by which a hem leans out under the neighbour. An upright skirt is edge-on to a camera straight above the seam, and
 * would leave the pixels that rounding drops between two meshes.
 */
const FLARE = 32;
/** A skirt is at least this many times deeper than its flare, which keeps it under any slope short of a cliff. */
const LEAST_DEPTH_IN_FLARES = 4;

/** Bits for the sides of a node on which a vertex meets a neighbour. */
const LEFT = 1;
const RIGHT = 2;
const NEAR = 4;
const FAR = 8;

export type ChunkGeometry = Pick<ChunkData, "vertices" | "indices" | "origin" | "span" | "firstHemVertex" | "leastSkirt">;

/** The samples under a node, without the window's margin. */
export interface Patch extends SampleWindow {
    heights: Float32Array;
    minHeight: number;
    maxHeight: number;
    /** The least and greatest height in each block, unless there is a hole. */
    skyline?: Float32Array;
}

/** Quantises a triangulation and hangs skirts from those of its sides that have a neighbour. */
export function packGeometry(mesh: Triangulation, patch: Patch, square: Square, lattice: Lattice): ChunkGeometry {
    const width = square.size * Math.max(lattice.cellX, lattice.cellZ);
    const range = patch.maxHeight - patch.minHeight;
    const skirtRoom = Math.max(width, range);
    // Steps are powers of two and origins their multiples, so that a flat seam decodes alike on both sides.
    const step = 2 ** Math.ceil(Math.log2((range + skirtRoom) / (FULL_SCALE - 1)));
    const originY = Math.floor((patch.minHeight - skirtRoom) / step) * step;
    const unitsPerCell = NODE_UNITS / square.size;

    const indices = inDrawingOrder(mesh, patch.columns.length, patch.rows.length);
    const used = renumberByFirstUse(indices, mesh.coords.length / 2);
    const toUnits = (samples: Float64Array, start: number): Float64Array =>
        samples.map((sample) => NODE_START + Math.round((sample - start) * unitsPerCell));
    const units = { x: toUnits(patch.columns, square.column), z: toUnits(patch.rows, square.row), originY, step };
    const vertices = quantise(used, mesh.coords, patch.heights, units);

    const unitX = lattice.cellX / unitsPerCell;
    const unitZ = lattice.cellZ / unitsPerCell;
    return {
        ...withSkirts(vertices, indices, seamsOf(square, lattice)),
        origin: [
            lattice.originX + square.column * lattice.cellX - NODE_START * unitX,
            originY,
            lattice.originZ + square.row * lattice.cellZ - NODE_START * unitZ,
        ],
        span: [unitX * FULL_SCALE, step * FULL_SCALE, unitZ * FULL_SCALE],
        firstHemVertex: used.length,
        leastSkirt: (width / NODE_UNITS) * FLARE * LEAST_DEPTH_IN_FLARES,
    };
}

/** How samples become quantised coordinates: the x of each column, the z of each row, and the scale of heights in metres. */
interface Units {
    x: Float64Array;
    z: Float64Array;
    originY: number;
    step: number;
}

function quantise(used: Int32Array, coords: Int32Array, heights: Float32Array, { x, z, originY, step }: Units): Uint16Array {
    const vertices = new Uint16Array(used.length * VERTEX_SIZE);
    for (let index = 0, at = 0; index < used.length; index++, at += VERTEX_SIZE) {
        const column = coords[2 * used[index]];
        const row = coords[2 * used[index] + 1];
        // The array drops the fraction, so adding a half rounds.
        const y = (heights[row * x.length + column] - originY) / step + 0.5;
        vertices[at] = x[column];
        vertices[at + 1] = y;
        vertices[at + 2] = z[row];
        vertices[at + 3] = y;
    }
    return vertices;
}

/** The sides on which a square has a neighbour. */
function seamsOf({ column, row, size }: Square, { first, lastColumn, lastRow }: Lattice): number {
    const alongX = (column > first ? LEFT : 0) | (column + size < lastColumn ? RIGHT : 0);
    return alongX | (row > first ? NEAR : 0) | (row + size < lastRow ? FAR : 0);
}

/** For each vertex, the seams that it lies on. */
function findSides(vertices: Uint16Array, seams: number): Uint8Array {
    const sides = new Uint8Array(vertices.length / VERTEX_SIZE);
    for (let vertex = 0; vertex < sides.length; vertex++) {
        const x = vertices[vertex * VERTEX_SIZE] - NODE_START;
        const z = vertices[vertex * VERTEX_SIZE + 2] - NODE_START;
        const alongX = x === 0 ? LEFT : x === NODE_UNITS ? RIGHT : 0;
        const alongZ = z === 0 ? NEAR : z === NODE_UNITS ? FAR : 0;
        sides[vertex] = (alongX | alongZ) & seams;
    }
    return sides;
}

/** The two vertices of each edge that runs along a seam. */
function findSeamEdges(indices: Uint16Array, sides: Uint8Array): number[] {
    const ends: number[] = [];
    for (let at = 0; at < indices.length; at += 3) {
        const a = indices[at];
        const b = indices[at + 1];
        const c = indices[at + 2];
        if (sides[a] & sides[b]) ends.push(a, b);
        if (sides[b] & sides[c]) ends.push(b, c);
        if (sides[c] & sides[a]) ends.push(c, a);
    }
    return ends;
}

function withSkirts(
    surface: Uint16Array,
    triangles: Uint16Array,
    seams: number,
): { vertices: Uint16Array; indices: Uint16Array } {
    const sides = findSides(surface, seams);
    const ends = findSeamEdges(triangles, sides);
    const hemOf = new Uint16Array(sides.length);
    let count = sides.length;
    for (const vertex of ends) hemOf[vertex] ||= count++;

    const vertices = new Uint16Array(count * VERTEX_SIZE);
    vertices.set(surface);
    for (const vertex of ends) {
        const top = vertex * VERTEX_SIZE;
        const hem = hemOf[vertex] * VERTEX_SIZE;
        const side = sides[vertex];
        vertices[hem] = surface[top] + (side & LEFT ? -FLARE : side & RIGHT ? FLARE : 0);
        vertices[hem + 1] = surface[top + 1];
        vertices[hem + 2] = surface[top + 2] + (side & NEAR ? -FLARE : side & FAR ? FLARE : 0);
        vertices[hem + 3] = surface[top + 1];
    }

    const indices = new Uint16Array(triangles.length + 3 * ends.length);
    indices.set(triangles);
    for (let end = 0, at = triangles.length; end < ends.length; end += 2) {
        const from = ends[end];
        const to = ends[end + 1];
        indices[at++] = to;
        indices[at++] = from;
        indices[at++] = hemOf[from];
        indices[at++] = to;
        indices[at++] = hemOf[from];
        indices[at++] = hemOf[to];
    }
    return { vertices, indices };
}
