import { createHash } from "node:crypto";

/** A short digest of the exact bits of some arrays. */
export function checksum(...arrays: (Float64Array | Float32Array | Uint8Array)[]): string {
    const digest = createHash("sha256");
    for (const array of arrays) digest.update(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
    return digest.digest("hex").slice(0, 16);
}

export function mean(values: ArrayLike<number>): number {
    return Array.from(values).reduce((sum, value) => sum + value, 0) / values.length;
}

export function largest(values: ArrayLike<number>): number {
    return Array.from(values).reduce((most, value) => Math.max(most, value), -Infinity);
}
