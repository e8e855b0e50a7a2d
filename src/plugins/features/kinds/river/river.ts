// The forms of a river, in the terrain's own space.
import type { Solution, Solved, Spec } from "../../model/featureKind.js";
import type { FeaturePoint } from "../../model/featureOptions.js";

export interface RiverSpec extends Spec {
    readonly kind: "river";
    /** From the source to the mouth. A `y` pins the water's level. */
    readonly points: readonly FeaturePoint[];
    readonly width: number;
    readonly depth: number;
    /** The soil of its bed, or null for none. */
    readonly soil: string | null;
}

/** What a station of a river can be. A station's flags are a sum of these. */
export const STATION = {
    /** It lies in a lake, or in another river, and has that level. */
    inLake: 1,
    inRiver: 2,
    /** The ground on one side, looking downstream with x to the right of z, is too low to hold the water. */
    leftLevee: 4,
    rightLevee: 8,
    /** It is over a hole or beyond the ground's edge, and has no water. */
    noGround: 16,
} as const;

/** The greatest reach of a bank, in diagonals of a cell. */
export const MOST_REACH = 128;

/** A river is solved at stations along its centre line. Their places follow from the spec and the cells, and are not saved. */
export interface RiverSolution extends Solution {
    /** The diagonal of the ground's cells, which sets the stations' spacing and the least width. */
    readonly diagonal: number;
    /** Whether it grows from a spring, and does not leave other water. */
    readonly hasSpring: boolean;
    /** The water's level at each station. It never rises. */
    readonly levels: Float64Array;
    /** How far the banks reach from the water at each station, in diagonals. */
    readonly reaches: Uint8Array;
    readonly flags: Uint8Array;
}

export type SolvedRiver = Solved<RiverSpec, RiverSolution>;
