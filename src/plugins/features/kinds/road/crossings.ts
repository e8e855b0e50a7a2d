// Where a line, such as a road's, crosses inland water.
import type { SolvedLake } from "../lake/lake.js";
import { coversPlace } from "../lake/sampleMask.js";
import { courseOf, riverNear } from "../river/course.js";
import type { SolvedRiver } from "../river/river.js";
import type { Solved } from "../../model/featureKind.js";

/**
 * The level of a lake or a river at a place, or undefined where it is not, and for every other kind of feature. Ask at each
 * station of a line: those with an answer need a bridge.
 * @param water A solved feature.
 * @param x The place, in the terrain's space.
 * @param z Likewise.
 * @param margin Water within this distance of the place counts too, such as that under the edges of a road and its banks.
 */
export function waterLevelNear(water: Solved, x: number, z: number, margin: number): number | undefined {
    if (water.spec.kind === "river") {
        const { spec, solution } = water as SolvedRiver;
        const near = riverNear(courseOf(spec, solution), x, z, margin);
        return near && near.gap <= margin ? near.level : undefined;
    }
    if (water.spec.kind !== "lake") return undefined;
    const { mask, level } = (water as SolvedLake).solution;
    for (const offsetX of [0, -margin, margin])
        for (const offsetZ of [0, -margin, margin]) if (coversPlace(mask, x + offsetX, z + offsetZ)) return level;
    return undefined;
}
