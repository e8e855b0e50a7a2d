import { VERTEX_FLAG } from "../meshData.js";
import { faceNormal, hasNormal, setUnit, squaredLength, type Soup } from "./soup.js";

/** The cosines of the angles from a site's mean beyond which an artist's normal, or a bare face, makes a crease. */
const ARTIST_CREASE = Math.cos((4 * Math.PI) / 180);
const FACE_CREASE = Math.cos((32 * Math.PI) / 180);

/** Returns a normal and its crease flag at each site, four bytes a vertex. Faces count by their angle there. */
export function siteNormals({ positions, normals, indices }: Soup, sites: Uint32Array): Int8Array {
    const sums = new Float32Array(sites.length * 3);
    const result = new Int8Array(sites.length * 4);
    const face = new Float64Array(3);
    for (let at = 0; at < indices.length; at += 3) {
        if (faceNormal(positions, indices[at], indices[at + 1], indices[at + 2], face) === 0) continue;
        for (let corner = 0; corner < 3; corner++) {
            const vertex = indices[at + corner];
            const after = indices[at + ((corner + 1) % 3)];
            const before = indices[at + ((corner + 2) % 3)];
            const u = squaredLength(positions, vertex, after);
            const v = squaredLength(positions, vertex, before);
            // 1 - cos is the angle in right angles, to within a fifth of one.
            const weight = 1.001 - (u + v - squaredLength(positions, after, before)) / (2 * Math.sqrt(u * v));
            const isGiven = hasNormal(normals, vertex);
            for (let axis = 0; axis < 3; axis++)
                sums[sites[vertex] * 3 + axis] += weight * (isGiven ? normals[vertex * 3 + axis] : face[axis]);
        }
    }
    for (let site = 0; site < sites.length; site++) {
        if (setUnit(sums, site * 3, sums[site * 3], sums[site * 3 + 1], sums[site * 3 + 2]) === 0) sums[site * 3 + 1] = 1;
        for (let axis = 0; axis < 3; axis++) result[site * 4 + axis] = Math.round(sums[site * 3 + axis] * 127);
    }
    for (let at = 0; at < indices.length; at += 3) {
        if (faceNormal(positions, indices[at], indices[at + 1], indices[at + 2], face) === 0) continue;
        for (let corner = 0; corner < 3; corner++) {
            const vertex = indices[at + corner];
            const isGiven = hasNormal(normals, vertex);
            let cosine = 0;
            for (let axis = 0; axis < 3; axis++)
                cosine += sums[sites[vertex] * 3 + axis] * (isGiven ? normals[vertex * 3 + axis] : face[axis]);
            if (cosine < (isGiven ? ARTIST_CREASE : FACE_CREASE)) result[sites[vertex] * 4 + 3] = VERTEX_FLAG.crease;
        }
    }
    return result;
}

/** Gives smooth sites' normals to the vertices that have none, so that a coarse mesh stays smooth when its edges are split. */
export function fillNormals(soup: Soup, sites: Uint32Array): void {
    const smooth = siteNormals(soup, sites);
    for (let vertex = 0; vertex < sites.length; vertex++) {
        const at = sites[vertex] * 4;
        if (!hasNormal(soup.normals, vertex) && smooth[at + 3] === 0)
            setUnit(soup.normals, vertex * 3, smooth[at], smooth[at + 1], smooth[at + 2]);
    }
}
