// Turns a solved road into the layers of its bed, and the marks that soils and plants read.
import { bedPieces, type BedStation } from "../../../../core/heightfield/layers/bedPieces.js";
import type { BedLayer } from "../../../../core/heightfield/layers/heightLayer.js";
import type { Lattice } from "../../../../core/heightfield/lattice.js";
import type { GroundMark } from "../../../../core/soil/groundMark.js";
import { boxAround, type Place } from "../../geometry/points.js";
import { distanceToSegment } from "../../geometry/polygon.js";
import { simplify } from "../../geometry/simplify.js";
import { directionAt, distanceBetween, type TracedLine } from "../../geometry/spline.js";
import { styleOf } from "../banks.js";
import { lineOf, REACH_STEPS, type RoadSolution, type RoadSpec, type Run } from "./road.js";

/** A mark holds at most this many stations of the road. */
const MARK_STATIONS = 32;
/** A mark's line strays from the road's by about this share of the width. */
const MARK_TOLERANCE = 0.004;
/** A bed's line strays from the road's by at most these many metres. It keeps at least one station in so many. */
const SIDEWAYS_TOLERANCE = 0.03;
const HEIGHT_TOLERANCE = 0.003;
const THINNED_TOGETHER = 16;
/** The share of their reach that banks may lose with a station. */
const REACH_TOLERANCE = 0.1;

type Station = { -readonly [Name in keyof BedStation]: BedStation[Name] };

export function layersOfRoad(spec: RoadSpec, solution: RoadSolution, lattice: Lattice): BedLayer[] {
    const line = lineOf(spec, solution.spacing);
    const stations = bedStationsOf(spec, solution, line);
    const style = styleOf(spec, lattice, "all");
    return stretchesOf(solution).flatMap(({ first, last, isBridge }) => {
        if (isBridge) return [];
        if (first > 0) addAbutment(stations, line, first, last);
        if (last + 1 < stations.length) addAbutment(stations, line, last, first);
        return bedPieces(thinnedBed(stations.slice(first, last + 1)), style);
    });
}

/** A bridge has marks too, which keep plants from growing through its deck. They lay no soil. */
export function marksOfRoad(spec: RoadSpec, solution: RoadSolution): GroundMark[] {
    const { stations, knots } = lineOf(spec, solution.spacing);
    const [firstClear, lastClear] = solution.clear;
    const markEnds = new Set([...knots, ...solution.lowDecks, firstClear, lastClear]);
    const isLow = new Uint8Array(stations.length);
    for (let at = 0; at < solution.lowDecks.length; at += 2) isLow.fill(1, solution.lowDecks[at], solution.lowDecks[at + 1]);
    const marks: GroundMark[] = [];
    for (const { first, last, isBridge } of stretchesOf(solution)) {
        const soil = isBridge ? undefined : (spec.soil ?? undefined);
        for (let start = first, end = first + 1; end <= last; end++) {
            if (end < last && end - start < MARK_STATIONS && !markEnds.has(end)) continue;
            const tolerance = MARK_TOLERANCE * spec.width;
            const places = thinned(
                stations.slice(start, end + 1),
                (place, from, to) => distanceToSegment(place, from, to) / tolerance,
            );
            const numbers = Float64Array.from(places.flatMap(({ x, z }) => [x, z, spec.width / 2]));
            const role = isLow[start] ? "low bridge" : isBridge ? "bridge" : "road";
            const isJoining = end <= firstClear || start >= lastClear;
            marks.push({ box: boxAround(places, spec.width / 2), role, shape: "line", numbers, soil, isJoining });
            start = end;
        }
    }
    return marks;
}

/** The road's bridges, and the stretches on the ground between them. */
function stretchesOf({ bridges, heights }: RoadSolution): (Run & { isBridge: boolean })[] {
    const ends = [0, ...bridges, heights.length - 1];
    const stretches = ends.slice(1).map((last, at) => ({ first: ends[at], last, isBridge: at % 2 === 1 }));
    return stretches.filter(({ first, last }) => last > first);
}

