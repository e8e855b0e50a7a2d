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

/** As much as the largest heightmap has. */
export const MAX_UNPACKED_BYTES = 4 * 16385 ** 2;

export interface PackedArray {
    $: string;
    length: number;
    /** Adler-32 of the array's bytes. */
    checksum: number;
    /** Each element's first bytes, then their second and so on, each as the difference from the one before; deflated; in base64. */
    data: string;
}

export function packArray(values: NumberArray): PackedArray {
    const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    const planes = new Uint8Array(bytes.length);
    const size = values.BYTES_PER_ELEMENT;
    for (let plane = 0, to = 0; plane < size; plane++) {
        for (let at = plane, last = 0; at < bytes.length; last = bytes[at], at += size) planes[to++] = bytes[at] - last;
    }
    const data = btoa(strFromU8(deflateSync(planes, { level: 3 }), true));
    return { $: values[Symbol.toStringTag], length: values.length, checksum: checksumOf(bytes), data };
}

/** `budget` is what the save may still unpack, and is lowered by this array. */
export function unpackArray({ $: type, length, checksum, data }: PackedArray, budget: { bytes: number }): NumberArray {
    if (!Object.hasOwn(ARRAYS, type)) throw new Error("it holds a value of an unknown kind");
    const Values = ARRAYS[type as keyof typeof ARRAYS];
    const size = Values.BYTES_PER_ELEMENT;
    const deflated = strToU8(atob(data), true);
    if (!Number.isInteger(length) || length < 0 || length * size > BEST_DEFLATE_RATIO * deflated.length)
        throw new Error("an array's length does not fit its data");
    if ((budget.bytes -= length * size) < 0)
        throw new TerrainError("The save is too large: it unpacks to more than the largest heightmap and its edits.");
    const planes = inflateAtMost(deflated, length * size);
    if (planes.length < length * size) throw new Error("an array ends early");
    const bytes = new Uint8Array(length * size);
    for (let plane = 0, from = 0; plane < size; plane++) {
        for (let at = plane, last = 0; at < bytes.length; at += size) bytes[at] = last = (last + planes[from++]) & 255;
    }
    if (checksumOf(bytes) !== checksum) throw new Error("an array does not match its checksum");
    return new Values(bytes.buffer);
}
