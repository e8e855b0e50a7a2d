// Which parts of a road are bridges: the spans that ask for one, and those over a river or a lake.
import type { TracedLine } from "../../geometry/spline.js";
import type { Solved } from "../../model/featureKind.js";
import { waterLevelNear } from "./crossings.js";
import { runsOf, type RoadSpec } from "./road.js";

/** An abutment stands back from the water by a cell's diagonal and this many metres, which leaves room for its bank. */
const SETBACK = 2;
/** Grass could grow through a deck that is less than this many metres above the ground. */
const LOW_DECK = 1.5;

export interface Bridges {
    /** 1 for each segment that is part of one. */
    readonly isBridge: Uint8Array;
    /** The level of the water under each station, or -Infinity. */
    readonly waterLevels: Float64Array;
}

export function findBridges(spec: RoadSpec, line: TracedLine, neighbours: readonly Solved[], diagonal: number): Bridges {
    const { stations, lengths, knots } = line;
    const isBridge = new Uint8Array(lengths.length);
    for (let at = 0; at + 1 < knots.length; at++) if (spec.points[at].bridge) isBridge.fill(1, knots[at], knots[at + 1]);

    const waterLevels = new Float64Array(stations.length).fill(-Infinity);
    for (const water of neighbours) {
        if (water.spec.kind !== "lake" && water.spec.kind !== "river") continue;
        stations.forEach(({ x, z }, at) => {
            waterLevels[at] = Math.max(waterLevels[at], waterLevelNear(water, x, z, spec.width / 2) ?? -Infinity);
        });
    }
    const setback = diagonal + SETBACK / spec.levelScale;
    for (const { first, last } of runsOf(stations.length, (at) => waterLevels[at] > -Infinity)) {
        let start = first;
        for (let length = 0; start > 0 && length < setback; start--) length += lengths[start - 1];
        let end = last;
        for (let length = 0; end < lengths.length && length < setback; end++) length += lengths[end];
        isBridge.fill(1, start, end);
    }
    return { isBridge, waterLevels };
}

/** 1 for each station that has no bed, since there is a bridge or nothing on both sides of it. */
export function aloftStationsOf(isBridge: Uint8Array): Uint8Array {
    return Uint8Array.from({ length: isBridge.length + 1 }, (_, at) => (isBridge[at - 1] ?? 1) & (isBridge[at] ?? 1));
}

/** 1 for each segment of a bridge that is near the ground, or within `margin` of the road's bed. `heights` are above the ground. */
export function lowDecksOf(
    spec: RoadSpec,
    isBridge: Uint8Array,
    distances: Float64Array,
    heights: Float64Array,
    margin: number,
): Uint8Array {
    const isLow = new Uint8Array(isBridge.length);
    for (const { first, last } of runsOf(isBridge.length, (at) => isBridge[at])) {
        for (let at = first; at <= last; at++) {
            const fromEnds = Math.min(distances[at] - distances[first], distances[last + 1] - distances[at + 1]);
            const height = Math.min(heights[at], heights[at + 1]) * spec.heightScale;
            isLow[at] = Number(fromEnds < margin || height < LOW_DECK);
        }
    }
    return isLow;
}

/** The first and the last station of each run of segments that have a 1. */
export function endsOfRuns(segments: Uint8Array): number[] {
    return runsOf(segments.length, (at) => segments[at]).flatMap(({ first, last }) => [first, last + 1]);
}
