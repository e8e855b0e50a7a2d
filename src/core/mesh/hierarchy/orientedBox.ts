// The axis-aligned boxes of long, diagonal triangles nearly all overlap. A box that is oriented along them fits far more tightly.
import type { Triangles } from "./patch.js";
import { faceNormal, setUnit, squaredLength } from "./soup.js";

/** Three unit axes, and then the least and the greatest coordinate along each. An axis that cannot be found is zero. */
export type OrientedBox = Float64Array;

/** Fits a box round the triangles from `start` up to `end`, aligned with the face and the longest edge of the middle one. */
export function fitOrientedBox({ positions, indices }: Triangles, start: number, end: number): OrientedBox {
    const box = new Float64Array(15);
    let [a, b, c] = indices.subarray(3 * ((start + end) >>> 1));
    const longest = Math.max(squaredLength(positions, a, b), squaredLength(positions, b, c), squaredLength(positions, c, a));
    while (squaredLength(positions, a, b) < longest) [a, b, c] = [b, c, a];
    faceNormal(positions, a, b, c, box);
    const along = (axis: number): number => positions[3 * b + axis] - positions[3 * a + axis];
    setUnit(box, 3, along(0), along(1), along(2));
    setUnit(box, 6, box[1] * box[5] - box[2] * box[4], box[2] * box[3] - box[0] * box[5], box[0] * box[4] - box[1] * box[3]);
    for (let axis = 0; axis < 3; axis++) {
        let low = Infinity;
        let high = -Infinity;
        for (let corner = 3 * start; corner < 3 * end; corner++) {
            const at = 3 * indices[corner];
            const place = placeAlong(box, axis, positions[at], positions[at + 1], positions[at + 2]);
            if (place < low) low = place;
            if (place > high) high = place;
        }
        box[9 + axis] = low;
        box[12 + axis] = high;
    }
    return box;
}

/** The squared distance from a point. */
export function toOrientedBox(box: OrientedBox, x: number, y: number, z: number): number {
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) {
        const place = placeAlong(box, axis, x, y, z);
        const gap = Math.max(box[9 + axis] - place, place - box[12 + axis], 0);
        squared += gap * gap;
    }
    return squared;
}

function placeAlong(box: OrientedBox, axis: number, x: number, y: number, z: number): number {
    return box[3 * axis] * x + box[3 * axis + 1] * y + box[3 * axis + 2] * z;
}
