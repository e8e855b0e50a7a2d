import { interpolateNoise } from "../soil/blockNoise.js";
import { BLOCK_SIDE } from "../soil/placeBlock.js";
import type { SoilMixer } from "../soil/soilMixer.js";
import type { Square } from "./lattice.js";
import type { PageGrid } from "./pageGrid.js";
import type { Sites } from "./sites.js";

/**
 * Runs the mixer for each block of a page's texels, or only for those that touch some `parts`. `visit` is given the index in the
 * page of the block's first texel.
 */
export function mixPage(sites: Sites, mixer: SoilMixer, visit: (first: number) => void, parts?: Square[]): void {
    const { grid } = sites;
    const { size, square, cellsPerTexel, lattice } = grid;
    const { block } = mixer;
    block.interpolate = interpolateNoise;
    block.stepX = cellsPerTexel * lattice.cellX;
    block.stepZ = cellsPerTexel * lattice.cellZ;
    for (let row = firstBlockOf(grid, square.row); row < size; row += BLOCK_SIDE) {
        for (let column = firstBlockOf(grid, square.column); column < size; column += BLOCK_SIDE) {
            const isApart = (part: Square): boolean =>
                Math.max(part.column - column, part.row - row) >= BLOCK_SIDE ||
                Math.max(column - part.column, row - part.row) >= part.size;
            if (parts?.every(isApart)) continue;
            const left = Math.max(column, 0);
            const near = Math.max(row, 0);
            block.cutColumns = left - column;
            block.cutRows = near - row;
            block.columns = Math.min(column + BLOCK_SIDE, size) - left;
            block.rows = Math.min(row + BLOCK_SIDE, size) - near;
            block.count = block.columns * block.rows;
            visit(sites.mix(mixer, left, near));
        }
    }
}

/**
 * The texel, 0 or before, at which the first block starts. Blocks are fixed to the lattice, so that neighbouring pages and
 * touch-ups interpolate noise alike. They start half a block out, where a surface page's gutter does.
 */
function firstBlockOf({ cellsPerTexel, gutter }: PageGrid, cell: number): number {
    return 0 - ((Math.round(cell / cellsPerTexel) - gutter + BLOCK_SIDE / 2) & (BLOCK_SIDE - 1));
}
