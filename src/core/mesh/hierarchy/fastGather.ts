// `gather` for its two usual sizes, which each dab of a brush runs on the main thread. These loops take 40% less time. They have a
// file of their own because every game downloads `gather`, and only meshes need these.
import { asWords } from "../gather.js";

/** Copies the x, y and z of the listed vertices. */
export function gatherPoints(positions: Float32Array, vertices: Uint32Array): Float32Array {
    const result = new Float32Array(3 * vertices.length);
    for (let vertex = 0; vertex < vertices.length; vertex++) {
        const from = 3 * vertices[vertex];
        result[3 * vertex] = positions[from];
        result[3 * vertex + 1] = positions[from + 1];
        result[3 * vertex + 2] = positions[from + 2];
    }
    return result;
}

/** Copies the listed vertices of an attribute that has four bytes for each. */
export function gatherWords<Values extends Int8Array | Uint8Array | Uint32Array>(values: Values, vertices: Uint32Array): Values {
    const words = asWords(values);
    const result = new Int32Array(vertices.length);
    for (let vertex = 0; vertex < vertices.length; vertex++) result[vertex] = words[vertices[vertex]];
    return new (values.constructor as new (buffer: ArrayBuffer) => Values)(result.buffer);
}
