// Orders a chunk's triangles and vertices so that the GPU finds most vertices in its cache.
import type { Triangulation } from "./exactMesh.js";

/** The greatest number of bins along a side. */
const MAX_BINS = 128;
/** Each number with a zero put before each of its bits. Two of these interleave to give a place on a Z-order curve. */
const SPREAD = Uint16Array.from({ length: MAX_BINS }, (_, value) => parseInt(value.toString(2), 4));

/** Sorts triangles along a Z-order curve, by counting those in each of a square of bins. */
export function inDrawingOrder(mesh: Triangulation, columns: number, rows: number): Uint16Array {
    const count = mesh.triangles.length / 3;
    const side = Math.min(2 ** Math.floor(Math.log2(count + 1) / 2), MAX_BINS);
    const starts = new Int32Array(side * side + 1);
    const bins = binsOf(mesh, side / (3 * Math.max(columns, rows) - 3), starts);
    accumulate(starts);
    return sortByBin(mesh.triangles, bins, starts);
}

/** The bin of each triangle's centre. The number in each bin is added to the next bin's place in `counts`. */
function binsOf({ coords, triangles }: Triangulation, scale: number, counts: Int32Array): Uint16Array {
    const bins = new Uint16Array(triangles.length / 3);
    for (let triangle = 0; triangle < bins.length; triangle++) {
        const a = 2 * triangles[3 * triangle];
        const b = 2 * triangles[3 * triangle + 1];
        const c = 2 * triangles[3 * triangle + 2];
        const x = ((coords[a] + coords[b] + coords[c]) * scale) | 0;
        const y = ((coords[a + 1] + coords[b + 1] + coords[c + 1]) * scale) | 0;
        const bin = SPREAD[x] | (SPREAD[y] << 1);
        bins[triangle] = bin;
        counts[bin + 1]++;
    }
    return bins;
}

function accumulate(counts: Int32Array): void {
    for (let bin = 1; bin < counts.length; bin++) counts[bin] += counts[bin - 1];
}

function sortByBin(triangles: Int32Array, bins: Uint16Array, starts: Int32Array): Uint16Array {
    const sorted = new Uint16Array(triangles.length);
    for (let triangle = 0; triangle < bins.length; triangle++) {
        const at = 3 * starts[bins[triangle]]++;
        sorted[at] = triangles[3 * triangle];
        sorted[at + 1] = triangles[3 * triangle + 1];
        sorted[at + 2] = triangles[3 * triangle + 2];
    }
    return sorted;
}

/** Rewrites the indices so that vertices are numbered as they are first used, and returns the old number of each. */
export function renumberByFirstUse(indices: Uint16Array, vertexCount: number): Int32Array {
    const newNumbers = new Int32Array(vertexCount).fill(-1);
    const oldNumbers = new Int32Array(vertexCount);
    let used = 0;
    for (let at = 0; at < indices.length; at++) {
        const vertex = indices[at];
        if (newNumbers[vertex] < 0) {
            oldNumbers[used] = vertex;
            newNumbers[vertex] = used++;
        }
        indices[at] = newNumbers[vertex];
    }
    return oldNumbers.subarray(0, used);
}
