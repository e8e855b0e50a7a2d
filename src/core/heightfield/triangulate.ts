// Greedy insertion (Garland and Heckbert, "Fast Polygonal Approximation of Terrains and Height Fields"), by way of delatin.
// Delatin measures its error at the samples alone. Between them, where a triangle's edge crosses an edge of the grid, the mesh
// can lie several times farther from the exact surface, so those crossings are measured and mended here.
import Delatin from "delatin";
import { heightInCell } from "./cell.js";
import { triangulateExactly, withoutHoles, type Triangulation } from "./exactMesh.js";

/** Holes are triangulated as a plateau this high. The cliff round it forces the rim into the mesh; then the plateau is dropped. */
const HOLE_HEIGHT = 2 ** 30;
/** Mending may add this share of vertices beyond `maxVertices`. */
const MENDING_ALLOWANCE = 0.5;

/** Glancing saves a quarter of the time or more, and costs a few percent more triangles, so only large grids use it. */
const LARGE_GRID = 2 ** 19;
/** Twice the area, in cells, from which a triangle is first looked at sparsely, and the most steps along its side of that look. */
const LARGE_TRIANGLE = 1024;
const GLANCE_STEPS = 24;
const GLARING_MARGIN = 1.5;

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
    if (heights.length <= tolerance.maxVertices && isRoughAllOver(heights, columns, rows, tolerance.required))
        return triangulateExactly(heights, columns, rows);
    const filled = heights.includes(NaN) ? heights.map((height) => (Number.isNaN(height) ? HOLE_HEIGHT : height)) : heights;
    const mesh = new MendedMesh(filled, columns, rows);
    if (heights.length > LARGE_GRID) mesh.glaringError = tolerance.required * GLARING_MARGIN;
    const { required, maxVertices, desired, cheapVertices } = tolerance;
    mesh.refineTo(required, maxVertices);
    mesh.refineTo(desired, cheapVertices);
    mesh.stopGlancing();
    const goal = Math.max(desired, mesh.getMaxError());
    const limit = maxVertices * (1 + MENDING_ALLOWANCE);
    let error: number;
    let before: number;
    do {
        before = mesh.coords.length;
        mesh.refineTo(goal, limit);
        error = Math.max(mesh.getMaxError(), mesh.mendCrossings(goal, limit));
    } while (mesh.coords.length > before);

    const isRimLost = error > HOLE_HEIGHT / 2 ** 12;
    const { coords } = mesh;
    return { coords, triangles: withoutHoles(mesh.finish(), coords, heights, columns), error: isRimLost ? Infinity : error };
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

const nextEdge = (edge: number): number => (edge % 3 === 2 ? edge - 2 : edge + 1);

class MendedMesh extends Delatin {
    /** A triangle with a sample this far off will be split whatever its other samples hold. */
    public glaringError = Infinity;
    private _forced = -1;
    /** Ends of the grid edge at the worst crossing that `_crossingError` last found: x, y, x, y. */
    private readonly _crossed = new Int32Array(4);

    /** Reads in full the triangles that were only glanced at, so that the error is true. */
    public stopGlancing(): void {
        const { coords, triangles, glaringError } = this;
        this.glaringError = Infinity;
        if (this.getMaxError() <= glaringError) return;
        for (let triangle = 0; triangle < triangles.length / 3; triangle++) {
            const [a, b, c] = triangles.slice(3 * triangle, 3 * triangle + 3).map((vertex) => 2 * vertex);
            this._queueRemove(triangle);
            super._findCandidate(coords[a], coords[a + 1], coords[b], coords[b + 1], coords[c], coords[c + 1], triangle);
        }
    }

    public refineTo(error: number, maxVertices: number): void {
        while (this.getMaxError() > error && this.coords.length < 2 * maxVertices) this.refine();
    }

    /**
     * Returns the worst error at a crossing, and mends those above `goal` by inserting both ends of the crossed grid edge.
     * A Delaunay mesh always joins two neighbouring samples, so that crossing is then gone.
     */
    public mendCrossings(goal: number, maxVertices: number): number {
        const repairs: number[] = [];
        let worst = 0;
        for (let edge = 0; edge < this.triangles.length; edge++) {
            if (this._halfedges[edge] < edge || this._isWrongDiagonal(edge)) continue;
            const error = this._crossingError(edge);
            worst = Math.max(worst, error);
            if (error > goal) repairs.push(Math.floor(edge / 3), ...this._crossed);
        }
        for (let at = 0; at < repairs.length && this.coords.length < 2 * maxVertices; at += 5) {
            this._insert(repairs[at], repairs[at + 1], repairs[at + 2]);
            this._insert(repairs[at], repairs[at + 3], repairs[at + 4]);
        }
        return worst;
    }

    /** Returns the triangles anticlockwise, with each whole cell split as the exact surface is. The mesh is spent. */
    public finish(): number[] {
        const result = this.triangles.slice().reverse();
        const last = result.length - 1;
        for (let edge = 0; edge <= last; edge++) {
            // Each of the cell's two triangles swaps one end of the diagonal for the far corner of the other.
            if (this._isWrongDiagonal(edge)) result[last - edge] = this._apex(this._halfedges[edge]);
        }
        return result;
    }

