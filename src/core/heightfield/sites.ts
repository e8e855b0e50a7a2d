import { BLOCK_SIDE, type BlockValues, type PlaceBlock } from "../soil/placeBlock.js";
import type { SoilMixer } from "../soil/soilMixer.js";
import type { SampleWindow, Samples } from "./lattice.js";
import { resample, type PageGrid } from "./pageGrid.js";
import { bendsOf, reliefOf } from "./relief.js";
import { scratch } from "./scratch.js";

/** Curvature is measured over at least this many metres each way, so that it finds gullies and ridges and not pebbles. */
const CURVATURE_REACH = 4;

/** The ground at each texel of a page. All instances share their arrays, so only the newest can be used. */
export class Sites {
    public readonly heights: Float32Array;
    /** Rise per metre along x and z. */
    public readonly slopeX: Float32Array;
    public readonly slopeZ: Float32Array;
    /** Metres between texels. */
    public readonly spacing: number;
    private readonly _flow: Float32Array | undefined;
    private readonly _sediment: Float32Array | undefined;
    private readonly _measureBends: () => Float32Array;

    public constructor(
        public readonly grid: PageGrid,
        area: SampleWindow,
        samples: Samples,
    ) {
        const { lattice } = grid;
        const relief = reliefOf(samples, area, lattice);
        const across = area.columns.length;
        const atSamples = grid.taps(area, false);
        const atCells = grid.taps(area, true);
        const fromSamples = (name: string, field: Float32Array | Uint8Array): Float32Array =>
            resample(field, across, atSamples, scratch(name, grid.size * grid.size));
        const fromCells = (name: string, field: Float32Array): Float32Array =>
            resample(field, across - 1, atCells, scratch(name, grid.size * grid.size));
        this.heights = fromSamples("heights", relief.heights);
        this.slopeX = fromCells("slopes x", relief.slopeX);
        this.slopeZ = fromCells("slopes z", relief.slopeZ);
        this._flow = samples.flow && fromSamples("flow", samples.flow);
        this._sediment = samples.sediment && fromSamples("sediment", samples.sediment);
        this.spacing = grid.cellsPerTexel * Math.max(lattice.cellX, lattice.cellZ);
        const reach = curvatureReach(lattice.cellX, grid.cellsPerTexel);
        this._measureBends = () => fromCells("bends", bendsOf(relief, area, lattice, reach));
    }

    /** Runs the mixer for each block of texels. `visit` is given the index in the page of the block's first texel. */
    public mix(mixer: SoilMixer, visit?: (first: number) => void): void {
        const { grid } = this;
        const { block, needs } = mixer;
        const { site } = block;
        const bends = needs[2] ? this._measureBends() : undefined;
        const firstColumn = firstBlockOf(grid, grid.square.column);
        for (let row = firstBlockOf(grid, grid.square.row); row < grid.size; row += BLOCK_SIDE) {
            for (let column = firstColumn; column < grid.size; column += BLOCK_SIDE) {
                const first = this._place(block, column, row);
                if (needs[0] || bends) this._readSlopes(block, first, bends);
                if (needs[1]) this._read(block, first, this.heights, 1, site[1]);
                if (needs[3] && this._flow) this._read(block, first, this._flow, 1 / 255, site[3]);
                if (needs[4] && this._sediment) this._read(block, first, this._sediment, 1 / 255, site[4]);
                mixer.mix();
                visit?.(first);
            }
        }
    }

    /** Lays a block over the page, from a column and row that may lie before the page's first. Returns its first texel. */
    private _place(block: PlaceBlock, column: number, row: number): number {
        const { size, cellsPerTexel, lattice } = this.grid;
        const left = Math.max(column, 0);
        const near = Math.max(row, 0);
        block.moveTo(this.grid.x(left), this.grid.z(near), this.spacing);
        if (size === 1) return 0;
        block.stepX = cellsPerTexel * lattice.cellX;
        block.stepZ = cellsPerTexel * lattice.cellZ;
        block.cutColumns = left - column;
        block.cutRows = near - row;
        block.columns = Math.min(column + BLOCK_SIDE, size) - left;
        block.rows = Math.min(row + BLOCK_SIDE, size) - near;
        block.count = block.columns * block.rows;
        return near * size + left;
    }

    private _read({ columns, rows }: PlaceBlock, first: number, field: Float32Array, scale: number, result: BlockValues): void {
        const { size } = this.grid;
        const { values } = result;
        for (let row = 0, place = 0; row < rows; row++) {
            for (let at = first + row * size, end = at + columns; at < end; at++) values[place++] = field[at] * scale;
        }
        result.measure(columns * rows);
    }

    private _readSlopes({ site, columns, rows }: PlaceBlock, first: number, bends: Float32Array | undefined): void {
        const { slopeX, slopeZ } = this;
        const { size } = this.grid;
        const degrees = site[0].values;
        const curvatures = site[2].values;
        for (let row = 0, place = 0; row < rows; row++) {
            for (let at = first + row * size, end = at + columns; at < end; at++, place++) {
                const squared = slopeX[at] * slopeX[at] + slopeZ[at] * slopeZ[at];
                degrees[place] = degreesOf(Math.sqrt(squared));
                // On a slope, the same change of gradient is a gentler bend.
                if (bends) curvatures[place] = bends[at] / (1 + squared);
            }
        }
        site[0].measure(columns * rows);
        if (bends) site[2].measure(columns * rows);
    }
}

/**
 * The texel, 0 or before, at which the first block starts. Blocks are fixed to the lattice, so that neighbouring pages and
 * touch-ups interpolate noise alike. They start half a block out, where a surface page's gutter does.
 */
function firstBlockOf({ cellsPerTexel, gutter }: PageGrid, cell: number): number {
    return 0 - ((Math.round(cell / cellsPerTexel) - gutter + BLOCK_SIDE / 2) & (BLOCK_SIDE - 1));
}

/** Cells each way over which curvature is measured. A window needs this margin beyond its page's texels, and one cell more. */
export function curvatureReach(cell: number, cellsPerTexel: number): number {
    return Math.max(cellsPerTexel, Math.min(Math.round(CURVATURE_REACH / cell), 4), 1);
}

const TABLE_STEPS_PER_RISE = 64;
const DEGREES = 180 / Math.PI;
const ARCTANGENTS = Float64Array.from({ length: 512 }, (_, step) => Math.atan(step / TABLE_STEPS_PER_RISE) * DEGREES);

/** The angle of a slope, to within 0.002 degrees. A table is several times faster than `Math.atan`. */
export function degreesOf(rise: number): number {
    const position = rise * TABLE_STEPS_PER_RISE;
    if (!(position < 511)) return Math.atan(rise) * DEGREES;
    const step = position | 0;
    return ARCTANGENTS[step] + (position - step) * (ARCTANGENTS[step + 1] - ARCTANGENTS[step]);
}
