type Attribute = Float32Array | Float64Array | Uint32Array | Uint16Array | Int8Array | Uint8Array;

/** Reverses the winding of every triangle in place, by swapping its second and third corners. */
export function flipWinding(indices: Uint16Array | Uint32Array): void {
    for (let at = 1; at < indices.length; at += 3) {
        const second = indices[at];
        indices[at] = indices[at + 1];
        indices[at + 1] = second;
    }
}

/** Views each four bytes as one number. */
export function asWords({ buffer, byteOffset, byteLength }: Attribute): Int32Array {
    return new Int32Array(buffer, byteOffset, byteLength / 4);
}

/** Copies the listed vertices of an attribute that has `size` words of four bytes for each. */
export function gather<Values extends Attribute>(values: Values, size: number, vertices: ArrayLike<number>): Values {
    const words = asWords(values);
    const result = new Int32Array(size * vertices.length);
    const count = vertices.length;
    // The long loop is the inner one, since a loop of one to three turns is slow.
    for (let word = 0; word < size; word++)
        for (let vertex = 0; vertex < count; vertex++) result[size * vertex + word] = words[size * vertices[vertex] + word];
    return new (values.constructor as new (buffer: ArrayBuffer) => Values)(result.buffer);
}

/** Renumbers the vertices that the indices use, from 0, in place and in order. Returns their old numbers. */
export function renumber(indices: Uint32Array | number[], count: number): number[] {
    const numbers = new Uint32Array(count);
    for (let at = 0; at < indices.length; at++) numbers[indices[at]] = 1;
    const used: number[] = [];
    for (let vertex = 0; vertex < count; vertex++) if (numbers[vertex] === 1) numbers[vertex] = used.push(vertex) - 1;
    for (let at = 0; at < indices.length; at++) indices[at] = numbers[indices[at]];
    return used;
}
