// One dab of a brush on copies of some leaves of a mesh. This is the part of sculpting that runs in a worker.
import type { Extent } from "../box.js";
import { applyBrush, reachOf } from "../sculpt/ballBrushes.js";
import type { BallBrush } from "../sculpt/sculptor.js";
import { Bvh } from "../mesh/bvh.js";
import { gather, renumber } from "../mesh/gather.js";
import { boundsOf, type Patch } from "../mesh/hierarchy/patch.js";
import { TRIANGLES_PER_BOX } from "../mesh/surface/leaf.js";
import { EdgeSplits } from "./edgeSplits.js";
import { fitsInLeaf, tooFineError } from "./limits.js";
import { mayTouchBall, pointsOf, refine, type Neighbourhood } from "./refine.js";
import { updateNormals } from "./sculptedNormals.js";
import { VertexStore, type VertexArrays } from "./vertexStore.js";

export interface DabJob {
    brush: BallBrush;
    /** Edges of this many world metres are not split. */
    shortestEdge: number;
    leaves: Patch[];
    /** The vertices of each leaf in turn. */
    vertices: Omit<VertexArrays, "ends">;
    /** How many vertices the whole mesh has. New ones are numbered from here. */
    vertexCount: number;
}

/** New positions and normals for some vertices. */
export interface VertexChanges {
    ids: Uint32Array;
    positions: Float32Array;
    normals: Int8Array;
}

export interface ChangedLeaf {
    /** Its place in the job's list. */
    index: number;
    /** Left out if no triangle was split. */
    patch?: Patch;
    bvh: Bvh;
}

export interface Dab {
    /** The result is right only if the job had every leaf that touches this box. */
    needs: Extent;
    /** Left out if nothing moved. */
    change?: {
        /** The ends of each new vertex's edge. */
        ends: Uint32Array;
        vertices: VertexChanges;
        leaves: ChangedLeaf[];
        /** The farthest that a vertex moved, in the mesh's metres. */
        farthest: number;
        /** Holds every triangle that changed, both before and after. */
        box: Extent;
    };
}

export function sculptLeaves(job: DabJob): Dab {
    const { brush } = job;
    const { store, leaves, ids } = joinLeaves(job);
    const firstNew = store.count;
    const around = findNeighbourhood(store, leaves, brush);
    const needs = boundsOf(store.arrays.positions, around.inner);
    const splits = new EdgeSplits(store);
    refine(around, store, splits, brush, job.shortestEdge);
    const corners = around.inner.concat(around.outer);
    const { isMoved, farthest } = moveVertices(store, around.inner, brush);
    if (farthest === 0) return { needs };

    const { positions, normals, positionIds, ends } = store.arrays;
    // The normal changes at every corner of a triangle that moved.
    const isChanged = new Uint8Array(store.count);
    for (let at = 0; at < corners.length; at += 3) {
        if (!(isMoved[corners[at]] || isMoved[corners[at + 1]] || isMoved[corners[at + 2]])) continue;
        for (let corner = at; corner < at + 3; corner++) isChanged[positionIds[corners[corner]]] = 1;
    }
    updateNormals(store, corners, isChanged);

    const idOf = (vertex: number): number => (vertex < firstNew ? ids[vertex] : job.vertexCount + vertex - firstNew);
    const changed = [...new Set(corners)].filter((vertex) => isChanged[positionIds[vertex]]);
    const changedLeaves = leaves.flatMap((leaf, index): ChangedLeaf[] => {
        const split = store.count > firstNew ? splits.applyToPatch(leaf) : leaf;
        if (!fitsInLeaf(split)) throw tooFineError();
        if (split === leaf && !leaf.ids.some((vertex) => isChanged[positionIds[vertex]])) return [];
        const bvh = Bvh.OfTriangles(gather(positions, 3, split.ids), split.indices, split.indices.length, TRIANGLES_PER_BOX);
        return [{ index, bvh, patch: split === leaf ? undefined : { ids: split.ids.map(idOf), indices: split.indices } }];
    });
    const box = boundsOf(positions, changed);
    box.include(needs);
    const vertices = {
        ids: Uint32Array.from(changed, idOf),
        positions: gather(positions, 3, changed),
        normals: gather(normals, 1, changed),
    };
    const newEnds = ends.subarray(2 * firstNew, 2 * store.count).map(idOf);
    return { needs, change: { ends: newEnds, vertices, leaves: changedLeaves, farthest, box } };
}

