import { VERTEX_FLAG } from "../mesh/meshData.js";

/** The numbers that each vertex has in each array. */
export const ATTRIBUTE_SIZES = {
    positions: 3,
    normals: 4,
    sourcePositions: 3,
    sourceNormals: 4,
    positionIds: 1,
    ends: 2,
    spans: 2,
    colors: 4,
    sky: 4,
} as const;
export type AttributeName = keyof typeof ATTRIBUTE_SIZES;
export const ATTRIBUTE_NAMES = Object.keys(ATTRIBUTE_SIZES) as AttributeName[];

/** The arrays grow by whole blocks of this many vertices. The undo history keeps whole blocks too. */
export const BLOCK = 256;

/** The vertices of a mesh that is being sculpted. The arrays may have room for more vertices than there are. */
export interface VertexArrays {
    positions: Float32Array;
    normals: Int8Array;
    /** What the positions and normals would be on the unsculpted mesh. */
    sourcePositions: Float32Array;
    sourceNormals: Int8Array;
    /** The first vertex at the same position. Others there differ in colour, or in being double-sided. */
    positionIds: Uint32Array;
    /** For a vertex that was added by splitting an edge, the two ends of that edge. */
    ends: Uint32Array;
    /** The first and the last leaf that use the position. */
    spans?: Uint16Array;
    colors?: Uint8Array;
    sky?: Int8Array;
}

/** A list of vertices that grows as edges are split. */
export class VertexStore {
    /** With `hasTiles`, a colour's alpha is a soil's index, which cannot be averaged. */
    public constructor(
        public readonly arrays: VertexArrays,
        public count: number,
        private readonly _hasTiles = false,
    ) {}

    /** Makes room for `count` vertices in one array. The array is replaced if it is too short, or does not end on a block. */
    public reserve(name: AttributeName, count: number): void {
        const values = this.arrays[name];
        const size = ATTRIBUTE_SIZES[name];
        if (!values || (values.length >= size * count && values.length % (size * BLOCK) === 0)) return;
        const capacity = BLOCK * Math.ceil((1.2 * Math.max(count, values.length / size)) / BLOCK);
        const grown = new (values.constructor as new (length: number) => Uint8Array)(size * capacity);
        grown.set(values);
        Object.assign(this.arrays, { [name]: grown });
    }

    /** Adds the vertex halfway between two others, and returns it. `positionId` is given if a vertex is at that place already. */
    public addMidpoint(a: number, b: number, positionId?: number): number {
        const vertex = this.count++;
        for (const name of ATTRIBUTE_NAMES) this.reserve(name, this.count);
        const { positions, normals, sourcePositions, sourceNormals, positionIds, ends, spans, colors, sky } = this.arrays;
        average(positions, 3, a, b, vertex);
        average(sourcePositions, 3, a, b, vertex);
        averageNormals(normals, a, b, vertex);
        averageNormals(sourceNormals, a, b, vertex);
        positionIds[vertex] = positionId ?? vertex;
        ends[2 * vertex] = a;
        ends[2 * vertex + 1] = b;
        // No leaf uses it yet, so its span is empty.
        spans?.set([0xffff, 0], 2 * vertex);
        if (sky) average(sky, 4, a, b, vertex);
        if (colors) average(colors, 4, a, b, vertex);
        if (colors && this._hasTiles) colors[4 * vertex + 3] = colors[4 * a + 3];
        return vertex;
    }

    /** Metres from where a vertex is to where it lies on the unsculpted mesh. */
    public displacementOf(vertex: number): number {
        const { positions, sourcePositions } = this.arrays;
        let squared = 0;
        for (let at = 3 * vertex; at < 3 * vertex + 3; at++) squared += (positions[at] - sourcePositions[at]) ** 2;
        return Math.sqrt(squared);
    }
}

export function average(values: Float32Array | Int8Array | Uint8Array, size: number, a: number, b: number, target: number): void {
    for (let at = 0; at < size; at++) values[target * size + at] = (values[a * size + at] + values[b * size + at]) / 2;
}

/** Writes a vector of any length as a normal of three signed bytes. A vector of zero points up. */
export function writeNormal(normals: Int8Array, vertex: number, x: number, y: number, z: number): void {
    const length = Math.sqrt(x * x + y * y + z * z);
    normals[4 * vertex] = length > 0 ? Math.round((127 * x) / length) : 0;
    normals[4 * vertex + 1] = length > 0 ? Math.round((127 * y) / length) : 127;
    normals[4 * vertex + 2] = length > 0 ? Math.round((127 * z) / length) : 0;
}

/** A crease is shaded with its triangles' normals. So the midpoint is one only if both ends are, and otherwise ignores it. */
function averageNormals(normals: Int8Array, a: number, b: number, target: number): void {
    const creaseA = normals[4 * a + 3] & VERTEX_FLAG.crease;
    const creaseB = normals[4 * b + 3] & VERTEX_FLAG.crease;
    const first = 4 * (creaseA && !creaseB ? b : a);
    const second = 4 * (creaseB && !creaseA ? a : b);
    const sum = (axis: number): number => normals[first + axis] + normals[second + axis];
    writeNormal(normals, target, sum(0), sum(1), sum(2));
    normals[4 * target + 3] = (normals[4 * a + 3] & VERTEX_FLAG.doubleSided) | (creaseA & creaseB);
}
