// What features do to the heights, as plain data in the terrain's own space. A layer maps one sample's place and height to a new
// height. It reads no other sample, so every window and stride agree, and it leaves holes alone.
import type { Extent } from "../../box.js";

interface LayerPiece {
    /** The layer changes no sample outside this box. Its y bounds the heights that the layer can move a sample to, if known. */
    readonly box: Extent;
}

/** A short stretch of a road or a river, or a site: a bed, with banks that lead from it to the ground. */
export interface BedLayer extends LayerPiece {
    readonly kind: "bed";
    /** Beds that follow each other in a list, and have the same group, share one ceiling and one floor. */
    readonly group: number;
    readonly segments: Float64Array;
}

/** A heightmap that is pressed into the ground. */
export interface StampLayer extends LayerPiece {
    readonly kind: "stamp";
}

export type HeightLayer = BedLayer | StampLayer;

/** The layers over some of the ground, each list from the bottom up. */
export interface StackedLayers {
    readonly underSculpting: readonly HeightLayer[];
    readonly overSculpting: readonly HeightLayer[];
}
