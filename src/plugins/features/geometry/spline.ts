// A centripetal Catmull-Rom spline, seen from above. It passes through its points, and makes no loop or cusp between two of them.
// See Yuksel, Schaefer and Keyser, "Parameterization and applications of Catmull-Rom curves" (2011).
import type { Box } from "../../../core/box.js";
import { lengthOf } from "../../../core/generation/arithmetic.js";
import { boxAround, type Place } from "./points.js";

/** A traced line turns by about this many radians at most from one segment to the next. */
const MAX_TURN = 0.08;
/** However sharp the bend, its segments are not cut much shorter than this many metres. */
const SHORTEST_SEGMENT = 0.2;
/** Points that are closer than this many metres count as one. */
export const SAME_PLACE = 1e-3;

/** A polyline that follows a spline. Its vertices are called stations. */
export interface TracedLine {
    readonly stations: readonly Place[];
    /** The length of each segment. Segment `i` joins stations `i` and `i + 1`. */
    readonly lengths: Float64Array;
    /** For each of the spline's points, the index of its station. Repeated points share one. */
    readonly knots: readonly number[];
    /** True if the last point is the first again. The line is then smooth there too. */
    readonly isClosed: boolean;
}

/**
 * Cuts the spline through `points` into segments of at most about `spacing` metres, and shorter ones in bends. Moving a point
 * moves only the stations of the two spans on each side of it.
 */
export function traceSpline(points: readonly Place[], spacing: number): TracedLine {
    const distinct: Place[] = [];
    const distinctIndices = points.map(({ x, z }) => {
        if (distinct.length === 0 || !isSamePlace(distinct.at(-1)!, { x, z })) distinct.push({ x, z });
        return distinct.length - 1;
    });
    const isClosed = distinct.length > 3 && isSamePlace(distinct[0], distinct.at(-1)!);
    const stations = [distinct[0]];
    const spanEnds = [0];
    for (let span = 0; span + 1 < distinct.length; span++) {
        traceSpan(controlPointsOf(distinct, span, isClosed), spacing, stations);
        spanEnds.push(stations.length - 1);
    }
    const lengths = new Float64Array(stations.length - 1);
    for (let at = 0; at < lengths.length; at++) lengths[at] = distanceBetween(stations[at], stations[at + 1]);
    return { stations, lengths, knots: distinctIndices.map((index) => spanEnds[index]), isClosed };
}

/** The length of the polyline through the points. The spline is never much longer. */
export function chordLengthOf(points: readonly Place[]): number {
    return points.reduce((sum, point, at) => (at > 0 ? sum + distanceBetween(points[at - 1], point) : 0), 0);
}

/** Small boxes that together hold everything within `margin` metres of the spline. */
export function boxesAlongSpline(points: readonly Place[], margin: number): Box[] {
    const spacing = Math.max(margin, 32);
    const { stations, lengths } = traceSpline(points, spacing);
    const boxes: Box[] = [];
    let start = 0;
    let length = 0;
    for (let end = 1; end < stations.length; end++) {
        length += lengths[end - 1];
        if (length < spacing && end < lengths.length) continue;
        // The spline bulges a little beyond its segments.
        boxes.push(boxAround(stations.slice(start, end + 1), margin + MAX_TURN * spacing));
        start = end;
        length = 0;
    }
    return boxes;
}

/** The unit vector along the line at a station. */
export function directionAt({ stations }: TracedLine, at: number): Place {
    const before = unitBetween(stations[Math.max(at - 1, 0)], stations[at]);
    const after = unitBetween(stations[at], stations[Math.min(at + 1, stations.length - 1)]);
    const x = before.x + after.x;
    const z = before.z + after.z;
    const length = lengthOf(x, z);
    return length > 1e-6 ? { x: x / length, z: z / length } : before;
}

export function distanceBetween(from: Place, to: Place): number {
    return lengthOf(to.x - from.x, to.z - from.z);
}

