// Welds vertices. All the vertices at one position share a position id, which is the index of the first of them.
import { asWords, gather } from "../gather.js";
import type { MeshVertices } from "../meshData.js";
import { boundsOf, diagonalOf } from "./patch.js";
import { faceNormal, squaredLength, type Soup } from "./soup.js";

/** The size of a hash cell, in tolerances. Only a vertex near the side of its cell has to search the next one. */
const CELL = 32;
/** The welding tolerance as a fraction of the mesh's diagonal, which is a few steps of a 32-bit float. */
const ROUNDING = 2 ** -21;
/** The tolerance is at most this fraction of a typical edge. One stray triangle far away would otherwise weld all the rest. */
const MOST_WELDED = 1 / 64;
const SAMPLED_TRIANGLES = 1000;

/** The distance, in metres, within which vertices are merged. */
export function weldTolerance({ positions, indices }: Soup): number {
    const edges: number[] = [];
    for (let at = 0, stride = 3 * Math.ceil(indices.length / 3 / SAMPLED_TRIANGLES); at < indices.length; at += stride) {
        const [a, b, c] = indices.subarray(at, at + 3);
        const longest = Math.max(squaredLength(positions, a, b), squaredLength(positions, b, c), squaredLength(positions, c, a));
        if (longest > 0) edges.push(Math.sqrt(longest));
    }
    const typical = edges.sort((a, b) => a - b)[edges.length >> 1] ?? Infinity;
    return Math.min(diagonalOf(boundsOf(positions, indices)) * ROUNDING, typical * MOST_WELDED);
}

/**
 * Returns each vertex's position id, and snaps the vertex to that position. The tolerance closes seams that differ by the
 * rounding of a transform.
 */
export function findPositionIds(positions: Float32Array, tolerance: number): Uint32Array {
    const positionIds = new Uint32Array(positions.length / 3);
    const mask = 2 ** Math.ceil(Math.log2(positionIds.length * 2)) - 1;
    const heads = new Int32Array(mask + 1).fill(-1);
    const next = new Int32Array(positionIds.length);
    const scale = 1 / (CELL * tolerance);
    // Adding a half keeps round coordinates, especially 0, away from the sides of the cells.
    const cellOf = (value: number): number => Math.floor(value * scale + 0.5);
    const bucketOf = (i: number, j: number, k: number): number => {
        const hash = Math.imul(i, 0x9e3779b1) ^ Math.imul(j, 0x85ebca77) ^ Math.imul(k, 0xc2b2ae3d);
        return (hash ^ (hash >>> 15)) & mask;
    };
    const find = (x: number, y: number, z: number): number => {
        // The loops count offsets from a cell, so they end even where the cell's index is too large to add 1 to.
        const i0 = cellOf(x - tolerance);
        const j0 = cellOf(y - tolerance);
        const k0 = cellOf(z - tolerance);
        for (let i = cellOf(x + tolerance) > i0 ? 1 : 0; i >= 0; i--)
            for (let j = cellOf(y + tolerance) > j0 ? 1 : 0; j >= 0; j--)
                for (let k = cellOf(z + tolerance) > k0 ? 1 : 0; k >= 0; k--)
                    for (let positionId = heads[bucketOf(i0 + i, j0 + j, k0 + k)]; positionId >= 0; positionId = next[positionId])
                        if (
                            Math.abs(positions[positionId * 3] - x) <= tolerance &&
                            Math.abs(positions[positionId * 3 + 1] - y) <= tolerance &&
                            Math.abs(positions[positionId * 3 + 2] - z) <= tolerance
                        )
                            return positionId;
        return -1;
    };
    for (let vertex = 0; vertex < positionIds.length; vertex++) {
        const x = positions[vertex * 3];
        const y = positions[vertex * 3 + 1];
        const z = positions[vertex * 3 + 2];
        const positionId = find(x, y, z);
        positionIds[vertex] = positionId < 0 ? vertex : positionId;
        if (positionId >= 0) {
            for (let axis = 0; axis < 3; axis++) positions[vertex * 3 + axis] = positions[positionId * 3 + axis];
        } else {
            const bucket = bucketOf(cellOf(x), cellOf(y), cellOf(z));
            next[vertex] = heads[bucket];
            heads[bucket] = vertex;
        }
    }
    return positionIds;
}

/**
 * Drops triangles with no area, and returns the area of the rest. One that joins three corners of proper triangles stays: it seals
 * a T-junction, which would open in the coarser levels.
 */
