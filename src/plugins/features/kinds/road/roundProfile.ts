// Rounds a profile's crests and sags. Plain averaging would lift the road off its pinned points, and tilt its level stretches. So
// this finds the curve that best balances staying near the profile against bending, within the limits, as a smoothing spline does.
// It uses the alternating direction method of multipliers (Boyd and others, 2011): each round solves for the curve that is pulled
// towards a copy which keeps the limits, and then updates that copy.
import type { Bounds, ProfileProblem } from "./profile.js";

const ROUNDS = 60;
/** How strongly the curve is pulled towards the allowed grades and heights, and to the fixed ones. */
const GRADE_PULL = 12;
const HEIGHT_PULL = 8;
const FIXED_PULL = 1e8;
/** A link is left out if the profile is this many metres within it. */
const LOOSE_LINK = 1;

export function roundProfile(profile: Float64Array, problem: ProfileProblem, bounds: Bounds): Float64Array {
    const { lengths, fixed, wanted, limits, rounding } = problem;
    const count = profile.length;
    const links = limits.links.filter(
        ({ first, second, rise }) => Math.abs(profile[first] - profile[second]) > rise - LOOSE_LINK,
    );
    const isBounded = Uint8Array.from(profile, (_, at) => Number(wanted.lowest[at] > -Infinity || wanted.highest[at] < Infinity));
    for (const { first, second } of links) {
        isBounded[first] = 1;
        isBounded[second] = 1;
    }
    const shares = profile.map((_, at) => ((lengths[at - 1] ?? 0) + (lengths[at] ?? 0)) / 2);
    const profilePulls = shares.map((share, at) => (Number.isNaN(fixed[at]) ? share : FIXED_PULL));
    const heightPulls = shares.map((share, at) => isBounded[at] * HEIGHT_PULL * share);
    const gradePulls = lengths.map((length) => (GRADE_PULL * rounding * rounding) / length);
    const system = new BandedSystem(count);
    const stiffness = rounding * rounding * rounding * rounding;
    for (let at = 0; at < count; at++) {
        system.addSquare(at, profilePulls[at] + heightPulls[at], 1, 0, 0);
        if (at + 1 < count) system.addSquare(at, gradePulls[at], -1, 1, 0);
        if (at + 2 >= count) continue;
        const before = 1 / lengths[at];
        const after = 1 / lengths[at + 1];
        system.addSquare(at, stiffness / shares[at + 1], before, -before - after, after);
    }
    system.factor();

    // The unknowns are offsets from the first height, so that a level road stays exactly level.
    const base = profile[0];
    const curve = profile.map((height) => height - base);
    const goals = new Float64Array(count);
    const allowed = new Float64Array(count);
    const heightDebts = new Float64Array(count);
    const riseDebts = new Float64Array(count);
    for (let round = 0; round < ROUNDS; round++) {
        for (let at = 0; at < count; at++) {
            goals[at] = profilePulls[at] * (profile[at] - base);
            if (!isBounded[at]) continue;
            heightDebts[at] += curve[at];
            allowed[at] = Math.max(Math.min(heightDebts[at], bounds.highest[at] - base), bounds.lowest[at] - base);
        }
        for (const { first, second, rise } of links) {
            const difference = allowed[first] - allowed[second];
            const excess = difference - Math.max(Math.min(difference, rise), -rise);
            allowed[first] -= excess / 2;
            allowed[second] += excess / 2;
        }
        for (let at = 0; at < count; at++) {
            if (isBounded[at]) {
                heightDebts[at] -= allowed[at];
                goals[at] += heightPulls[at] * (allowed[at] - heightDebts[at]);
            }
            if (at + 1 === count) break;
            const owed = curve[at + 1] - curve[at] + riseDebts[at];
            const rise = Math.max(Math.min(owed, limits.rises[at]), -limits.rises[at]);
            riseDebts[at] = owed - rise;
            const pull = gradePulls[at] * (rise - riseDebts[at]);
            goals[at] -= pull;
            goals[at + 1] += pull;
        }
        system.solve(goals, curve);
    }
    return curve.map((offset) => base + offset);
}

/** A symmetric, positive definite matrix with two bands on each side of its diagonal. It is solved as L D Lᵀ. */
class BandedSystem {
    private readonly _diagonal: Float64Array;
    /** Entry `i` of these joins unknown `i` to the next, and to the one after that. */
    private readonly _next: Float64Array;
    private readonly _afterNext: Float64Array;

    public constructor(private readonly _count: number) {
        this._diagonal = new Float64Array(_count + 2);
        this._next = new Float64Array(_count + 2);
        this._afterNext = new Float64Array(_count + 2);
    }

    /** Adds the term `weight * (a * x[at] + b * x[at + 1] + c * x[at + 2])²` to the sum that is minimised. */
    public addSquare(at: number, weight: number, a: number, b: number, c: number): void {
        this._diagonal[at] += weight * a * a;
        this._diagonal[at + 1] += weight * b * b;
        this._diagonal[at + 2] += weight * c * c;
        this._next[at] += weight * a * b;
        this._next[at + 1] += weight * b * c;
        this._afterNext[at] += weight * a * c;
    }

    public factor(): void {
        const { _diagonal: diagonal, _next: next, _afterNext: afterNext } = this;
        for (let at = 0; at < this._count; at++) {
            next[at] /= diagonal[at];
            afterNext[at] /= diagonal[at];
            diagonal[at + 1] -= diagonal[at] * next[at] * next[at];
            next[at + 1] -= diagonal[at] * next[at] * afterNext[at];
            diagonal[at + 2] -= diagonal[at] * afterNext[at] * afterNext[at];
        }
    }

    public solve(rightSide: Float64Array, result: Float64Array): void {
        const { _diagonal: diagonal, _next: next, _afterNext: afterNext, _count: count } = this;
        for (let at = 0; at < count; at++) {
            result[at] = rightSide[at];
            if (at > 0) result[at] -= next[at - 1] * result[at - 1];
            if (at > 1) result[at] -= afterNext[at - 2] * result[at - 2];
        }
        for (let at = count - 1; at >= 0; at--) {
            result[at] /= diagonal[at];
            if (at + 1 < count) result[at] -= next[at] * result[at + 1];
            if (at + 2 < count) result[at] -= afterNext[at] * result[at + 2];
        }
    }
}
