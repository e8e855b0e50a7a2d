// Vectors as plain arrays, since a worker has no Babylon.
import { cosine, GOLDEN_TURN, lerp, sine, type Between } from "../arithmetic.js";

export type Vector = readonly [x: number, y: number, z: number];

export const ZERO: Vector = [0, 0, 0];
export const UP: Vector = [0, 1, 0];

/** `a` plus `times` times `b`. */
export function add(a: Vector, b: Vector, times = 1): Vector {
    return [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];
}

export function subtract(a: Vector, b: Vector): Vector {
    return add(a, b, -1);
}

export function scale(a: Vector, times: number): Vector {
    return add(ZERO, a, times);
}

export function multiply(a: Vector, b: Vector): Vector {
    return [a[0] * b[0], a[1] * b[1], a[2] * b[2]];
}

export function mix(a: Vector, b: Vector, share: number): Vector {
    return [lerp(a[0], b[0], share), lerp(a[1], b[1], share), lerp(a[2], b[2], share)];
}

export function dot(a: Vector, b: Vector): number {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function cross(a: Vector, b: Vector): Vector {
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function lengthOf(a: Vector): number {
    return Math.sqrt(dot(a, a));
}

export function distance(a: Vector, b: Vector): number {
    return lengthOf(subtract(a, b));
}

/** A vector with no length gives `UP`. */
export function normalize(a: Vector): Vector {
    const length = lengthOf(a);
    return length > 1e-9 ? scale(a, 1 / length) : UP;
}

/** The direction nearest to `a` that is at right angles to the unit vector `axis`. */
export function across(a: Vector, axis: Vector): Vector {
    return normalize(add(a, axis, -dot(a, axis)));
}

export function average(vectors: readonly Vector[]): Vector {
    const sum = vectors.reduce((total, vector) => add(total, vector), ZERO);
    return scale(sum, 1 / vectors.length);
}

/** The unit vector at a bearing, in turns, whose y is `rise`. */
export function direction(bearing: number, rise = 0): Vector {
    const level = Math.sqrt(1 - rise * rise);
    return [level * cosine(bearing), rise, level * sine(bearing)];
}

export function randomDirection(between: Between): Vector {
    return direction(between(0, 1), between(-1, 1));
}

/** Directions that are spread evenly over the sphere, from the top down. */
export function spreadDirections(count: number): Vector[] {
    return Array.from({ length: count }, (_, index) => direction(index * GOLDEN_TURN, 1 - (2 * index + 1) / count));
}
