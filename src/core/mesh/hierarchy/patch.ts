import { Box, type Extent } from "../../box.js";
import type { MeshPart, MeshVertices } from "../meshData.js";
import { gatherPoints, gatherWords } from "./fastGather.js";

/** Some triangles of a welded mesh. */
export interface Patch {
    /** The vertices that they use, as numbered in the whole mesh. */
    ids: Uint32Array;
    /** Indices into `ids`. */
    indices: Uint16Array;
}

export interface Triangles {
    positions: Float32Array;
    indices: Uint16Array | Uint32Array;
}

/**
 * Numbers the vertices in order of first use. `slots` is scratch space with a 0 for each vertex, and is zeroed again afterwards.
 */
export function toPatch(corners: Uint32Array, slots: Uint32Array): Patch {
    const ids = new Uint32Array(corners.length);
    const indices = new Uint16Array(corners.length);
    let count = 0;
    for (let at = 0; at < corners.length; at++) {
        const id = corners[at];
        if (slots[id] === 0) {
            ids[count++] = id;
            slots[id] = count;
        }
        indices[at] = slots[id] - 1;
    }
    for (let at = 0; at < count; at++) slots[ids[at]] = 0;
    return { ids: ids.slice(0, count), indices };
}

export function toPart({ positions, normals, sky, colors }: MeshVertices, { ids, indices }: Patch): MeshPart {
    return {
        positions: gatherPoints(positions, ids),
        normals: gatherWords(normals, ids),
        ...(sky && { sky: gatherWords(sky, ids) }),
        ...(colors && { colors: gatherWords(colors, ids) }),
        indices: indices.slice(),
    };
}

/** Keeps the triangles in order, and welds nothing. */
export function concatenate(pieces: Triangles[]): Triangles & { indices: Uint32Array } {
    const positions = new Float32Array(pieces.reduce((sum, piece) => sum + piece.positions.length, 0));
    const indices = new Uint32Array(pieces.reduce((sum, piece) => sum + piece.indices.length, 0));
    let first = 0;
    let corner = 0;
    for (const piece of pieces) {
        positions.set(piece.positions, first * 3);
        for (let at = 0; at < piece.indices.length; at++) indices[corner++] = first + piece.indices[at];
        first += piece.positions.length / 3;
    }
    return { positions, indices };
}

/** The bounds of the listed vertices. */
export function boundsOf(positions: ArrayLike<number>, vertices: ArrayLike<number>): Box {
    const box = new Box();
    for (let at = 0; at < vertices.length; at++) {
        const x = positions[vertices[at] * 3];
        const y = positions[vertices[at] * 3 + 1];
        const z = positions[vertices[at] * 3 + 2];
        if (x < box.minX) box.minX = x;
        if (x > box.maxX) box.maxX = x;
        if (y < box.minY) box.minY = y;
        if (y > box.maxY) box.maxY = y;
        if (z < box.minZ) box.minZ = z;
        if (z > box.maxZ) box.maxZ = z;
    }
    return box;
}

export function diagonalOf({ minX, minY, minZ, maxX, maxY, maxZ }: Extent): number {
    return Math.hypot(maxX - minX, maxY - minY, maxZ - minZ);
}
