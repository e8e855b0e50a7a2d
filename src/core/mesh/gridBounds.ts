import { Box, type Extent } from "../box.js";
import { gridOver } from "./meshData.js";

/** The steps of the 16-bit grid that may be used. The rest allow for rounding. */
const USABLE_STEPS = 65000;
/** The most room on each side, as a fraction of the grid's length. */
const MOST_ROOM = 1 / 8;

/**
 * Grows a mesh's bounds into the part of its 16-bit grid that it does not use. The grid's step stays the same. Sculpting can then
 * move ground out of the bounds without moving the grid, which would mean building every chunk again.
 */
export function withRoomToSculpt(bounds: Extent): Box {
    const step = gridOver(bounds)?.step ?? 0;
    const length = USABLE_STEPS * step;
    const roomFor = (size: number): number => Math.min(Math.max((length - size) / 2, 0), MOST_ROOM * length);
    const { minX, minY, minZ, maxX, maxY, maxZ } = bounds;
    const x = roomFor(maxX - minX);
    const y = roomFor(maxY - minY);
    const z = roomFor(maxZ - minZ);
    const grown = new Box(minX - x, minY - y, minZ - z, maxX + x, maxY + y, maxZ + z);
    return gridOver(grown)?.step === step ? grown : new Box().copyFrom(bounds);
}

/** Whether the grid over `whole` reaches all of `bounds`. A mesh that is drawn from floats has no grid to leave. */
export function gridHolds(whole: Extent, { minX, minY, minZ, maxX, maxY, maxZ }: Extent): boolean {
    const grid = gridOver(whole);
    if (!grid) return true;
    const [x, y, z] = grid.origin;
    return minX >= x && minY >= y && minZ >= z && Math.max(maxX - x, maxY - y, maxZ - z) <= 0xffff * grid.step;
}
