// Finds the rectangle in a terrain's local space that bounds a horizontal shape in world space. `toWorld` is the terrain's
// row-major matrix. It rotates only about y, though a scaled parent may have sheared it.
import { Box } from "./box.js";

interface Place {
    x: number;
    z: number;
}

export function areaOfDisc(center: Place, radius: number, toWorld: ArrayLike<number>): Box {
    const u = toLocalVector(1, 0, toWorld);
    const v = toLocalVector(0, 1, toWorld);
    return areaAbout(center, radius * Math.hypot(u.x, v.x), radius * Math.hypot(u.z, v.z), toWorld);
}

/** `rotation` is in radians about y. */
export function areaOfRectangle(
    center: Place,
    halfWidth: number,
    halfDepth: number,
    rotation: number,
    toWorld: ArrayLike<number>,
): Box {
    const cos = Math.cos(rotation);
    const sin = Math.sin(rotation);
    const u = toLocalVector(halfWidth * cos, -halfWidth * sin, toWorld);
    const v = toLocalVector(halfDepth * sin, halfDepth * cos, toWorld);
    return areaAbout(center, Math.abs(u.x) + Math.abs(v.x), Math.abs(u.z) + Math.abs(v.z), toWorld);
}

export function toLocalVector(x: number, z: number, m: ArrayLike<number>): Place {
    const determinant = m[0] * m[10] - m[8] * m[2];
    return { x: (x * m[10] - z * m[8]) / determinant, z: (z * m[0] - x * m[2]) / determinant };
}

function areaAbout(center: Place, reachX: number, reachZ: number, toWorld: ArrayLike<number>): Box {
    const { x, z } = toLocalVector(center.x - toWorld[12], center.z - toWorld[14], toWorld);
    return new Box(x - reachX, 0, z - reachZ, x + reachX, 0, z + reachZ);
}
