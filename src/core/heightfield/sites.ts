import type { SoilMixer } from "../soil/soilMixer.js";
import type { SampleWindow, Samples } from "./lattice.js";
import { resample, type PageGrid } from "./pageGrid.js";
import { reliefOf } from "./relief.js";

/** Curvature is measured over at least this many metres each way, so that it finds gullies and ridges and not pebbles. */
const CURVATURE_REACH = 4;
const DEGREES = 180 / Math.PI;

/** The ground at each texel of a page. */
export class Sites {
    public readonly heights: Float32Array;
    /** Rise per metre along x and z. */
    public readonly slopeX: Float32Array;
    public readonly slopeZ: Float32Array;
    /** Metres between texels. */
    public readonly spacing: number;
    private readonly _degrees: Float64Array;
    private readonly _curvature: Float32Array;
    private readonly _flow: Float32Array | undefined;
    private readonly _sediment: Float32Array | undefined;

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
        this.heights = resample(relief.heights, across, atSamples);
        this.slopeX = resample(relief.slopeX, across - 1, atCells);
        this.slopeZ = resample(relief.slopeZ, across - 1, atCells);
        this._flow = samples.flow && resample(samples.flow, across, atSamples);
        this._sediment = samples.sediment && resample(samples.sediment, across, atSamples);
        this.spacing = grid.cellsPerTexel * Math.max(lattice.cellX, lattice.cellZ);

        const reach = curvatureReach(lattice.cellX, grid.cellsPerTexel);
        const slopeAt = (slopes: Float32Array, x: number, z: number): Float32Array =>
            resample(slopes, across - 1, grid.taps(area, true, x, z));
        const west = slopeAt(relief.slopeX, -reach, 0);
        const east = slopeAt(relief.slopeX, reach, 0);
        const south = slopeAt(relief.slopeZ, 0, -reach);
        const north = slopeAt(relief.slopeZ, 0, reach);
        this._curvature = west;
        this._degrees = degreesOf(this.slopeX, this.slopeZ);
        for (let at = 0; at < west.length; at++) {
            const bend = (west[at] - east[at]) / lattice.cellX + (south[at] - north[at]) / lattice.cellZ;
            // On a slope, the same change of gradient is a gentler bend.
            west[at] = bend / (2 * reach * (1 + this.slopeX[at] ** 2 + this.slopeZ[at] ** 2));
        }
    }

    /** Runs the mixer for one texel. Those of a row must all be asked for, in order. */
    public mix(mixer: SoilMixer, column: number, row: number): void {
        const at = row * this.grid.size + column;
        const { site, place } = mixer;
        site[0] = this._degrees[at];
        site[1] = this.heights[at];
        site[2] = this._curvature[at];
        site[3] = this._flow ? this._flow[at] / 255 : 0;
        site[4] = this._sediment ? this._sediment[at] / 255 : 0;
        place.following = this.grid.size - 1 - column;
        place.stepX = this.grid.cellsPerTexel * this.grid.lattice.cellX;
        place.moveTo(this.grid.x(column), this.grid.z(row), this.spacing);
        mixer.mix();
    }
}

/** Cells each way over which curvature is measured. A window needs this margin beyond its page's texels, and one cell more. */
export function curvatureReach(cell: number, cellsPerTexel: number): number {
    return Math.max(cellsPerTexel, Math.min(Math.round(CURVATURE_REACH / cell), 4), 1);
}

function degreesOf(slopeX: Float32Array, slopeZ: Float32Array): Float64Array {
    const result = new Float64Array(slopeX.length);
    for (let at = 0; at < result.length; at++) result[at] = Math.atan(Math.sqrt(slopeX[at] ** 2 + slopeZ[at] ** 2)) * DEGREES;
    return result;
}
