// Measures how far each triangle of a mesh lies from a grid's surface. Both are flat between their edges, so the distance is
// greatest at a sample, or where an edge of the mesh crosses an edge of the grid.
import { columnOf, nextEdge, rowOf, type DelaunayMesh } from "./delaunayMesh.js";

/** An estimate reads at least this many of a triangle's samples, and fewer than four times as many. */
const ESTIMATE_SAMPLES = 16;
/** Cells by which a triangle is widened, so that rounding drops no sample that lies on an edge. */
const ROUNDING = 1e-6;
/** More cells than any grid has along a side. */
const WHOLE_GRID = 0x7fff;
/** The stride that asks `_scan` to choose one by the triangle's area. */
const BY_AREA = 0;

export class TriangleErrors {
    /** For each triangle, the largest vertical distance that has been found. */
    public readonly errors: Float64Array;
    /** For each triangle, the sample to insert against that distance. It may lie just outside the triangle. */
    public readonly candidates: Int32Array;
    /** For each triangle, the step between the samples that were read. */
    public readonly strides: Uint16Array;

    public constructor(
        private readonly _mesh: DelaunayMesh,
        private readonly _heights: Float32Array,
    ) {
        this.errors = new Float64Array(2 * _mesh.capacity);
        this.candidates = new Int32Array(2 * _mesh.capacity);
        this.strides = new Uint16Array(2 * _mesh.capacity);
    }

    /** Sets a triangle's error from all its samples, or else estimates it from a few. An estimate is never too large. */
    public measureSamples(triangle: number, readsAll: boolean): void {
        this._scan(triangle, readsAll ? 1 : BY_AREA, 0, 0, WHOLE_GRID);
    }

    /** Moves an estimate's candidate to the worst of the skipped samples round it, in ever finer steps. */
    public improveCandidate(triangle: number): void {
        const { columns } = this._mesh;
        while (this.strides[triangle] > 1) {
            const skipped = this.strides[triangle] - 1;
            const stride = (skipped + 3) >> 2;
            const reach = skipped - (skipped % stride);
            const row = (this.candidates[triangle] / columns) | 0;
            const column = this.candidates[triangle] - row * columns;
            this._scan(triangle, stride, column - reach, row - reach, 2 * reach);
        }
    }

    /** Raises a triangle's error to that at the crossings of its rising edges. Each other edge rises in the next triangle. */
    public measureCrossings(triangle: number): void {
        const { corners, columns } = this._mesh;
        for (let edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
            const from = corners[edge];
            const to = corners[nextEdge(edge)];
            const alongX = columnOf(to) - columnOf(from);
            const alongY = rowOf(to) - rowOf(from);
            const diagonals = alongX + alongY;
            // An edge that runs along a line of the grid meets the others only at samples.
            if (alongY <= 0 || alongX === 0 || diagonals === 0) continue;
            const start = rowOf(from) * columns + columnOf(from);
            const end = rowOf(to) * columns + columnOf(to);
            const signX = (alongX >> 31) | 1;
            const signDiagonals = (diagonals >> 31) | 1;
            this._cross(triangle, start, end, signX * alongX, signX, columns);
            this._cross(triangle, start, end, alongY, columns, signX);
            this._cross(triangle, start, end, signDiagonals * diagonals, signDiagonals, columns - 1);
        }
    }

    /**
     * Measures an edge, from the sample `start` to `end`, against the grid's columns, its rows or its diagonals. The edge advances
     * by `lines` of those. `toNextLine` and `alongLine` are the steps in a sample's index between two lines and along one.
     */
    private _cross(triangle: number, start: number, end: number, lines: number, toNextLine: number, alongLine: number): void {
        if (lines === 1) return;
        const heights = this._heights;
        const base = heights[start];
        const rise = (heights[end] - base) / lines;
        const drift = (end - start - lines * toNextLine) / (alongLine * lines);
        let worst = this.errors[triangle];
        for (let line = 1; line < lines; line++) {
            const along = line * drift;
            const whole = along | 0;
            const before = start + Math.imul(line, toNextLine) + Math.imul(whole, alongLine);
            const after = before + alongLine;
            const exact = heights[before] + (along - whole) * (heights[after] - heights[before]);
            const error = Math.abs(exact - base - line * rise);
            if (error <= worst) continue;
            worst = error;
            // A Delaunay mesh joins any two neighbouring samples, so the crossing is gone once both are vertices.
            const nearer = along - whole > 0.5 ? after : before;
            const farther = before + after - nearer;
            this.candidates[triangle] = this._mesh.vertexAt[nearer] === 0 ? nearer : farther;
        }
        this.errors[triangle] = worst;
    }

