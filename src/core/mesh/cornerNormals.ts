import { faceNormal } from "./hierarchy/soup.js";
import { VERTEX_FLAG, type MeshPart } from "./meshData.js";

/** At a crease, triangles whose normals have at least this cosine between them are shaded as one surface. */
const SMOOTH_COSINE = 0.995;
/** Skipping vertices can turn a triangle away from the normal that its corner keeps. Under this cosine, the triangle's own is used. */
export const STALE_COSINE = 0.2;

/** A part's vertices, split wherever its triangles need different normals. */
export interface Wedges {
    /** For each index of the part, its wedge. */
    corners: Uint32Array;
    /** For each wedge: the part's vertex, and a unit normal. */
    vertices: number[];
    normals: number[];
    /** Metres along a typical edge. */
    spacing: number;
}

export function splitAtCreases({ positions, normals, indices, firstSkirtIndex = indices.length }: MeshPart): Wedges {
    const count = positions.length / 3;
    const wedges: Wedges = { corners: new Uint32Array(indices.length), vertices: [], normals: [], spacing: 0 };
    // Each vertex has a smooth wedge, and a chain of sharp ones.
    const smooth = new Int32Array(count).fill(-1);
    const firstSharp = new Int32Array(count).fill(-1);
    const nextSharp: number[] = [];
    const add = (vertex: number, x: number, y: number, z: number, next: number): number => {
        wedges.normals.push(x, y, z);
        nextSharp.push(next);
        return wedges.vertices.push(vertex) - 1;
    };
    const face = new Float64Array(3);
    let area = 0;
    for (let first = 0; first < indices.length; first += 3) {
        const size = faceNormal(positions, indices[first], indices[first + 1], indices[first + 2], face);
        const x = face[0];
        const y = face[1];
        const z = face[2];
        const isSurface = first < firstSkirtIndex && size > 0;
        if (isSurface) area += size;
        for (let corner = first; corner < first + 3; corner++) {
            const vertex = indices[corner];
            const at = 4 * vertex;
            const agreement = (x * normals[at] + y * normals[at + 1] + z * normals[at + 2]) / 127;
            const isSharp = (normals[at + 3] & VERTEX_FLAG.crease) !== 0 || agreement < STALE_COSINE;
            if (!isSurface || !isSharp || normals[at + 3] & VERTEX_FLAG.leaned) {
                if (smooth[vertex] < 0)
                    smooth[vertex] = add(vertex, normals[at] / 127, normals[at + 1] / 127, normals[at + 2] / 127, -1);
                wedges.corners[corner] = smooth[vertex];
                continue;
            }
            const known = wedges.normals;
            let wedge = firstSharp[vertex];
            while (wedge >= 0 && x * known[3 * wedge] + y * known[3 * wedge + 1] + z * known[3 * wedge + 2] < SMOOTH_COSINE)
                wedge = nextSharp[wedge];
            wedges.corners[corner] = wedge >= 0 ? wedge : (firstSharp[vertex] = add(vertex, x, y, z, firstSharp[vertex]));
        }
    }
    wedges.spacing = Math.sqrt((3 * area) / Math.max(firstSkirtIndex, 1));
    return wedges;
}
