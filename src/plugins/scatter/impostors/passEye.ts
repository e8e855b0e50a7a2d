import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Frustum } from "../../../core/tree/frustum.js";

const normals = Array.from({ length: 4 }, () => new Vector3());
const edge = new Vector3();
const eye = new Vector3();

/**
 * Writes where a frustum's sides meet, measured from `origin`, and then 1. If they are parallel, it writes the direction towards
 * the viewer, and then 0. Unlike a camera's position, this also holds for mirrors and cascades.
 */
export function writeEye({ planes }: Frustum, origin: Vector3, rows: Float32Array, at: number): void {
    for (let side = 0; side < 3; side++) normals[side].set(planes[4 * side], planes[4 * side + 1], planes[4 * side + 2]);
    const near = normals[3].set(planes[20], planes[21], planes[22]);
    const volume = Vector3.Dot(Vector3.CrossToRef(normals[0], normals[1], edge), normals[2]);
    const isParallel = Math.abs(volume) < 1e-6;
    if (isParallel) {
        Vector3.CrossToRef(normals[0], normals[2], eye).normalize();
        if (Vector3.Dot(eye, near) > 0) eye.negateInPlace();
    } else {
        eye.copyFrom(origin).negateInPlace();
        for (let side = 0; side < 3; side++) {
            Vector3.CrossToRef(normals[(side + 1) % 3], normals[(side + 2) % 3], edge);
            edge.scaleAndAddToRef(-planes[4 * side + 3] / volume, eye);
        }
    }
    eye.toArray(rows, at);
    rows[at + 3] = isParallel ? 0 : 1;
}
