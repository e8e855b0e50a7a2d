// JSON has no infinities and no typed arrays. Each is written as an object whose "$" says what it is.
import { strFromU8 } from "fflate";
import { copyData } from "../../../core/copyData.js";
import { TerrainError } from "../../../core/terrainError.js";
import { LazyArray } from "./lazyArray.js";
import { MAX_UNPACKED_BYTES, unpackArray, type NumberArray, type PackedArray } from "./packedArrays.js";

const MAX_DEPTH = 64;

const mapValues = (object: object, change: (value: unknown) => unknown): object =>
    Object.fromEntries(Object.entries(object).flatMap(([key, value]) => (value === undefined ? [] : [[key, change(value)]])));

/** The saved form of each array that was read from a save or that never changes, so that saving it again need not pack it. */
const savedForms = new WeakMap<NumberArray, LazyArray>();

/** Plain JSON, except that each typed array is a `LazyArray` that is still to be packed. */
export class Draft {
    public constructor(public readonly json: unknown) {}
}

/** Takes a quick snapshot of a value. `isFixed` promises that its arrays never change, so they are not copied. */
export function toDraft(value: unknown, isFixed = false): Draft {
    return new Draft(snapshotValue(value, isFixed, 0));
}

function snapshotValue(value: unknown, isFixed: boolean, depth: number): unknown {
    const inner = (part: unknown): unknown => snapshotValue(part, isFixed, depth + 1);
    if (value instanceof Draft) return value.json;
    if (typeof value === "number") return Number.isFinite(value) ? value : { $: "number", value: String(value) };
    if (value === undefined || value === null || typeof value === "boolean" || typeof value === "string") return value ?? null;
    if (ArrayBuffer.isView(value) && "length" in value && typeof (value as NumberArray)[0] !== "bigint") {
        const values = value as NumberArray;
        if (!isFixed) return new LazyArray(copyData(values));
        if (!savedForms.has(values)) savedForms.set(values, new LazyArray(values));
        return savedForms.get(values);
    }
    const kind = Object.prototype.toString.call(value).slice(8, -1);
    if ((kind !== "Array" && kind !== "Object") || depth > MAX_DEPTH) {
        throw new TerrainError(`A save holds only plain data, and was given ${depth > MAX_DEPTH ? "a circle" : `a ${kind}`}.`);
    }
    if (Array.isArray(value)) return value.map(inner);
    return Object.hasOwn(value, "$") ? { $: "object", value: mapValues(value, inner) } : mapValues(value, inner);
}

/** Finishes a draft. `urls` maps a URL to what is written in its place: another URL, or the bytes of a blob URL's file. */
export function toPlainJson(
    draft: Draft,
    urls: ReadonlyMap<string, LazyArray | string>,
    pack = (array: LazyArray): unknown => ({ ...array.packed }),
): unknown {
    const write = (value: unknown): unknown => {
        if (typeof value === "string") {
            const replacement = urls.get(value) ?? value;
            return typeof replacement === "string" ? replacement : { $: "file", value: pack(replacement) };
        }
        if (value instanceof LazyArray) return pack(value);
        if (typeof value !== "object" || value === null) return value;
        return Array.isArray(value) ? value.map(write) : mapValues(value, write);
    };
    return write(draft.json);
}

export function fromPlainJson(json: unknown, budget = { bytes: 1.5 * MAX_UNPACKED_BYTES }, depth = 0): unknown {
    const inner = (part: unknown): unknown => fromPlainJson(part, budget, depth + 1);
    if (typeof json !== "object" || json === null) return json;
    if (depth > 2 * MAX_DEPTH) throw new Error("it is nested too deeply");
    if (Array.isArray(json)) return json.map(inner);
    const { $: kind, value } = json as { $?: string; value: never };
    if (kind === undefined) return mapValues(json, inner);
    if (kind === "number") return Number(value);
    if (kind === "object") return mapValues(value, inner);
    if (kind === "file") return `data:;base64,${btoa(strFromU8(unpackArray(value, budget) as Uint8Array, true))}`;
    const { length, checksum, data } = json as PackedArray;
    const packed = { $: kind, length, checksum, data };
    const values = unpackArray(packed, budget);
    savedForms.set(values, new LazyArray(packed));
    return values;
}
