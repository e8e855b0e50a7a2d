import { copyData } from "../core/copyData.js";
import { HeightmapSource } from "./heightmapSource.js";
import type { HeightmapInput } from "./readHeightmap.js";

const latest = new WeakMap<HeightmapSource, HeightmapSource>();

/**
 * A copy of a source as it is now, for a call that reads it later. While the source is unchanged the same copy is given again,
 * so whatever was decoded from it can be kept.
 */
export function snapshotOf(source: HeightmapSource): HeightmapSource {
    const input = plainInputOf(source.input);
    const last = latest.get(source);
    if (last && isSameData(input, last.input) && isSameData(source.options, last.options)) return last;
    const copyOf = (part: unknown): unknown => (isBlob(part) ? part : copyData(part));
    const copy = Array.isArray(input) ? input.map(copyOf) : copyOf(input);
    const snapshot = new HeightmapSource(copy as HeightmapInput, copyData(source.options));
    latest.set(source, snapshot);
    return snapshot;
}

/** A URL as text, bytes of any kind as a Uint8Array, and a grid without the caller's other fields. */
function plainInputOf(input: HeightmapInput): HeightmapInput {
    if (Array.isArray(input)) return input.map(plainInputOf) as HeightmapInput;
    if (input instanceof URL) return input.href;
    const { buffer = input, byteOffset, byteLength, heights, columns, rows } = Object(input);
    if (byteLength !== undefined) return new Uint8Array(buffer, byteOffset, byteLength);
    return heights ? { heights, columns, rows } : input;
}

/** A Blob or a File, which never changes. One from another frame fails `instanceof`. */
function isBlob(input: unknown): boolean {
    return typeof (input as Blob)?.arrayBuffer === "function";
}

function isSameData(first: unknown, second: unknown): boolean {
    if (typeof first !== "object" || typeof second !== "object" || !first || !second) return Object.is(first, second);
    if (isBlob(first)) return first === second;
    if (Array.isArray(first) || ArrayBuffer.isView(first)) {
        const ours = first as unknown[];
        const theirs = second as unknown[];
        return ours.length === theirs.length && ours.every((value, at) => isSameData(value, theirs[at]));
    }
    const keys = Object.keys({ ...first, ...second }) as (keyof object)[];
    return keys.every((key) => isSameData(first[key], second[key]));
}
