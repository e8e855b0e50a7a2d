// The normal and the open sky at a sample of an offset grid. The sky is found as in horizon-based ambient occlusion (Bavoil, Sainz
// and Dimitrov), by walking the grid along eight bearings. Horizons are measured from the tangent plane, so one that passes the
// normal is a roof: the walk has climbed a cliff and followed its overhang back.
import type { WindowPoints } from "./offsetGrid.js";

/** Four bearings across the grid. Each is walked both ways, which makes a slice through the hemisphere. */
const STEP_X = [1, 1, 0, -1];
const STEP_Z = [0, 1, 1, 1];
/** The steps that are read along a bearing, in the finest window and in each coarser one. */
const FINE_STEPS = [1, 2, 4, 7];
const COARSE_STEPS = [3, 4, 7];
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
        // The normal stands in for the axis where nothing is open.
        for (let axis = 0; axis < 3; axis++) openAxis[axis] = 0.1 * normal[axis];
        for (let slice = 0; slice < STEP_X.length; slice++) {
            for (let axis = 0; axis < 3; axis++)
                tangent[axis] = STEP_X[slice] * this._alongColumns[axis] + STEP_Z[slice] * this._alongRows[axis];
            normalise(tangent);
            const level = (normal[1] * Math.abs(normal[1])) / (normal[1] ** 2 + tangent[1] ** 2 + 1e-12);
            const skyAhead = tangent[1] < 0 ? level : 1;
            const skyBehind = tangent[1] < 0 ? -1 : -level;
            const horizonAhead = this._findHorizon(x, z, slice, 1);
            const horizonBehind = this._findHorizon(x, z, slice, -1);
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

    /** The direction of the highest ground along a slice's bearing, or against it if `sign` is -1. It is 1 if there is none. */
    private _findHorizon(x: number, z: number, slice: number, sign: number): number {
        const { _normal: normal, _tangent: tangent, _fine: fine } = this;
        const centre = 3 * (z * fine.across + x);
        let horizon = 1;
        for (let index = 0; index < this._windows.length; index++) {
            const { positions, column, row, stride, across } = this._windows[index];
            const nearestX = Math.round((fine.column + x * fine.stride - column) / stride);
            const nearestZ = Math.round((fine.row + z * fine.stride - row) / stride);
            const step = sign * (STEP_Z[slice] * across + STEP_X[slice]);
            for (const steps of index === 0 ? FINE_STEPS : COARSE_STEPS) {
                const from = 3 * (nearestZ * across + nearestX + steps * step);
                const dx = positions[from] - fine.positions[centre];
                const dy = positions[from + 1] - fine.positions[centre + 1];
                const dz = positions[from + 2] - fine.positions[centre + 2];
                const rise = dx * normal[0] + dy * normal[1] + dz * normal[2];
                // A hole gives NaN, and so hides no sky.
                if (!(rise > 0)) continue;
                const backwards = Math.min(sign * (dx * tangent[0] + dy * tangent[1] + dz * tangent[2]), 0);
                horizon = Math.min(horizon, 1 - (rise * rise + 2 * backwards * backwards) / (dx * dx + dy * dy + dz * dz));
            }
        }
        return horizon;
    }
}

/** In a subdivided grid, a normal spans a cell of the heightmap, so that those cells do not show as facets. */
export function normalStepsOf(subdivision: number): number {
    return Math.min(Math.ceil(subdivision / 2), SHADING_MARGIN);
}

function signedRoot(value: number): number {
    return Math.sign(value) * Math.sqrt(Math.abs(value));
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
