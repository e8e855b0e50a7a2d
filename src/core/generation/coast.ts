// Where the land meets the sea: a ragged shoreline, a shelf, and either a beach or a cliff. Lengths are in layout units, which
// are metres at the default feature size.
import { detailWeight, ease } from "./arithmetic.js";
import { valueNoise } from "./valueNoise.js";

/** The most that fine detail moves the shoreline. */
const SHORE_WOBBLE = 34;
const SHELF_WIDTH = 90;
/** Farther than this from the shore, the sea bed is level. */
export const OPEN_SEA = SHELF_WIDTH + SHORE_WOBBLE;
/** Farther inland than this, the shoreline's detail has no effect. */
const HINTERLAND = 220;

/** Adds coves and buttresses to `inland`, the smooth distance from the shore. Cliffs are more ragged than beaches. */
export function shoreDistance(x: number, z: number, step: number, inland: number, cliffs: number, seed: number): number {
    if (inland >= HINTERLAND) return inland;
    let wobble = 0.6 * detailWeight(150, step) * valueNoise((0.8 * x + 0.6 * z) / 75, (0.8 * z - 0.6 * x) / 75, seed);
    if (cliffs > 0) {
        wobble +=
            0.3 * cliffs * detailWeight(54, step) * valueNoise((0.6 * x - 0.8 * z) / 27, (0.6 * z + 0.8 * x) / 27, seed + 1);
        wobble += 0.07 * cliffs * detailWeight(18, step) * valueNoise(x / 9, z / 9, seed + 2);
    }
    return inland + SHORE_WOBBLE * wobble * (0.4 + 0.6 * cliffs) * ease((HINTERLAND - inland) / 100);
}

/** Depth at a distance from the shore, from 0 to 1: shallows first, then a drop to the level bed. */
export function seaDepth(offshore: number): number {
    const out = Math.min(1, offshore / SHELF_WIDTH);
    return 0.25 * out * (2 - out) + 0.75 * ease(out) * ease(out);
}

/**
 * Lowers ground of this `height` towards the shore: a steep face behind a thin beach under cliffs, and a gentle bank elsewhere.
 */
export function cutBySea(height: number, shore: number, cliffs: number): number {
    const beach = 38 - 30 * cliffs;
    const face = 15 + 100 * (1 - cliffs) * (1 - cliffs) + 0.17 * height;
    return height * ease((shore - beach) / face);
}
