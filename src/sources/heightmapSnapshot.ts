import { copyData } from "../core/copyData.js";
import { HeightmapSource } from "./heightmapSource.js";
import type { HeightmapInput } from "./readHeightmap.js";

const latest = new WeakMap<HeightmapSource, HeightmapSource>();

/**
 * A copy of a source as it is now, for a call that reads it later. While the source is unchanged the same copy is given again,
 * so whatever was decoded from it can be kept.
 */
export function snapshotOf(source: HeightmapSource): HeightmapSource {
    const [input, last] = [plainInputOf(source.input), latest.get(source)];
    const isFile = typeof (input as Blob)?.arrayBuffer === "function";
    const hasSameInput = isFile ? input === last?.input : isSameData(input, last?.input);
    if (last && hasSameInput && isSameData(source.options, last.options)) return last;
    const snapshot = new HeightmapSource(isFile ? input : copyData(input), copyData(source.options));
    latest.set(source, snapshot);
    return snapshot;
}

/** A URL as text, bytes of any kind as a Uint8Array, and a grid without the caller's other fields. */
function plainInputOf(input: HeightmapInput): HeightmapInput {
    if (input instanceof URL) return input.href;
    const { buffer = input, byteOffset, byteLength, heights, columns, rows } = Object(input);
    if (byteLength !== undefined) return new Uint8Array(buffer, byteOffset, byteLength);
    return heights ? { heights, columns, rows } : input;
}

function isSameData(first: unknown, second: unknown): boolean {
    if (typeof first !== "object" || typeof second !== "object" || !first || !second) return Object.is(first, second);
    if (Array.isArray(first) || ArrayBuffer.isView(first)) {
        const [ours, theirs] = [first as unknown[], second as unknown[]];
        return ours.length === theirs.length && ours.every((value, at) => isSameData(value, theirs[at]));
    }
    const keys = Object.keys({ ...first, ...second }) as (keyof object)[];
    return keys.every((key) => isSameData(first[key], second[key]));
}
