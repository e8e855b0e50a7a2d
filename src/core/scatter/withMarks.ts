import type { PlacementRequest } from "./placement.js";
import type { TerrainMarks } from "./terrainMarks.js";

/** A copy of a request that carries the features which its rule asks about, as they are now. */
export function withMarks(request: PlacementRequest, marks: TerrainMarks | undefined): PlacementRequest {
    const { rule, area } = request;
    return { ...request, marks: rule.marks && marks?.cutForPlants(rule.marks, area, 0) };
}
