// A river's layers and marks: one of each for every stretch.
import { Box } from "../../../../core/box.js";
import { CHANNEL, edgeShareAt, WANDER, type ChannelLayer } from "../../../../core/heightfield/layers/channelLayer.js";
import type { GroundMark } from "../../../../core/soil/groundMark.js";
import { boxAround, type Place } from "../../geometry/points.js";
import { directionAt } from "../../geometry/spline.js";
import type { Pieces } from "../../model/featureKind.js";
import { SOIL_EDGE } from "../bedSoil.js";
import { courseOf, type Course, type Stretch } from "./course.js";
import { FREEBOARD } from "./profile.js";
import { STATION, type RiverSolution, type RiverSpec } from "./river.js";
import { LEAST_WIDTH } from "./riverLine.js";
import { placeBeside } from "./survey.js";

/** A levee's crest is level for this many diagonals of a cell on each side of its middle, so that the triangles hold the water. */
const CREST = 0.75;
/** The length of the bulges in a bank, in widths. */
const WANDER_LENGTH = 0.8;

type Edges = Pick<ChannelLayer, "wanderLength" | "leastHalfWidth">;

export function piecesOfRiver(spec: RiverSpec, solution: RiverSolution): Pieces {
    const course = courseOf(spec, solution);
    const leastWidth = LEAST_WIDTH * solution.diagonal;
    const edges = { wanderLength: WANDER_LENGTH * Math.max(spec.width, leastWidth), leastHalfWidth: leastWidth / 2 };
    return {
        layers: course.stretches.map((stretch) => layerOf(course, stretch, solution, edges)),
        marks: course.stretches.map((stretch) => markOf(course, stretch, spec, edges)),
    };
}

function layerOf(course: Course, stretch: Stretch, solution: RiverSolution, edges: Edges): ChannelLayer {
    const { first, last } = stretch;
    const stations = course.stations.slice(first * CHANNEL.size, (last + 1) * CHANNEL.size);
    const levees = leveesOf(course, stretch, solution);
    const box = new Box().copyFrom(stretch.box);
    if (levees.length > 0) box.grow(2 * CREST * solution.diagonal + stations[CHANNEL.halfWidth]);
    box.minY = Infinity;
    box.maxY = -Infinity;
    for (let at = 0; at < stations.length; at += CHANNEL.size) {
        box.minY = Math.min(box.minY, stations[at + CHANNEL.level] - stations[at + CHANNEL.depth]);
        box.maxY = Math.max(box.maxY, stations[at + CHANNEL.level] + FREEBOARD);
    }
    return { kind: "channel", box, stations, isSource: first === 0, levees: Float64Array.from(levees), ...edges };
}

/** The numbers of `LEVEE` for each of a stretch's levees. */
function leveesOf({ line, stations }: Course, { first, last }: Stretch, { flags, levels, diagonal }: RiverSolution): number[] {
    const levees: number[] = [];
    const crest = CREST * diagonal;
    /** `across` and `along` are shares of the distance from the centre line to the crest. */
    const onCrest = (at: number, across: number, along = 0): Place => {
        const distance = stations[at * CHANNEL.size + CHANNEL.halfWidth] + crest;
        return placeBeside({ place: line.stations[at], direction: directionAt(line, at) }, across * distance, along * distance);
    };
    const add = (at: number, from: Place, next: number, to: Place): void => {
        const reach = Math.min(stations[at * CHANNEL.size + CHANNEL.reach], stations[next * CHANNEL.size + CHANNEL.reach]);
        levees.push(from.x, from.z, levels[at] + FREEBOARD, to.x, to.z, levels[next] + FREEBOARD, crest, reach);
    };
    for (const side of [-1, 1]) {
        const flag = side < 0 ? STATION.leftLevee : STATION.rightLevee;
        for (let at = first; at < last; at++)
            if ((flags[at] | flags[at + 1]) & flag) add(at, onCrest(at, side), at + 1, onCrest(at + 1, side));
        for (const end of [0, line.lengths.length]) {
            if ((end !== first && end !== last) || !(flags[end] & flag) || flags[end] & STATION.inLake) continue;
            const outwards = end === 0 ? -1 : 1;
            const corner = onCrest(end, 0.7 * side, 0.7 * outwards);
            add(end, onCrest(end, side), end, corner);
            add(end, corner, end, onCrest(end, 0, outwards));
        }
    }
    return levees;
}

function markOf({ line, stations }: Course, { first, last }: Stretch, { soil }: RiverSpec, edges: Edges): GroundMark {
    const places = line.stations.slice(first, last + 1);
    const halfWidths = places.map((place, index) => {
        const halfWidth = stations[(first + index) * CHANNEL.size + CHANNEL.halfWidth];
        const frame = { place, direction: directionAt(line, first + index) };
        // The mark reaches the farther bank. On the other, the bed's soil shows as a beach.
        const banks = [-1, 1].map((side) => placeBeside(frame, side * (1 - WANDER / 2) * halfWidth));
        const share = Math.max(...banks.map(({ x, z }) => edgeShareAt(x, z, edges.wanderLength)));
        return Math.max(halfWidth * share, edges.leastHalfWidth);
    });
    const numbers = Float64Array.from(places.flatMap(({ x, z }, index) => [x, z, halfWidths[index]]));
    const box = boxAround(places, Math.max(...halfWidths));
    return { box, role: "water", shape: "line", numbers, soil: soil ?? undefined, edge: SOIL_EDGE };
}
