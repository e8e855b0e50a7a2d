/** Turns an image upside down, in place. */
export function reverseRows(values: Float32Array | Uint8Array, rows: number): void {
    const across = values.length / rows;
    const spare = values.slice(0, across);
    for (let top = 0, bottom = (rows - 1) * across; top < bottom; top += across) {
        spare.set(values.subarray(top, top + across));
        values.copyWithin(top, bottom, bottom + across);
        values.set(spare, bottom);
        bottom -= across;
    }
}
