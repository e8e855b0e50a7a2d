// The simplifier's own figure can be twenty times too low, so the distance between two surfaces is measured, by sampling.
import type { NearestTriangle } from "./nearestTriangle.js";
import type { Triangles } from "./patch.js";
import { squaredLength } from "./soup.js";

/**
 * For each depth of subdivision: a triangle is split in four and sampled again if a sample on it exceeds this fraction of the
 * worst distance so far.
 */
const SUBDIVIDE_ABOVE = [0, 0.6, 0.8, 0.9];

/** The widest gap between samples on the coarser surface, in edges of the finer one. A wider gap could miss a notch or a hole. */
const GAP = 2;

/** Measures the greatest distance between two surfaces, which is their Hausdorff distance. */
export class Deviation {
    /** Samples beyond the tolerance: x, y, z, distance, and the triangle of the coarser surface there. */
    public readonly outliers: number[] = [];
    /** The corners of the current triangle, then three midpoints for each depth. */
    private readonly _points = new Float64Array((SUBDIVIDE_ABOVE.length + 1) * 9);
    private readonly _distances = new Float64Array((SUBDIVIDE_ABOVE.length + 1) * 3);
    private readonly _nearest = new Int32Array((SUBDIVIDE_ABOVE.length + 1) * 3);
    private _target!: NearestTriangle;
    /** The current triangle if it belongs to the coarser surface, and otherwise -1. */
    private _coarse = -1;
    private _squaredGap = Infinity;

    public constructor(
        /** The largest distance found so far. Distances below its initial value are not searched for. */
        public worst: number,
        private readonly _tolerance: number,
    ) {}

    /** Samples each surface against the other. */
    public measure(fine: Triangles, nearestFine: NearestTriangle, coarse: Triangles, nearestCoarse: NearestTriangle): void {
        let sum = 0;
        for (let at = 0; at < fine.indices.length; at += 3)
            sum += Math.sqrt(squaredLength(fine.positions, fine.indices[at], fine.indices[at + 1]));
        this._squaredGap = ((GAP * sum * 3) / fine.indices.length) ** 2;
        this._fromFine(fine, nearestCoarse);
        this._fromCoarse(coarse, nearestFine);
    }

    private _fromFine({ positions, indices }: Triangles, coarse: NearestTriangle): void {
        const distances = new Float32Array(positions.length / 3);
        const nearest = new Int32Array(positions.length / 3);
        this._target = coarse;
        for (let vertex = 0, at = 0; at < positions.length; vertex++) {
            distances[vertex] = this._sample(positions[at], positions[at + 1], positions[at + 2], this._enough(1));
            nearest[vertex] = coarse.triangle;
            at += 3;
        }
        for (let at = 0; at < indices.length; at += 3) {
            for (let corner = 0; corner < 3; corner++) {
                const vertex = indices[at + corner];
                for (let axis = 0; axis < 3; axis++) this._points[corner * 3 + axis] = positions[vertex * 3 + axis];
                this._distances[corner] = distances[vertex];
                this._nearest[corner] = nearest[vertex];
            }
            coarse.triangle = this._nearest[0];
            this._subdivide(0, 1, 2, 0);
        }
    }

    /** The coarser surface's vertices lie on the finer one, so only the points between them are sampled. */
    private _fromCoarse({ positions, indices }: Triangles, fine: NearestTriangle): void {
        this._target = fine;
        for (let at = 0; at < indices.length; at += 3) {
            for (let corner = 0; corner < 3; corner++) {
                for (let axis = 0; axis < 3; axis++) this._points[corner * 3 + axis] = positions[indices[at + corner] * 3 + axis];
                this._distances[corner] = 0;
                this._nearest[corner] = -1 - corner;
            }
            this._coarse = at / 3;
            this._subdivide(0, 1, 2, 0);
        }
        this._coarse = -1;
    }

