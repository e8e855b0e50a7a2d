// Soils are mixed for a block of places at a time. Each step is then a short loop over an array, and a step that cannot change
// anything in the block is left out. A query or a mesh's vertex is a block of one place.
import type { PatchNoise } from "./patchNoise.js";

/** The most places along a side of a block. */
export const BLOCK_SIDE = 16;
export const BLOCK_PLACES = BLOCK_SIDE * BLOCK_SIDE;

/** An array with a number for each place of a block, row by row. */
export const createValues = (): Float64Array => new Float64Array(BLOCK_PLACES);

/** One quantity at each place of a block, and its range there. */
export class BlockValues {
    public readonly values = createValues();
    public least = 0;
    public greatest = 0;

    /** Finds the range of the first `count` values, or of those of another array that they lie between. */
    public measure(count: number, values: Float64Array = this.values): void {
        let least = values[0];
        let greatest = least;
        for (let at = 1; at < count; at++) {
            least = Math.min(least, values[at]);
            greatest = Math.max(greatest, values[at]);
        }
        this.least = least;
        this.greatest = greatest;
    }
}

/** A rectangle of evenly spaced places, and what rules can ask about each. It starts as a single place. */
export class PlaceBlock {
    /** The first place, in metres. Fields start as fractions so that the engine stores them as doubles from the first. */
    public x = 0.5;
    public z = 0.5;
    /** Metres from one place to the next. */
    public stepX = 0.5;
    public stepZ = 0.5;
    public columns = 1;
    public rows = 1;
    public count = 1;
    /** A page's edge cuts a block short. This many columns and rows of the whole block lie before the first place. */
    public cutColumns = 0;
    public cutRows = 0;
    /** Detail too fine for places this many metres apart is left out of noise. */
    public spacing = 0.5;
    /** Metres each way over which the curvature is measured. */
    public bendReach = 0.5;
    /** Increases with each move, so that noise is computed once for a block. */
    public serial = 0;
    /** The values on each of `AXES` up to noise. Whoever writes one also measures it. Features near the block add later axes. */
    public readonly site = Array.from({ length: 5 }, () => new BlockValues());
    /** Whoever makes the block larger sets this to `interpolateNoise`, which code for single places then need not download. */
    public interpolate: ((noise: PatchNoise, block: PlaceBlock) => void) | undefined;

    public moveTo(x: number, z: number, spacing: number): void {
        this.x = x;
        this.z = z;
        this.spacing = spacing;
        this.serial++;
    }
}
