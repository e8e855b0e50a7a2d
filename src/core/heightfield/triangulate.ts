import { triangulateExactly, withoutHoles, type Triangulation } from "./exactMesh.js";
import { DelaunayMesh } from "./triangulation/delaunayMesh.js";
import { Refiner } from "./triangulation/refiner.js";
import { TriangleErrors } from "./triangulation/triangleErrors.js";

/** Holes are triangulated as a plateau this high. The cliff round it forces the rim into the mesh; then the plateau is dropped. */
export const HOLE_HEIGHT = 2 ** 30;
/** Reaching the chosen error may take this share of vertices beyond `maxVertices`. Half is kept for what estimates miss. */
const ALLOWANCE = 0.5;

/** Where this share of the samples stand out from their neighbours, insertion and mending would keep nearly all. */
const ROUGH_SHARE = 0.75;

export interface Tolerance {
    /** The error to reach, unless that takes more than `maxVertices`. */
    required: number;
    maxVertices: number;
    /** The error to go on towards, while that takes fewer than `cheapVertices`. */
    desired: number;
    cheapVertices: number;
}

/** Approximates a grid of heights, in which NaN is a hole. */
export function triangulate(heights: Float32Array, columns: number, rows: number, tolerance: Tolerance): Triangulation {
    const { required, maxVertices, desired, cheapVertices } = tolerance;
    if (heights.length <= maxVertices && isRoughAllOver(heights, columns, rows, required))
        return triangulateExactly(heights, columns, rows);
    const hasHoles = heights.includes(NaN);
    const filled = hasHoles ? heights.map((height) => (Number.isNaN(height) ? HOLE_HEIGHT : height)) : heights;
    const limit = Math.floor(maxVertices * (1 + ALLOWANCE));
    const mesh = new DelaunayMesh(columns, rows, Math.min(limit, heights.length));
    const refiner = new Refiner(mesh, new TriangleErrors(mesh, filled));
    let goal = refiner.approach(required, maxVertices);
    if (goal === required) goal = Math.min(goal, refiner.approach(desired, cheapVertices));
    const error = refiner.finish(goal, (maxVertices + limit) >> 1);

    const coords = mesh.coords.subarray(0, 2 * mesh.vertexCount);
    const triangles = hasHoles ? withoutHoles(mesh.listTriangles(), coords, heights, columns) : mesh.listTriangles();
    const isRimLost = error > HOLE_HEIGHT / 2 ** 12;
    return { coords, triangles, error: isRimLost ? Infinity : error };
}

/** A sample stands out if it lies more than `error` off the line between each pair of its opposite neighbours. */
function isRoughAllOver(heights: Float32Array, columns: number, rows: number, error: number): boolean {
    const isOff = (at: number, step: number): boolean =>
        Math.abs((heights[at - step] + heights[at + step]) / 2 - heights[at]) > error;
    let count = 0;
    for (let row = 1; row < rows - 1; row++) {
        for (let at = row * columns + 1, end = at + columns - 2; at < end; at++) {
            if (isOff(at, 1) && isOff(at, columns) && isOff(at, columns - 1) && isOff(at, columns + 1)) count++;
        }
    }
    return count > ROUGH_SHARE * heights.length;
}
