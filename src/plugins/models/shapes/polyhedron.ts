// The faces of the convex solid that lies behind a set of planes.
import { across, add, cross, dot, mix, scale, type Vector } from "./vector.js";

/** The points whose dot product with `normal` is `offset`. */
export interface Plane {
    normal: Vector;
    offset: number;
}

export interface Face {
    plane: Plane;
    /** In the order that `MeshBuilder` takes. */
    corners: Vector[];
}

/** Farther from the origin than any corner of a solid. */
const FAR = 20;

/** Each face starts as a large triangle on its plane, and is clipped by all the others. A plane that misses the solid has none. */
export function facesOf(planes: readonly Plane[]): Face[] {
    const faces = planes.map((plane) => {
        const middle = scale(plane.normal, plane.offset);
        const first = across([0.36, 0.48, 0.8], plane.normal);
        const second = cross(plane.normal, first);
        let corners = [add(middle, first, FAR), add(middle, second, FAR), add(add(middle, first, -FAR), second, -FAR)];
        for (const other of planes) if (other !== plane) corners = clip(corners, other);
        return { plane, corners };
    });
    return faces.filter(({ corners }) => corners.length >= 3);
}

/** Keeps the part of a convex polygon that is behind a plane. */
function clip(corners: Vector[], { normal, offset }: Plane): Vector[] {
    const kept: Vector[] = [];
    corners.forEach((corner, index) => {
        const next = corners[(index + 1) % corners.length];
        const height = dot(corner, normal) - offset;
        const nextHeight = dot(next, normal) - offset;
        if (height <= 0) kept.push(corner);
        if (height * nextHeight < 0) kept.push(mix(corner, next, height / (height - nextHeight)));
    });
    return kept;
}
