// Generated ground must be the same on every machine, and engines round Math.sin, Math.exp and their kin differently.
// So this folder uses only operations that IEEE 754 defines exactly, and these are built from them.

/** Mixes a lattice point and a seed into 32 well-spread bits, as a signed integer. */
export function hash(i: number, j: number, seed: number): number {
    let bits = Math.imul(i, 0x2c1b3c6d) + Math.imul(j, 0x297a2d39);
    bits = Math.imul(bits ^ (bits >>> 15) ^ seed, 0x85ebca6b);
    return Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
}

/** Turns the result of `hash` into a number from -0.5 to 0.5. */
export const HASH_TO_UNIT = 1 / 4294967296;

/** A repeatable stream of numbers in [0, 1). Fractional seeds, and seeds beyond 32 bits, have streams of their own. */
export function createRandom(seed: number): () => number {
    const key = hash(Math.floor(seed * HASH_TO_UNIT), Math.floor((seed - Math.floor(seed)) / HASH_TO_UNIT), Math.floor(seed) | 0);
    let count = 0;
    return () => hash(count++, key, key) * HASH_TO_UNIT + 0.5;
}

/** Limits `value` to the range 0 to 1. */
export function saturate(value: number): number {
    return value < 0 ? 0 : value > 1 ? 1 : value;
}

/** Rises from 0 at `t` = 0 to 1 at `t` = 1, and is level at both. */
export function ease(t: number): number {
    return t <= 0 ? 0 : t >= 1 ? 1 : t * t * (3 - 2 * t);
}

/** The larger of two values, with the corner rounded where they are within `radius` of each other. */
export function smoothMax(a: number, b: number, radius: number): number {
    const overlap = radius - Math.abs(a - b);
    return (a > b ? a : b) + (overlap > 0 ? (overlap * overlap) / (4 * radius) : 0);
}

/** How much of a wave to keep when sampling it every `step`: all from four samples a wavelength, none from two. */
export function detailWeight(wavelength: number, step: number): number {
    return ease(2 - (4 * step) / wavelength);
}

/** The length of a level vector. `Math.hypot` is not exactly rounded. */
export function lengthOf(x: number, z: number): number {
    return Math.sqrt(x * x + z * z);
}
