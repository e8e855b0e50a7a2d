// The normal and the open sky at a sample of an offset grid. The sky is found as in horizon-based ambient occlusion (Bavoil, Sainz
// and Dimitrov), by walking the grid along eight bearings. Horizons are measured from the tangent plane, so one that passes the
// normal is a roof: the walk has climbed a cliff and followed its overhang back.
import type { WindowPoints } from "./offsetGrid.js";

/** Four bearings across the grid. Each is walked both ways, which makes a slice through the hemisphere. */
const STEP_X = [1, 1, 0, -1];
const STEP_Z = [0, 1, 1, 1];
/** The steps that are read along a bearing. Only the finest window reads the first two, since it covers them for the next. */
const TAPS = Int32Array.of(1, 2, 3, 6);
const FINE_TAPS = 2;
/** The steps that a window must have round the samples that are shaded. */
export const SHADING_MARGIN = 8;
/** Each coarser window has this many times the stride of the last. */
export const WINDOW_RATIO = 4;
/** A ceiling faces little sky, so what it sees is compared with at least this share of its hemisphere. */
const LEAST_SKY = 1 / 3;
/** The light that the ground bounces up to a ceiling, as a share of the sky's. */
const BOUNCE = 0.3;

export class PointShading {
    private readonly _alongColumns = new Float64Array(3);
    private readonly _alongRows = new Float64Array(3);
    private readonly _normal = new Float64Array(3);
    private readonly _tangent = new Float64Array(3);
    private readonly _openAxis = new Float64Array(3);
    private readonly _horizons = new Float64Array(2);
    private readonly _starts: Int32Array;
    private readonly _fine: WindowPoints;

    /**
     * @param _windows The finest first. Their smoothing is added to their positions, in place.
     * @param _normalSteps A normal is taken from the samples this many steps away.
     */
    public constructor(
        private readonly _windows: WindowPoints[],
        private readonly _normalSteps: number,
    ) {
        this._fine = _windows[0];
        this._starts = new Int32Array(_windows.length);
        for (const { positions, smoothing } of _windows) {
            for (let sample = 0; smoothing && sample < smoothing.length; sample++) positions[3 * sample + 1] += smoothing[sample];
        }
    }

    /** Writes three bytes of `normals` and four of `sky`, from `at`. `x` and `z` are steps in the finest window. */
    public write(x: number, z: number, normals: Int8Array, sky: Int8Array | undefined, at: number): void {
        const { _alongColumns: u, _alongRows: v, _normal: normal } = this;
        const centre = 3 * (z * this._fine.across + x);
        this._readTangent(centre, 3 * this._normalSteps, u);
        this._readTangent(centre, 3 * this._normalSteps * this._fine.across, v);
        normal[0] = v[1] * u[2] - v[2] * u[1];
        normal[1] = v[2] * u[0] - v[0] * u[2];
        normal[2] = v[0] * u[1] - v[1] * u[0];
        writeDirection(normalise(normal), normals, at);
        if (sky) this._writeSky(x, z, sky, at);
    }

    /** A neighbour that is a hole is replaced by the sample itself. */
    private _readTangent(centre: number, step: number, result: Float64Array): void {
        const { positions } = this._fine;
        const ahead = Number.isNaN(positions[centre + step + 1]) ? centre : centre + step;
        const behind = Number.isNaN(positions[centre - step + 1]) ? centre : centre - step;
        for (let axis = 0; axis < 3; axis++) result[axis] = positions[ahead + axis] - positions[behind + axis];
    }

