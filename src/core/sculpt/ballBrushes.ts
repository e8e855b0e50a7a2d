// What each brush does to a surface of any shape. Nothing outside the brush's ball moves.
import type { Box } from "../box.js";
import { falloff } from "../edit/falloff.js";
import { areaOfDisc } from "../localAreas.js";
import { TerrainError } from "../terrainError.js";
import { erosionMoves } from "./erodeSurface.js";
import type { BallBrush } from "./sculptor.js";
import { smoothingMoves } from "./smoothSurface.js";
import { SurfaceGraph } from "./surfaceGraph.js";

/** Smoothing removes bumps of about this fraction of the radius. */
const SMOOTHING_REACH = 0.25;
/** When smoothing or eroding, a movement of less than this fraction of the radius is only rounding. */
const LEAST_MOVE = 1e-7;
const FARTHEST = 1e7;

/** The part of a surface that a brush works on, in the terrain's own space. It holds at least the triangles that touch `boxOf`'s ball. */
export interface SurfacePatch {
    /** x, y and z of each vertex. Triangles that meet must share their vertices. */
    positions: Float64Array;
    /** A triangle (a, b, c) faces along (c - a) × (b - a). Only smoothing and erosion read them. */
    triangles: Uint32Array;
    /** Where each vertex lies on the unsculpted ground. Only restoring reads them. */
    sourcePositions?: Float64Array;
}

/** The world radius within which a brush reads the surface. Smoothing and erosion read a little more than they move. */
export function reachOf({ mode, radius }: BallBrush): number {
    return mode === "smooth" || mode === "erode" ? 1.25 * radius : radius;
}

/** The box, in the terrain's own space, round the ball that a brush reads. */
export function boxOf(brush: BallBrush): Box {
    const { center, toWorld } = brush;
    const reach = reachOf(brush);
    const box = areaOfDisc(center, reach, toWorld);
    box.minY = (center.y - reach - toWorld[13]) / toWorld[5];
    box.maxY = (center.y + reach - toWorld[13]) / toWorld[5];
    return box;
}

/** Converts points from the terrain's own space to world metres from the brush's centre. */
export function aroundCenter(positions: Float64Array, { center, toWorld: m }: BallBrush): Float64Array {
    const result = new Float64Array(positions.length);
    for (let at = 0; at < positions.length; at += 3) {
        result[at] = positions[at] * m[0] + positions[at + 2] * m[8] + (m[12] - center.x);
        result[at + 1] = positions[at + 1] * m[5] + (m[13] - center.y);
        result[at + 2] = positions[at] * m[2] + positions[at + 2] * m[10] + (m[14] - center.z);
    }
    return result;
}

/**
 * Returns the patch's new positions. A vertex that does not move keeps its numbers exactly, and one that is fully restored
 * gets exactly those of the source. Throws if the ground would go too far.
 */
export function applyBrush(patch: SurfacePatch, brush: BallBrush): Float64Array {
    const { mode, radius, hardness, toWorld: m } = brush;
    const points = aroundCenter(patch.positions, brush);
    const moves = fullMovesOf(patch, points, brush);
    const limit = Math.abs(brush.amount);
    const leastMove = mode === "smooth" || mode === "erode" ? LEAST_MOVE * Math.min(radius, 1e3) : 0;
    const determinant = m[0] * m[10] - m[8] * m[2];
    const result = patch.positions.slice();
    for (let at = 0; at < points.length; at += 3) {
        const distance = Math.sqrt(points[at] ** 2 + points[at + 1] ** 2 + points[at + 2] ** 2) / radius;
        if (!(distance < 1)) continue;
        const length = Math.sqrt(moves[at] ** 2 + moves[at + 1] ** 2 + moves[at + 2] ** 2);
        const share = falloff(distance, hardness) * (length > limit ? limit / length : 1);
        if (mode === "restore" && share === 1) {
            result.set(patch.sourcePositions!.subarray(at, at + 3), at);
            continue;
        }
        if (!(share * length > leastMove)) continue;
        result[at] += (share * (moves[at] * m[10] - moves[at + 2] * m[8])) / determinant;
        result[at + 1] += (share * moves[at + 1]) / m[5];
        result[at + 2] += (share * (moves[at + 2] * m[0] - moves[at] * m[2])) / determinant;
        for (let axis = at; axis < at + 3; axis++)
            if (!(Math.abs(result[axis]) <= Math.max(FARTHEST, Math.abs(patch.positions[axis]))))
                throw new TerrainError("The edit would take the ground beyond 10,000 km.");
    }
    return result;
}

/** How far each vertex would move, in world metres, if the brush had its full effect everywhere. */
function fullMovesOf(patch: SurfacePatch, points: Float64Array, brush: BallBrush): Float64Array {
    const { amount, radius } = brush;
    const shift = (x: number, y: number, z: number): Float64Array => {
        const vector = [amount * x, amount * y, amount * z];
        return points.map((_, at) => vector[at % 3]);
    };
    switch (brush.mode) {
        case "raise":
            return shift(0, 1, 0);
        case "lower":
            return shift(0, -1, 0);
        case "push":
            return shift(brush.direction!.x, brush.direction!.y, brush.direction!.z);
        case "flatten":
            return points.map((value, at) => (at % 3 === 1 ? -value : 0));
        case "restore":
            return aroundCenter(patch.sourcePositions!, brush).map((value, at) => value - points[at]);
        case "smooth":
            return smoothingMoves(graphOf(patch, brush), points, SMOOTHING_REACH * radius);
        case "erode":
            return erosionMoves(graphOf(patch, brush), points, radius, brush.erosion ?? {});
    }
}

function graphOf({ positions, triangles }: SurfacePatch, { toWorld: m }: BallBrush): SurfaceGraph {
    // A mirrored terrain would have its floors facing down in world space, unless its triangles are reversed too.
    const isMirrored = m[0] * m[10] - m[8] * m[2] < 0;
    return new SurfaceGraph(isMirrored ? triangles.slice().reverse() : triangles, positions.length / 3);
}
