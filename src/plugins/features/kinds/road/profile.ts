// Finds a road's heights along its line: near the ground, within the grade, and through the heights that are fixed.
import { envelopeOver, envelopeUnder, type GradeLimits } from "./gradeLimits.js";
import { roundProfile } from "./roundProfile.js";

/** Bounds on the height at each station, which are infinite where there is none. */
export interface Bounds {
    readonly lowest: Float64Array;
    readonly highest: Float64Array;
}

export interface ProfileProblem {
    readonly lengths: Float64Array;
    /** The heights to keep near. */
    readonly ground: Float64Array;
    /** The heights that must be met, or NaN. The rises of the limits must be enough to join them. */
    readonly fixed: Float64Array;
    /** These are kept as far as the fixed heights allow. */
    readonly wanted: Bounds;
    /** Links that the fixed heights cannot keep are loosened, in place. */
    readonly limits: GradeLimits;
    /** The length over which crests and sags are rounded, to each side. */
    readonly rounding: number;
}

export function solveProfile(problem: ProfileProblem): Float64Array {
    const { ground, fixed, wanted, limits } = problem;
    const possible = loosenLinks(problem);
    const bounds = {
        lowest: clamped(envelopeOver(wanted.lowest, limits), possible),
        highest: clamped(envelopeUnder(wanted.highest, limits), possible),
    };
    const angular = nearestWithin(ground, limits, bounds);
    // Rounding keeps the limits only nearly, so they are applied once more.
    const profile = nearestWithin(roundProfile(angular, problem, bounds), limits, bounds);
    return profile.map((height, at) => (Number.isNaN(fixed[at]) ? height : fixed[at]));
}

/** The mean of the profile that only cuts and the one that only fills has the least possible worst depth. */
export function nearestWithin(heights: Float64Array, limits: GradeLimits, bounds: Bounds): Float64Array {
    const under = envelopeUnder(heights, limits);
    const mean = envelopeOver(heights, limits).map((over, at) => (over + under[at]) / 2);
    return clamped(mean, bounds);
}

/** Where the bounds cross, the lower bound wins. */
function clamped(heights: Float64Array, { lowest, highest }: Bounds): Float64Array {
    return heights.map((height, at) => Math.max(Math.min(height, highest[at]), lowest[at]));
}

/** The bounds that some fixed heights, among NaNs, set on all. */
export function boundsFrom(fixed: Float64Array, limits: GradeLimits): Bounds {
    const floor = fixed.map((height) => (Number.isNaN(height) ? -Infinity : height));
    const ceiling = fixed.map((height) => (Number.isNaN(height) ? Infinity : height));
    return { lowest: envelopeOver(floor, limits), highest: envelopeUnder(ceiling, limits) };
}

/** Loosens the links that conflict with the fixed heights, and returns the bounds that those heights then set. */
function loosenLinks({ ground, fixed, limits }: ProfileProblem): Bounds {
    const bounds = boundsFrom(fixed, limits);
    const isInConflict = (at: number): boolean => bounds.lowest[at] > bounds.highest[at] + 1e-4;
    const conflicting = limits.links.filter(({ first, second }) => isInConflict(first) && isInConflict(second));
    if (conflicting.length === 0) return bounds;
    const unlinked = { rises: limits.rises, links: [] };
    const profile = nearestWithin(ground, unlinked, boundsFrom(fixed, unlinked));
    for (const link of conflicting) link.rise = Math.max(link.rise, Math.abs(profile[link.first] - profile[link.second]));
    return boundsFrom(fixed, limits);
}
