// The options of the editing tools. Places and lengths are in the world.
import type { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { SculptMode, Stamp } from "./brushes.js";
import type { ErosionOptions } from "../../core/generation/erosion.js";
import type { Point } from "../../core/point.js";
import type { HeightmapSource } from "../../sources/heightmapSource.js";

export interface BrushOptions {
    center: Point;
    radius: number;
    /** The share of the radius, from 0 to 1, that has the full effect. Default 0.5, and 0.2 for raising and lowering. */
    hardness?: number;
}

export interface SculptOptions extends BrushOptions {
    /** `"flatten"` levels towards the centre's y. `"fill"` closes holes, the source's own too. `"restore"` gives back the source's ground. */
    mode: SculptMode;
    /** Metres that the centre is raised or lowered by, 1 by default; or the most that smoothing, flattening or restoring may move it, with no limit by default. */
    amount?: number;
}

export interface PaintOptions extends BrushOptions {
    /** The name of a soil. */
    soil?: string;
    /** Multiplies the soils; each part is from 0 to 2. */
    tint?: Color3;
    /** Takes away painted soil and tint, in place of laying any. */
    erase?: boolean;
    /** From 0 to 1. Default 1. */
    strength?: number;
}

export interface StampOptions {
    /** Its own options give its size and heights. */
    heightmap: HeightmapSource;
    center: Point;
    /** `"add"`, the default, adds its heights to the ground. The others stand it at the centre's y, and take it, the higher or the lower. */
    mode?: Stamp["mode"];
    /** Radians about y. Default 0. */
    rotation?: number;
    /** The share of the way to its edges, from 0 to 1, before it starts to fade. Default 0.8. */
    hardness?: number;
}

export interface ErodeOptions extends BrushOptions, ErosionOptions {}

export interface PathOptions {
    /** The middle of the road, with the height that it is to have. */
    points: readonly Point[];
    width: number;
    /** Metres on each side over which it blends into the ground. Default: its width. */
    shoulder?: number;
}
