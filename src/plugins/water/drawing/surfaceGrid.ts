// The surface of lakes and rivers is one sheet on the ground's own grid, cut into tiles. Since no two bodies have a surface of
// their own, nothing is blended twice where they meet, and no gap can open between them.
import type { GroundBox } from "../../../terrain/groundChangeNotifier.js";
import type { FieldLayout } from "../field/fieldLayout.js";
import { createWaterSample } from "../waterBody.js";
import type { WaterBodies } from "../waterBodies.js";

/** Cells along the side of a tile. */
export const TILE_CELLS = 128;
export const TILE_SIDE = TILE_CELLS + 1;
/** Where the ground's cells are smaller than this many metres, the surface skips some of its samples. */
const LEAST_STEP = 0.9;

/** Vertex (column, row) stands at `originX + column * stepX`, `originZ + row * stepZ`. */
export interface SurfaceGrid {
    readonly originX: number;
    readonly originZ: number;
    readonly stepX: number;
    readonly stepZ: number;
    /** The ground's extent, outside which there is no inland water. */
    readonly lastColumn: number;
    readonly lastRow: number;
    readonly first: number;
}

export function surfaceGridOf({ originX, originZ, texelX, texelZ, cellsPerTexel, span }: FieldLayout): SurfaceGrid {
    const cell = Math.min(texelX, texelZ) / cellsPerTexel;
    const stride = 2 ** Math.min(Math.max(Math.ceil(Math.log2(LEAST_STEP / cell)), 0), 2) / cellsPerTexel;
    return {
        originX,
        originZ,
        stepX: stride * texelX,
        stepZ: stride * texelZ,
        first: span ? 0 : -Infinity,
        lastColumn: span ? Math.round(span.columns / stride) : Infinity,
        lastRow: span ? Math.round(span.rows / stride) : Infinity,
    };
}

export function boundsOfTile({ originX, originZ, stepX, stepZ }: SurfaceGrid, tileX: number, tileZ: number): GroundBox {
    const minX = originX + tileX * TILE_CELLS * stepX;
    const minZ = originZ + tileZ * TILE_CELLS * stepZ;
    return { minX, minZ, maxX: minX + TILE_CELLS * stepX, maxZ: minZ + TILE_CELLS * stepZ };
}

/** The water at each vertex of a tile, row by row. */
export interface TileSamples {
    /** NaN where no body covers the vertex. */
    readonly levels: Float32Array;
    /** The flow's x, the rapids, the flow's z and the depth. */
    readonly motions: Float32Array;
}

/** Every tile is sampled into these, so the result lasts only until the next call. */
let scratch: TileSamples | undefined;

export function sampleTile(bodies: WaterBodies, grid: SurfaceGrid, tileX: number, tileZ: number): TileSamples {
    scratch ??= { levels: new Float32Array(TILE_SIDE ** 2), motions: new Float32Array(4 * TILE_SIDE ** 2) };
    const { levels, motions } = scratch;
    levels.fill(NaN);
    motions.fill(0);
    const firstColumn = tileX * TILE_CELLS;
    const firstRow = tileZ * TILE_CELLS;
    const sample = createWaterSample();
    for (const { bounds } of bodies.touching(boundsOfTile(grid, tileX, tileZ))) {
        const left = Math.max(Math.ceil((bounds.minX - grid.originX) / grid.stepX), firstColumn, grid.first);
        const right = Math.min((bounds.maxX - grid.originX) / grid.stepX, firstColumn + TILE_CELLS, grid.lastColumn);
        const near = Math.max(Math.ceil((bounds.minZ - grid.originZ) / grid.stepZ), firstRow, grid.first);
        const far = Math.min((bounds.maxZ - grid.originZ) / grid.stepZ, firstRow + TILE_CELLS, grid.lastRow);
        for (let row = near; row <= far; row++) {
            for (let column = left; column <= right; column++) {
                const at = (row - firstRow) * TILE_SIDE + column - firstColumn;
                if (!Number.isNaN(levels[at])) continue;
                if (!bodies.sample(grid.originX + column * grid.stepX, grid.originZ + row * grid.stepZ, sample)) continue;
                levels[at] = sample.level;
                motions[4 * at] = sample.flowX;
                motions[4 * at + 1] = sample.rapids;
                motions[4 * at + 2] = sample.flowZ;
                motions[4 * at + 3] = sample.depth;
            }
        }
    }
    return scratch;
}
