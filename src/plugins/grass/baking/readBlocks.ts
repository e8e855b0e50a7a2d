import type { SoilPlan } from "../../../core/soil/soilPlan.js";
import type { BlockEditor } from "../../../core/voxel/blockEditor.js";
import { PALETTE_ROW } from "../../../core/voxel/blockFormat.js";
import { bakePalette } from "../../../core/voxel/blockTypes.js";
import type { ExactBlocks } from "../../../core/voxel/exactBlocks.js";
import { AIR } from "../../../core/voxel/volume.js";
import type { BlocksJob } from "./bakeBlocks.js";
import { TILE_TEXELS, withBorder, type TileRequest } from "./tileLayout.js";

/** Blocks with such names are the crowns of trees. Grass grows under them, and not on them. */
const FOLIAGE = /lea(f|ves)|needles|foliage/i;

/** Finds the highest block under each of a tile's texels, once those blocks have been generated. */
export async function readBlocksAsync(request: TileRequest, plan: SoilPlan, { blocks, types }: BlockEditor): Promise<BlocksJob> {
    const area = withBorder(request.area);
    const stepX = area.width / TILE_TEXELS;
    const stepZ = area.depth / TILE_TEXELS;
    const isSeeThrough = [true, ...types.map(({ name = "" }) => FOLIAGE.test(name))];
    const ids = new Uint8Array(TILE_TEXELS ** 2);
    const tops = new Float32Array(ids.length);
    const topAt = (column: number, row: number): number =>
        findTop(blocks, Math.floor(area.x + column * stepX), Math.floor(area.z + row * stepZ), isSeeThrough);

    const hold = blocks.hold();
    try {
        hold.moveTo(area.x + area.width / 2, area.z + area.depth / 2, Math.hypot(area.width, area.depth) / 2);
        await hold.whenReadyAsync();
        for (let at = 0; at < ids.length; at++) {
            const column = at % TILE_TEXELS;
            const row = Math.floor(at / TILE_TEXELS);
            const top = topAt(column + 0.5, row + 0.5);
            if (Number.isNaN(top)) continue;
            // Where the blocks are so small that a cell spans several, it must be level from corner to corner.
            const isLevelAt = (corner: number): boolean =>
                topAt(column + 0.01 + 0.98 * (corner & 1), row + 0.01 + 0.98 * (corner >> 1)) === top;
            if (Math.max(stepX, stepZ) > 1.5 && ![0, 1, 2, 3].every(isLevelAt)) continue;
            const id = blocks.get(
                Math.floor(area.x + (column + 0.5) * stepX),
                top - 1,
                Math.floor(area.z + (row + 0.5) * stepZ),
            )!;
            ids[at] = request.isGrassy[types[id - 1].soils[0]] ? id : AIR;
            tops[at] = top;
        }
    } finally {
        hold.release();
    }
    const { pixels, columns } = bakePalette([...types], plan.looks).images.blocks;
    const colors = pixels.slice(4 * columns * PALETTE_ROW.color, 4 * columns * (PALETTE_ROW.color + 1));
    return { ...request, ids, tops, colors };
}

/** The height of the top of a column's highest block that is not foliage, or NaN if it has none. */
function findTop(blocks: ExactBlocks, x: number, z: number, isSeeThrough: boolean[]): number {
    const stack = blocks.stackAt(x, z);
    for (let top = blocks.topOf(x, z); top > blocks.layers.minY; top--) {
        if (!isSeeThrough[blocks.get(x, top - 1, z, stack) ?? AIR]) return top;
    }
    return NaN;
}
