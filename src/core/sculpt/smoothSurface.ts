import { distanceBetween, type SurfaceGraph } from "./surfaceGraph.js";

const MAX_SWEEPS = 100;

/**
 * Returns how far each vertex must move to smooth away bumps of about `reach` metres. The rim stays where it is, so that
 * pieces which only touch do not come apart.
 */
export function smoothingMoves(graph: SurfaceGraph, positions: Float64Array, reach: number): Float64Array {
    const moves = relax(graph, positions, reach);
    const { normals } = graph.measure(moves);
    // Only the movement along the normal is kept. The rest would slide vertices, and their colours, along the surface.
    for (let at = 0; at < moves.length; at += 3) {
        let along = 0;
        for (let axis = 0; axis < 3; axis++) along += (moves[at + axis] - positions[at + axis]) * normals[at + axis];
        for (let axis = 0; axis < 3; axis++) moves[at + axis] = along * normals[at + axis];
    }
    return moves;
}

/** Implicit Laplacian smoothing (Desbrun and others, 1999), solved by successive over-relaxation. Returns new positions. */
function relax(graph: SurfaceGraph, positions: Float64Array, reach: number): Float64Array {
    const { count, starts, neighbours, isOnRim } = graph;
    // Near neighbours count for more. That keeps a curved surface even where small triangles meet large ones.
    const weights = new Float64Array(neighbours.length);
    // The share of a vertex's position that comes from its neighbours, and not from where it was.
    const pulls = new Float64Array(count);
    let pullSum = 0;
    for (let vertex = 0; vertex < count; vertex++) {
        let weightSum = 0;
        let spread = 0;
        for (let at = starts[vertex]; at < starts[vertex + 1]; at++) {
            const length = distanceBetween(positions, vertex, neighbours[at]);
            weights[at] = 1 / (length + reach * 1e-6);
            weightSum += weights[at];
            spread += weights[at] * length * length;
        }
        if (isOnRim[vertex] || weightSum === 0) continue;
        for (let at = starts[vertex]; at < starts[vertex + 1]; at++) weights[at] /= weightSum;
        pulls[vertex] = reach ** 2 / (reach ** 2 + spread / weightSum);
        pullSum += pulls[vertex];
    }
    const meanPull = pullSum / (pulls.filter(Boolean).length || 1);
    const sweeps = Math.min(Math.ceil(4 + 4 / Math.sqrt(1 - meanPull)), MAX_SWEEPS);
    const relaxed = positions.slice();
    for (let sweep = 0; sweep < sweeps; sweep++) {
        // The last sweeps do not overshoot, which removes the ripples that the others leave.
        const factor = sweep < sweeps - 3 ? Math.min(2 / (1 + Math.sqrt(1 - meanPull ** 2)), 1.7) : 1;
        for (let vertex = 0; vertex < count; vertex++) {
            const pull = pulls[vertex];
            for (let axis = 0; axis < 3 && pull > 0; axis++) {
                let mean = 0;
                for (let at = starts[vertex]; at < starts[vertex + 1]; at++)
                    mean += weights[at] * relaxed[3 * neighbours[at] + axis];
                const own = 3 * vertex + axis;
                relaxed[own] += factor * (pull * mean + (1 - pull) * positions[own] - relaxed[own]);
            }
        }
    }
    return relaxed;
}
