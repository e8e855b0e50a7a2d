// JSON has no infinities and no typed arrays. Each is written as an object whose "$" says what it is.
import { strFromU8 } from "fflate";
import { TerrainError } from "../../terrainError.js";
import { MAX_UNPACKED_BYTES, packArray, unpackArray, type NumberArray, type PackedArray } from "./packedArrays.js";

const MAX_DEPTH = 64;

const mapValues = (object: object, change: (value: unknown) => unknown): object =>
    Object.fromEntries(Object.entries(object).flatMap(([key, value]) => (value === undefined ? [] : [[key, change(value)]])));

/** `urls` gives what to write for some: another URL, or the file behind one that will not outlive the page. */
export function toPlainJson(value: unknown, urls: ReadonlyMap<string, Uint8Array | string>, depth = 0): unknown {
    const inner = (part: unknown): unknown => toPlainJson(part, urls, depth + 1);
    if (typeof value === "number") return Number.isFinite(value) ? value : { $: "number", value: String(value) };
    if (typeof value === "string") {
        const standIn = urls.get(value) ?? value;
        return typeof standIn === "string" ? standIn : { $: "file", value: packArray(standIn) };
    }
    if (value === undefined || value === null || typeof value === "boolean") return value ?? null;
    if (ArrayBuffer.isView(value) && "length" in value && typeof (value as NumberArray)[0] !== "bigint")
        return packArray(value as NumberArray);
    const kind = Object.prototype.toString.call(value).slice(8, -1);
    if ((kind !== "Array" && kind !== "Object") || depth > MAX_DEPTH) {
        throw new TerrainError(
            `A save holds only plain data, and the terrain's options have ${depth > MAX_DEPTH ? "a circle" : `a ${kind}`} in them.`,
        );
    }
    if (Array.isArray(value)) return value.map(inner);
    return Object.hasOwn(value, "$") ? { $: "object", value: mapValues(value, inner) } : mapValues(value, inner);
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
    return kind === "file"
        ? `data:;base64,${btoa(strFromU8(unpackArray(value, budget) as Uint8Array, true))}`
        : unpackArray(json as PackedArray, budget);
}
