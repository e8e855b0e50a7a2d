import { faceNormal } from "./hierarchy/soup.js";
import { VERTEX_FLAG, type MeshPart } from "./meshData.js";

/** At a crease, triangles whose normals have at least this cosine between them are shaded as one surface. */
const SMOOTH_COSINE = 0.995;
/** Simplification can turn a triangle away from its vertices' normals. Below this cosine, the face normal is used instead. */
const STALE_COSINE = 0.2;

/** A part's vertices, split wherever its triangles need different normals. */
export interface Wedges {
    /** For each index of the part, its wedge. */
    corners: Uint32Array;
    /** For each wedge: the part's vertex, and a unit normal. */
    vertices: Uint32Array;
    normals: Float32Array;
    /** Metres along a typical edge. */
    spacing: number;
}

/** With `copiesBacks`, each triangle that is seen from both sides gets a reversed copy. */
export function splitAtCreases(part: MeshPart, copiesBacks: boolean): Wedges {
    const wedges = splitFronts(part);
    return copiesBacks ? withBacks(wedges, part) : wedges;
}

function splitFronts({ positions, normals, indices, firstSkirtIndex = indices.length }: MeshPart): Wedges {
    const corners = new Uint32Array(indices.length);
    const vertices = new Uint32Array(indices.length);
    const known = new Float32Array(3 * indices.length);
    // Each vertex has one wedge with its smooth normal, and a linked list of wedges with face normals.
    const smooth = new Int32Array(positions.length / 3).fill(-1);
    const firstSharp = smooth.slice();
    const nextSharp = new Int32Array(indices.length);
    const face = new Float64Array(3);
    let count = 0;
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
            const isSharp = isSurface && takesFaceNormal(normals, vertex, face);
            let wedge = isSharp ? firstSharp[vertex] : smooth[vertex];
            while (
                isSharp &&
                wedge >= 0 &&
                x * known[3 * wedge] + y * known[3 * wedge + 1] + z * known[3 * wedge + 2] < SMOOTH_COSINE
            )
                wedge = nextSharp[wedge];
            if (wedge < 0) {
                wedge = count++;
                vertices[wedge] = vertex;
                nextSharp[wedge] = firstSharp[vertex];
                (isSharp ? firstSharp : smooth)[vertex] = wedge;
                for (let axis = 0; axis < 3; axis++)
                    known[3 * wedge + axis] = isSharp ? face[axis] : normals[4 * vertex + axis] / 127;
            }
            corners[corner] = wedge;
        }
    }
    const spacing = Math.sqrt((3 * area) / Math.max(firstSkirtIndex, 1));
    return { corners, vertices: vertices.subarray(0, count), normals: known.subarray(0, 3 * count), spacing };
}

/** Whether a corner is shaded with its triangle's unit normal, `face`, instead of the vertex's normal. */
export function takesFaceNormal(normals: Int8Array, vertex: number, face: Float64Array): boolean {
    const at = 4 * vertex;
    if (normals[at + 3] & VERTEX_FLAG.blended) return false;
    const agreement = face[0] * normals[at] + face[1] * normals[at + 1] + face[2] * normals[at + 2];
    return (normals[at + 3] & VERTEX_FLAG.crease) !== 0 || agreement < 127 * STALE_COSINE;
}

function withBacks(fronts: Wedges, part: MeshPart): Wedges {
    const corners = [...fronts.corners];
    const vertices = [...fronts.vertices];
    const normals = [...fronts.normals];
    const backs = new Int32Array(vertices.length).fill(-1);
    for (let first = 0; first < fronts.corners.length; first += 3) {
        if (!(part.normals[4 * vertices[corners[first]] + 3] & VERTEX_FLAG.doubleSided)) continue;
        for (let corner = first + 2; corner >= first; corner--) {
            const wedge = corners[corner];
            if (backs[wedge] < 0) {
                backs[wedge] = vertices.push(vertices[wedge]) - 1;
                normals.push(-normals[3 * wedge], -normals[3 * wedge + 1], -normals[3 * wedge + 2]);
            }
            corners.push(backs[wedge]);
        }
    }
    return {
        ...fronts,
        corners: new Uint32Array(corners),
        vertices: new Uint32Array(vertices),
        normals: new Float32Array(normals),
    };
}
