import { ease } from "../generation/arithmetic.js";

/** The strength of a brush: 1 out to a distance of `hardness`, and then easing to 0 at a distance of 1. */
export function falloff(distance: number, hardness: number): number {
    return distance <= hardness ? 1 : ease((1 - distance) / (1 - hardness));
}
