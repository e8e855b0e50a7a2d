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
    /** It lies in a lake or in another river, whose level it has. */
    joined: 1,
    /** The ground beside it is too low to hold the water, so it has raised banks. */
    levee: 2,
    /** It is over a hole or beyond the ground's edge, and has no water. */
    noGround: 4,
} as const;

/** A river is solved at stations along its centre line. Their places follow from the spec and the spacing, and are not saved. */
export interface RiverSolution extends Solution {
    /** Stations are at most this far apart. */
    readonly spacing: number;
    /** The spec's width, or the least that the ground's cells can hold. */
    readonly width: number;
    /** Whether it grows from a spring, and does not leave other water. */
    readonly hasSpring: boolean;
    /** The water's level at each station. It never rises. */
    readonly levels: Float64Array;
    /** How far the banks reach from the water at each station, in spacings. */
    readonly reaches: Uint8Array;
    readonly flags: Uint8Array;
}

export type SolvedRiver = Solved<RiverSpec, RiverSolution>;
