import { MAX_PART_TRIANGLES } from "../meshData.js";
import { Deviation } from "./deviation.js";
import { kdOrder } from "./kdOrder.js";
import { NearestTriangle } from "./nearestTriangle.js";
import { ParentInput, type ChildPart } from "./parentInput.js";
import { concatenate, toPatch, type Patch, type Triangles } from "./patch.js";

/**
 * The error to stay within, as a fraction of a node's diagonal. A node with this error is drawn from about twice its diagonal
 * away, at 2 px and 1080p.
 */
const ERROR_LIMIT = 1 / 400;
const LEAST_ERROR = 1e-6;
/** The true error is usually this many times the simplifier's estimate. Vertices are locked wherever it is worse. */
const UNDERESTIMATE = 2;
/** Another pass is not worth its time if the error is within this many times the usual one, or within half the limit. */
const ACCEPTED = 1.3;
const MAX_PASSES = 5;
/** The fraction of a part's triangle limit that the first pass may use. The rest is left for the passes that lock vertices. */
const FIRST_FILL = 0.85;
/** The measured error is multiplied by this, to allow for a greater one between the samples. */
const MARGIN = 1.04;

export interface ParentJob {
    children: ChildPart[];
    childError: number;
    /**
     * The surface that the error is measured against: the leaves or, for a high node, descendants whose error is
     * `referenceError`.
     */
    reference: Triangles[];
    referenceError: number;
    diagonal: number;
    /** The number of triangles to aim for. The error limit may leave more. */
    triangles: number;
    hasTiles: boolean;
}

export interface Parent extends Patch {
    error: number;
}

/**
 * Simplifies within the error limit, and raises the limit until the result fits in a part. Returns undefined if it never does.
 */
function firstPass(input: ParentInput, { triangles, diagonal, childError }: ParentJob): [Uint32Array, number] | undefined {
    // The children's error cannot be undone, so the limit always starts above it.
    for (let limit = Math.max(diagonal * ERROR_LIMIT, childError * 1.25); ; limit *= 1.5) {
        input.unlock();
        const result = input.simplify(triangles, limit / UNDERESTIMATE);
        if (result[0].length <= MAX_PART_TRIANGLES * 3 * FIRST_FILL) return result;
        if (limit > diagonal) return undefined;
    }
}

/**
 * Locks the vertex nearest to the worst outlier of each triangle or, with `everywhere`, to every outlier. Returns whether
 * anything changed.
 */
function lockOutliers(input: ParentInput, indices: Uint32Array, outliers: number[], everywhere: boolean): boolean {
    const worst = new Map<number, number>();
    for (let at = 0; at < outliers.length; at += 5) {
        const key = everywhere ? at : outliers[at + 4];
        const rival = worst.get(key);
        if (rival === undefined || outliers[at + 3] > outliers[rival + 3]) worst.set(key, at);
    }
    const isKept = input.positionsUsedBy(indices);
    let isChanged = false;
    for (const at of worst.values())
        if (input.lockNear(outliers[at], outliers[at + 1], outliers[at + 2], isKept)) isChanged = true;
    return isChanged;
}

/** Simplifies, measures the error, locks vertices where it is too great, and tries again. The simplifier must be ready. */
export function buildParent(job: ParentJob): Parent {
    const { triangles, diagonal, childError, referenceError } = job;
    const input = new ParentInput(job.children, job.hasTiles);
    const fine = concatenate(job.reference);
    const nearestFine = new NearestTriangle(fine);
    const first = firstPass(input, job);
    const estimate = first?.[1] ?? 0;
    const least = Math.max((childError - referenceError) / MARGIN, diagonal * LEAST_ERROR);
    const tolerance = Math.max(estimate * UNDERESTIMATE, least);
    const accepted = Math.max(tolerance * ACCEPTED, (diagonal * ERROR_LIMIT) / 2);
    let indices = first?.[0] ?? input.cluster(triangles, MAX_PART_TRIANGLES);
    let best = { indices, worst: Infinity };
    for (let pass = 1; indices.length <= MAX_PART_TRIANGLES * 3; pass++) {
        const { positions } = input;
        // Tiny separate pieces can all vanish, but a part must never be empty, so one triangle is kept.
        const coarse = { positions, indices: kdOrder(positions, indices.length ? indices : input.indices.subarray(0, 3)) };
        const deviation = new Deviation(least, tolerance);
        deviation.measure(fine, nearestFine, coarse, new NearestTriangle(coarse));
        if (deviation.worst < best.worst) best = { indices: coarse.indices, worst: deviation.worst };
        if (!first || best.worst <= accepted || pass === MAX_PASSES) break;
        if (!lockOutliers(input, indices, deviation.outliers, pass > 1)) break;
        // Keep the earlier error limit, so that the simplifier does not make up for the locks by removing more elsewhere.
        [indices] = input.simplify(triangles, estimate * 1.001);
    }
    const patch = toPatch(best.indices, new Uint32Array(input.ids.length));
    const error = Math.max(best.worst * MARGIN + referenceError, childError);
    return { ids: patch.ids.map((vertex) => input.ids[vertex]), indices: patch.indices, error };
}