export function dropDegenerates(soup: Soup, positionIds: Uint32Array): number {
    const { positions, indices } = soup;
    const normal = new Float64Array(3);
    const isUsed = new Uint8Array(positionIds.length);
    let area = 0;
    let count = 0;
    for (let at = 0; at < indices.length; at += 3) {
        const doubled = faceNormal(positions, indices[at], indices[at + 1], indices[at + 2], normal);
        if (doubled > 0) for (let corner = 0; corner < 3; corner++) isUsed[positionIds[indices[at + corner]]] = 1;
        area += doubled / 2;
    }
    for (let at = 0; at < indices.length; at += 3) {
        const a = positionIds[indices[at]];
        const b = positionIds[indices[at + 1]];
        const c = positionIds[indices[at + 2]];
        if (a === b || b === c || c === a || !(isUsed[a] & isUsed[b] & isUsed[c])) continue;
        for (let corner = 0; corner < 3; corner++) indices[count++] = indices[at + corner];
    }
    soup.indices = indices.subarray(0, count);
    return area;
}

/** Keeps one of the triangles that have the same corners in the same order, such as those of instances that were never moved apart. */
export function dropDuplicates(soup: Soup, positionIds: Uint32Array): void {
    const { indices, flags } = soup;
    const mask = 2 ** Math.ceil(Math.log2(indices.length / 2)) - 1;
    const table = new Int32Array(mask + 1).fill(-1);
    const hasCorners = (at: number, a: number, b: number, c: number): boolean =>
        positionIds[indices[at]] === a && positionIds[indices[at + 1]] === b && positionIds[indices[at + 2]] === c;
    let count = 0;
    for (let at = 0; at < indices.length; at += 3) {
        const a = positionIds[indices[at]];
        const b = positionIds[indices[at + 1]];
        const c = positionIds[indices[at + 2]];
        const hash = Math.imul(a, 0x9e3779b1) ^ Math.imul(b, 0x85ebca77) ^ Math.imul(c, 0xc2b2ae3d);
        let slot = (hash ^ (hash >>> 15)) & mask;
        while (table[slot] >= 0 && !(hasCorners(table[slot], a, b, c) && flags[indices[table[slot]]] === flags[indices[at]]))
            slot = (slot + 1) & mask;
        if (table[slot] >= 0) continue;
        table[slot] = count;
        for (let corner = 0; corner < 3; corner++) indices[count++] = indices[at + corner];
    }
    soup.indices = indices.subarray(0, count);
}

export interface WeldedMesh {
    vertices: MeshVertices;
    indices: Uint32Array;
    /** For each vertex, the first one at its position. */
    positionIds: Uint32Array;
}

/** Keeps one vertex for each combination of position, colour and flags. Rewrites the soup's indices. */
export function weld({ positions, flags, colors, indices }: Soup, positionIds: Uint32Array, meanNormals: Int8Array): WeldedMesh {
    const paint = colors && asWords(colors);
    const mask = 2 ** Math.ceil(Math.log2(positionIds.length * 2)) - 1;
    const table = new Int32Array(mask + 1).fill(-1);
    const welded = new Int32Array(positionIds.length).fill(-1);
    const firstAtPosition = new Int32Array(positionIds.length).fill(-1);
    const sources = new Uint32Array(positionIds.length);
    let count = 0;
    const isAlike = (a: number, b: number): boolean =>
        positionIds[a] === positionIds[b] && flags[a] === flags[b] && (!paint || paint[a] === paint[b]);
    for (let at = 0; at < indices.length; at++) {
        const vertex = indices[at];
        if (welded[vertex] < 0) {
            const hash = Math.imul(positionIds[vertex], 0x9e3779b1) ^ Math.imul(paint ? paint[vertex] : 0, 0x85ebca77);
            let slot = (hash ^ (hash >>> 15)) & mask;
            while (table[slot] >= 0 && !isAlike(sources[table[slot]], vertex)) slot = (slot + 1) & mask;
            if (table[slot] < 0) {
                table[slot] = count;
                sources[count++] = vertex;
            }
            welded[vertex] = table[slot];
            if (firstAtPosition[positionIds[vertex]] < 0) firstAtPosition[positionIds[vertex]] = table[slot];
        }
        indices[at] = welded[vertex];
    }
    const kept = sources.subarray(0, count);
    const keptIds = kept.map((vertex) => positionIds[vertex]);
    const normals = gather(meanNormals, 1, keptIds);
    for (let vertex = 0; vertex < count; vertex++) normals[vertex * 4 + 3] |= flags[kept[vertex]];
    return {
        vertices: {
            positions: gather(positions, 3, kept),
            normals,
            colors: colors && gather(colors, 1, kept),
        },
        indices,
        positionIds: keptIds.map((positionId) => firstAtPosition[positionId]),
    };
}
