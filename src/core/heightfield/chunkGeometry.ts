import { FULL_SCALE, VERTEX_SIZE, type ChunkData } from "../tree/chunkData.js";
import type { Lattice, SampleWindow, Square } from "./lattice.js";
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

export type ChunkGeometry = Pick<ChunkData, "vertices" | "indices" | "origin" | "span" | "firstHemVertex" | "leastSkirt">;

/** The samples under a node, without the window's margin. */
export interface Patch extends SampleWindow {
    heights: Float32Array;
    minHeight: number;
    maxHeight: number;
}

/** Quantises a triangulation and hangs skirts from those of its sides that have a neighbour. */
export function packGeometry(mesh: Triangulation, patch: Patch, square: Square, lattice: Lattice): ChunkGeometry {
    const { coords } = mesh;
    const { columns, rows, heights } = patch;
    const width = square.size * Math.max(lattice.cellX, lattice.cellZ);
    const range = patch.maxHeight - patch.minHeight;
    const skirtRoom = Math.max(width, range);
    // Steps are powers of two and origins their multiples, so that a flat seam decodes alike on both sides.
    const step = 2 ** Math.ceil(Math.log2((range + skirtRoom) / (FULL_SCALE - 1)));
    const originY = Math.floor((patch.minHeight - skirtRoom) / step) * step;
    const unitsPerCell = NODE_UNITS / square.size;

    const vertices: number[] = [];
    const renumbered = new Int32Array(coords.length / 2).fill(-1);
    const indices = inDrawingOrder(mesh).map((vertex) => {
        if (renumbered[vertex] < 0) {
            renumbered[vertex] = vertices.length / VERTEX_SIZE;
            const column = coords[2 * vertex];
            const row = coords[2 * vertex + 1];
            const y = Math.round((heights[row * columns.length + column] - originY) / step);
            const x = NODE_START + Math.round((columns[column] - square.column) * unitsPerCell);
            vertices.push(x, y, NODE_START + Math.round((rows[row] - square.row) * unitsPerCell), y);
        }
        return renumbered[vertex];
    });
    const firstHemVertex = vertices.length / VERTEX_SIZE;
    addSkirts(vertices, indices, square, lattice);

    const unitX = lattice.cellX / unitsPerCell;
    const unitZ = lattice.cellZ / unitsPerCell;
    return {
        vertices: new Uint16Array(vertices),
        indices: new Uint16Array(indices),
        origin: [
            lattice.originX + square.column * lattice.cellX - NODE_START * unitX,
            originY,
            lattice.originZ + square.row * lattice.cellZ - NODE_START * unitZ,
        ],
        span: [unitX * FULL_SCALE, step * FULL_SCALE, unitZ * FULL_SCALE],
        firstHemVertex,
        leastSkirt: (width / NODE_UNITS) * FLARE * LEAST_DEPTH_IN_FLARES,
    };
}

/** Sorts triangles along a Z-order curve, so that the GPU finds most vertices in its cache. */
function inDrawingOrder({ coords, triangles }: Triangulation): number[] {
    const count = triangles.length / 3;
    const keys = new Float64Array(count).map((_, triangle) => {
        const a = 2 * triangles[3 * triangle];
        const b = 2 * triangles[3 * triangle + 1];
        const c = 2 * triangles[3 * triangle + 2];
        const x = spreadBits((coords[a] + coords[b] + coords[c]) / 3);
        const y = spreadBits((coords[a + 1] + coords[b + 1] + coords[c + 1]) / 3);
        return (x | (y << 1)) * count + triangle;
    });
    const sorted: number[] = [];
    for (const key of keys.sort()) {
        const at = 3 * (key % count);
        sorted.push(triangles[at], triangles[at + 1], triangles[at + 2]);
    }
    return sorted;
}

/** Puts a zero before each of the low 15 bits. */
function spreadBits(value: number): number {
    value = (value | (value << 8)) & 0x00ff00ff;
    value = (value | (value << 4)) & 0x0f0f0f0f;
    value = (value | (value << 2)) & 0x33333333;
    return (value | (value << 1)) & 0x55555555;
}

function addSkirts(vertices: number[], indices: number[], square: Square, lattice: Lattice): void {
    const outward = (units: number, start: number, last: number): number => {
        if (units === NODE_START) return start > lattice.first ? -FLARE : 0;
        return units === NODE_START + NODE_UNITS && start + square.size < last ? FLARE : 0;
    };
    const count = vertices.length / VERTEX_SIZE;
    const flareX = new Int8Array(count).map((_, vertex) =>
        outward(vertices[vertex * VERTEX_SIZE], square.column, lattice.lastColumn),
    );
    const flareZ = new Int8Array(count).map((_, vertex) =>
        outward(vertices[vertex * VERTEX_SIZE + 2], square.row, lattice.lastRow),
    );
    const hems = new Map<number, number>();
    const hemBelow = (vertex: number): number => {
        if (!hems.has(vertex)) {
            const at = vertex * VERTEX_SIZE;
            hems.set(vertex, vertices.length / VERTEX_SIZE);
            vertices.push(vertices[at] + flareX[vertex], vertices[at + 1], vertices[at + 2] + flareZ[vertex], vertices[at + 1]);
        }
        return hems.get(vertex)!;
    };
    for (let edge = 0, edges = indices.length; edge < edges; edge++) {
        const from = indices[edge];
        const to = indices[edge % 3 === 2 ? edge - 2 : edge + 1];
        const isOnSeam = flareX[from] * flareX[to] > 0 || flareZ[from] * flareZ[to] > 0;
        if (isOnSeam) indices.push(to, from, hemBelow(from), to, hemBelow(from), hemBelow(to));
    }
}
