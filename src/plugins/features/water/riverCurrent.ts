// How fast, and how white, a river is at each station. Both follow from its slope, and carry on for a way downstream.
import { ease } from "../../../core/generation/arithmetic.js";
import { STATION, type RiverSolution, type RiverSpec } from "../kinds/river/river.js";

/** Metres a second. The speed grows with the root of the slope, as in Manning's formula. */
const LEAST_SPEED = 0.6;
const MOST_SPEED = 5;
const SPEED_PER_ROOT_SLOPE = 7;
/** Water starts to break at the first of these slopes, and is all white at the second. */
const RAPIDS_SLOPE = 0.03;
const FALL_SLOPE = 1;
/** In one width, a river loses this much speed, and this much whiteness. */
const SLOWING = 0.6;
const CALMING = 0.45;

export interface Current {
    readonly speeds: Float64Array;
    readonly rapids: Float64Array;
}

export function currentOf({ width }: RiverSpec, { levels, flags, diagonal }: RiverSolution, lengths: Float64Array): Current {
    const last = lengths.length;
    const speeds = new Float64Array(last + 1);
    const rapids = new Float64Array(last + 1);
    const widthsAlong = (segment: number): number => lengths[segment] / Math.max(width, 2 * diagonal);
    for (let at = 0; at <= last; at++) {
        const segment = Math.max(at - 1, 0);
        const slope = Math.max(levels[segment] - levels[segment + 1], 0) / lengths[segment] || 0;
        const speed =
            flags[at] & STATION.inLake ? 0 : Math.min(LEAST_SPEED + SPEED_PER_ROOT_SLOPE * Math.sqrt(slope), MOST_SPEED);
        const whiteness = Math.cbrt(ease((slope - RAPIDS_SLOPE) / (FALL_SLOPE - RAPIDS_SLOPE)));
        const slowing = flags[at] & STATION.inLake ? 2 * SLOWING : SLOWING;
        speeds[at] = Math.max(speed, speeds[segment] - slowing * widthsAlong(segment));
        rapids[at] = Math.max(whiteness, rapids[segment] - CALMING * widthsAlong(segment));
    }
    // Water gathers speed before a drop, and before it leaves a lake.
    for (let at = last - 1; at >= 0; at--) speeds[at] = Math.max(speeds[at], speeds[at + 1] - 2 * SLOWING * widthsAlong(at));
    return { speeds, rapids };
}
