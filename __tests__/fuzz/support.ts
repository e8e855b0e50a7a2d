// FUZZ=20 makes twenty times as many runs, and FUZZ_SEED picks other ones.
import { expect } from "@jest/globals";
import fc from "fast-check";
import { TerrainError } from "../../src/core/terrainError.js";

/** No input here is over a megabyte. */
export const MOST_BYTES = 2 ** 26;

export const runs = (count) => ({
    numRuns: Math.ceil(count * Number(process.env.FUZZ ?? 1)),
    seed: Number(process.env.FUZZ_SEED ?? 7),
    // Shrinking a hang would take as long again at each step.
    timeout: 20_000,
    endOnFailure: true,
});

/** The result, or the TerrainError. Anything else fails the test, and so do large arrays, which linger until they are collected. */
export async function outcomeOf(read, mostBytes = MOST_BYTES) {
    const before = process.memoryUsage().arrayBuffers;
    const outcome = await (async () => read())().catch((error) => {
        if (error instanceof TerrainError) return error;
        throw error;
    });
    expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(mostBytes);
    if (outcome instanceof TerrainError) expect(outcome.message).not.toMatch(/allocation failed|call stack|out of memory/i);
    return outcome;
}

const WORDS = [0, 1, 2, 255, 256, 16385, 32769, 65535, 2 ** 24, 2 ** 30, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1];

/** Copies of a file with bytes changed, with sizes and offsets set to extremes in either byte order, and cut short. */
export function damagedBytes(file: Uint8Array) {
    const place = fc.noBias(fc.nat(file.length - 1));
    const word = fc.tuple(fc.constantFrom(...WORDS), fc.constantFrom(2, 4), fc.boolean()).map(([value, size, isBig]) => {
        const bytes = Array.from({ length: size }, (_, at) => (value >>> (8 * at)) & 255);
        return isBig ? bytes.reverse() : bytes;
    });
    const edits = fc.array(fc.tuple(place, fc.oneof(fc.tuple(fc.nat(255)), word)), { maxLength: 4 });
    return fc.tuple(edits, fc.oneof({ arbitrary: fc.constant(undefined), weight: 4 }, place)).map(([changes, cut]) => {
        const bytes = Uint8Array.from(file);
        for (const [at, values] of changes) bytes.set(values.slice(0, bytes.length - at), at);
        return bytes.slice(0, cut);
    });
}

const ODD_NUMBERS = [0, -1, 1, 3, 0.5, 1e-300, 65536, 2 ** 31, 1e15, -1e38, 1e308];
const ODD_VALUES = [
    ...ODD_NUMBERS,
    undefined,
    null,
    true,
    "",
    "7",
    "constructor",
    [],
    [[]],
    [null],
    {},
    { toString: 1, length: 1e9 },
];

function pathsIn(json, path: string[] = []): string[][] {
    if (typeof json !== "object" || json === null) return [];
    return Object.keys(json).flatMap((key) => [[...path, key], ...pathsIn(json[key], [...path, key])]);
}

/** Lists of changes to some JSON: each puts an odd value, or another part of the same JSON, at some path. */
export function jsonChanges(json, moreValues: unknown[] = []) {
    const path = fc.noBias(fc.constantFrom(...pathsIn(json)));
    const odd = fc.noBias(fc.constantFrom(...ODD_VALUES, ...moreValues));
    const part = path.map((keys) => keys.reduce((inner, key) => inner[key], json));
    return fc.array(fc.tuple(path, fc.oneof({ arbitrary: odd, weight: 4 }, part)), { minLength: 1, maxLength: 2 });
}

export function changed(json, changes) {
    const copy = JSON.parse(JSON.stringify(json));
    for (const [path, value] of changes) {
        const parent = path.slice(0, -1).reduce((inner, key) => inner?.[key], copy);
        if (Array.isArray(parent) && path.at(-1) === "length") continue;
        Reflect.set(Object(parent), path.at(-1), value === undefined ? value : JSON.parse(JSON.stringify(value)));
    }
    return JSON.parse(JSON.stringify(copy));
}
