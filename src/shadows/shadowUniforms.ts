import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** Rises whenever any rows are written, and so gives each set of values a number of its own. */
let lastVersion = 0;
/** By a uniform's name, what was last sent and to which effect. Two terrains may take turns with one effect. */
const lastSent: Record<string, { version: number; effectId: number }> = {};

/** A uniform array of vec4s that is the same for every draw of a pass. */
export class UniformRows {
    private readonly _values: Float32Array;
    private _renderId = -1;
    private _version = 0;

    public constructor(
        private readonly _name: string,
        count: number,
        private readonly _scene: Scene,
        private readonly _write: (rows: Float32Array) => void,
    ) {
        this._values = new Float32Array(4 * count);
        lastSent[_name] ??= { version: 0, effectId: -1 };
    }

    public bind(effect: Effect): void {
        // The floating origin moves with each camera and mirror, and so does the render id.
        if (this._renderId !== this._scene.getRenderId()) {
            this._renderId = this._scene.getRenderId();
            this._version = ++lastVersion;
            this._write(this._values);
        }
        // Babylon skips a vector that has not changed, but never an array.
        const last = lastSent[this._name];
        if (last.version === this._version && last.effectId === effect.uniqueId) return;
        last.version = this._version;
        last.effectId = effect.uniqueId;
        effect.setArray4(this._name, this._values as unknown as number[]);
    }
}

/**
 * Writes one row of an affine map from the shader's world positions: column `axis` of `matrix`, scaled and moved.
 * In large-world mode those positions are relative to `eye`, which is folded in here, in doubles.
 */
export function writeRow(
    rows: Float32Array,
    row: number,
    matrix: Matrix,
    axis: number,
    scale: number,
    offset: number,
    eye: Vector3,
): void {
    const { m } = matrix;
    rows[4 * row] = m[axis] * scale;
    rows[4 * row + 1] = m[4 + axis] * scale;
    rows[4 * row + 2] = m[8 + axis] * scale;
    rows[4 * row + 3] = (m[12 + axis] + m[axis] * eye.x + m[4 + axis] * eye.y + m[8 + axis] * eye.z) * scale + offset;
}

export function writeValues(rows: Float32Array, row: number, x: number, y: number, z: number, w: number): void {
    rows[4 * row] = x;
    rows[4 * row + 1] = y;
    rows[4 * row + 2] = z;
    rows[4 * row + 3] = w;
}

/** An exponential map as the lookup sees it. */
export interface MapFrame {
    view: Matrix;
    transform: Matrix;
    /** Metres along the light, in the view's space, at depths 0 and 1. */
    near: number;
    far: number;
    /** Metres across, and texels. */
    width: number;
    size: number;
}

/** Three rows that give texels across, texels up and depth; then the exponent for that depth, the size, and 1 if it is drawn. */
export function writeMapRows(
    rows: Float32Array,
    first: number,
    map: MapFrame,
    exponent: number,
    isValid: boolean,
    eye: Vector3,
): void {
    const range = map.far - map.near;
    writeRow(rows, first, map.transform, 0, map.size / 2, map.size / 2, eye);
    writeRow(rows, first + 1, map.transform, 1, map.size / 2, map.size / 2, eye);
    writeRow(rows, first + 2, map.view, 2, 1 / range, -map.near / range, eye);
    writeValues(rows, first + 3, exponentFor(map, exponent), map.size, Number(isValid), 0);
}

/** `exponent` is for each texel's width of depth, so that coarse and fine maps look alike. */
export function exponentFor({ near, far, width, size }: MapFrame, exponent: number): number {
    return (exponent * (far - near) * size) / width;
}