/** Numbers the job's vertices by their places in its arrays. A vertex that several leaves use takes its first place. */
function joinLeaves(job: DabJob): { store: VertexStore; leaves: Patch[]; ids: Uint32Array } {
    const { positionIds } = job.vertices;
    const ids = new Uint32Array(positionIds.length);
    const byId = new Map<number, number>();
    const byPosition = new Map<number, number>();
    let count = 0;
    const place = (id: number): number => {
        const vertex = count++;
        ids[vertex] = id;
        if (!byId.has(id)) byId.set(id, vertex);
        if (!byPosition.has(positionIds[vertex])) byPosition.set(positionIds[vertex], vertex);
        positionIds[vertex] = byPosition.get(positionIds[vertex])!;
        return byId.get(id)!;
    };
    const leaves = job.leaves.map((leaf) => ({ ids: leaf.ids.map(place), indices: leaf.indices }));
    return { store: new VertexStore({ ...job.vertices, ends: new Uint32Array(2 * count) }, count), leaves, ids };
}

function findNeighbourhood(store: VertexStore, leaves: Patch[], brush: BallBrush): Neighbourhood {
    const { positionIds } = store.arrays;
    const points = pointsOf(store, brush);
    const reach = reachOf(brush);
    const cornerLists = leaves.map(({ ids, indices }) => gather(ids, 1, indices));
    const around: Neighbourhood = { inner: [], outer: [] };
    const isInner = new Uint8Array(store.count);
    for (const corners of cornerLists) {
        for (let at = 0; at < corners.length; at += 3)
            if (mayTouchBall(points, corners, at, reach)) around.inner.push(corners[at], corners[at + 1], corners[at + 2]);
    }
    for (const vertex of around.inner) isInner[positionIds[vertex]] = 1;
    for (const corners of cornerLists) {
        for (let at = 0; at < corners.length; at += 3) {
            const a = corners[at];
            const b = corners[at + 1];
            const c = corners[at + 2];
            const isBeside = isInner[positionIds[a]] || isInner[positionIds[b]] || isInner[positionIds[c]];
            if (isBeside && !mayTouchBall(points, corners, at, reach)) around.outer.push(a, b, c);
        }
    }
    return around;
}

/** Applies the brush to the triangles' positions. All the vertices at one position move together, so seams stay closed. */
function moveVertices(store: VertexStore, corners: number[], brush: BallBrush): { isMoved: Uint8Array; farthest: number } {
    const { positions, sourcePositions, positionIds } = store.arrays;
    const triangles = Uint32Array.from(corners, (vertex) => positionIds[vertex]);
    const used = renumber(triangles, store.count);
    const before = new Float64Array(gather(positions, 3, used));
    const patch = { positions: before, triangles, sourcePositions: new Float64Array(gather(sourcePositions, 3, used)) };
    const after = new Float32Array(applyBrush(patch, brush));
    const isMoved = new Uint8Array(store.count);
    let farthest = 0;
    used.forEach((id, index) => {
        const at = 3 * index;
        const distance = Math.hypot(after[at] - before[at], after[at + 1] - before[at + 1], after[at + 2] - before[at + 2]);
        if (distance === 0) return;
        farthest = Math.max(farthest, distance);
        isMoved[id] = 1;
        positions.set(after.subarray(at, at + 3), 3 * id);
    });
    for (let vertex = 0; vertex < store.count; vertex++) {
        const id = positionIds[vertex];
        if (id === vertex || !isMoved[id]) continue;
        isMoved[vertex] = 1;
        positions.copyWithin(3 * vertex, 3 * id, 3 * id + 3);
    }
    return { isMoved, farthest };
}
