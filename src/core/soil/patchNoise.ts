// Octaves of value noise. Over a block, each octave is read on the coarsest grid that shows it well, and is interpolated from
// there. Each grid starts from the sum of the coarser octaves.
import { detailWeight } from "../generation/arithmetic.js";
import { valueNoise } from "../generation/valueNoise.js";
import { BLOCK_SIDE, BlockValues, type PlaceBlock } from "./placeBlock.js";

const OCTAVE_RATIO = 2.7;
const OCTAVES = 3;
const FIRST_WEIGHT = 0.52;
const WEIGHT_RATIO = 0.56;
/** Square grids of points over a whole block, with its far edges. They take turns as the coarser and the finer. */
const GRIDS = [0, 1].map(() => new Float64Array((BLOCK_SIDE + 1) ** 2));

interface Octave {
    /** The octave's rotation, divided by its size. */
    cosine: number;
    sine: number;
    weight: number;
    /** The most that it and the finer octaves can add. */
    reach: number;
    seed: number;
    /** How many cells its grid has along a block: a power of two. */
    cells: number;
}

/**
 * Noise from -1 to 1, with patches about `size` metres across. Octaves that are too fine for the places' spacing are left out.
 */
export class PatchNoise extends BlockValues {
    /** Where a block's noise is certain to be below this, its finest octaves may be left out. */
    public floor = -Infinity;
    private _octaves: Octave[] = [];
    private _spacing = NaN;
    private _serial = -1;

    /**
     * `tolerance` is about the largest error that interpolation may make. A `blur` above 1 leaves out octaves as if the spacing
     * were that many times greater.
     */
    public constructor(
        private readonly _size: number,
        private readonly _seed: number,
        private readonly _tolerance = 0.05,
        private readonly _blur = 1,
    ) {
        super();
    }

    /** Returns the noise at one point, without interpolation. */
    public at(x: number, z: number, spacing = 0): number {
        this._weigh(spacing);
        let sum = 0;
        for (const { cosine, sine, weight, seed } of this._octaves)
            sum += weight * valueNoise(cosine * x + sine * z, cosine * z - sine * x, seed);
        return sum;
    }

    /** Fills `values`, and sets a range that holds them. Each instance must always be given the same `block` object. */
    public read(block: PlaceBlock): void {
        if (block.serial === this._serial) return;
        this._serial = block.serial;
        if (block.stepX === 0) {
            this.values[0] = this.at(block.x, block.z, block.spacing);
            return this.measure(1);
        }
        this._weigh(block.spacing);
        let turn = 0;
        let cells = 1;
        GRIDS[turn].fill(0, 0, 4);
        for (const octave of this._octaves) {
            for (; cells < octave.cells; cells *= 2) {
                halveCells(GRIDS[turn], cells, GRIDS[1 - turn]);
                turn = 1 - turn;
            }
            // Only the finest grid can skip points, since the others are interpolated.
            addOctave(octave, block, GRIDS[turn], cells, cells === BLOCK_SIDE ? this.floor - octave.reach : -Infinity);
        }
        this.measure((cells + 1) ** 2, GRIDS[turn]);
        interpolate(GRIDS[turn], cells, block, this.values);
    }

    private _weigh(spacing: number): void {
        if (spacing === this._spacing) return;
        this._spacing = spacing;
        this._octaves = [];
        let cosine = 1;
        let sine = 0;
        let size = this._size;
        let fullWeight = FIRST_WEIGHT;
        for (let seed = this._seed; seed < this._seed + OCTAVES; seed++) {
            const weight = fullWeight * detailWeight(2 * size, this._blur * spacing);
            if (weight === 0) break;
            // Each octave is rotated from the last, so that the lattice does not show.
            const nextCosine = 0.8 * cosine - 0.6 * sine;
            sine = 0.8 * sine + 0.6 * cosine;
            cosine = nextCosine;
            // The error of interpolation grows with the weight, and with the square of a cell's side.
            const widest = size * Math.sqrt(this._tolerance / weight);
            let cells = 1;
            while (cells < BLOCK_SIDE && BLOCK_SIDE * spacing > cells * widest) cells *= 2;
            for (const coarser of this._octaves) coarser.reach += weight;
            this._octaves.push({ cosine: cosine / size, sine: sine / size, weight, reach: weight, seed, cells });
            size /= OCTAVE_RATIO;
            fullWeight *= WEIGHT_RATIO;
        }
    }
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
