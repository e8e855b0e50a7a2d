// Chooses the fields that scatter, grass and far woods need.
import type { MarkRule } from "../../../core/scatter/markRule.js";
import { PLANT_AXIS, reachOfBand } from "../../../core/scatter/markShares.js";
import type { GroundMark } from "../../../core/soil/groundMark.js";
import type { FieldWriter } from "./fieldWriter.js";

/** Boughs may hang over water, so a foot keeps at most this many metres from it. */
const SHORE_CLEARANCE = 0.5;

export function addPlantFields(writer: FieldWriter, rule: MarkRule, widestEdge: number): void {
    const { area, road, water, clearance = 0 } = rule;
    writer.startField({ axis: PLANT_AXIS.obstacles });
    for (const outline of writer.outlinesWithin(clearance + writer.texel)) {
        const margin = marginRound(outline.mark.role, rule);
        if (margin !== undefined) writer.addShape(outline, writer.coverageOf(outline, margin, 0));
    }
    if (road) writer.addDistances(PLANT_AXIS.road, "road", reachOfBand(road) + writer.texel);
    if (water) writer.addDistances(PLANT_AXIS.water, "water", reachOfBand(water) + writer.texel);
    if (area !== undefined) writer.addAreas(PLANT_AXIS.area, area, 0, widestEdge);
}

/** Metres that plants keep from a mark, or undefined if they may stand in it. A distance that the user gives replaces the margin. */
function marginRound(role: GroundMark["role"], { avoid, road, water, clearance = 0 }: MarkRule): number | undefined {
    if (role === "bridge") return clearance > 0 && avoid.includes("road") ? clearance : undefined;
    if (role === "low bridge") return avoid.includes("road") ? clearance : undefined;
    if (role === "area" || !avoid.includes(role)) return undefined;
    if (role === "water") return water ? 0 : Math.min(clearance, SHORE_CLEARANCE);
    return role === "road" && road ? 0 : clearance;
}
