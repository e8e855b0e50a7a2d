import type { MarkFields } from "../soil/markField.js";
import type { Area, MarkSource } from "../soil/soilPlan.js";
import type { MarkRule } from "./markRule.js";

/** The outlines of a terrain's features, for both soils and plants. The features plugin keeps them. */
export interface TerrainMarks extends MarkSource {
    /** What `MarkShares` needs for a rule in an area, or undefined if no feature matters there. A `texel` of 0 is exact. */
    cutForPlants(rule: MarkRule, area: Area, texel: number): MarkFields | undefined;
}
