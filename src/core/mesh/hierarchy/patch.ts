import { Box, type Extent } from "../../tree/box.js";
import type { MeshPart, MeshVertices } from "../meshData.js";

/** Some triangles of a welded mesh. */
export interface Patch {
    /** The vertices that they use, as numbered in the whole mesh. */
    ids: Uint32Array;
    /** Into `ids`. */
    indices: Uint16Array;
}

export interface Triangles {
    positions: Float32Array;
    indices: Uint16Array | Uint32Array;
}

/** Numbers the vertices in order of first use. `slots` has a 0 for each vertex, and is left so. */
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

export function gatherPositions(positions: Float32Array, ids: Uint32Array): Float32Array {
    const result = new Float32Array(ids.length * 3);
    for (let at = 0; at < ids.length; at++) {
        result[at * 3] = positions[ids[at] * 3];
        result[at * 3 + 1] = positions[ids[at] * 3 + 1];
        result[at * 3 + 2] = positions[ids[at] * 3 + 2];
    }
    return result;
}

/** Views four bytes a vertex as one number. */
export function asWords({ buffer, byteOffset, length }: Int8Array | Uint8Array): Int32Array {
    return new Int32Array(buffer, byteOffset, length / 4);
}

/** Picks from an attribute of four bytes a vertex. */
export function gatherWords(bytes: Int8Array | Uint8Array, ids: Uint32Array): ArrayBuffer {
    const words = asWords(bytes);
    const result = new Int32Array(ids.length);
    for (let at = 0; at < ids.length; at++) result[at] = words[ids[at]];
    return result.buffer;
}

export function toPart({ positions, normals, sky, colors }: MeshVertices, { ids, indices }: Patch): MeshPart {
    return {
        positions: gatherPositions(positions, ids),
        normals: new Int8Array(gatherWords(normals, ids)),
        ...(sky && { sky: new Int8Array(gatherWords(sky, ids)) }),
        ...(colors && { colors: new Uint8Array(gatherWords(colors, ids)) }),
        indices: indices.slice(),
    };
}

/** Keeps the triangles in order, and welds nothing. */
export function concatenate(pieces: Triangles[]): Triangles & { indices: Uint32Array } {
    const positions = new Float32Array(pieces.reduce((sum, piece) => sum + piece.positions.length, 0));
    const indices = new Uint32Array(pieces.reduce((sum, piece) => sum + piece.indices.length, 0));
    let [first, corner] = [0, 0];
    for (const piece of pieces) {
        positions.set(piece.positions, first * 3);
        for (let at = 0; at < piece.indices.length; at++) indices[corner++] = first + piece.indices[at];
        first += piece.positions.length / 3;
    }
    return { positions, indices };
}

/** The bounds of the listed vertices. */
export function boundsOf(positions: Float32Array, vertices: Uint32Array): Box {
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
