// A site is a position that vertices share. It is named by the first vertex there.
import { asWords, gather } from "../gather.js";
import type { MeshVertices } from "../meshData.js";
import { boundsOf, diagonalOf } from "./patch.js";
import { faceNormal, squaredLength, type Soup } from "./soup.js";

/** In tolerances. Only a vertex near the side of its cell has to look in the next one. */
const CELL = 32;
/** Of the mesh's diagonal: a few steps of a 32-bit float. */
const ROUNDING = 2 ** -21;
/** Of a typical edge. One stray triangle far away would otherwise melt all the rest. */
const MOST_WELDED = 1 / 64;
const SAMPLED_TRIANGLES = 1000;

/** Metres within which vertices are taken for one. */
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

/** Returns each vertex's site, and moves it there. The tolerance closes seams that differ by the rounding of a transform. */
export function findSites(positions: Float32Array, tolerance: number): Uint32Array {
    const sites = new Uint32Array(positions.length / 3);
    const mask = 2 ** Math.ceil(Math.log2(sites.length * 2)) - 1;
    const heads = new Int32Array(mask + 1).fill(-1);
    const next = new Int32Array(sites.length);
    const scale = 1 / (CELL * tolerance);
    // The half keeps round coordinates, 0 above all, away from the sides.
    const cellOf = (value: number): number => Math.floor(value * scale + 0.5);
    const bucketOf = (i: number, j: number, k: number): number => {
        const hash = Math.imul(i, 0x9e3779b1) ^ Math.imul(j, 0x85ebca77) ^ Math.imul(k, 0xc2b2ae3d);
        return (hash ^ (hash >>> 15)) & mask;
    };
    const find = (x: number, y: number, z: number): number => {
        // Counting from 0 ends even where a cell's number is too large to add 1 to.
        const [i0, j0, k0] = [cellOf(x - tolerance), cellOf(y - tolerance), cellOf(z - tolerance)];
        for (let i = cellOf(x + tolerance) > i0 ? 1 : 0; i >= 0; i--)
            for (let j = cellOf(y + tolerance) > j0 ? 1 : 0; j >= 0; j--)
                for (let k = cellOf(z + tolerance) > k0 ? 1 : 0; k >= 0; k--)
                    for (let site = heads[bucketOf(i0 + i, j0 + j, k0 + k)]; site >= 0; site = next[site])
                        if (
                            Math.abs(positions[site * 3] - x) <= tolerance &&
                            Math.abs(positions[site * 3 + 1] - y) <= tolerance &&
                            Math.abs(positions[site * 3 + 2] - z) <= tolerance
                        )
                            return site;
        return -1;
    };
    for (let vertex = 0; vertex < sites.length; vertex++) {
        const x = positions[vertex * 3];
        const y = positions[vertex * 3 + 1];
        const z = positions[vertex * 3 + 2];
        const site = find(x, y, z);
        sites[vertex] = site < 0 ? vertex : site;
        if (site >= 0) {
            for (let axis = 0; axis < 3; axis++) positions[vertex * 3 + axis] = positions[site * 3 + axis];
        } else {
            const bucket = bucketOf(cellOf(x), cellOf(y), cellOf(z));
            next[vertex] = heads[bucket];
            heads[bucket] = vertex;
        }
    }
    return sites;
}

/**
 * Drops triangles with no area, and returns the area of the rest. One that joins three corners of proper triangles stays: it seals
 * a T-junction, which would open in the coarser levels.
 */
export function dropDegenerates(soup: Soup, sites: Uint32Array): number {
    const { positions, indices } = soup;
    const normal = new Float64Array(3);
    const isUsed = new Uint8Array(sites.length);
    let [area, count] = [0, 0];
    for (let at = 0; at < indices.length; at += 3) {
        const doubled = faceNormal(positions, indices[at], indices[at + 1], indices[at + 2], normal);
        if (doubled > 0) isUsed[sites[indices[at]]] = isUsed[sites[indices[at + 1]]] = isUsed[sites[indices[at + 2]]] = 1;
        area += doubled / 2;
    }
    for (let at = 0; at < indices.length; at += 3) {
        const a = sites[indices[at]];
        const b = sites[indices[at + 1]];
        const c = sites[indices[at + 2]];
        if (a === b || b === c || c === a || !(isUsed[a] & isUsed[b] & isUsed[c])) continue;
        for (let corner = 0; corner < 3; corner++) indices[count++] = indices[at + corner];
    }
    soup.indices = indices.subarray(0, count);
    return area;
}

/** Keeps one of the triangles that have the same corners in the same order, such as those of instances that were never moved apart. */
export function dropRepeats(soup: Soup, sites: Uint32Array): void {
    const { indices, flags } = soup;
    const mask = 2 ** Math.ceil(Math.log2(indices.length / 2)) - 1;
    const table = new Int32Array(mask + 1).fill(-1);
    const hasCorners = (at: number, a: number, b: number, c: number): boolean =>
        sites[indices[at]] === a && sites[indices[at + 1]] === b && sites[indices[at + 2]] === c;
    let count = 0;
    for (let at = 0; at < indices.length; at += 3) {
        const a = sites[indices[at]];
        const b = sites[indices[at + 1]];
        const c = sites[indices[at + 2]];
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
    sites: Uint32Array;
}

/** Keeps one vertex for each colour and sidedness at a site. Rewrites the soup's indices. */
export function weld({ positions, flags, colors, indices }: Soup, sites: Uint32Array, siteNormals: Int8Array): WeldedMesh {
    const paint = colors && asWords(colors);
    const mask = 2 ** Math.ceil(Math.log2(sites.length * 2)) - 1;
    const table = new Int32Array(mask + 1).fill(-1);
    const welded = new Int32Array(sites.length).fill(-1);
    const firstAtSite = new Int32Array(sites.length).fill(-1);
    const sources = new Uint32Array(sites.length);
    let count = 0;
    const isAlike = (a: number, b: number): boolean =>
        sites[a] === sites[b] && flags[a] === flags[b] && (!paint || paint[a] === paint[b]);
    for (let at = 0; at < indices.length; at++) {
        const vertex = indices[at];
        if (welded[vertex] < 0) {
            const hash = Math.imul(sites[vertex], 0x9e3779b1) ^ Math.imul(paint ? paint[vertex] : 0, 0x85ebca77);
            let slot = (hash ^ (hash >>> 15)) & mask;
            while (table[slot] >= 0 && !isAlike(sources[table[slot]], vertex)) slot = (slot + 1) & mask;
            if (table[slot] < 0) sources[(table[slot] = count++)] = vertex;
            welded[vertex] = table[slot];
            if (firstAtSite[sites[vertex]] < 0) firstAtSite[sites[vertex]] = table[slot];
        }
        indices[at] = welded[vertex];
    }
    const kept = sources.subarray(0, count);
    const keptSites = kept.map((vertex) => sites[vertex]);
    const normals = gather(siteNormals, 1, keptSites);
    for (let vertex = 0; vertex < count; vertex++) normals[vertex * 4 + 3] |= flags[kept[vertex]];
    return {
        vertices: {
            positions: gather(positions, 3, kept),
            normals,
            colors: colors && gather(colors, 1, kept),
        },
        indices,
        sites: keptSites.map((site) => firstAtSite[site]),
    };
}
