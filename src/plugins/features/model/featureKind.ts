// A feature passes through four forms. Its options are the user's, in world coordinates. Its spec is the same in the terrain's
// space, with the defaults filled in. A worker solves the spec against the ground beneath it. The pieces are what the ground reads.
import type { Extent } from "../../../core/box.js";
import type { HeightLayer } from "../../../core/heightfield/layers/heightLayer.js";
import type { Lattice } from "../../../core/heightfield/lattice.js";
import type { Point } from "../../../core/point.js";
import type { GroundMark } from "../../../core/soil/groundMark.js";

/** The default order of the list, from the bottom up. The sculpting lies between stamps and sites. */
export const FEATURE_KINDS = ["stamp", "site", "lake", "river", "road", "area"] as const;
export type FeatureKindName = (typeof FEATURE_KINDS)[number];

/** Plain data, typed arrays included. It is never changed in place, and a save holds it. */
export interface Spec {
    readonly kind: FeatureKindName;
}

/** Likewise. It is kept small, since a save holds it too. */
export interface Solution {
    readonly warnings: readonly string[];
}

export interface Solved<KindSpec extends Spec = Spec, KindSolution extends Solution = Solution> {
    readonly id: string;
    readonly spec: KindSpec;
    readonly solution: KindSolution;
}

/** Each piece is small, and stays equal while the feature does not change near it. Only the pieces that differ are redone. */
export interface Pieces {
    readonly layers: readonly HeightLayer[];
    readonly marks: readonly GroundMark[];
}

/** The terrain's place in the world, and its grid. */
export interface FeatureFrame {
    /** Undefined on ground that is no heightfield, which takes only areas. */
    readonly lattice: Lattice | undefined;
    readonly soilNames: readonly string[];
    readonly isRightHanded: boolean;
    /** World metres for each of the terrain's own, sideways and upwards. */
    readonly levelScale: number;
    readonly heightScale: number;
    toLocal(point: Point): Point;
    toWorld(point: Point): Point;
}

/** What the main thread knows of one kind of feature. */
export interface FeatureKind<Options = object, KindSpec extends Spec = Spec, KindSolution extends Solution = Solution> {
    /**
     * Checks and copies the user's options. Throws a `TerrainError` that names the fault. Refuse an impossible feature here rather
     * than in the solver, since the calls that a drag skips are read but never solved. The list takes `isEnabled` out of the
     * options, and `name` too unless it is an area's.
     */
    read(options: Options, frame: FeatureFrame): KindSpec;
    /** The reverse of `read`. */
    describe(spec: KindSpec, frame: FeatureFrame): Options;
    /** Throws unless data from a save has the right form, and is within the limits. A hidden feature has no solution. */
    checkSaved(spec: KindSpec, solution: KindSolution | undefined, lattice?: Lattice): void;
    /** It is quick, and uses exactly rounded arithmetic alone. */
    piecesOf(spec: KindSpec, solution: KindSolution, lattice: Lattice | undefined): Pieces;
    /** Boxes that hold all that the solver can read of other features. It needs no solution. */
    surroundingsOf(spec: KindSpec): Extent[];
    /** The x, y and z of each point of the centre line. */
    centreLineOf?(spec: KindSpec, solution: KindSolution): Float64Array;
    /** Where a road's bridges start and end, as shares of its length. */
    bridgesOf?(spec: KindSpec, solution: KindSolution): { from: number; to: number }[];
    /** The height of a lake's water or of a site. */
    levelOf?(spec: KindSpec, solution: KindSolution): number;
}
