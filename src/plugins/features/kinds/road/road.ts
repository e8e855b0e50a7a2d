// The forms of a road, in the terrain's own space.
import { traceSpline, type TracedLine } from "../../geometry/spline.js";
import type { Solution, Solved, Spec } from "../../model/featureKind.js";
import type { RoadPoint } from "../../model/featureOptions.js";
import type { Banks } from "../banks.js";

export interface RoadSpec extends Spec, Banks {
    readonly kind: "road";
    readonly points: readonly RoadPoint[];
    readonly width: number;
    readonly maxGrade: number;
    readonly clearance: number;
    readonly soil: string | null;
}

/** A road is solved at the stations of its spline. Their places follow from the spec and the spacing, and are not saved. */
export interface RoadSolution extends Solution {
    readonly spacing: number;
    /** The centre line's height at each station. */
    readonly heights: Float32Array;
    /** The bed is level from side to side, except at junctions. For each station there, this has its index, its tilt and its bow. */
    readonly crossfalls: Float32Array;
    /** The first and the last station of each bridge. */
    readonly bridges: readonly number[];
    /** Likewise, of each stretch of a bridge whose deck is so near the ground that grass would grow through it. */
    readonly lowDecks: readonly number[];
    /** The first and the last station that are clear of the earlier beds on which the road starts and ends. */
    readonly clear: readonly number[];
    /** How far the banks need to reach at each station, in steps of the spec's `reach`. */
    readonly reaches: Uint8Array;
}

export type SolvedRoad = Solved<RoadSpec, RoadSolution>;

export const REACH_STEPS = 64;

const lines = new WeakMap<RoadSpec, { spacing: number; line: TracedLine }>();

export function lineOf(spec: RoadSpec, spacing: number): TracedLine {
    if (lines.get(spec)?.spacing !== spacing) lines.set(spec, { spacing, line: traceSpline(spec.points, spacing) });
    return lines.get(spec)!.line;
}

/** How far along the line each station lies. */
export function distancesAlong({ lengths }: TracedLine): Float64Array {
    const distances = new Float64Array(lengths.length + 1);
    for (let at = 0; at < lengths.length; at++) distances[at + 1] = distances[at] + lengths[at];
    return distances;
}

/** Some indices in a row, with both of these. */
export interface Run {
    first: number;
    last: number;
}

/** The runs of indices below `count` that pass a test. */
export function runsOf(count: number, test: (at: number) => unknown): Run[] {
    const runs = [];
    for (let at = 0; at < count; at++) {
        if (!test(at)) continue;
        const first = at;
        while (at + 1 < count && test(at + 1)) at++;
        runs.push({ first, last: at });
    }
    return runs;
}
