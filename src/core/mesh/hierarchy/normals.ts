import { VERTEX_FLAG } from "../meshData.js";
import { faceNormal, hasNormal, setUnit, squaredLength, type Soup } from "./soup.js";

/**
 * A vertex is a crease if a given normal, or the normal of a face that has none, differs from the mean by more than these angles.
 */
const ARTIST_CREASE = Math.cos((4 * Math.PI) / 180);
const FACE_CREASE = Math.cos((32 * Math.PI) / 180);

/** Returns the angle-weighted mean normal and the crease flag at each position id, in four bytes a vertex. */
export function meanNormals({ positions, normals, indices }: Soup, positionIds: Uint32Array): Int8Array {
    const sums = new Float32Array(positionIds.length * 3);
    const result = new Int8Array(positionIds.length * 4);
    const face = new Float64Array(3);
    for (let at = 0; at < indices.length; at += 3) {
        if (faceNormal(positions, indices[at], indices[at + 1], indices[at + 2], face) === 0) continue;
        for (let corner = 0; corner < 3; corner++) {
            const vertex = indices[at + corner];
            const after = indices[at + ((corner + 1) % 3)];
            const before = indices[at + ((corner + 2) % 3)];
            const u = squaredLength(positions, vertex, after);
            const v = squaredLength(positions, vertex, before);
            // Use 1 - cos for the angle. It is within 0.2 of the angle measured in right angles.
            const weight = 1.001 - (u + v - squaredLength(positions, after, before)) / (2 * Math.sqrt(u * v));
            const isGiven = hasNormal(normals, vertex);
            for (let axis = 0; axis < 3; axis++)
                sums[positionIds[vertex] * 3 + axis] += weight * (isGiven ? normals[vertex * 3 + axis] : face[axis]);
        }
    }
    for (let positionId = 0; positionId < positionIds.length; positionId++) {
        if (setUnit(sums, positionId * 3, sums[positionId * 3], sums[positionId * 3 + 1], sums[positionId * 3 + 2]) === 0)
            sums[positionId * 3 + 1] = 1;
        for (let axis = 0; axis < 3; axis++) result[positionId * 4 + axis] = Math.round(sums[positionId * 3 + axis] * 127);
    }
    for (let at = 0; at < indices.length; at += 3) {
        if (faceNormal(positions, indices[at], indices[at + 1], indices[at + 2], face) === 0) continue;
        for (let corner = 0; corner < 3; corner++) {
            const vertex = indices[at + corner];
            const isGiven = hasNormal(normals, vertex);
            let cosine = 0;
            for (let axis = 0; axis < 3; axis++)
                cosine += sums[positionIds[vertex] * 3 + axis] * (isGiven ? normals[vertex * 3 + axis] : face[axis]);
            if (cosine < (isGiven ? ARTIST_CREASE : FACE_CREASE)) result[positionIds[vertex] * 4 + 3] = VERTEX_FLAG.crease;
        }
    }
    return result;
}

/**
 * Gives the mean normal to vertices that have none and are no crease, so that a coarse mesh stays smooth when it is subdivided.
 */
export function fillNormals(soup: Soup, positionIds: Uint32Array): void {
    const smooth = meanNormals(soup, positionIds);
    for (let vertex = 0; vertex < positionIds.length; vertex++) {
        const at = positionIds[vertex] * 4;
        if (!hasNormal(soup.normals, vertex) && smooth[at + 3] === 0)
            setUnit(soup.normals, vertex * 3, smooth[at], smooth[at + 1], smooth[at + 2]);
    }
}
