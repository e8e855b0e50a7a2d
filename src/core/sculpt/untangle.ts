// Erosion moves each vertex by what happens along the surface, and knows nothing of the rock behind it. Left alone, it would
// sink the top of an overhang through its underside. This shortens the movements that would tangle the surface.
import { faceNormal } from "../mesh/hierarchy/soup.js";
import type { SurfaceGraph } from "./surfaceGraph.js";

/** Surfaces whose normals have less than this cosine between them face opposite ways. */
const OPPOSED = -0.1;
/** A vertex may cross this share of the way to an opposed surface, which may be moving too. */
const CLEARANCE = 0.4;
/** The cells along each side of the grid in which opposed surfaces are looked for, and the most cells that a search reaches. */
const CELLS = 24;
const MAX_REACH = 3;
/** A triangle may turn until the cosine between its old and its new normal is this. */
const LEAST_COSINE = 0.3;
const EVENING_PASSES = 3;
const MAX_HALVINGS = 12;

/** Shortens `moves` in place. The positions that move lie within `radius` of zero. */
export function untangle(graph: SurfaceGraph, positions: Float64Array, moves: Float64Array, radius: number): void {
    const shares = sharesWithinClearance(graph, positions, moves, radius);
    for (let pass = 0; pass < EVENING_PASSES; pass++) lowerToNeighbours(graph, shares);
    for (let at = 0; at < moves.length; at++) moves[at] *= shares[Math.floor(at / 3)];
    for (let pass = 0; pass < MAX_HALVINGS; pass++) if (!halveWhereTurned(graph, positions, moves)) return;
}

/** For each vertex, the share of its movement that keeps it clear of the surfaces that face the other way. */
function sharesWithinClearance(graph: SurfaceGraph, positions: Float64Array, moves: Float64Array, radius: number): Float64Array {
    const { normals } = graph.measure(positions);
    const cell = (2.4 * radius) / CELLS;
    const cellAt = (at: number): number => Math.floor(positions[at] / cell + CELLS / 2);
    const samples = sampleSurface(normals, cellAt);
    const shares = new Float64Array(graph.count).fill(1);
    for (let at = 0; at < positions.length; at += 3) {
        const length = Math.sqrt(dot(moves, at, moves, at));
        if (length === 0) continue;
        const reach = Math.min(Math.ceil(length / CLEARANCE / cell), MAX_REACH);
        const [left, bottom, near] = [0, 1, 2].map((axis) => Math.max(cellAt(at + axis) - reach, 0));
        const [right, top, far] = [0, 1, 2].map((axis) => Math.min(cellAt(at + axis) + reach, CELLS - 1));
        for (let x = left; x <= right; x++) {
            for (let y = bottom; y <= top; y++) {
                const row = (x * CELLS + y) * CELLS;
                for (let slot = 6 * (row + near); slot < 6 * (row + far + 1); slot++) {
                    const other = 3 * samples[slot];
                    if (other < 0 || dot(normals, at, normals, other) > OPPOSED) continue;
                    // The number of whole movements after which the vertex would cross the other's tangent plane.
                    const gap = dot(positions, other, normals, other) - dot(positions, at, normals, other);
                    const crossing = gap / dot(moves, at, normals, other);
                    if (crossing >= 0) shares[at / 3] = Math.min(shares[at / 3], CLEARANCE * crossing);
                }
            }
        }
    }
    return shares;
}

/** Keeps one vertex for each cell and each of the six ways that it may mostly face, so a dense mesh takes no longer to search. */
function sampleSurface(normals: Float64Array, cellAt: (at: number) => number): Int32Array {
    const samples = new Int32Array(6 * CELLS ** 3).fill(-1);
    for (let at = 0; at < normals.length; at += 3) {
        const x = cellAt(at);
        const y = cellAt(at + 1);
        const z = cellAt(at + 2);
        if (Math.min(x, y, z) < 0 || Math.max(x, y, z) >= CELLS) continue;
        let axis = 0;
        for (let other = 1; other < 3; other++) if (Math.abs(normals[at + other]) > Math.abs(normals[at + axis])) axis = other;
        samples[6 * ((x * CELLS + y) * CELLS + z) + 2 * axis + Number(normals[at + axis] < 0)] = at / 3;
    }
    return samples;
}

function dot(first: Float64Array, a: number, second: Float64Array, b: number): number {
    return first[a] * second[b] + first[a + 1] * second[b + 1] + first[a + 2] * second[b + 2];
}

/** A vertex that is held back would stand out as a spike, so its neighbours are held back too. */
function lowerToNeighbours({ count, starts, neighbours }: SurfaceGraph, shares: Float64Array): void {
    const before = shares.slice();
    for (let vertex = 0; vertex < count; vertex++) {
        let sum = before[vertex];
        for (let at = starts[vertex]; at < starts[vertex + 1]; at++) sum += before[neighbours[at]];
        shares[vertex] = Math.min(before[vertex], sum / (1 + starts[vertex + 1] - starts[vertex]));
    }
}

/** Halves the movements of the corners of each triangle that would turn too far. Returns whether there were any. */
function halveWhereTurned({ triangles, count }: SurfaceGraph, positions: Float64Array, moves: Float64Array): boolean {
    const moved = positions.map((value, at) => value + moves[at]);
    const before = new Float64Array(3);
    const after = new Float64Array(3);
    const isTurned = new Uint8Array(count);
    for (let at = 0; at < triangles.length; at += 3) {
        if (faceNormal(positions, triangles[at], triangles[at + 1], triangles[at + 2], before) === 0) continue;
        faceNormal(moved, triangles[at], triangles[at + 1], triangles[at + 2], after);
        if (dot(before, 0, after, 0) >= LEAST_COSINE) continue;
        for (let corner = at; corner < at + 3; corner++) isTurned[triangles[corner]] = 1;
    }
    for (let at = 0; at < moves.length; at++) if (isTurned[Math.floor(at / 3)]) moves[at] /= 2;
    return isTurned.includes(1);
}
