import type { FeatureKindName } from "../model/featureKind.js";
import type { ShoreSolver, Solver } from "../model/solver.js";

/** The worker's solvers. A kind that has none reads no ground, and its solution is `{ warnings: [] }`. */
export const SOLVERS: Partial<Record<FeatureKindName, Solver<never>>> = {
    // A stamp.

    // A site.

    // A lake.

    // A river.

    // A road.
};

/** The second step of the kinds that have one. */
export const SHORE_SOLVERS: Partial<Record<FeatureKindName, ShoreSolver<never, never>>> = {};
