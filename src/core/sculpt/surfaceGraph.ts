import { forEachFace } from "../mesh/facing.js";

/** Says which vertices of some triangles are joined by an edge. */
export class SurfaceGraph {
    public readonly count: number;
    /** The neighbours of vertex `v` are in `neighbours`, from `starts[v]` up to `starts[v + 1]`. */
    public readonly starts: Uint32Array;
    public readonly neighbours: Uint32Array;
    /** 1 for a vertex on an edge that has only one triangle: the rim of the patch, of a hole, or of a separate piece. */
    public readonly isOnRim: Uint8Array;

    public constructor(
        public readonly triangles: Uint32Array,
        count: number,
    ) {
        this.count = count;
        this.starts = new Uint32Array(count + 1);
        this.isOnRim = new Uint8Array(count);
        const { starts, others } = otherCornersOf(triangles, count);
        const uses = new Uint32Array(count);
        let end = 0;
        for (let vertex = 0; vertex < count; vertex++) {
            const first = end;
            // Each neighbour is kept once. The list only shrinks, so it can be rewritten in place.
            for (let at = starts[vertex]; at < starts[vertex + 1]; at++) {
                const other = others[at];
                if (uses[other] === 0) others[end++] = other;
                uses[other]++;
            }
            for (let at = first; at < end; at++) {
                if (uses[others[at]] === 1) this.isOnRim[vertex] = 1;
                uses[others[at]] = 0;
            }
            this.starts[vertex + 1] = end;
        }
        this.neighbours = others.subarray(0, end);
    }

    /** Returns each vertex's unit normal, and its share of the surface's area. A vertex with no area has a normal of zero. */
    public measure(positions: Float64Array): { normals: Float64Array; areas: Float64Array } {
        const { triangles } = this;
        const normals = new Float64Array(3 * this.count);
        const areas = new Float64Array(this.count);
        forEachFace({ positions, indices: triangles }, (at, x, y, z) => {
            const third = Math.sqrt(x * x + y * y + z * z) / 6;
            for (let corner = at; corner < at + 3; corner++) {
                const vertex = triangles[corner];
                normals[3 * vertex] += x;
                normals[3 * vertex + 1] += y;
                normals[3 * vertex + 2] += z;
                areas[vertex] += third;
            }
        });
        for (let at = 0; at < normals.length; at += 3) {
            const length = Math.sqrt(normals[at] ** 2 + normals[at + 1] ** 2 + normals[at + 2] ** 2) || 1;
            for (let axis = 0; axis < 3; axis++) normals[at + axis] /= length;
        }
        return { normals, areas };
    }
}

/** Lists, for each vertex, the other two corners of every triangle that uses it. */
function otherCornersOf(triangles: Uint32Array, count: number): { starts: Uint32Array; others: Uint32Array } {
    const starts = new Uint32Array(count + 1);
    for (let at = 0; at < triangles.length; at++) starts[triangles[at] + 1] += 2;
    for (let vertex = 0; vertex < count; vertex++) starts[vertex + 1] += starts[vertex];
    const ends = starts.slice();
    const others = new Uint32Array(2 * triangles.length);
    for (let at = 0; at < triangles.length; at += 3) {
        for (let corner = 0; corner < 3; corner++) {
            const vertex = triangles[at + corner];
            others[ends[vertex]++] = triangles[at + ((corner + 1) % 3)];
            others[ends[vertex]++] = triangles[at + ((corner + 2) % 3)];
        }
    }
    return { starts, others };
}

export function distanceBetween(positions: Float64Array, a: number, b: number): number {
    const x = positions[3 * a] - positions[3 * b];
    const y = positions[3 * a + 1] - positions[3 * b + 1];
    const z = positions[3 * a + 2] - positions[3 * b + 2];
    return Math.sqrt(x * x + y * y + z * z);
}
