// Value noise on a hashed lattice. It costs half of what simplex noise does and is small enough to be inlined.
import { hash, HASH_TO_UNIT } from "./arithmetic.js";

/** From -1 to 1, with a mean of 0 and features one unit apart. */
export function valueNoise(x: number, z: number, seed: number): number {
    const i = Math.floor(x);
    const j = Math.floor(z);
    const u = (x - i) * (x - i) * (3 - 2 * (x - i));
    const v = (z - j) * (z - j) * (3 - 2 * (z - j));
    const near = hash(i | 0, j | 0, seed) * (1 - u) + hash((i + 1) | 0, j | 0, seed) * u;
    const far = hash(i | 0, (j + 1) | 0, seed) * (1 - u) + hash((i + 1) | 0, (j + 1) | 0, seed) * u;
    return (near + (far - near) * v) * (2 * HASH_TO_UNIT);
}
