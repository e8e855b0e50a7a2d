// The options of each kind of feature. Places and lengths are in the world's space.
import type { StampOptions } from "../../editing/editOptions.js";

/** A place that follows the ground, unless it has a `y`. */
export interface FeaturePoint {
    x: number;
    y?: number;
    z: number;
}

export interface RoadPoint extends FeaturePoint {
    /** The span from this point to the next is a bridge, which leaves the ground alone. */
    bridge?: boolean;
}

interface CommonOptions {
    /** Its label in the Inspector. */
    name?: string;
    /** A hidden feature keeps its place in the list, and changes nothing. Default true. */
    isEnabled?: boolean;
}

/** The slopes that lead from a road or a site to the ground. A grade is a rise over a run. */
export interface BankOptions {
    /** The grade of a slope that is cut into the ground. Default 1, which is 45°. */
    cutGrade?: number;
    /** The grade of a bank that is built up from the ground. Default 0.67, which is 34°. */
    fillGrade?: number;
    /** The farthest that a cut or a bank spreads, in metres. One that would spread farther is made steeper. Default 150. */
    reach?: number;
}

export interface RoadOptions extends CommonOptions, BankOptions {
    kind: "road";
    /** The road follows a smooth curve through them. If the last is the first again, it is a loop. */
    points: readonly RoadPoint[];
    /** Default 6. */
    width?: number;
    /** The steepest rise over run, anywhere on the road. Default 0.1. */
    maxGrade?: number;
    /** Metres from a river or a lake up to a bridge over it. Default 2. */
    clearance?: number;
    /** Default: `"gravel"` or else `"dirt"`, if the terrain has it. `null` lays none. */
    soil?: string | null;
}

export interface RiverOptions extends CommonOptions {
    kind: "river";
    /** From the source to the mouth. A point's `y` pins the water's level there. */
    points: readonly FeaturePoint[];
    /** The water's mean width. Default 10, or three cells if that is more. */
    width?: number;
    /** The depth in the middle. The default follows the width, and is 1.3 for a width of 10. */
    depth?: number;
    /** The soil of its bed, or null to leave the soils alone. Default: the terrain's gravel, sand or dirt, if it has one. */
    soil?: string | null;
}

export interface LakeOptions extends CommonOptions {
    kind: "lake";
    /** A place in the basin, or on a slope that drains into it. Its `y` is ignored. */
    center: FeaturePoint;
    /** The height of the surface. The default, and the most that it can be, is the height at which the basin spills. */
    level?: number;
    /** The farthest that the water may reach from `center`. Default 1,000. */
    radius?: number;
    /** The soil of its bed, or null to leave the soils alone. Default: the terrain's gravel, sand or dirt, if it has one. */
    soil?: string | null;
}

export interface StampFeatureOptions extends CommonOptions, Omit<StampOptions, "center"> {
    kind: "stamp";
    /** The mode `"add"` needs no `y`. The others measure the stamp's heights from it. */
    center: FeaturePoint;
}

export interface SiteOptions extends CommonOptions, BankOptions {
    kind: "site";
    /** The corners of the polygon to level, in order. Their heights are ignored. */
    points: readonly FeaturePoint[];
    /** Default: the median height of the ground in the polygon. */
    y?: number;
    /** Default: `"dirt"` or else `"gravel"`, if the terrain has it. `null` lays none. */
    soil?: string | null;
}

export interface AreaOptions extends CommonOptions {
    kind: "area";
    /** What rules and scatter call it. Several areas may share one name. */
    name: string;
    /** The corners of its outline, in order. */
    points: readonly FeaturePoint[];
    /** Metres inside the outline over which it fades in, up to 1,000. Default 2. */
    edge?: number;
}

export type FeatureOptions = RoadOptions | RiverOptions | LakeOptions | StampFeatureOptions | SiteOptions | AreaOptions;
