/** Reverses each sample of `size` bytes, in place. Typed arrays are little-endian wherever browsers run. */
export function swapBytes(bytes: Uint8Array, size: number): void {
    for (let start = 0; start + size <= bytes.length; start += size) {
        for (let low = start, high = start + size - 1; low < high; low++, high--) {
            const byte = bytes[low];
            bytes[low] = bytes[high];
            bytes[high] = byte;
        }
    }
}

/** An aligned, little-endian copy of samples of `size` bytes, ready to be viewed as a typed array. */
export function copySamples(bytes: Uint8Array, size: number, bigEndian: boolean): ArrayBuffer {
    const copy = new Uint8Array(bytes);
    if (bigEndian) swapBytes(copy, size);
    return copy.buffer;
}
