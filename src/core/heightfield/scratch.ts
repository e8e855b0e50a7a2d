const buffers = new Map<string, Float32Array>();

/**
 * An array that holds old values, and is valid until the next call with the same name. The system maps new memory one page at a
 * time, so a large new array costs as much as a pass over it.
 */
export function scratch(name: string, length: number): Float32Array {
    let buffer = buffers.get(name);
    if (!buffer || buffer.length < length) {
        buffer = new Float32Array(length);
        buffers.set(name, buffer);
    }
    return buffer.length === length ? buffer : buffer.subarray(0, length);
}
