// Over a block, each octave of noise is read on the coarsest grid that shows it well, and is interpolated from there. Each grid
// starts from the sum of the coarser octaves.
import { valueNoise } from "../generation/valueNoise.js";
import type { Octave, PatchNoise } from "./patchNoise.js";
import { BLOCK_SIDE, type PlaceBlock } from "./placeBlock.js";

/** Square grids of points over a whole block, with its far edges. They take turns as the coarser and the finer. */
const GRIDS = [0, 1].map(() => new Float64Array((BLOCK_SIDE + 1) ** 2));

/** Fills a noise's `values` for a block, and sets a range that holds them. */
export function interpolateNoise(noise: PatchNoise, block: PlaceBlock): void {
    const octaves = noise.octavesFor(block.spacing);
    // A point at or below this cannot reach the noise's floor with the octaves that are still to come.
    let hopeless = noise.floor;
    for (const { weight } of octaves) hopeless -= weight;
    let turn = 0;
    let cells = 1;
    GRIDS[turn].fill(0, 0, 4);
    for (const octave of octaves) {
        // The error of interpolation grows with the weight, and with the square of a cell's side.
        const widest = octave.size * Math.sqrt(noise.tolerance / octave.weight);
        for (; cells < BLOCK_SIDE && BLOCK_SIDE * block.spacing > cells * widest; cells *= 2) {
            halveCells(GRIDS[turn], cells, GRIDS[1 - turn]);
            turn = 1 - turn;
        }
        // Only the finest grid can skip points, since the others are interpolated.
        addOctave(octave, block, GRIDS[turn], cells, cells === BLOCK_SIDE ? hopeless : -Infinity);
        hopeless += octave.weight;
    }
    noise.measure((cells + 1) ** 2, GRIDS[turn]);
    interpolate(GRIDS[turn], cells, block, noise.values);
}

/** Adds an octave to the points of a grid that are above `floor`. */
function addOctave(octave: Octave, block: PlaceBlock, grid: Float64Array, cells: number, floor: number): void {
    const { cosine, sine, weight, seed } = octave;
    const left = block.x - block.cutColumns * block.stepX;
    const near = block.z - block.cutRows * block.stepZ;
    const cellX = (block.stepX * BLOCK_SIDE) / cells;
    const cellZ = (block.stepZ * BLOCK_SIDE) / cells;
    for (let row = 0, at = 0; row <= cells; row++) {
        const z = near + row * cellZ;
        let u = cosine * left + sine * z;
        let v = cosine * z - sine * left;
        for (let column = 0; column <= cells; column++, at++) {
            if (grid[at] > floor) grid[at] += weight * valueNoise(u, v, seed);
            u += cosine * cellX;
            v -= sine * cellX;
        }
    }
}

/** Interpolates a grid of `cells` a side to one of twice as many. */
function halveCells(coarse: Float64Array, cells: number, fine: Float64Array): void {
    for (let row = 0, at = 0; row <= 2 * cells; row++) {
        const near = (row >> 1) * (cells + 1);
        const far = ((row + 1) >> 1) * (cells + 1);
        let left = 0.5 * (coarse[near] + coarse[far]);
        fine[at++] = left;
        for (let column = 1; column <= cells; column++) {
            const right = 0.5 * (coarse[near + column] + coarse[far + column]);
            fine[at++] = 0.5 * (left + right);
            fine[at++] = right;
            left = right;
        }
    }
}

/** Interpolates a grid to the places of a block. */
function interpolate(grid: Float64Array, cells: number, block: PlaceBlock, values: Float64Array): void {
    const { columns, rows, cutColumns, cutRows } = block;
    const pitch = (BLOCK_SIDE / cells) | 0;
    const perPlace = 1 / pitch;
    for (let row = 0; row < rows; row++) {
        const down = (cutRows + row) * perPlace;
        const v = down - (down | 0);
        let point = (down | 0) * (cells + 1);
        let right = grid[point] + v * (grid[point + cells + 1] - grid[point]);
        for (let column = -cutColumns, start = row * columns; column < columns;) {
            let value = right;
            point++;
            right = grid[point] + v * (grid[point + cells + 1] - grid[point]);
            const rise = (right - value) * perPlace;
            for (const end = column + pitch; column < end; column++, value += rise)
                if (column >= 0 && column < columns) values[start + column] = value;
        }
    }
}
