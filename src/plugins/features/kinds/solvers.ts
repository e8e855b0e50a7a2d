import type { FeatureKindName } from "../model/featureKind.js";
import type { Solver } from "../model/solver.js";
import { solveRoad } from "./road/solve.js";
import { solveSite } from "./site/solve.js";
import { solveLakeAsync } from "./lake/solve.js";
import { solveRiverAsync } from "./river/solve.js";

/** The worker's solvers. A kind that has none reads no ground, and its solution is `{ warnings: [] }`. */
export const SOLVERS: Partial<Record<FeatureKindName, Solver<never>>> = {
    site: solveSite,

    lake: solveLakeAsync,

    river: solveRiverAsync,

    road: solveRoad,
};
