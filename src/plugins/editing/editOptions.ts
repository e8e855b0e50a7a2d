// The options of the editing tools. Positions and lengths are in world coordinates.
import type { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { SculptMode, STAMP_MODES } from "./modes.js";
import type { ErosionOptions } from "../../core/generation/erosion.js";
import type { Point } from "../../core/point.js";
import type { HeightmapSource } from "../../sources/heightmapSource.js";

export interface BrushOptions {
    center: Point;
    radius: number;
    /** The fraction of the radius, from 0 to 1, that has the full effect. Default 0.5, and 0.2 for raising, lowering and pushing. */
    hardness?: number;
}

export interface SculptOptions extends BrushOptions {
    /**
     * `"flatten"` levels towards the centre's y. `"fill"` closes holes, including the source's. `"restore"` returns to the
     * source's ground. `"push"` moves a mesh or an offset map along `direction`.
     */
    mode: SculptMode;
    /**
     * For raising, lowering and pushing, the metres that the centre moves. Default 1. For smoothing, flattening and restoring, the most
     * that it may move. Default: no limit.
     */
    amount?: number;
    /** The way that `"push"` moves the ground. Its length does not matter. */
    direction?: Point;
}

export interface PaintOptions extends BrushOptions {
    /** The name of a soil. */
    soil?: string;
    /** Multiplies the soils' colours. Each channel is from 0 to 2. */
    tint?: Color3;
    /** Removes painted soil and tint instead of adding any. */
    erase?: boolean;
    /** From 0 to 1. Default 1. */
    strength?: number;
}

export interface StampOptions {
    /** Its own options give its size and heights. */
    heightmap: HeightmapSource;
    center: Point;
    /**
     * `"add"`, the default, adds the stamp's heights to the ground. The other modes put its zero at the centre's y. `"set"` then
     * replaces the ground, `"max"` keeps the higher of the two, and `"min"` the lower.
     */
    mode?: (typeof STAMP_MODES)[number];
    /** Radians about y. Default 0. */
    rotation?: number;
    /** The fraction of the way to the stamp's edges, from 0 to 1, at which it starts to fade. Default 0.8. */
    hardness?: number;
}

export interface ErodeOptions extends BrushOptions, ErosionOptions {}

export interface PathOptions {
    /** The road's centre line. Each point's y is the road's height there. */
    points: readonly Point[];
    width: number;
    /** Metres on each side over which it blends into the ground. Default: its width. */
    shoulder?: number;
}
