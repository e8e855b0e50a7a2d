import { checkPositive } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";

const ENDLESS_VIEW_DISTANCE = 16000;
/** Beyond this many cells across a view, the tree would have more levels than is useful. */
const MAX_VIEW_CELLS = 2 ** 24;

/** The whole number of cells that comes nearest to a length. */
export function countCells(metres: number, cellSize: number): number {
    return Math.max(Math.round(metres / cellSize), 1);
}

/** Checks the `viewDistance` of a world that is `cells` across, and fills in its default. */
export function resolveViewDistance(given: number | undefined, cells: number, cellSize: number): number {
    const usual = cells === Infinity ? ENDLESS_VIEW_DISTANCE : Infinity;
    const viewDistance = given === undefined ? usual : given;
    checkPositive("viewDistance", viewDistance, cells < Infinity);
    if (Math.min(cells, viewDistance / cellSize) > MAX_VIEW_CELLS)
        throw new TerrainError(`A view can span at most ${MAX_VIEW_CELLS} cells: lower viewDistance or raise cellSize.`);
    return viewDistance;
}
