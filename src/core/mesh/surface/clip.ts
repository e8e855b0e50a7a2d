// After Sutherland and Hodgman, "Reentrant Polygon Clipping".
import type { Extent } from "../../box.js";

/** The part of a convex polygon that is in an area, seen from above. Corners are x, y and z. */
export function clipPolygon(corners: number[][], { minX, minZ, maxX, maxZ }: Extent): number[][] {
    return keepSide(keepSide(keepSide(keepSide(corners, 0, minX, 1), 0, maxX, -1), 2, minZ, 1), 2, maxZ, -1);
}

function keepSide(corners: number[][], axis: number, limit: number, sign: number): number[][] {
    const kept: number[][] = [];
    corners.forEach((corner, index) => {
        const next = corners[(index + 1) % corners.length];
        const here = sign * (corner[axis] - limit);
        const there = sign * (next[axis] - limit);
        if (here >= 0) kept.push(corner);
        if (here * there < 0) kept.push(corner.map((value, at) => value + ((next[at] - value) * here) / (here - there)));
    });
    return kept;
}
