import { forEachFace } from "./facing.js";
import type { FileMesh, Positions } from "./meshData.js";

/** Rotates vectors from Z up to Y up, in place. East stays +x, and north, which was +y, becomes -z. */
export function turnZUpToYUp(vectors: Positions | number[]): void {
    for (let at = 0; at < vectors.length; at += 3) {
        const north = vectors[at + 1];
        vectors[at + 1] = vectors[at + 2];
        vectors[at + 2] = 0 - north;
    }
}

/**
 * Reverses a mesh's winding in place. A clockwise file's normals may follow its winding or may already point out of the ground,
 * so they are negated only if they disagree with the new front faces.
 */
export function flipFaces(mesh: FileMesh): void {
    const { indices, normals } = mesh;
    indices.reverse();
    if (!normals) return;
    let agreement = 0;
    forEachFace(mesh, (at, x, y, z) => {
        const first = 3 * indices[at];
        agreement += x * normals[first] + y * normals[first + 1] + z * normals[first + 2] || 0;
    });
    if (agreement < 0) mesh.normals = normals.map((part) => -part);
}
