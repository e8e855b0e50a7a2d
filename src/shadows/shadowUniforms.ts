import type { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";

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

export const ROWS_PER_MAP = 4;

/** Three rows that give texels across, texels up and depth; then the exponent for that depth, the map's size, and 1 if it has casters. */
export function writeMapRows(
    rows: Float32Array,
    first: number,
    map: MapFrame,
    exponent: number,
    bias: number,
    hasCasters: boolean,
    eye: Vector3,
): void {
    const range = map.far - map.near;
    writeRow(rows, first, map.transform, 0, map.size / 2, map.size / 2, eye);
    writeRow(rows, first + 1, map.transform, 1, map.size / 2, map.size / 2, eye);
    // Babylon adds one and a half times the bias to what it stores. The same is added here, or it would eat into the shadow.
    writeRow(rows, first + 2, map.view, 2, 1 / range, 1.5 * bias - map.near / range, eye);
    writeValues(rows, first + 3, exponentFor(map, exponent), map.size, Number(hasCasters), 0);
}

/** `exponent` is for each texel's width of depth, so that coarse and fine maps look alike. */
export function exponentFor({ near, far, width, size }: MapFrame, exponent: number): number {
    return (exponent * (far - near) * size) / width;
}
