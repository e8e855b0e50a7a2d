import type { Lattice, Samples } from "../../core/heightfield/lattice.js";

const STEP_X = [1, 1, 0, -1, -1, -1, 0, 1];
const STEP_Z = [0, 1, 1, 1, 0, -1, -1, -1];
/** The distances, in samples, at which the horizon is searched for in each direction. */
const DISTANCES = Int32Array.of(1, 2, 4, 7, 13, 24, 44, 80, 150, 280, 520, 1000);

/** Computes the normal and the sky cone at a sample. They do not depend on the tile, so all levels and neighbours agree. */
export class SampleShading {
    private readonly _heights: Float32Array;
    private readonly _across: number;
    /** Metres in one step along each bearing. */
    private readonly _runs: Float64Array;

    public constructor(
        private readonly _lattice: Lattice,
        private readonly _samples: Samples,
    ) {
        this._heights = _samples.heights;
        this._across = (_lattice.lastColumn + 1) | 0;
        this._runs = Float64Array.from(STEP_X, (x, bearing) => Math.hypot(x * _lattice.cellX, STEP_Z[bearing] * _lattice.cellZ));
    }

    /** Writes three bytes of `normals` and four of `sky`, from `at`. */
    public write(column: number, row: number, normals: Int8Array, sky: Int8Array | undefined, at: number): void {
        const { cellX, cellZ, lastColumn, lastRow } = this._lattice;
        const sample = (row * this._across + column) | 0;
        const slopeX = this._rise(sample, 1, column, lastColumn) / cellX;
        const slopeZ = this._rise(sample, this._across, row, lastRow) / cellZ;
        writeDirection(-slopeX, 1, -slopeZ, normals, at);
        if (!sky) return;

        const heights = this._heights;
        const height = this._smoothedHeight(sample);
        let open = 0;
        let openOnPlane = 0;
        let x = 0;
        let y = 0;
        let z = 0;
        for (let bearing = 0; bearing < STEP_X.length; bearing++) {
            const stepX = STEP_X[bearing];
            const stepZ = STEP_Z[bearing];
            const run = this._runs[bearing];
            const room = Math.min(stepsToEdge(stepX, column, lastColumn), stepsToEdge(stepZ, row, lastRow));
            const stride = stepZ * this._across + stepX;
            const tilt = Math.max(slopeX * stepX * cellX + slopeZ * stepZ * cellZ, 0) / run;
            let steepest = tilt * run;
            for (let index = 0; index < DISTANCES.length && DISTANCES[index] <= room; index++) {
                const reach = DISTANCES[index];
                // Use smoothed heights only nearby, where terracing matters. A hole is NaN and fails the comparison, so it hides
                // no sky.
                const rise =
                    (index < 3 ? this._smoothedHeight(sample + stride * reach) : heights[sample + stride * reach]) - height;
                if (rise > steepest * reach) steepest = rise / reach;
            }
            const share = 1 - steepest / Math.sqrt(run * run + steepest * steepest);
            open += share;
            openOnPlane += 1 - tilt / Math.sqrt(1 + tilt * tilt);
            // Find the direction that halves this bearing's open sky by solid angle.
            const up = 1 - share / 2;
            const out = (share * Math.sqrt(1 - up * up)) / run;
            x += out * stepX * cellX;
            y += share * up;
            z += out * stepZ * cellZ;
        }
        writeDirection(x, y, z, sky, at);
        sky[at + 3] = Math.round((127 * open) / openOnPlane);
    }

    private _smoothedHeight(sample: number): number {
        const { smoothing, smoothingUnit } = this._samples;
        return smoothing ? this._heights[sample] + smoothing[sample] * smoothingUnit! : this._heights[sample];
    }

    /** The change in height over one step, in metres, from whichever of the two neighbours exist. */
    private _rise(sample: number, stride: number, index: number, last: number): number {
        const here = this._smoothedHeight(sample);
        const behind = index > 0 ? here - this._smoothedHeight(sample - stride) : NaN;
        const ahead = index < last ? this._smoothedHeight(sample + stride) - here : NaN;
        return Number.isNaN(behind + ahead) ? behind || ahead || 0 : (behind + ahead) / 2;
    }
}

function stepsToEdge(step: number, index: number, last: number): number {
    return step > 0 ? last - index : step < 0 ? index : 2 ** 20;
}

function writeDirection(x: number, y: number, z: number, result: Int8Array, at: number): void {
    const scale = 127 / Math.sqrt(x * x + y * y + z * z);
    result[at] = Math.round(x * scale);
    result[at + 1] = Math.round(y * scale);
    result[at + 2] = Math.round(z * scale);
}
