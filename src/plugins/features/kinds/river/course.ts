// A solved river, laid out in short stretches. Its channel, its marks, its water and its neighbours all read this.
import type { Box } from "../../../../core/box.js";
import { saturate } from "../../../../core/generation/arithmetic.js";
import { CHANNEL } from "../../../../core/heightfield/layers/channelLayer.js";
import { boxAround } from "../../geometry/points.js";
import type { TracedLine } from "../../geometry/spline.js";
import { PieceIndex } from "../../model/pieceIndex.js";
import type { RiverSolution, RiverSpec } from "./river.js";
import { halfWidthAt, sizesAlong, traceRiver } from "./riverLine.js";

/** The most segments in a stretch. */
const STRETCH_SEGMENTS = 16;

/** Stations `first` to `last`. The box holds their banks. */
export interface Stretch {
    readonly first: number;
    readonly last: number;
    readonly box: Box;
}

export interface Course {
    readonly line: TracedLine;
    /** The numbers of `CHANNEL` for each station. */
    readonly stations: Float64Array;
    readonly stretches: readonly Stretch[];
    readonly index: PieceIndex<Stretch>;
}

/** The place on a centre line that is nearest to another. It is `share` of the way along the segment from `station`. */
export interface Nearest {
    station: number;
    share: number;
    distance: number;
}

const courses = new WeakMap<RiverSolution, Course>();

export function courseOf(spec: RiverSpec, solution: RiverSolution): Course {
    if (!courses.has(solution)) courses.set(solution, layOut(spec, solution));
    return courses.get(solution)!;
}

function layOut(spec: RiverSpec, { diagonal, hasSpring, levels, reaches }: RiverSolution): Course {
    const line = traceRiver(spec, diagonal);
    const sizes = sizesAlong(line, spec, hasSpring);
    const stations = new Float64Array(CHANNEL.size * levels.length);
    line.stations.forEach((place, at) => {
        const halfWidth = halfWidthAt(place, spec, sizes[at], diagonal);
        // The ground's triangles cut across the rounded bed, and across the foot of a fall. The bed is deepened to make up for it.
        const acrossBed = 1 / (1 - (diagonal * diagonal) / (12 * halfWidth * halfWidth));
        const depth = spec.depth * Math.sqrt(sizes[at]) * acrossBed + 0.35 * diagonal * slopeChangeAt(line, levels, at);
        stations.set([place.x, place.z, levels[at], halfWidth, depth, reaches[at] * diagonal], CHANNEL.size * at);
    });
    const stretches = cutIntoStretches(line, stations, diagonal);
    const index = new PieceIndex<Stretch>();
    for (const stretch of stretches) index.add(stretch);
    return { line, stations, stretches, index };
}

/** How much gentler the water gets across a station and its two neighbours. */
function slopeChangeAt({ lengths }: TracedLine, levels: Float64Array, at: number): number {
    let steepest = 0;
    let change = 0;
    for (let segment = Math.max(at - 2, 0); segment < Math.min(at + 2, lengths.length); segment++) {
        const slope = (levels[segment] - levels[segment + 1]) / lengths[segment];
        steepest = Math.max(steepest, slope);
        change = Math.max(change, steepest - slope);
    }
    return change;
}

/** A stretch starts at each of the spec's points, so that moving a point leaves the stretches of the other spans as they were. */
function cutIntoStretches({ knots, stations: places }: TracedLine, stations: Float64Array, diagonal: number): Stretch[] {
    const stretches: Stretch[] = [];
    for (let span = 1; span < knots.length; span++) {
        for (let first = knots[span - 1]; first < knots[span]; first += STRETCH_SEGMENTS) {
            const last = Math.min(first + STRETCH_SEGMENTS, knots[span]);
            let margin = 0;
            for (let at = first * CHANNEL.size; at <= last * CHANNEL.size; at += CHANNEL.size)
                margin = Math.max(margin, stations[at + CHANNEL.halfWidth] + stations[at + CHANNEL.reach] + diagonal);
            stretches.push({ first, last, box: boxAround(places.slice(first, last + 1), margin) });
        }
    }
    return stretches;
}

/** Replaces `nearest` if one of the segments between two stations is nearer. Each station has `size` numbers, x and z first. */
export function approach(
    nearest: Nearest,
    stations: Float64Array,
    size: number,
    range: Omit<Stretch, "box">,
    x: number,
    z: number,
): void {
    for (let station = range.first; station < range.last; station++) {
        const at = station * size;
        const alongX = stations[at + size] - stations[at];
        const alongZ = stations[at + size + 1] - stations[at + 1];
        const fromX = x - stations[at];
        const fromZ = z - stations[at + 1];
        const share = saturate((fromX * alongX + fromZ * alongZ) / (alongX * alongX + alongZ * alongZ || 1));
        const awayX = fromX - share * alongX;
        const awayZ = fromZ - share * alongZ;
        const distance = Math.sqrt(awayX * awayX + awayZ * awayZ);
        if (distance > nearest.distance || (distance === nearest.distance && station > nearest.station)) continue;
        nearest.station = station;
        nearest.share = share;
        nearest.distance = distance;
    }
}

/** The river at the place on it that is nearest to another. */
export interface RiverNear {
    level: number;
    /** The distance from the water's edge. It is negative in the water. */
    gap: number;
    reach: number;
    /** The place is `share` of the way along the segment from `station`. */
    station: number;
    share: number;
}

/** Undefined if the place is more than `margin` beyond the river's banks, though it may answer for places that are farther. */
export function riverNear({ stations, index }: Course, x: number, z: number, margin: number): RiverNear | undefined {
    const nearest: Nearest = { station: 0, share: 0, distance: Infinity };
    for (const stretch of index.within({ minX: x - margin, maxX: x + margin, minZ: z - margin, maxZ: z + margin }))
        approach(nearest, stations, CHANNEL.size, stretch, x, z);
    if (nearest.distance === Infinity) return undefined;
    const read = (offset: number): number => readAt(nearest, stations, CHANNEL.size, offset);
    const gap = nearest.distance - read(CHANNEL.halfWidth);
    return { level: read(CHANNEL.level), gap, reach: read(CHANNEL.reach), station: nearest.station, share: nearest.share };
}

/** One of the stations' numbers, at a place between two of them. */
export function readAt({ station, share }: Nearest, stations: Float64Array, size: number, offset: number): number {
    const from = stations[station * size + offset];
    return from + share * (stations[(station + 1) * size + offset] - from);
}
