import type { Surroundings } from "../../model/solver.js";
import type { LakeShore, SolvedLake } from "./lake.js";

/**
 * Finds where a lake meets the finished ground. It runs in the worker, after every feature has been solved. The ground has all
 * layers, and the neighbours are the rivers that `watersMetBy` joins to the lake.
 */
export async function solveShoreAsync({ solution }: SolvedLake, _surroundings: Surroundings): Promise<LakeShore> {
    return { ...solution, warnings: [], outline: new Float64Array() };
}
