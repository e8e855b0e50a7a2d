// The simplifier's own figure can be twenty times too low, so the distance between two surfaces is measured, by sampling.
import type { NearestTriangle } from "./nearestTriangle.js";
import type { Triangles } from "./patch.js";
import { squaredLength } from "./soup.js";

/** A triangle is quartered, and sampled again, while a sample on it exceeds this share of the worst distance: by depth. */
const SUSPECT = [0, 0.6, 0.8, 0.9];

/** Measures how far surfaces stray from each other. */
export class Deviation {
    /** Samples beyond the tolerance: x, y, z, distance, and the triangle of the coarser surface there. */
    public readonly strays: number[] = [];
    /** The corners of the triangle in hand, then three midpoints for each depth. */
    private readonly _points = new Float64Array((SUSPECT.length + 1) * 9);
    private readonly _distances = new Float64Array((SUSPECT.length + 1) * 3);
    private readonly _nearest = new Int32Array((SUSPECT.length + 1) * 3);
    private _target!: NearestTriangle;
    /** The triangle in hand if it is the coarser surface's, and otherwise -1. */
    private _coarse = -1;

    public constructor(
        /** The largest distance found. Nothing under its first value is looked for. */
        public worst: number,
        private readonly _tolerance: number,
    ) {}

    /** From all of the finer surface. */
    public fromFine({ positions, indices }: Triangles, coarse: NearestTriangle): void {
        const distances = new Float32Array(positions.length / 3);
        const nearest = new Int32Array(positions.length / 3);
        this._target = coarse;
        for (let vertex = 0, at = 0; at < positions.length; vertex++, at += 3) {
            distances[vertex] = this._sample(positions[at], positions[at + 1], positions[at + 2], this._enough(1));
            nearest[vertex] = coarse.triangle;
        }
        for (let at = 0; at < indices.length; at += 3) {
            for (let corner = 0; corner < 3; corner++) {
                const vertex = indices[at + corner];
                for (let axis = 0; axis < 3; axis++) this._points[corner * 3 + axis] = positions[vertex * 3 + axis];
                this._distances[corner] = distances[vertex];
                this._nearest[corner] = nearest[vertex];
            }
            coarse.triangle = this._nearest[0];
            this._quarter(0, 1, 2, 0);
        }
    }

    /** From all of the coarser surface, whose vertices are on the exact one. */
    public fromCoarse({ positions, indices }: Triangles, fine: NearestTriangle): void {
        this._target = fine;
        for (let at = 0; at < indices.length; at += 3) {
            for (let corner = 0; corner < 3; corner++) {
                for (let axis = 0; axis < 3; axis++) this._points[corner * 3 + axis] = positions[indices[at + corner] * 3 + axis];
                this._distances[corner] = 0;
                this._nearest[corner] = -1 - corner;
            }
            this._coarse = at / 3;
            this._quarter(0, 1, 2, 0);
        }
        this._coarse = -1;
    }

    /** A distance under this need not be exact, since it can neither stray nor start a search at `depth`. */
    private _enough(depth: number): number {
        return Math.min(this._tolerance, this.worst * (depth < SUSPECT.length ? SUSPECT[depth] : 1));
    }

    private _sample(x: number, y: number, z: number, enough: number): number {
        const distance = this._target.distance(x, y, z, enough);
        if (distance > this.worst) this.worst = distance;
        if (distance > this._tolerance)
            this.strays.push(x, y, z, distance, this._coarse < 0 ? this._target.triangle : this._coarse);
        return distance;
    }

    private _quarter(a: number, b: number, c: number, depth: number): void {
        const { _points: points, _distances: distances, _nearest: nearest } = this;
        // The distance to one triangle is convex, so it peaks at a corner.
        if (depth === SUSPECT.length || (nearest[a] === nearest[b] && nearest[b] === nearest[c])) return;
        const farthest = Math.max(distances[a], distances[b], distances[c]);
        if (farthest < this.worst * SUSPECT[depth]) return;
        // No point is farther from a corner than the longest edge over √3.
        const longest = Math.max(squaredLength(points, a, b), squaredLength(points, b, c), squaredLength(points, c, a));
        if (longest < 3 * (this.worst - farthest) ** 2) return;
        const ab = 3 * depth + 3;
        this._sampleBetween(a, b, ab, depth);
        this._sampleBetween(b, c, ab + 1, depth);
        this._sampleBetween(c, a, ab + 2, depth);
        this._quarter(a, ab, ab + 2, depth + 1);
        this._quarter(b, ab + 1, ab, depth + 1);
        this._quarter(c, ab + 2, ab + 1, depth + 1);
        this._quarter(ab, ab + 1, ab + 2, depth + 1);
    }

    private _sampleBetween(a: number, b: number, middle: number, depth: number): void {
        const points = this._points;
        const x = (points[middle * 3] = (points[a * 3] + points[b * 3]) / 2);
        const y = (points[middle * 3 + 1] = (points[a * 3 + 1] + points[b * 3 + 1]) / 2);
        const z = (points[middle * 3 + 2] = (points[a * 3 + 2] + points[b * 3 + 2]) / 2);
        if (this._nearest[a] >= 0) this._target.triangle = this._nearest[a];
        const bound = this._nearest[a] === this._nearest[b] ? (this._distances[a] + this._distances[b]) / 2 : Infinity;
        const enough = this._enough(depth + 1);
        this._distances[middle] = bound <= enough ? bound : this._sample(x, y, z, enough);
        this._nearest[middle] = this._target.triangle;
    }
}
