import type { Extent } from "../box.js";

/** The outline of a piece of a feature, in the terrain's own space. Soils, rules and scatter read it. */
export interface GroundMark {
    /** Holds the whole shape, seen from above. */
    readonly box: Extent;
    /** A bridge's span counts as no road. It only keeps scattered objects from standing through its deck, and a low one grass too. */
    readonly role: "bridge" | "low bridge" | "road" | "water" | "site" | "area";
    /**
     * A line has x, z and a half width for each of its points. A polygon has x1, z1, x2, z2 for each edge of all its rings, which
     * are closed. It can be simplified for far ground where each edge starts at the end of the one before.
     */
    readonly shape: "line" | "polygon";
    readonly numbers: Float64Array;
    /** The name of the soil that it lays, if any. */
    readonly soil?: string;
    /** It is the end of a road that joins earlier ones. Its soil goes under theirs. */
    readonly isJoining?: boolean;
    /** An area's name. */
    readonly name?: string;
    /** Metres over which an area fades out inside its outline, or the soil outside it. Left out, the edge is crisp. */
    readonly edge?: number;
}
