// A river seen from above: its stations, and its width at each. It needs no heights.
import { ease } from "../../../../core/generation/arithmetic.js";
import { unitNoise, WANDER } from "../../../../core/heightfield/layers/channelLayer.js";
import type { Place } from "../../geometry/points.js";
import { traceSpline, type TracedLine } from "../../geometry/spline.js";
import type { RiverSpec } from "./river.js";

/** The least width, in diagonals of a cell. In a narrower channel the ground's triangles would rise through the water. */
export const LEAST_WIDTH = 1.5;
/** The width varies by this share, over about this many widths. */
const VARIATION = 0.12;
const VARIATION_LENGTH = 4;
/** A spring starts at this share of the river's size, and reaches all of it within this many widths, or this share of its length. */
const SPRING_SIZE = 0.35;
const SPRING_WIDTHS = 6;
const SPRING_SHARE = 0.1;

export function spacingOf({ width }: RiverSpec, diagonal: number): number {
    return Math.max(0.75 * diagonal, width / 4);
}

export function traceRiver(spec: RiverSpec, diagonal: number): TracedLine {
    return traceSpline(spec.points, spacingOf(spec, diagonal));
}

/** The share of its full size that the river has at each station. */
export function sizesAlong({ lengths }: TracedLine, { width }: RiverSpec, hasSpring: boolean): Float64Array {
    const sizes = new Float64Array(lengths.length + 1).fill(1);
    if (!hasSpring) return sizes;
    const total = lengths.reduce((sum, length) => sum + length, 0);
    // A whole number of widths seldom changes when a far point is moved.
    const growth = width * Math.min(SPRING_WIDTHS, Math.floor((SPRING_SHARE * total) / width));
    let distance = 0;
    for (let at = 0; distance < growth; at++) {
        sizes[at] = SPRING_SIZE + (1 - SPRING_SIZE) * ease(distance / growth);
        distance += lengths[at];
    }
    return sizes;
}

/** The variation depends on the place, and not on the distance from the source, so that moving one point changes no far stretch. */
export function halfWidthAt({ x, z }: Place, { width }: RiverSpec, size: number, diagonal: number): number {
    const noise = unitNoise(x / (VARIATION_LENGTH * width), z / (VARIATION_LENGTH * width));
    // The banks wander in from this width, so it is wider than the mean.
    const widest = (width * size * (1 + VARIATION * (2 * noise - 1))) / (1 - WANDER / 2);
    return Math.max(widest, LEAST_WIDTH * diagonal) / 2;
}
