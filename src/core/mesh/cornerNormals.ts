import { faceNormal } from "./hierarchy/soup.js";
import { VERTEX_FLAG, type MeshPart, type Positions } from "./meshData.js";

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
    const splitter = new CornerSplitter(positions, normals, indices);
    const area = splitter.addTriangles(firstSkirtIndex);
    const { corners, vertices, wedgeNormals, count } = splitter;
    const spacing = Math.sqrt((3 * area) / Math.max(firstSkirtIndex, 1));
    return { corners, vertices: vertices.subarray(0, count), normals: wedgeNormals.subarray(0, 3 * count), spacing };
}

/** Gives each corner a wedge. A vertex has one wedge with its smooth normal, and a linked list of wedges with face normals. */
class CornerSplitter {
    public readonly corners: Uint32Array;
    public readonly vertices: Uint32Array;
    public readonly wedgeNormals: Float32Array;
    public count = 0;
    private readonly _smooth: Int32Array;
    private readonly _firstSharp: Int32Array;
    private readonly _nextSharp: Int32Array;
    private readonly _face = new Float64Array(3);

    public constructor(
        private readonly _positions: Positions,
        private readonly _normals: Int8Array,
        private readonly _indices: Uint16Array,
    ) {
        this.corners = new Uint32Array(_indices.length);
        this.vertices = new Uint32Array(_indices.length);
        this.wedgeNormals = new Float32Array(3 * _indices.length);
        this._smooth = new Int32Array(_positions.length / 3).fill(-1);
        this._firstSharp = this._smooth.slice();
        this._nextSharp = new Int32Array(_indices.length);
    }

    /** Returns twice the area of those that are no skirts. */
    public addTriangles(firstSkirtIndex: number): number {
        const { _indices: indices, _face: face } = this;
        let area = 0;
        for (let first = 0; first < indices.length; first += 3) {
            const size = faceNormal(this._positions, indices[first], indices[first + 1], indices[first + 2], face);
            const isSurface = first < firstSkirtIndex && size > 0;
            if (isSurface) area += size;
            for (let corner = first; corner < first + 3; corner++) {
                const vertex = indices[corner];
                const isSharp = isSurface && takesFaceNormal(this._normals, vertex, face);
                this.corners[corner] = isSharp ? this._sharpWedge(vertex) : this._smoothWedge(vertex);
            }
        }
        return area;
    }

    private _smoothWedge(vertex: number): number {
        if (this._smooth[vertex] >= 0) return this._smooth[vertex];
        const wedge = this.count++;
        this.vertices[wedge] = vertex;
        this._smooth[vertex] = wedge;
        for (let axis = 0; axis < 3; axis++) this.wedgeNormals[3 * wedge + axis] = this._normals[4 * vertex + axis] / 127;
        return wedge;
    }

    private _sharpWedge(vertex: number): number {
        const { wedgeNormals: known, _face: face } = this;
        for (let wedge = this._firstSharp[vertex]; wedge >= 0; wedge = this._nextSharp[wedge]) {
            const cosine = face[0] * known[3 * wedge] + face[1] * known[3 * wedge + 1] + face[2] * known[3 * wedge + 2];
            if (cosine >= SMOOTH_COSINE) return wedge;
        }
        const wedge = this.count++;
        this.vertices[wedge] = vertex;
        this._nextSharp[wedge] = this._firstSharp[vertex];
        this._firstSharp[vertex] = wedge;
        for (let axis = 0; axis < 3; axis++) known[3 * wedge + axis] = face[axis];
        return wedge;
    }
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
