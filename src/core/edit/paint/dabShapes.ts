// Questions about dabs. A dab is named by where its record starts in `dabs`.
import { falloff } from "../falloff.js";
import { DAB, ERASER } from "../dabs.js";

/** Paint that is covered but for this share cannot be seen. */
export const HIDDEN = 1e-3;
/** Soil and tint are laid and covered apart. Each is a bit. */
export const CHANNELS = [1, 2];
/** A share of a radius that rounding may account for. */
const SLACK = 1e-6;

export function channelsOf(dabs: Float64Array, at: number): number {
    const soil = dabs[at + DAB.soil];
    if (soil === ERASER) return 3;
    return (soil >= 0 ? 1 : 0) | (dabs[at + DAB.tint] >= 0 ? 2 : 0);
}

/** The larger of its radii along x and z. */
export function radiusOf(dabs: Float64Array, at: number): number {
    return 1 / Math.min(dabs[at + DAB.scale], dabs[at + DAB.scale + 2]);
}

/** How much a dab covers at a distance from its centre, in radii. */
export function shareAt(dabs: Float64Array, at: number, distance: number): number {
    return distance < 1 ? dabs[at + DAB.strength] * falloff(distance, dabs[at + DAB.hardness]) : 0;
}

/** From the centre of `at` to that of `other`, in radii of `at`. */
function offsetOf(dabs: Float64Array, at: number, other: number): number {
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) squared += ((dabs[other + axis] - dabs[at + axis]) * dabs[at + DAB.scale + axis]) ** 2;
    return Math.sqrt(squared);
}

/** The largest radius of `other`, in radii of `at`. */
function sizeOf(dabs: Float64Array, at: number, other: number): number {
    let size = 0;
    // Between two columns, y gives NaN.
    for (let axis = DAB.scale; axis < DAB.scale + 3; axis++) size = Math.max(size, dabs[at + axis] / dabs[other + axis] || 0);
    return size;
}

export function mayOverlap(dabs: Float64Array, at: number, other: number): boolean {
    return offsetOf(dabs, at, other) < 1 + sizeOf(dabs, at, other);
}

/**
 * Whether one dab is enough to do away with an older one. Paint must have it within its solid middle. An eraser need only be at least
 * as strong everywhere, so that the brush that made a mark takes it away and leaves no ring.
 */
export function replaces(dabs: Float64Array, at: number, older: number): boolean {
    if (dabs[at + DAB.strength] < 1 || channelsOf(dabs, older) & ~channelsOf(dabs, at)) return false;
    const offset = offsetOf(dabs, at, older) - SLACK;
    const size = sizeOf(dabs, at, older);
    const hardness = dabs[at + DAB.hardness];
    if (offset + size <= hardness) return true;
    const isErasing = dabs[at + DAB.soil] === ERASER && dabs[older + DAB.soil] !== ERASER;
    return isErasing && offset + size <= 1 && offset + size * dabs[older + DAB.hardness] <= hardness;
}
