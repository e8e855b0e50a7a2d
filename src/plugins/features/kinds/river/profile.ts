// A river's level along its length. It is the running minimum of the ground, held to the levels of its pins.
import { STEEPEST_FALL } from "../../../../core/heightfield/layers/channelLayer.js";
import type { Section } from "./survey.js";

/** The water lies this far under the lowest ground across the river. */
export const FREEBOARD = 0.3;
/** Where a pin is above or below the level that the ground gives, the river returns to that level at this slope. */
const RETURN_SLOPE = 0.06;
/** Passes that round the lips of steps. */
const ROUNDING_PASSES = 6;

/** `pins` has the level that a station must have, if any. Where two disagree, the one downstream holds the other up. */
export function findLevels(sections: Section[], lengths: Float64Array, pins: (number | undefined)[]): Float64Array {
    const last = lengths.length;
    const floors = new Float64Array(last + 1);
    for (let at = last; at >= 0; at--) floors[at] = Math.max(pins[at] ?? -Infinity, at < last ? floors[at + 1] : -Infinity);
    const levels = levelsOfGround(sections, lengths, pins);
    // Stations before the first ground take its level.
    let level = levels.find(Number.isFinite) ?? 0;
    for (let at = 0; at <= last; at++) {
        level = Math.max(Math.min(level, levels[at]), floors[at]);
        levels[at] = level;
    }
    for (let at = last - 1; at >= 0; at--)
        levels[at] = Math.max(Math.min(levels[at], levels[at + 1] + STEEPEST_FALL * lengths[at]), floors[at]);
    for (let pass = 0; pass < ROUNDING_PASSES; pass++) roundLips(levels, lengths, floors);
    return levels;
}

/** The highest level at each station, taken by itself. It is infinite where there is no ground. */
function levelsOfGround(sections: Section[], lengths: Float64Array, pins: (number | undefined)[]): Float64Array {
    const natural = sections.map(({ lowest, besideRiver }) => Math.min(lowest - FREEBOARD, besideRiver));
    const levels = Float64Array.from(natural);
    const offsetAt = (at: number): number => (Number.isFinite(natural[at]) ? pins[at]! - natural[at] : 0);
    let above = 0;
    for (let at = 0; at < levels.length; at++) {
        above = pins[at] === undefined ? above - RETURN_SLOPE * (lengths[at - 1] ?? 0) : offsetAt(at);
        // Beyond a steep drop the river does not stay up on levees.
        if (at > 0 && pins[at] === undefined) above -= Math.max(natural[at - 1] - natural[at], 0) || 0;
        levels[at] += Math.max(above, 0);
    }
    let below = 0;
    for (let at = levels.length - 1; at >= 0; at--) {
        below = pins[at] === undefined ? below - RETURN_SLOPE * (lengths[at] ?? 0) : -offsetAt(at);
        levels[at] = pins[at] ?? levels[at] - Math.max(below, 0);
    }
    return levels;
}

/** It only lowers the water, and never below the next station's level. */
function roundLips(levels: Float64Array, lengths: Float64Array, floors: Float64Array): void {
    for (let at = levels.length - 2; at > 0; at--) {
        const share = lengths[at] / (lengths[at - 1] + lengths[at]);
        const onChord = levels[at + 1] + share * (levels[at - 1] - levels[at + 1]);
        levels[at] = Math.max(Math.min(levels[at], onChord), floors[at]);
    }
}
