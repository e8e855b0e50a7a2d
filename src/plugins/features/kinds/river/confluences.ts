// A tributary has its river's level wherever it lies in that river. If it points upstream there, it would run uphill. So the river
// forms a level pool over that part of its length, as real rivers do at a confluence.
import type { Spec } from "../../model/featureKind.js";
import { riverNear, type Course } from "./course.js";
import type { RiverSpec } from "./river.js";
import { halfWidthAt, traceRiver } from "./riverLine.js";

/** Whether each segment of a river must be level. `tributaries` are the rivers that take their level from it. */
export function findLevelSegments(course: Course, tributaries: readonly Spec[], diagonal: number): boolean[] {
    const isLevel = Array.from(course.line.lengths, () => false);
    for (const tributary of tributaries as RiverSpec[]) {
        // The farthest down the river that the tributary has touched it so far, in stations.
        let farthest = -Infinity;
        for (const place of traceRiver(tributary, diagonal).stations) {
            const rim = halfWidthAt(place, tributary, 1, diagonal) + diagonal;
            const near = riverNear(course, place.x, place.z, rim);
            if (!near || near.gap > rim) continue;
            const position = near.station + near.share;
            if (position < farthest) isLevel.fill(true, near.station, Math.ceil(farthest));
            farthest = Math.max(farthest, position);
        }
    }
    return isLevel;
}

/** Pins each run of level segments to the level at its lower end, or to that of a pin within it. */
export function pinPools(pins: (number | undefined)[], levels: Float64Array, isLevel: readonly boolean[]): void {
    let first = isLevel.indexOf(true);
    while (first >= 0) {
        let last = first;
        while (isLevel[last]) last++;
        const pinned = pins.slice(first, last).findIndex((pin) => pin !== undefined);
        let level = levels[pinned < 0 ? last : first + pinned];
        for (let at = first; at <= last; at++) {
            if (pins[at] === undefined) pins[at] = level;
            else level = levels[at];
        }
        first = isLevel.indexOf(true, last);
    }
}