function unitBetween(from: Place, to: Place): Place {
    const length = distanceBetween(from, to) || 1;
    return { x: (to.x - from.x) / length, z: (to.z - from.z) / length };
}

function isSamePlace(first: Place, second: Place): boolean {
    return distanceBetween(first, second) < SAME_PLACE;
}

/** The four points of the Bézier curve that is the spline's span from `points[span]` to the next. */
function controlPointsOf(points: readonly Place[], span: number, isClosed: boolean): Place[] {
    const from = points[span];
    const to = points[span + 1];
    const before = points[span - 1] ?? (isClosed ? points.at(-2) : { x: 2 * from.x - to.x, z: 2 * from.z - to.z });
    const after = points[span + 2] ?? (isClosed ? points[1] : { x: 2 * to.x - from.x, z: 2 * to.z - from.z });
    return [from, handleOf(before, from, to), handleOf(after, to, from), to];
}

/** The Bézier handle that leaves `point` towards `next`. */
function handleOf(previous: Place, point: Place, next: Place): Place {
    const behind = Math.sqrt(distanceBetween(previous, point));
    const ahead = Math.sqrt(distanceBetween(point, next));
    const behindWeight = (ahead * ahead) / (3 * behind * (behind + ahead));
    const aheadWeight = behind / (3 * (behind + ahead));
    return {
        x: point.x + behindWeight * (point.x - previous.x) + aheadWeight * (next.x - point.x),
        z: point.z + behindWeight * (point.z - previous.z) + aheadWeight * (next.z - point.z),
    };
}

function pointOnCurve([a, b, c, d]: Place[], t: number): Place {
    const rest = 1 - t;
    const second = 3 * rest * rest * t;
    const third = 3 * rest * t * t;
    const fourth = t * t * t;
    return {
        x: a.x + second * (b.x - a.x) + third * (c.x - a.x) + fourth * (d.x - a.x),
        z: a.z + second * (b.z - a.z) + third * (c.z - a.z) + fourth * (d.z - a.z),
    };
}

/** Appends a span's stations, without its first. */
function traceSpan(curve: Place[], spacing: number, stations: Place[]): void {
    // Walk the curve in small steps, and add up how many segments each needs for its length or its turn.
    const steps = 32 + Math.ceil(distanceBetween(curve[0], curve[3]) / spacing);
    const needed = new Float64Array(steps + 1);
    let place = curve[0];
    let direction = directionOnCurve(curve, 0);
    for (let step = 1; step <= steps; step++) {
        const nextPlace = pointOnCurve(curve, step / steps);
        const nextDirection = directionOnCurve(curve, step / steps);
        const length = distanceBetween(place, nextPlace);
        const forTurn = Math.min(distanceBetween(direction, nextDirection) / MAX_TURN, length / SHORTEST_SEGMENT);
        needed[step] = needed[step - 1] + Math.max(length / spacing, forTurn);
        place = nextPlace;
        direction = nextDirection;
    }
    const count = Math.ceil(needed[steps] - 1e-6);
    for (let station = 1, step = 1; station < count; station++) {
        const goal = (needed[steps] * station) / count;
        while (needed[step] < goal) step++;
        const share = (goal - needed[step - 1]) / (needed[step] - needed[step - 1]);
        stations.push(pointOnCurve(curve, (step - 1 + share) / steps));
    }
    stations.push(curve[3]);
}

function directionOnCurve([a, b, c, d]: Place[], t: number): Place {
    const rest = 1 - t;
    const x = rest * rest * (b.x - a.x) + 2 * rest * t * (c.x - b.x) + t * t * (d.x - c.x);
    const z = rest * rest * (b.z - a.z) + 2 * rest * t * (c.z - b.z) + t * t * (d.z - c.z);
    const length = lengthOf(x, z) || 1;
    return { x: x / length, z: z / length };
}
