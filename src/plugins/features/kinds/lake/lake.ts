// The forms of a lake, in the terrain's own space.
import type { Solution, Solved, Spec } from "../../model/featureKind.js";
import type { SampleMask } from "./sampleMask.js";

export interface LakeSpec extends Spec {
    readonly kind: "lake";
    readonly center: { readonly x: number; readonly z: number };
    /** Left out, the lake fills to its spill height. */
    readonly level?: number;
    readonly radius: number;
    /** The soil of its bed, or null for none. */
    readonly soil: string | null;
}

/** The basin in the ground beneath the lake in the list, without any river's bed. Rivers and roads are solved against it. */
export interface LakeSolution extends Solution {
    readonly level: number;
    /** The samples under water. It is empty if there is no basin. */
    readonly mask: SampleMask;
}

/** The lake on the finished ground. It is what is drawn and queried. Its warnings add to the solution's. */
export interface LakeShore extends LakeSolution {
    /** The x1, z1, x2 and z2 of each edge of the shoreline, that of islands included. */
    readonly outline: Float64Array;
}

export type SolvedLake = Solved<LakeSpec, LakeSolution>;

export interface LakeWithShore extends SolvedLake {
    readonly shore: LakeShore;
}