    /** A distance below this need not be exact, since it is neither an outlier nor a reason to subdivide at `depth`. */
    private _enough(depth: number): number {
        return Math.min(this._tolerance, this.worst * (depth < SUBDIVIDE_ABOVE.length ? SUBDIVIDE_ABOVE[depth] : 1));
    }

    private _sample(x: number, y: number, z: number, enough: number): number {
        const distance = this._target.distance(x, y, z, enough);
        if (distance > this.worst) this.worst = distance;
        if (distance > this._tolerance)
            this.outliers.push(x, y, z, distance, this._coarse < 0 ? this._target.triangle : this._coarse);
        return distance;
    }

    /** Splits a triangle in four and samples it, recursively. `inside` is a distance known to occur in or beside the triangle. */
    private _subdivide(a: number, b: number, c: number, depth: number, inside = 0): void {
        const { _points: points, _distances: distances, _nearest: nearest } = this;
        // The distance to a single triangle is convex, so if all corners have the same nearest triangle, it peaks at a corner.
        if (depth === SUBDIVIDE_ABOVE.length || (nearest[a] === nearest[b] && nearest[b] === nearest[c])) return;
        const farthest = Math.max(distances[a], distances[b], distances[c]);
        // No point is farther from a corner than the longest edge over √3.
        const longest = Math.max(squaredLength(points, a, b), squaredLength(points, b, c), squaredLength(points, c, a));
        if (longest < 3 * (this.worst - farthest) ** 2) return;
        const isWide = this._coarse >= 0 && longest > this._squaredGap;
        if (!isWide && Math.max(farthest, inside) < this.worst * SUBDIVIDE_ABOVE[depth]) {
            // On blocky ground, samples fall on the edges of the blocks and see nothing between them.
            if (this._coarse >= 0 && farthest * farthest < 1e-8 * longest) this._sampleCentre(a, b, c);
            return;
        }
        const ab = 3 * depth + 3;
        this._sampleBetween(a, b, ab, depth);
        this._sampleBetween(b, c, ab + 1, depth);
        this._sampleBetween(c, a, ab + 2, depth);
        // A face that vanished, or a hole that was capped, can have all its edges on the other surface.
        const isBounded = nearest[a] === nearest[ab + 1] || nearest[b] === nearest[ab + 2] || nearest[c] === nearest[ab];
        const centre = depth === 0 && !isBounded ? this._sampleCentre(a, b, c) : 0;
        this._subdivide(a, ab, ab + 2, depth + 1, centre);
        this._subdivide(b, ab + 1, ab, depth + 1, centre);
        this._subdivide(c, ab + 2, ab + 1, depth + 1, centre);
        this._subdivide(ab, ab + 1, ab + 2, depth + 1, Math.max(centre, inside));
    }

    private _sampleCentre(a: number, b: number, c: number): number {
        const points = this._points;
        const x = (points[a * 3] + points[b * 3] + points[c * 3]) / 3;
        const y = (points[a * 3 + 1] + points[b * 3 + 1] + points[c * 3 + 1]) / 3;
        return this._sample(x, y, (points[a * 3 + 2] + points[b * 3 + 2] + points[c * 3 + 2]) / 3, this._enough(1));
    }

    private _sampleBetween(a: number, b: number, middle: number, depth: number): void {
        const points = this._points;
        const at = middle * 3;
        for (let axis = 0; axis < 3; axis++) points[at + axis] = (points[a * 3 + axis] + points[b * 3 + axis]) / 2;
        if (this._nearest[a] >= 0) this._target.triangle = this._nearest[a];
        const bound = this._nearest[a] === this._nearest[b] ? (this._distances[a] + this._distances[b]) / 2 : Infinity;
        const enough = this._enough(depth + 1);
        this._distances[middle] = bound <= enough ? bound : this._sample(points[at], points[at + 1], points[at + 2], enough);
        this._nearest[middle] = this._target.triangle;
    }
}