function bedStationsOf({ width, reach }: RoadSpec, { heights, crossfalls, reaches }: RoadSolution, line: TracedLine): Station[] {
    const halfWidth = width / 2;
    const stations = line.stations.map(({ x, z }, at): Station => ({
        x,
        z,
        y: heights[at],
        halfWidth,
        reach: (reach * reaches[at]) / REACH_STEPS,
        tilt: 0,
        bow: 0,
        endsPiece: false,
        abutments: undefined,
    }));
    for (const knot of line.knots) stations[knot].endsPiece = true;
    for (let at = 0; at < crossfalls.length; at += 3) {
        stations[crossfalls[at]].tilt = crossfalls[at + 1];
        stations[crossfalls[at]].bow = crossfalls[at + 2];
    }
    return stations;
}

/** Keeps the banks of the stretch from station `end` to `otherEnd` out from under the bridge that starts at `end`. */
function addAbutment(stations: Station[], line: TracedLine, end: number, otherEnd: number): void {
    const step = Math.sign(otherEnd - end);
    const { x, z } = stations[end];
    const direction = directionAt(line, end);
    const outwardX = -step * direction.x;
    const outwardZ = -step * direction.z;
    /** How far the road's leading edge at a station lies ahead of the abutment. */
    const overhangAt = (at: number): number => {
        const along = directionAt(line, at);
        const ahead = (stations[at].x - x) * outwardX + (stations[at].z - z) * outwardZ;
        return ahead + stations[at].halfWidth * Math.abs(along.x * outwardZ - along.z * outwardX);
    };
    for (let at = end; at !== otherEnd; at += step) {
        const next = stations[at + step];
        const behind = (x - next.x) * outwardX + (z - next.z) * outwardZ;
        // Round a hairpin, the road itself lies ahead of the abutment, and needs its banks there.
        if (behind < 0) return;
        const segmentStart = stations[Math.min(at, at + step)];
        // In a bend that is tighter than the road is wide, the abutment moves out, so that it cuts nothing off the bed.
        const shift = Math.max(overhangAt(at), overhangAt(at + step), 0);
        const abutment = [x + shift * outwardX, z + shift * outwardZ, outwardX, outwardZ];
        segmentStart.abutments = [...(segmentStart.abutments ?? []), ...abutment];
        if (behind > next.reach + next.halfWidth) return;
    }
}

/** Laying a bed costs by its segments, so straight and even stretches are given longer ones. */
function thinnedBed(stations: readonly Station[]): Station[] {
    const result = [stations[0]];
    for (let start = 0, end = 1; end < stations.length; end++) {
        const { endsPiece, tilt, bow, abutments } = stations[end];
        const isNeeded = endsPiece || tilt !== 0 || bow !== 0 || abutments || stations[end - 1].abutments;
        if (!isNeeded && end + 1 < stations.length && end - start < THINNED_TOGETHER) continue;
        result.push(...thinned(stations.slice(start, end + 1), errorOfStation).slice(1));
        start = end;
    }
    return result;
}

function errorOfStation(station: Station, from: Station, to: Station): number {
    const height = from.y + ((to.y - from.y) * distanceBetween(from, station)) / distanceBetween(from, to);
    const lostReach = 1 - Math.max(from.reach, to.reach) / station.reach;
    const sideways = distanceToSegment(station, from, to);
    return Math.max(sideways / SIDEWAYS_TOLERANCE, Math.abs(station.y - height) / HEIGHT_TOLERANCE, lostReach / REACH_TOLERANCE);
}

/** Leaves out the stations whose error, against the line through the rest, is 1 or less. */
function thinned<Item extends Place>(
    stations: readonly Item[],
    errorOf: (station: Item, from: Item, to: Item) => number,
): Item[] {
    const kept = simplify(0, stations.length - 1, 1, (at, from, to) => errorOf(stations[at], stations[from], stations[to]));
    return kept.map((at) => stations[at]);
}