    protected override _queuePop(): number {
        const triangle = this._forced;
        if (triangle < 0) return super._queuePop();
        this._forced = -1;
        this._queueRemove(triangle);
        return triangle;
    }

    /** Most large triangles are split at once, so a sparse look at them usually saves reading all their samples. */
    protected override _findCandidate(
        ax: number,
        ay: number,
        bx: number,
        by: number,
        cx: number,
        cy: number,
        triangle: number,
    ): void {
        const { data, width } = this;
        const area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);
        let worst = 0;
        if (Math.abs(area) > LARGE_TRIANGLE && this.glaringError < Infinity) {
            const a = data[ay * width + ax];
            const towardsB = data[by * width + bx] - a;
            const towardsC = data[cy * width + cx] - a;
            const steps = Math.min(Math.sqrt(Math.abs(area)) >> 2, GLANCE_STEPS);
            for (let i = 0; i <= steps; i++) {
                for (let j = 0; i + j <= steps; j++) {
                    const x = Math.round((i * (bx - ax) + j * (cx - ax)) / steps);
                    const y = Math.round((i * (by - ay) + j * (cy - ay)) / steps);
                    const u = (x * (cy - ay) - y * (cx - ax)) / area;
                    const v = (y * (bx - ax) - x * (by - ay)) / area;
                    if (u < 0 || v < 0 || u + v > 1) continue;
                    const error = Math.abs(data[(ay + y) * width + ax + x] - a - u * towardsB - v * towardsC);
                    if (error <= worst) continue;
                    worst = error;
                    this._candidates[2 * triangle] = ax + x;
                    this._candidates[2 * triangle + 1] = ay + y;
                }
            }
        }
        if (worst > this.glaringError) this._queuePush(triangle, worst);
        else super._findCandidate(ax, ay, bx, by, cx, cy, triangle);
    }

    private _apex(edge: number): number {
        return this.triangles[nextEdge(nextEdge(edge))];
    }

    /** A cell's four corners lie on one circle, so Delaunay's rule leaves its diagonal to chance. */
    private _isWrongDiagonal(edge: number): boolean {
        const { coords, triangles } = this;
        const from = 2 * triangles[edge];
        const to = 2 * triangles[nextEdge(edge)];
        if ((coords[to] - coords[from]) * (coords[to + 1] - coords[from + 1]) !== 1) return false;
        const left = 2 * this._apex(edge);
        const right = 2 * this._apex(this._halfedges[edge]);
        const isBesideBothEnds = (apex: number): boolean =>
            Math.abs(2 * coords[apex] - coords[from] - coords[to]) === 1 &&
            Math.abs(2 * coords[apex + 1] - coords[from + 1] - coords[to + 1]) === 1;
        return isBesideBothEnds(left) && isBesideBothEnds(right);
    }

    private _crossingError(edge: number): number {
        const { coords, data, width } = this;
        const from = 2 * this.triangles[edge];
        const to = 2 * this.triangles[nextEdge(edge)];
        const startX = coords[from];
        const startY = coords[from + 1];
        const alongX = coords[to] - startX;
        const alongY = coords[to + 1] - startY;
        const start = data[startY * width + startX];
        const rise = data[coords[to + 1] * width + coords[to]] - start;
        let worst = 0;
        // The grid has three families of lines: columns, rows and diagonals.
        for (let family = 0; family < 3; family++) {
            const lines = Math.abs(family === 0 ? alongX : family === 1 ? alongY : alongX + alongY);
            for (let line = 1; line < lines; line++) {
                const x = startX + (alongX * line) / lines;
                const y = startY + (alongY * line) / lines;
                const column = Math.floor(x);
                const row = Math.floor(y);
                if (column === x && row === y) continue;
                const at = row * width + column;
                const exact = heightInCell(data[at], data[at + 1], data[at + width], data[at + width + 1], x - column, y - row);
                const error = Math.abs(exact - start - (rise * line) / lines);
                if (error > worst) {
                    worst = error;
                    this._crossed[0] = family === 0 ? column : column + 1;
                    this._crossed[1] = row;
                    this._crossed[2] = column;
                    this._crossed[3] = family === 1 ? row : row + 1;
                }
            }
        }
        return worst;
    }

    /** Walks from `triangle` to the one that holds the sample, and splits it there unless the sample is a vertex already. */
    private _insert(triangle: number, x: number, y: number): void {
        const { coords, triangles } = this;
        for (let corner = 0; corner < 3; corner++) {
            const edge = 3 * triangle + corner;
            const from = 2 * triangles[edge];
            const to = 2 * triangles[nextEdge(edge)];
            if (coords[from] === x && coords[from + 1] === y) return;
            if ((coords[to] - coords[from]) * (y - coords[from + 1]) > (coords[to + 1] - coords[from + 1]) * (x - coords[from])) {
                triangle = Math.floor(this._halfedges[edge] / 3);
                corner = -1;
            }
        }
        this._candidates[2 * triangle] = x;
        this._candidates[2 * triangle + 1] = y;
        this._forced = triangle;
        this.refine();
    }
}
