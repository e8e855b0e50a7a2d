// The cross-section of a bank, from the edge of its bed to the ground.
import { ease } from "../../generation/arithmetic.js";

/** A bank has its full effect out to this share of its reach. It then fades, so that it also lands on ground as steep as itself. */
export const FULL_REACH = 0.4;
/** A bank's outer edge is rounded by at most this share of the bank's height. */
export const MOST_ROUNDED = 0.4;

/** A bank's rise, over its slope, at `beyond` metres from the margin. It starts level, and is straight from `rounding` on. */
export function runOfBank(beyond: number, rounding: number): number {
    if (beyond <= 0) return 0;
    return beyond < rounding ? (beyond * beyond) / (2 * rounding) : beyond - rounding / 2;
}

/** A bank that is `rise` from the bed's height moves the ground only where that is more than this far from the bed's height. */
export function rounded(rise: number, rounding: number): number {
    return rise - Math.min(MOST_ROUNDED * rise, rounding);
}

/** How far the ground moves where it is `offset` from the bed's height and the bank is `rise` from it. Their crease is rounded. */
export function depthOfBank(offset: number, rise: number, rounding: number): number {
    const radius = Math.min(MOST_ROUNDED * rise, rounding);
    const depth = offset - rise;
    if (!(depth > -radius)) return 0;
    return depth >= radius ? depth : ((depth + radius) * (depth + radius)) / (4 * radius);
}

/** The farthest that a bank can move the ground, if it lies at most `gap` into it. Only a crease adds to the gap. */
export function mostMoved(gap: number, rounding: number): number {
    // The nanometre allows for the errors of arithmetic.
    return (gap >= rounding ? gap : (gap + rounding) / 2) + 1e-9;
}

export function strengthOfBank(beyond: number, reach: number): number {
    return beyond <= FULL_REACH * reach ? 1 : ease((reach - beyond) / ((1 - FULL_REACH) * reach));
}
