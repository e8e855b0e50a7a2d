// What features do to the heights, as plain data in the terrain's own space. A layer maps one sample's place and height to a new
// height. It reads no other sample, so every window and stride agree, and it leaves holes alone.
import type { Extent } from "../../box.js";
import type { Point } from "../../point.js";
import type { SampleRange } from "../heightEdits.js";
import type { Lattice } from "../lattice.js";
import type { ChannelLayer } from "./channelLayer.js";

interface LayerPiece {
    /** The layer changes no sample outside this box. A sample that it moves ends between its old height and the box's y. */
    readonly box: Extent;
}

/** How a bed meets the ground. Slopes are rises over runs. */
export interface BedStyle {
    /** The slope of the banks that lower the ground. */
    readonly cut: number;
    /** The slope of the banks that raise the ground. */
    readonly fill: number;
    /** Metres by which the bed is widened on each side. A cell's diagonal keeps every triangle from poking through it. */
    readonly margin: number;
    /** Metres over which the bed curves into its banks. The banks' other edges are rounded to match. */
    readonly rounding: number;
    /** Whether later beds that yield must leave this one as it is. */
    readonly isKept?: boolean;
    /** Which of its parts leave earlier kept beds as they are. Left out, none does. */
    readonly yields?: "banks" | "all";
}

/** The place of each number among those of one station of a bed's line. */
export const STATION_FIELD = { x: 0, z: 1, y: 2, halfWidth: 3, reach: 4, tilt: 5, bow: 6 } as const;
export const STATION_SIZE = 7;

/** A short stretch of a road, or a site: a bed, with banks that lead from it to the ground. */
export interface BedLayer extends LayerPiece {
    readonly kind: "bed";
    /** Layers that follow each other in a list, and have the same group, are pieces of one bed. They must have one style. */
    readonly group: number;
    readonly style: BedStyle;
    /** The stations of a polyline. `BedStation` describes their numbers. */
    readonly line: Float64Array;
    /** The line is a closed, level ring, and all the ground inside it is bed too. */
    readonly isRing?: boolean;
    /** The x and z of a point, and then of a unit vector, for each place where the bed ends at a bridge. Its banks stop short there. */
    readonly abutments?: readonly number[];
}

/** A heightmap that is pressed into the ground, or a rectangle of its cells. */
export interface StampLayer extends LayerPiece {
    readonly kind: "stamp";
    readonly mode: "add" | "set" | "max" | "min";
    readonly hardness: number;
    /** The place of the image's centre, and the height of its zero. */
    readonly center: Point;
    /** Turns x and z, measured from the centre, into the image's own: its x is `[0] * x + [1] * z`, and its z `[2] * x + [3] * z`. */
    readonly toImage: readonly number[];
    /** The image's metres for each of the terrain's, upwards. */
    readonly heightScale: number;
    /** The grid of the whole image. */
    readonly lattice: Lattice;
    /** The samples of the image that `heights` holds, row by row. The layer presses only the cells between them. */
    readonly range: SampleRange;
    readonly heights: Float32Array;
}

export type HeightLayer = BedLayer | StampLayer | ChannelLayer;

/** The layers over some of the ground, each list from the bottom up. */
export interface StackedLayers {
    readonly underSculpting: readonly HeightLayer[];
    readonly overSculpting: readonly HeightLayer[];
}
