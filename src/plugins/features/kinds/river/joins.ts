// Which waters must be solved before a river. This is found from the specs alone, so that the order of solving can be planned.
import type { Lattice } from "../../../../core/heightfield/lattice.js";
import type { Place } from "../../geometry/points.js";
import { chordLengthOf, distanceBetween, traceSpline } from "../../geometry/spline.js";
import type { Solved, Spec } from "../../model/featureKind.js";
import { diagonalOf } from "../banks.js";
import { approach, type Nearest } from "./course.js";
import type { RiverSpec } from "./river.js";
import { LEAST_WIDTH } from "./riverLine.js";

/** Rivers are compared by lines whose segments are at most this many widths long. */
const COARSE_SPACING = 8;

/** What `follows` has said of each pair of specs. */
const answers = new WeakMap<Spec, WeakMap<Spec, boolean>>();

/**
 * The waters that must be solved before a river, wherever they are in the list: every lake near it, the rivers that it ends in or
 * starts from, and the greater rivers that it crosses.
 * @param river The river.
 * @param near The shown lakes and rivers whose surroundings touch its own, in order.
 * @param lattice The ground's grid.
 */
export function watersMetBy<Water extends Pick<Solved, "spec">>(river: Water, near: readonly Water[], lattice: Lattice): Water[] {
    const spec = river.spec as RiverSpec;
    const known = answers.get(spec) ?? new WeakMap<Spec, boolean>();
    answers.set(spec, known);
    return near.filter(({ spec: other }) => {
        if (other.kind !== "river" || other === spec) return other.kind === "lake";
        if (!known.has(other)) known.set(other, follows(spec, other as RiverSpec, diagonalOf(lattice)));
        return known.get(other);
    });
}

/** An end of one river joins another if it is this near to its centre line. Their waters then touch. */
export function joiningDistance(first: RiverSpec, second: RiverSpec, diagonal: number): number {
    const least = LEAST_WIDTH * diagonal;
    return (Math.max(first.width, least) + Math.max(second.width, least)) / 2;
}

/** Whether a river takes its level from another where they meet. */
function follows(river: RiverSpec, other: RiverSpec, diagonal: number): boolean {
    const within = joiningDistance(river, other, diagonal);
    const joinsOther = joinsAtAnEnd(river, other, within);
    if (joinsOther || joinsAtAnEnd(other, river, within)) return joinsOther;
    const shareAnEnd = [0, -1].some((end) => distanceBetween(river.points.at(end)!, other.points.at(end)!) <= within);
    return isLesser(river, other) && (shareAnEnd || cross(coarseLineOf(river), coarseLineOf(other)));
}

/** Whether a river starts from the other's mouth, or has either end on the other's middle. */
function joinsAtAnEnd(river: RiverSpec, other: RiverSpec, within: number): boolean {
    const [source, mouth] = [0, -1].map((end) => river.points.at(end)!);
    const isAt = (place: Place, end: number): boolean => distanceBetween(place, other.points.at(end)!) <= within;
    const isOnMiddle = (place: Place): boolean => !isAt(place, 0) && !isAt(place, -1) && distanceTo(other, place) <= within;
    return isAt(source, -1) || isOnMiddle(source) || isOnMiddle(mouth);
}

/** The narrower river, or else the shorter. The rest only breaks ties. */
function isLesser(river: RiverSpec, other: RiverSpec): boolean {
    const keysOf = ({ width, points }: RiverSpec): number[] => [width, chordLengthOf(points), points[0].x, points[0].z];
    const otherKeys = keysOf(other);
    const differences = keysOf(river).map((key, index) => key - otherKeys[index]);
    return (differences.find((difference) => difference !== 0) ?? 0) < 0;
}

const coarseLines = new WeakMap<RiverSpec, Float64Array>();

/** The x and z of each point. */
function coarseLineOf(spec: RiverSpec): Float64Array {
    if (!coarseLines.has(spec)) {
        const { stations } = traceSpline(spec.points, Math.max(COARSE_SPACING * spec.width, 32));
        coarseLines.set(spec, Float64Array.from(stations.flatMap(({ x, z }) => [x, z])));
    }
    return coarseLines.get(spec)!;
}

function distanceTo(river: RiverSpec, { x, z }: Place): number {
    const line = coarseLineOf(river);
    const nearest: Nearest = { station: 0, share: 0, distance: Infinity };
    approach(nearest, line, 2, { first: 0, last: line.length / 2 - 1 }, x, z);
    return nearest.distance;
}

function cross(first: Float64Array, second: Float64Array): boolean {
    for (let at = 0; at + 2 < first.length; at += 2) {
        for (let other = 0; other + 2 < second.length; other += 2)
            if (straddles(first, at, second, other) && straddles(second, other, first, at)) return true;
    }
    return false;
}

/** Whether the ends of one segment lie on different sides of the line through another. */
function straddles(line: Float64Array, at: number, across: Float64Array, other: number): boolean {
    const alongX = across[other + 2] - across[other];
    const alongZ = across[other + 3] - across[other + 1];
    const startsLeft = alongX * (line[at + 1] - across[other + 1]) > alongZ * (line[at] - across[other]);
    const endsLeft = alongX * (line[at + 3] - across[other + 1]) > alongZ * (line[at + 2] - across[other]);
    return startsLeft !== endsLeft;
}
