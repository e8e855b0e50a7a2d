import { deflateSync, strFromU8, strToU8 } from "fflate";
import { TerrainError } from "../../../core/terrainError.js";
import { checksumOf } from "../../../core/formats/checksum.js";
import { BEST_DEFLATE_RATIO, inflateAtMost } from "../../../core/formats/inflate.js";

const ARRAYS = {
    Uint8Array,
    Uint8ClampedArray,
    Int8Array,
    Uint16Array,
    Int16Array,
    Uint32Array,
    Int32Array,
    Float32Array,
    Float64Array,
};
export type NumberArray = (typeof ARRAYS)[keyof typeof ARRAYS]["prototype"];

/** The size of the largest heightmap. */
export const MAX_UNPACKED_BYTES = 4 * 16385 ** 2;

export interface PackedArray {
    $: string;
    length: number;
    /** Adler-32 of the array's bytes. */
    checksum: number;
    /**
     * The array split into byte planes (all first bytes, then all second bytes, and so on), delta-encoded, deflated, and in
     * base64.
     */
    data: string;
}

export function packArray(values: NumberArray): PackedArray {
    const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    const planes = new Uint8Array(bytes.length);
    const size = values.BYTES_PER_ELEMENT;
    for (let plane = 0, to = 0; plane < size; plane++) {
        let last = 0;
        for (let at = plane; at < bytes.length; at += size) {
            planes[to++] = bytes[at] - last;
            last = bytes[at];
        }
    }
    const data = btoa(strFromU8(deflateSync(planes, { level: 3 }), true));
    return { $: values[Symbol.toStringTag], length: values.length, checksum: checksumOf(bytes), data };
}

/** `budget` is how many bytes the save may still unpack. This array's size is subtracted from it. */
export function unpackArray({ $: type, length, checksum, data }: PackedArray, budget: { bytes: number }): NumberArray {
    if (!Object.hasOwn(ARRAYS, type)) throw new Error("it holds a value of an unknown kind");
    const Values = ARRAYS[type as keyof typeof ARRAYS];
    const size = Values.BYTES_PER_ELEMENT;
    const deflated = strToU8(atob(data), true);
    if (!Number.isInteger(length) || length < 0 || length * size > BEST_DEFLATE_RATIO * deflated.length)
        throw new Error("an array's length does not fit its data");
    budget.bytes -= length * size;
    if (budget.bytes < 0)
        throw new TerrainError("The save is too large: it unpacks to more than the largest heightmap and its edits.");
    const planes = inflateAtMost(deflated, length * size);
    if (planes.length < length * size) throw new Error("an array ends early");
    const bytes = new Uint8Array(length * size);
    for (let plane = 0, from = 0; plane < size; plane++) {
        for (let at = plane, last = 0; at < bytes.length; at += size) {
            last = (last + planes[from++]) & 255;
            bytes[at] = last;
        }
    }
    if (checksumOf(bytes) !== checksum) throw new Error("an array does not match its checksum");
    return new Values(bytes.buffer);
}