    /**
     * A direction in a slice is given as the cosine of its angle from the tangent, times that cosine's size. It runs from 1 ahead
     * to -1 behind, and the light that comes from between two directions is in proportion to their difference.
     */
    private _writeSky(x: number, z: number, sky: Int8Array, at: number): void {
        const { _normal: normal, _tangent: tangent, _openAxis: openAxis } = this;
        let open = 0;
        let unblocked = 0;
        let roof = 0;
        this._findStarts(x, z);
        // The normal stands in for the axis where nothing is open.
        for (let axis = 0; axis < 3; axis++) openAxis[axis] = 0.1 * normal[axis];
        for (let slice = 0; slice < STEP_X.length; slice++) {
            for (let axis = 0; axis < 3; axis++)
                tangent[axis] = STEP_X[slice] * this._alongColumns[axis] + STEP_Z[slice] * this._alongRows[axis];
            normalise(tangent);
            const level = (normal[1] * Math.abs(normal[1])) / (normal[1] ** 2 + tangent[1] ** 2 + 1e-12);
            const skyAhead = tangent[1] < 0 ? level : 1;
            const skyBehind = tangent[1] < 0 ? -1 : -level;
            this._findHorizons(slice);
            const horizonAhead = this._horizons[0];
            const horizonBehind = this._horizons[1];
            roof = Math.max(roof, -horizonAhead, -horizonBehind);
            const ahead = Math.min(skyAhead, horizonAhead);
            const behind = Math.max(skyBehind, -horizonBehind);
            const light = Math.max(ahead - behind, 0) / 2;
            open += light;
            unblocked += (skyAhead - skyBehind) / 2;
            const cosine = (signedRoot(ahead) + signedRoot(behind)) / 2;
            const sine = Math.sqrt(Math.max(1 - cosine * cosine, 0));
            for (let axis = 0; axis < 3; axis++) openAxis[axis] += light * (cosine * tangent[axis] + sine * normal[axis]);
        }
        writeDirection(normalise(openAxis), sky, at);
        // A walk along the foot of a cliff never meets the roof, so a floor loses more light the farther a roof reaches over it.
        open *= 1 - Math.sqrt(roof) * Math.max(normal[1], 0);
        const share = open / Math.max(unblocked, LEAST_SKY * STEP_X.length) + BOUNCE * Math.max(-normal[1], 0);
        sky[at + 3] = Math.round(127 * Math.min(share, 1));
    }

    /** Finds where the sample is, and the nearest one in each coarser window. */
    private _findStarts(x: number, z: number): void {
        const fine = this._fine;
        for (let index = 0; index < this._windows.length; index++) {
            const { column, row, stride, across } = this._windows[index];
            const nearestX = Math.floor((fine.column + x * fine.stride - column) / stride + 0.5);
            const nearestZ = Math.floor((fine.row + z * fine.stride - row) / stride + 0.5);
            this._starts[index] = 3 * (nearestZ * across + nearestX);
        }
    }

    /** Writes the directions of the highest ground along a slice's bearing and against it. Each is 1 if there is none. */
    private _findHorizons(slice: number): void {
        const { _normal: normal, _tangent: tangent, _starts: starts, _horizons: horizons } = this;
        const x = this._fine.positions[starts[0]];
        const y = this._fine.positions[starts[0] + 1];
        const z = this._fine.positions[starts[0] + 2];
        const normalX = normal[0];
        const normalY = normal[1];
        const normalZ = normal[2];
        for (let side = 0; side < 2; side++) {
            const sign = 1 - 2 * side;
            let blocked = 0;
            for (let index = 0; index < starts.length; index++) {
                const { positions, across } = this._windows[index];
                const step = (3 * sign * (STEP_Z[slice] * across + STEP_X[slice])) | 0;
                for (let tap = index === 0 ? 0 : FINE_TAPS; tap < TAPS.length; tap++) {
                    const from = starts[index] + Math.imul(TAPS[tap], step);
                    const dx = positions[from] - x;
                    const dy = positions[from + 1] - y;
                    const dz = positions[from + 2] - z;
                    const rise = dx * normalX + dy * normalY + dz * normalZ;
                    // A hole gives NaN, and so hides no sky.
                    if (!(rise > 0)) continue;
                    const ahead = sign * (dx * tangent[0] + dy * tangent[1] + dz * tangent[2]);
                    const covered = rise * rise + (ahead < 0 ? 2 * ahead * ahead : 0);
                    const squaredDistance = dx * dx + dy * dy + dz * dz;
                    if (covered > blocked * squaredDistance) blocked = covered / squaredDistance;
                }
            }
            horizons[side] = 1 - blocked;
        }
    }
}

/** In a subdivided grid, a normal reaches a cell of the heightmap each way, so that those cells do not show as facets. */
export function normalStepsOf(subdivision: number): number {
    return Math.min(subdivision, SHADING_MARGIN);
}

function signedRoot(value: number): number {
    return value < 0 ? -Math.sqrt(-value) : Math.sqrt(value);
}

/** A vector of no length becomes the upward one. */
function normalise(vector: Float64Array): Float64Array {
    const length = Math.sqrt(vector[0] ** 2 + vector[1] ** 2 + vector[2] ** 2);
    for (let axis = 0; axis < 3; axis++) vector[axis] = length > 0 ? vector[axis] / length : Number(axis === 1);
    return vector;
}

function writeDirection(direction: Float64Array, result: Int8Array, at: number): void {
    for (let axis = 0; axis < 3; axis++) result[at + axis] = Math.round(127 * direction[axis]);
}
