// Greedy insertion (Garland and Heckbert, "Fast Polygonal Approximation of Terrains and Height Fields"), with no priority queue.
// Each pass over the triangles splits those whose error is above a threshold, and the threshold falls from pass to pass. A new
// triangle is measured only when a pass reaches it, by which time a neighbour's split has often replaced it.
import type { DelaunayMesh } from "./delaunayMesh.js";
import type { TriangleErrors } from "./triangleErrors.js";

/** The next threshold is at least this fraction of the last. Larger steps would cost triangles, and smaller ones time. */
const STEEPEST_FALL = 0.7;
/** To bring every triangle under a pass's threshold takes about this many times as many vertices again as that pass added. */
const BACKLOG = 1.5;
/** The threshold stops falling when this share of the vertices are spoken for. */
const NEARLY_ALL = 0.95;
/** Estimates give way to true errors when a pass adds less than this share of the vertices. */
const NEARLY_NONE = 0.02;

/** Any measure of error that has the public members of `TriangleErrors`. */
export type MeshErrors = Pick<TriangleErrors, keyof TriangleErrors>;

export class Refiner {
    /** The largest error that the last pass met. */
    private _worstError = Infinity;
    private _threshold = Infinity;
    /** The number of vertices that the last pass added. */
    private _added = 0;
    /** Until the end, errors are estimates from a few samples, since most triangles will not last. */
    private _isExact = false;

    public constructor(
        private readonly _mesh: DelaunayMesh,
        private readonly _errors: MeshErrors,
    ) {
        this._pass(Infinity, 0);
    }

    /** Refines most of the way to `goal`, or to the error that about `budget` vertices allow, and returns which error that is. */
    public approach(goal: number, budget: number): number {
        while (this._threshold > goal) {
            const { vertexCount } = this._mesh;
            const spent = (vertexCount + BACKLOG * this._added) / budget;
            if (spent > NEARLY_ALL) return this._threshold;
            // The threshold waits for a mesh that is still growing fast, and slows down near the end of the budget.
            const fall = Math.max(STEEPEST_FALL + this._added / vertexCount, Math.sqrt(spent));
            this._threshold = Math.max(goal, Math.min(fall, 1) * Math.min(this._threshold, this._worstError));
            this._pass(this._threshold, budget);
        }
        return goal;
    }

    /** Refines until no error is above `goal`, or the mesh is full, and returns the true error. */
    public finish(goal: number, budget: number): number {
        const mesh = this._mesh;
        while (this._added > NEARLY_NONE * mesh.vertexCount) this._pass(goal, budget);
        this._makeExact();
        // What the estimates missed can be large, so it goes first, before the mesh is full.
        do this._pass(Math.max(goal, this._worstError / 4), mesh.capacity);
        while (this._added > 0 || (this._worstError > goal && mesh.vertexCount < mesh.capacity));
        return this._worstError;
    }

    /** Replaces the estimates with true errors, from now on. */
    private _makeExact(): void {
        const { isChanged, triangleCount } = this._mesh;
        const { errors, strides } = this._errors;
        this._isExact = true;
        this._worstError = 0;
        for (let triangle = 0; triangle < triangleCount; triangle++) {
            if (isChanged[triangle] === 1 || strides[triangle] > 1) this._measure(triangle);
            else this._errors.measureCrossings(triangle);
            this._worstError = Math.max(this._worstError, errors[triangle]);
        }
    }

    private _pass(threshold: number, limit: number): void {
        const mesh = this._mesh;
        const { isChanged, vertexCount, triangleCount } = mesh;
        const { errors, candidates } = this._errors;
        let worst = 0;
        for (let triangle = 0; triangle < triangleCount; triangle++) {
            if (isChanged[triangle] === 1) this._measure(triangle);
            worst = Math.max(worst, errors[triangle]);
            if (errors[triangle] <= threshold || mesh.vertexCount >= limit) continue;
            this._errors.improveCandidate(triangle);
            // A candidate outside the triangle may leave it standing, or may have been inserted for another one.
            isChanged[triangle] = 1;
            if (mesh.vertexAt[candidates[triangle]] === 0) mesh.insert(candidates[triangle], triangle);
        }
        this._worstError = worst;
        this._added = mesh.vertexCount - vertexCount;
    }

    private _measure(triangle: number): void {
        this._errors.measureSamples(triangle, this._isExact);
        if (this._isExact) this._errors.measureCrossings(triangle);
        this._mesh.isChanged[triangle] = 0;
    }
}
