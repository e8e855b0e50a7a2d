// Splits the triangles in a brush's ball until they are small enough for it, by longest-edge bisection (Rivara, 1984).
import { aroundCenter } from "../sculpt/ballBrushes.js";
import type { BallBrush } from "../sculpt/sculptor.js";
import { squaredLength } from "../mesh/hierarchy/soup.js";
import { edgeKey, type EdgeSplits } from "./edgeSplits.js";
import { MAX_BRUSH_TRIANGLES, tooFineError } from "./limits.js";
import type { VertexStore } from "./vertexStore.js";

/** The triangles that a dab can change, as lists of corners. */
export interface Neighbourhood {
    /** Those that may touch the ball. Every triangle that shares a corner with one is in one of the two lists. */
    inner: number[];
    outer: number[];
}

/** The store's positions in world metres from the brush's centre. */
export function pointsOf(store: VertexStore, brush: BallBrush): Float64Array {
    return aroundCenter(new Float64Array(store.arrays.positions.subarray(0, 3 * store.count)), brush);
}

/** Whether the box of the triangle that starts at `corners[at]` comes within `radius` of zero. */
export function mayTouchBall(points: Float64Array, corners: ArrayLike<number>, at: number, radius: number): boolean {
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) {
        const a = points[3 * corners[at] + axis];
        const b = points[3 * corners[at + 1] + axis];
        const c = points[3 * corners[at + 2] + axis];
        squared += Math.max(Math.min(a, b, c), 0, -Math.max(a, b, c)) ** 2;
    }
    return squared <= radius * radius;
}

/** The longest edge, in world metres, that shows a brush's shape well. A harder brush has a narrower rim to show. */
function longestEdgeFor({ mode, radius, hardness }: BallBrush): number {
    if (mode === "restore") return Infinity;
    return radius * (mode === "erode" ? 1 / 12 : Math.min(Math.max((1 - hardness) / 4, 1 / 12), 1 / 5));
}

/** Replaces the neighbourhood's triangles with smaller ones. Edges of `shortest` world metres or less are left whole. */
export function refine(around: Neighbourhood, store: VertexStore, splits: EdgeSplits, brush: BallBrush, shortest: number): void {
    const longest = Math.max(longestEdgeFor(brush), shortest);
    for (;;) {
        const edges = chooseEdges(around.inner, store, brush, longest);
        if (edges.size === 0) return;
        const { positionIds } = store.arrays;
        // Where colours meet, one edge joins several pairs of vertices. Each pair gets a midpoint of its own.
        const pairs: { a: number; b: number; length: number }[] = [];
        for (const corners of [around.inner, around.outer]) {
            for (let at = 0; at < corners.length; at++) {
                const a = corners[at];
                const b = corners[nextCorner(at)];
                const length = edges.get(edgeKey(positionIds[a], positionIds[b]));
                if (length !== undefined) pairs.push({ a, b, length });
            }
        }
        pairs.sort((first, second) => second.length - first.length);
        for (const { a, b } of pairs) splits.split(a, b);
        around.inner = splits.apply(around.inner);
        around.outer = splits.apply(around.outer);
        if (around.inner.length > 3 * MAX_BRUSH_TRIANGLES) throw tooFineError();
    }
}

const nextCorner = (at: number): number => (at % 3 === 2 ? at - 2 : at + 1);

/** Returns the squared length of each edge to split next, by the key of its ends' position ids. */
function chooseEdges(corners: number[], store: VertexStore, brush: BallBrush, longest: number): Map<number, number> {
    const { positionIds } = store.arrays;
    const points = pointsOf(store, brush);
    const lengthAt = (at: number): number => squaredLength(points, corners[at], corners[nextCorner(at)]);
    const keyAt = (at: number): number => edgeKey(positionIds[corners[at]], positionIds[corners[nextCorner(at)]]);
    const edges = new Map<number, number>();
    /** The longest edge of each triangle that is too large, but lies outside the ball. */
    let outside: number[] = [];
    for (let first = 0; first < corners.length; first += 3) {
        let edge = first;
        for (let at = first + 1; at < first + 3; at++) if (lengthAt(at) > lengthAt(edge)) edge = at;
        if (lengthAt(edge) <= longest * longest) continue;
        if (mayTouchBall(points, corners, first, brush.radius)) edges.set(keyAt(edge), lengthAt(edge));
        else outside.push(edge);
    }
    // A triangle that must be split on a short edge is split on its longest too. Otherwise it would become a fan of slivers.
    for (let count = 0; count < edges.size;) {
        count = edges.size;
        outside = outside.filter((edge) => {
            const isSplit = edges.has(keyAt(nextCorner(edge))) || edges.has(keyAt(nextCorner(nextCorner(edge))));
            if (isSplit) edges.set(keyAt(edge), lengthAt(edge));
            return !isSplit;
        });
    }
    return edges;
}
