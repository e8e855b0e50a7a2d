import { faceNormal, setUnit, squaredLength } from "../mesh/hierarchy/soup.js";
import { VERTEX_FLAG } from "../mesh/meshData.js";
import { writeNormal, type VertexStore } from "./vertexStore.js";

/** The artist's normal is given up once the ground round a vertex has moved by this fraction of an edge. */
const FULL_MOVE = 0.25;
/** A crease that has moved stays one while some triangle's normal is more than this angle from the mean. */
const CREASE_COSINE = Math.cos((25 * Math.PI) / 180);

/**
 * Works out the normals of the vertices whose position id is marked in `isWanted`. `corners` must hold all of their triangles.
 * Where nothing round a vertex has moved, it gets exactly its source's normal.
 */
export function updateNormals(store: VertexStore, corners: number[], isWanted: Uint8Array): void {
    const { positions, positionIds, normals, sourceNormals } = store.arrays;
    const face = new Float64Array(3);
    const means = new Float64Array(3 * store.count);
    const shares = new Float32Array(store.count);
    for (let at = 0; at < corners.length; at += 3) {
        const doubleArea = faceNormal(positions, corners[at], corners[at + 1], corners[at + 2], face);
        const moved = Math.max(...[0, 1, 2].map((corner) => store.displacementOf(corners[at + corner])));
        for (let corner = 0; corner < 3 && doubleArea > 0; corner++) {
            const vertex = corners[at + corner];
            const after = squaredLength(positions, vertex, corners[at + ((corner + 1) % 3)]);
            const before = squaredLength(positions, vertex, corners[at + ((corner + 2) % 3)]);
            // Max's weights (1999), which are exact on a sphere however uneven its triangles are.
            const weight = doubleArea / (after * before);
            const id = positionIds[vertex];
            for (let axis = 0; axis < 3; axis++) means[3 * id + axis] += weight * face[axis];
            shares[id] = Math.max(shares[id], Math.min(moved / (FULL_MOVE * Math.sqrt(Math.max(after, before))), 1));
        }
    }
    for (let at = 0; at < means.length; at += 3)
        if (isWanted[at / 3]) setUnit(means, at, means[at], means[at + 1], means[at + 2]);
    const isSharp = findSharpPositions(store, corners, means);
    for (let vertex = 0; vertex < store.count; vertex++) {
        const id = positionIds[vertex];
        if (!isWanted[id]) continue;
        const source = sourceNormals.subarray(4 * vertex, 4 * vertex + 4);
        normals.set(source, 4 * vertex);
        if (shares[id] === 0) continue;
        const share = source[3] & VERTEX_FLAG.crease ? 1 : shares[id];
        const blend = (axis: number): number => (source[axis] / 127) * (1 - share) + means[3 * id + axis] * share;
        writeNormal(normals, vertex, blend(0), blend(1), blend(2));
        if (!isSharp[id]) normals[4 * vertex + 3] &= ~VERTEX_FLAG.crease;
    }
}

function findSharpPositions(store: VertexStore, corners: number[], means: Float64Array): Uint8Array {
    const { positions, positionIds } = store.arrays;
    const face = new Float64Array(3);
    const isSharp = new Uint8Array(store.count);
    for (let at = 0; at < corners.length; at += 3) {
        if (faceNormal(positions, corners[at], corners[at + 1], corners[at + 2], face) === 0) continue;
        for (let corner = at; corner < at + 3; corner++) {
            const id = positionIds[corners[corner]];
            if (face[0] * means[3 * id] + face[1] * means[3 * id + 1] + face[2] * means[3 * id + 2] < CREASE_COSINE)
                isSharp[id] = 1;
        }
    }
    return isSharp;
}