    /** Finds the worst of every `stride`th sample that lies in both the triangle and a square of cells. */
    private _scan(triangle: number, stride: number, left: number, near: number, size: number): void {
        const { corners, columns } = this._mesh;
        const heights = this._heights;
        // Corner a is in the first row, b is on its right and c on its left. Both are given relative to a.
        let edge = 3 * triangle + +(corners[3 * triangle + 1] < corners[3 * triangle]);
        edge += (3 * triangle + 2 - edge) * +(corners[3 * triangle + 2] < corners[edge]);
        const ax = columnOf(corners[edge]);
        const ay = rowOf(corners[edge]);
        edge = nextEdge(edge);
        const bx = columnOf(corners[edge]) - ax;
        const by = rowOf(corners[edge]) - ay;
        edge = nextEdge(edge);
        const cx = columnOf(corners[edge]) - ax;
        const cy = rowOf(corners[edge]) - ay;
        const twiceArea = Math.imul(bx, cy) - Math.imul(by, cx);
        if (stride === BY_AREA) stride = twiceArea < 8 * ESTIMATE_SAMPLES ? 1 : Math.sqrt(twiceArea / (2 * ESTIMATE_SAMPLES)) | 0;
        this.strides[triangle] = stride;
        this.errors[triangle] = 0;
        // By Pick's theorem, the smallest triangles hold no samples but their corners.
        if (twiceArea === 1) return;

        const origin = ay * columns + ax;
        const base = heights[origin];
        const riseB = heights[origin + Math.imul(by, columns) + bx] - base;
        const riseC = heights[origin + Math.imul(cy, columns) + cx] - base;
        const slopeX = (riseB * cy - riseC * by) / twiceArea;
        const slopeY = (riseC * bx - riseB * cx) / twiceArea;
        const leftLean = cx / cy;
        const rightLean = by === 0 ? 0 : bx / by;
        const topLean = by === cy ? 0 : (bx - cx) / (by - cy);
        // The first and last rows hold only a corner, unless an edge runs along them.
        const firstY = Math.max(+(by > 0), near - ay);
        const lastY = Math.min(Math.max(by, cy) - +(by !== cy), near + size - ay);
        // `| 0` tells the compiler that this is an integer, which keeps the loops below in integers.
        const leastX = Math.max(left | 0, 0);
        const greatestX = left + size;
        const rise = stride * slopeX;
        const roundUp = ax + 1 - ROUNDING;
        const roundDown = ax + ROUNDING;
        let worst = 0;
        let worstAt = origin;
        for (let y = firstY; y <= lastY; y += stride) {
            const topX = cx + (y - cy) * topLean;
            const leftX = y <= cy ? y * leftLean : topX;
            const rightX = y < by || by === cy ? y * rightLean : topX;
            const first = Math.max((leftX + roundUp) | 0, leastX);
            const last = Math.min((rightX + roundDown) | 0, greatestX);
            const rowStart = Math.imul(ay + y, columns);
            let plane = base + y * slopeY + (first - ax) * slopeX;
            for (let at = rowStart + first, end = rowStart + last; at <= end; at += stride) {
                const error = Math.abs(heights[at] - plane);
                // Arithmetic takes the place of a branch here, which would often be mispredicted.
                worstAt = (worstAt + Math.imul(at - worstAt, +(error > worst))) | 0;
                worst = Math.max(worst, error);
                plane += rise;
            }
        }
        // Any error at a corner is only rounding.
        if (this._mesh.vertexAt[worstAt] === 0) this.errors[triangle] = worst;
        this.candidates[triangle] = worstAt;
    }
}
