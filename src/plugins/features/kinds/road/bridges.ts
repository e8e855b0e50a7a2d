// Which parts of a road are bridges: the spans that ask for one, and those over a river or a lake.
import type { TracedLine } from "../../geometry/spline.js";
import type { Solved } from "../../model/featureKind.js";
import { waterLevelNear } from "./crossings.js";
import { runsOf, type RoadSpec } from "./road.js";

/** An abutment stands back from the water by a cell's diagonal and this many metres, which leaves room for its bank. */
const SETBACK = 2;

export interface Bridges {
    /** The first and the last station of each. */
    readonly ends: number[];
    /** 1 for each station that has no bed. */
    readonly isAloft: Uint8Array;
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

    const isAloft = Uint8Array.from(stations, (_, at) => (isBridge[at - 1] ?? 1) & (isBridge[at] ?? 1));
    const ends = runsOf(lengths.length, (at) => isBridge[at]).flatMap(({ first, last }) => [first, last + 1]);
    return { ends, isAloft, waterLevels };
}
