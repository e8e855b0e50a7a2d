// The stations of a flattened path, in world coordinates. The path is the polyline through its points, except in two kinds of
// place. It has a level landing in each sharp bend, whose inner edge would otherwise have a step. And where it meets an earlier
// path at the same height, it takes that path's surface.
import { ease } from "../../core/generation/arithmetic.js";
import type { BedStation } from "../../core/heightfield/layers/bedPieces.js";
import type { Point } from "../../core/point.js";
import type { Junction } from "./pathJunctions.js";

/** The path makes up for a landing or a junction by rising this many metres more across each cell, if it has the room. */
const EXTRA_RISE = 0.012;
/** With more than this, the extra rise would be felt as a step. */
const MOST_EXTRA_RISE = 0.02;
/** A bend needs no landing where one would move the path by less than this many metres. */
const SLIGHT_RISE = 0.01;
/** A landing takes at most this share of a leg. */
const LONGEST_LANDING = 0.35;
/** A path twists back to level over this many of its widths. */
const TWIST_WIDTHS = 2.5;
const TWIST_STATIONS = 8;

export interface Path {
    readonly points: readonly Point[];
    /** How far along the path each point lies. */
    readonly distances: readonly number[];
    readonly halfWidth: number;
    /** The length of a cell's diagonal. */
    readonly diagonal: number;
}

interface Knot {
    readonly distance: number;
    readonly rise: number;
    readonly tilt: number;
}

/** Something that is added along the path. It varies evenly between its knots, which are in order, and is 0 outside them. */
type Adjustment = Knot[];

/** `leg` is the index of the point that the distance lies after. */
export function pointOnLeg({ points, distances }: Path, leg: number, distance: number): Point {
    const from = points[leg];
    const to = points[leg + 1];
    const share = (distance - distances[leg]) / (distances[leg + 1] - distances[leg]) || 0;
    return { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y), z: from.z + share * (to.z - from.z) };
}

/** The stations of each leg, with both its ends. */
export function stationsOfLegs(path: Path, junctions: readonly Junction[]): BedStation[][] {
    const { points, distances, halfWidth } = path;
    const joins = junctions.map((junction, at) => joinOf(path, junction, junctions[at - 1], junctions[at + 1]));
    return points.slice(1).map((_, leg) => {
        const start = distances[leg];
        const end = distances[leg + 1];
        const nearJoins = joins.filter((knots) => knots[0].distance <= end && knots.at(-1)!.distance >= start);
        const isJoined = (distance: number): boolean =>
            junctions.some(({ stations }) => stations[0].distance <= distance && distance <= stations.at(-1)!.distance);
        const landings = [leg, leg + 1].flatMap((corner) => (isJoined(distances[corner]) ? [] : landingOf(path, leg, corner)));
        const adjustments = [...nearJoins, ...landings];
        const between = adjustments.flat().flatMap(({ distance }) => (distance > start && distance < end ? [distance] : []));
        return [start, ...new Set(between.sort((a, b) => a - b)), end].map((distance) => {
            const station = { ...pointOnLeg(path, leg, distance), halfWidth, reach: Infinity, tilt: 0 };
            for (const adjustment of adjustments) adjust(station, adjustment, distance);
            return station;
        });
    });
}

function adjust(station: { y: number; tilt: number }, knots: Adjustment, distance: number): void {
    const after = knots.findIndex((knot) => knot.distance >= distance);
    if (after < 0 || distance < knots[0].distance) return;
    const to = knots[after];
    const from = knots[after - 1] ?? to;
    const share = (distance - from.distance) / (to.distance - from.distance) || 0;
    station.y += from.rise + share * (to.rise - from.rise);
    station.tilt += from.tilt + share * (to.tilt - from.tilt);
}

