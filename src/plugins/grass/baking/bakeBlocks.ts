import { TILE_CELLS, TILE_TEXELS, type BakedTile, type TileRequest } from "./tileLayout.js";
import { SHADING, TileWriter } from "./tileWriter.js";

export interface BlocksJob extends TileRequest {
    /** For each texel, the id of the block that grass would stand on, or 0. */
    ids: Uint8Array;
    /** For each texel, the height of that block's top. */
    tops: Float32Array;
    /** For each id, four bytes: the colour of its top, and its grain. */
    colors: Uint8Array;
}

export function bakeBlocks(job: BlocksJob): BakedTile | undefined {
    const { ids, tops, colors } = job;
    const writer = new TileWriter(job);
    const values = new Float64Array(SHADING.size).fill(128);
    values[SHADING.occlusion] = 255;
    for (let row = 0; row < TILE_TEXELS; row++) {
        for (let column = 0; column < TILE_TEXELS; column++) {
            const at = row * TILE_TEXELS + column;
            // A bare texel takes a grassy neighbour's shading, so that blending leaves full grass up to a block's edge.
            const id = ids[at] || findNeighbour(ids, column, row);
            values.set(colors.subarray(4 * id, 4 * id + 3), SHADING.color);
            values[SHADING.cover] = id > 0 ? 255 : 0;
            values[SHADING.grain] = colors[4 * id + 3];
            writer.setShading(column, row, values);
            const isCell = Math.min(column, row) >= 1 && Math.max(column, row) <= TILE_CELLS;
            if (isCell && ids[at] > 0) writer.setLevelCell(column - 1, row - 1, tops[at]);
        }
    }
    return writer.finish();
}

function findNeighbour(ids: Uint8Array, column: number, row: number): number {
    for (let v = Math.max(row - 1, 0); v < Math.min(row + 2, TILE_TEXELS); v++) {
        for (let u = Math.max(column - 1, 0); u < Math.min(column + 2, TILE_TEXELS); u++) {
            if (ids[v * TILE_TEXELS + u] > 0) return ids[v * TILE_TEXELS + u];
        }
    }
    return 0;
}
