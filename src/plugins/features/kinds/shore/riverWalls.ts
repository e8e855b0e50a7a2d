import type { Solved } from "../../model/featureKind.js";
import { courseOf, riverNear } from "../river/course.js";
import type { SolvedRiver } from "../river/river.js";
import type { WallTest } from "../lake/floodRange.js";
import type { LakeSolution } from "../lake/lake.js";
import { hasSample } from "../lake/sampleMask.js";

/** Outside its basin, a lake keeps out of the ground that rivers have cut, or it would drain down its outlet. */
export function wallsOfRivers({ mask, level }: LakeSolution, neighbours: readonly Solved[]): WallTest | undefined {
    const rivers = neighbours.filter(({ spec }) => spec.kind === "river") as SolvedRiver[];
    if (rivers.length === 0) return undefined;
    const { originX, originZ, cellX, cellZ } = mask.lattice;
    return (column, row) =>
        !hasSample(mask, column, row) &&
        rivers.some(({ spec, solution }) => {
            const near = riverNear(courseOf(spec, solution), originX + column * cellX, originZ + row * cellZ, 0);
            return near !== undefined && near.gap < (near.level < level ? near.reach : solution.diagonal);
        });
}