/** The half of a bend's landing that lies on one leg, if it needs one. */
function landingOf({ points, distances, halfWidth, diagonal }: Path, leg: number, corner: number): Adjustment[] {
    const step = corner === leg ? 1 : -1;
    const point = points[corner];
    const own = points[corner + step];
    let beyond = corner - step;
    while (distances[beyond] === distances[corner]) beyond -= step;
    const other = points[beyond];
    const length = distances[leg + 1] - distances[leg];
    if (!other || length === 0) return [];
    const otherLength = Math.abs(distances[beyond] - distances[corner]);
    const dot = (own.x - point.x) * (other.x - point.x) + (own.z - point.z) * (other.z - point.z);
    const turnCosine = Math.min(Math.max(-dot / (length * otherLength), -1), 1);
    const halfCosine = Math.sqrt((1 + turnCosine) / 2);
    const halfSine = Math.sqrt((1 - turnCosine) / 2);
    // The landing ends where the two legs' inner edges have drawn a cell apart.
    const landing = Math.min((halfWidth * halfSine + diagonal / 2) / halfCosine - diagonal / 2, LONGEST_LANDING * length);
    const ownGrade = (own.y - point.y) / length;
    const otherGrade = (other.y - point.y) / otherLength;
    // At a summit or a dip, both legs leave the corner the same way. What they share makes no step, so only the corner is level.
    const sharedGrade = ownGrade * otherGrade > 0 ? Math.sign(ownGrade) * Math.min(Math.abs(ownGrade), Math.abs(otherGrade)) : 0;
    const level = sharedGrade === 0 ? landing : Math.min(diagonal, landing);
    const rise = sharedGrade * (landing - level) - ownGrade * landing;
    if (Math.abs(rise) < SLIGHT_RISE) return [];
    const endWith = (extraRise: number): number => landing + (Math.abs(rise) * diagonal) / extraRise;
    // Where even the whole leg is too short to hide the landing, the leg's other half is left as it was given.
    const end = Math.min(endWith(EXTRA_RISE), endWith(MOST_EXTRA_RISE) <= length ? length : length / 2);
    const knotAt = (run: number, knotRise: number): Knot => ({
        distance: distances[corner] + step * run,
        rise: knotRise,
        tilt: 0,
    });
    const knots = [knotAt(0, 0), knotAt(level, -ownGrade * level), knotAt(landing, rise), knotAt(end, 0)];
    return [step > 0 ? knots : knots.reverse()];
}

/** Follows the earlier surface across a junction, and returns to the path's own on each side. */
function joinOf(path: Path, { stations }: Junction, previous?: Junction, next?: Junction): Adjustment {
    const before = returnFrom(path, stations[0], stations[1], previous?.stations.at(-1)!.distance ?? 0);
    const after = returnFrom(path, stations.at(-1)!, stations.at(-2), next?.stations[0].distance ?? path.distances.at(-1)!);
    return [...before.reverse(), ...stations, ...after];
}

/** Leads from a junction's outermost knot, `edge`, back to the path's own surface, by the distance `stop` at the latest. */
function returnFrom(path: Path, edge: Knot, inner: Knot | undefined, stop: number): Adjustment {
    const room = Math.abs(stop - edge.distance);
    if (room === 0) return [];
    const twist = Math.min(2 * path.halfWidth * TWIST_WIDTHS, room);
    // The path leaves at the earlier surface's slope, and takes up its own grade as it twists.
    const rate = inner ? (edge.rise - inner.rise) / Math.abs(edge.distance - inner.distance) : 0;
    const riseAt = (run: number): number => edge.rise + ((rate * twist) / 3) * (1 - Math.max(1 - run / twist, 0) ** 3);
    const climb = Math.min(twist + (Math.abs(riseAt(twist)) * path.diagonal) / EXTRA_RISE, room);
    const runs = Array.from({ length: TWIST_STATIONS }, (_, at) => (twist * (at + 1)) / TWIST_STATIONS);
    return [...new Set([...runs, climb])].map((run) => ({
        distance: edge.distance + Math.sign(stop - edge.distance) * run,
        rise: riseAt(run) * (1 - run / climb),
        tilt: edge.tilt * ease(1 - run / twist),
    }));
}
