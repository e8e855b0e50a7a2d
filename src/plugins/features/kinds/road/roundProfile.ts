// Rounds a profile's crests and sags. Plain averaging would lift the road off its pinned points, and tilt its level stretches. So
// this finds the curve that best balances staying near the profile against bending, within the limits, as a smoothing spline does.
// It uses the alternating direction method of multipliers (Boyd and others, 2011): each round solves for the curve that is pulled
// towards a copy which keeps the limits, and then updates that copy.
import { limitedTo } from "../../../../core/heightfield/layers/bedSegments.js";
import type { Link } from "./gradeLimits.js";
import type { Bounds, ProfileProblem } from "./profile.js";

const ROUNDS = 60;
/** How strongly the curve is pulled towards the allowed grades and heights, and to the fixed ones. */
const GRADE_PULL = 8;
const HEIGHT_PULL = 8;
const FIXED_PULL = 1e8;
/** A ramp at the full grade can only move as a whole, so it is held loosely. Otherwise the crest at its end would stay sharp. */
const RAMP_PULL = 0.01;
/** A link is left out if the profile is this many metres within it. */
const LOOSE_LINK = 1;

interface LinkTerm {
    readonly link: Link;
    readonly pull: number;
    debt: number;
}

export function roundProfile(profile: Float64Array, problem: ProfileProblem, bounds: Bounds): Float64Array {
    const { lengths, fixed, wanted, limits, rounding } = problem;
    // Each station counts for the length of road that it stands for.
    const shares = profile.map((_, at) => ((lengths[at - 1] ?? 0) + (lengths[at] ?? 0)) / 2);
    const isOnRamp = (at: number): boolean => Math.abs(profile[at + 1] - profile[at]) > 0.98 * limits.rises[at];
    const profilePulls = shares.map((share, at) => {
        if (!Number.isNaN(fixed[at])) return FIXED_PULL;
        return isOnRamp(at) ? RAMP_PULL * share : share;
    });
    const gradePulls = lengths.map((length) => (GRADE_PULL * rounding * rounding) / length);
    const heightTerms = [...profile.keys()]
        .filter((at) => wanted.lowest[at] > -Infinity || wanted.highest[at] < Infinity)
        .map((at) => ({ at, pull: HEIGHT_PULL * shares[at], debt: 0 }));
    const linkTerms = linkTermsOf(profile, limits.links, shares);

    const system = bendingSystem(lengths, shares, rounding);
    profilePulls.forEach((pull, at) => system.addSquare(at, pull, 1, 0, 0));
    gradePulls.forEach((pull, at) => system.addSquare(at, pull, -1, 1, 0));
    for (const { at, pull } of heightTerms) system.addSquare(at, pull, 1, 0, 0);
    for (const { link, pull } of linkTerms) {
        system.addSquare(link.first, pull, 1, 0, 0);
        system.addSquare(link.second, pull, 1, 0, 0);
    }
    system.factor();

    // A term's debt is the sum of what the curve has lain beyond its limit. It moves the copy inwards until the curve complies.
    const curve = profile.slice();
    const goals = new Float64Array(profile.length);
    const riseDebts = new Float64Array(lengths.length);
    for (let round = 0; round < ROUNDS; round++) {
        for (let at = 0; at < goals.length; at++) goals[at] = profilePulls[at] * profile[at];
        for (let at = 0; at < lengths.length; at++) {
            const owed = curve[at + 1] - curve[at] + riseDebts[at];
            const rise = limitedTo(owed, limits.rises[at]);
            riseDebts[at] = owed - rise;
            goals[at] -= gradePulls[at] * (rise - riseDebts[at]);
            goals[at + 1] += gradePulls[at] * (rise - riseDebts[at]);
        }
        for (const term of heightTerms) {
            const owed = curve[term.at] + term.debt;
            const height = Math.max(Math.min(owed, bounds.highest[term.at]), bounds.lowest[term.at]);
            term.debt = owed - height;
            goals[term.at] += term.pull * (height - term.debt);
        }
        for (const term of linkTerms) {
            const { first, second, rise } = term.link;
            const owed = curve[first] - curve[second] + 2 * term.debt;
            const debt = (owed - limitedTo(owed, rise)) / 2;
            goals[first] += term.pull * (curve[first] + term.debt - 2 * debt);
            goals[second] += term.pull * (curve[second] - term.debt + 2 * debt);
            term.debt = debt;
        }
        system.solve(goals, curve);
    }
    return curve;
}

/** The links that the profile nearly reaches. Those of one station share its pull. */
function linkTermsOf(profile: Float64Array, all: readonly Link[], shares: Float64Array): LinkTerm[] {
    const links = all.filter(({ first, second, rise }) => Math.abs(profile[first] - profile[second]) > rise - LOOSE_LINK);
    const counts = new Int32Array(profile.length);
    for (const { first, second } of links) {
        counts[first]++;
        counts[second]++;
    }
    const pullAt = (at: number): number => (HEIGHT_PULL * shares[at]) / counts[at];
    return links.map((link) => ({ link, pull: Math.max(pullAt(link.first), pullAt(link.second)), debt: 0 }));
}

/** A system that holds the cost of each change of grade. */
function bendingSystem(lengths: Float64Array, shares: Float64Array, rounding: number): BandedSystem {
    const system = new BandedSystem(shares.length);
    const stiffness = rounding * rounding * rounding * rounding;
    for (let at = 0; at + 1 < lengths.length; at++) {
        const before = 1 / lengths[at];
        const after = 1 / lengths[at + 1];
        system.addSquare(at, stiffness / shares[at + 1], before, -before - after, after);
    }
    return system;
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
