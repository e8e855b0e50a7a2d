// The water field is a clipmap: square windows of texels round a camera, each twice as wide as the one before.
import type { Ground } from "../../../core/ground/ground.js";
import type { GroundBox } from "../../../terrain/groundChangeNotifier.js";

/** Texels along the side of a window. */
export const WINDOW_SIZE = 256;
/** Shaders read a window up to this many of its texels from the camera. The rest is slack, for the camera to move in. */
export const WINDOW_REACH = 88;
/** Texels kept clear at the rim of a window, for filtering. */
export const WINDOW_RIM = 2;
const MAX_WINDOWS = 10;
/** Ground with no grid of its own has this many of the finest texels across it. */
const TEXELS_ACROSS_MESH = 2000;

/** Texel (column, row) of the finest window lies at `originX + column * texelX`, `originZ + row * texelZ`. */
export interface FieldLayout {
    originX: number;
    originZ: number;
    texelX: number;
    texelZ: number;
    windowCount: number;
    /** Texels along the ground's sides. Undefined if it is endless; otherwise the coarsest window covers it all, and never moves. */
    span: { columns: number; rows: number } | undefined;
    /** Samples of a heightfield from one texel to the next. */
    cellsPerTexel: number;
}

/** Where a window lies. `column` and `row` are its first texel, counted in its own texels, which are `stride` of the finest. */
export interface FieldWindow {
    stride: number;
    column: number;
    row: number;
}

export function layoutFor({ area, cellSize, heights, chunks }: Ground): FieldLayout {
    const meshTexel = area ? Math.max(area.width, area.depth) / TEXELS_ACROSS_MESH : 1;
    const cell = (heights && cellSize) ?? { x: meshTexel, z: meshTexel };
    const leastStride = area
        ? Math.max(area.width / cell.x, area.depth / cell.z) / (WINDOW_SIZE - 2 * WINDOW_RIM)
        : chunks.viewDistance / Math.min(cell.x, cell.z) / WINDOW_REACH;
    const doublings = Math.max(Math.ceil(Math.log2(leastStride)), 0);
    const windowCount = Math.min(doublings + 1, MAX_WINDOWS);
    const cellsPerTexel = 2 ** (doublings + 1 - windowCount);
    const texelX = cell.x * cellsPerTexel;
    const texelZ = cell.z * cellsPerTexel;
    // Blocks are sampled at their middles.
    const endlessOrigin = heights ? 0 : 0.5;
    return {
        originX: area?.x ?? endlessOrigin,
        originZ: area?.z ?? endlessOrigin,
        texelX,
        texelZ,
        windowCount,
        span: area && { columns: area.width / texelX, rows: area.depth / texelZ },
        cellsPerTexel,
    };
}

/** From a window's first texel to its last, in the terrain's space. */
export function boundsOf({ originX, originZ, texelX, texelZ }: FieldLayout, { stride, column, row }: FieldWindow): GroundBox {
    return {
        minX: originX + column * stride * texelX,
        minZ: originZ + row * stride * texelZ,
        maxX: originX + (column + WINDOW_SIZE - 1) * stride * texelX,
        maxZ: originZ + (row + WINDOW_SIZE - 1) * stride * texelZ,
    };
}
