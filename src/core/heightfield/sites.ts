import type { BlockValues, PlaceBlock } from "../soil/placeBlock.js";
import type { SoilMixer } from "../soil/soilMixer.js";
import type { SampleWindow, Samples } from "./lattice.js";
import { resample, type PageGrid } from "./pageGrid.js";
import { bendsOf, reliefOf } from "./relief.js";
import { scratch } from "./scratch.js";

/** Curvature is measured over at least this many metres each way, so that it finds gullies and ridges and not pebbles. */
const CURVATURE_REACH = 4;
const TABLE_STEPS_PER_RISE = 64;
const DEGREES = 180 / Math.PI;
const ARCTANGENTS = Float64Array.from({ length: 512 }, (_, step) => Math.atan(step / TABLE_STEPS_PER_RISE) * DEGREES);

/** The ground at each texel of a page. All instances share their arrays, so only the newest can be used. */
export class Sites {
    public readonly heights: Float32Array;
    /** Rise per metre along x and z. */
    public readonly slopeX: Float32Array;
    public readonly slopeZ: Float32Array;
    /** Metres between texels. Noise leaves out what is too fine for that. */
    public spacing: number;
    private readonly _flow: Float32Array | undefined;
    private readonly _sediment: Float32Array | undefined;
    private _bends: Float32Array | undefined;
    private readonly _bendReach: number;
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
        this._bendReach = reach * lattice.cellX;
        this._measureBends = () => fromCells("bends", bendsOf(relief, area, lattice, reach));
    }

    /** Runs the mixer for its block, laid over the page from a texel on. Returns that texel's index. */
    public mix(mixer: SoilMixer, column: number, row: number): number {
        const { grid } = this;
        const { block, needs } = mixer;
        const { site } = block;
        const first = row * grid.size + column;
        block.moveTo(grid.x(column), grid.z(row), this.spacing);
        block.bendReach = this._bendReach;
        if (needs[2]) this._bends ??= this._measureBends();
        if (needs[0] || needs[2]) this._readSlopes(block, first);
        if (needs[1]) this._read(block, first, this.heights, 1, site[1]);
        if (needs[3] && this._flow) this._read(block, first, this._flow, 1 / 255, site[3]);
        if (needs[4] && this._sediment) this._read(block, first, this._sediment, 1 / 255, site[4]);
        mixer.mix();
        return first;
    }

    private _read({ columns, rows }: PlaceBlock, first: number, field: Float32Array, scale: number, result: BlockValues): void {
        const { size } = this.grid;
        const { values } = result;
        for (let row = 0, place = 0; row < rows; row++) {
            for (let at = first + row * size, end = at + columns; at < end; at++) values[place++] = field[at] * scale;
        }
        result.measure(columns * rows);
    }

    private _readSlopes({ site, columns, rows }: PlaceBlock, first: number): void {
        const { slopeX, slopeZ, _bends: bends } = this;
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

/** Cells each way over which curvature is measured. A window needs this margin beyond its page's texels, and one cell more. */
export function curvatureReach(cell: number, cellsPerTexel: number): number {
    return Math.max(cellsPerTexel, Math.min(Math.round(CURVATURE_REACH / cell), 4), 1);
}

/** The angle of a slope, to within 0.002 degrees. A table is several times faster than `Math.atan`. */
export function degreesOf(rise: number): number {
    const position = rise * TABLE_STEPS_PER_RISE;
    if (!(position < 511)) return Math.atan(rise) * DEGREES;
    const step = position | 0;
    return ARCTANGENTS[step] + (position - step) * (ARCTANGENTS[step + 1] - ARCTANGENTS[step]);
}
