import { MAX_PART_TRIANGLES } from "../meshData.js";
import { Deviation } from "./deviation.js";
import { kdOrder } from "./kdOrder.js";
import { NearestTriangle } from "./nearestTriangle.js";
import { ParentInput, type ChildPart } from "./parentInput.js";
import { concatenate, toPatch, type Patch, type Triangles } from "./patch.js";

const E = (globalThis as any).process?.env ?? {};
/** Of a node's diagonal. A node with this error is drawn from about twice its diagonal away, at 2 px and 1080p. */
const ERROR_LIMIT = 1 / +(E.LIM ?? 400);
const LEAST_ERROR = 1e-6;
/** Vertices are locked where the error is more than this many times the simplifier's figure. */
const OUTLIER = +(E.OUT ?? 1.3);
/** Passes that look at vertices only, and then passes that measure everything. */
const QUICK_PASSES = +(E.QP ?? 2);
const FULL_PASSES = +(E.FP ?? 3);
/** For what may lie between the samples. */
const MARGIN = 1.04;

export interface ParentJob {
    children: ChildPart[];
    childError: number;
    /** What the error is measured against: the leaves, or for a high node some descendants, which have `referenceError`. */
    reference: Triangles[];
    referenceError: number;
    diagonal: number;
    /** How many to aim for. The error limit may leave more. */
    triangles: number;
    hasTiles: boolean;
}

export interface Parent extends Patch {
    error: number;
}

/** Simplifies within the limit, or within as much more as it takes to fit a part with room for repairs. */
function firstTry(input: ParentInput, triangles: number, wanted: number, diagonal: number) {
    for (let limit = wanted; limit < diagonal * 2; limit *= 1.5) {
        input.unlock();
        const [indices, estimate] = input.simplify(triangles, limit / OUTLIER);
        if (indices.length <= MAX_PART_TRIANGLES * 3 * 0.85) return { indices, limit, estimate };
    }
    return { indices: input.cluster(triangles, MAX_PART_TRIANGLES), limit: Infinity, estimate: Infinity };
}

/** Locks the worst place in each triangle; with `everywhere`, all places. Returns whether anything changed. */
function lockStrays(input: ParentInput, indices: Uint32Array, strays: number[], everywhere: boolean): boolean {
    const worst = new Map<number, number>();
    for (let at = 0; at < strays.length; at += 5) {
        const key = everywhere ? at : strays[at + 4];
        const rival = worst.get(key);
        if (rival === undefined || strays[at + 3] > strays[rival + 3]) worst.set(key, at);
    }
    const isKept = input.sitesOf(indices);
    let isChanged = false;
    for (const at of worst.values()) if (input.lockNear(strays[at], strays[at + 1], strays[at + 2], isKept)) isChanged = true;
    return isChanged;
}

/** Simplifies, checks, locks the places that strayed, and tries again. The simplifier must be ready. */
export function buildParent(job: ParentJob): Parent {
    const { triangles, diagonal, childError, referenceError } = job;
    const input = new ParentInput(job.children, job.hasTiles);
    const { positions } = input;
    const fine = concatenate(job.reference);
    const nearestFine = new NearestTriangle(fine);
    const first = firstTry(input, triangles, Math.max(diagonal * ERROR_LIMIT, childError * 1.25), diagonal);
    const floor = Math.max(childError, diagonal * LEAST_ERROR);
    const tolerance = Math.max(first.estimate * OUTLIER, floor);
    let { indices } = first;
    let best: { indices: Uint32Array; worst: number } | undefined;
    for (let pass = first.limit < Infinity ? -QUICK_PASSES : FULL_PASSES - 1; pass < FULL_PASSES; pass++) {
        // Specks can all vanish, and a part is never empty.
        const coarse = { positions, indices: kdOrder(positions, indices.length ? indices : input.indices.subarray(0, 3)) };
        const nearestCoarse = new NearestTriangle(coarse);
        const deviation = new Deviation(first.limit < Infinity ? tolerance : floor);
        if (pass < 0) {
            deviation.fromVertices(fine, nearestCoarse);
        } else {
            deviation.fromFine(fine, nearestCoarse);
            deviation.fromCoarse(coarse, nearestFine);
            if (!best || deviation.worst < best.worst) best = { indices: coarse.indices, worst: deviation.worst };
            if (best.worst <= Math.min(first.limit * 1.25, tolerance * +(E.ACC ?? 2)) || pass === FULL_PASSES - 1) break;
        }
        const [next] = lockStrays(input, indices, deviation.strays, pass > 0)
            ? input.simplify(triangles, first.estimate * 1.001)
            : [];
        if (next && next.length <= MAX_PART_TRIANGLES * 3) indices = next;
        else if (pass < 0) pass = -1;
        else break;
    }
    const patch = toPatch(best!.indices, new Uint32Array(input.ids.length));
    const error = Math.max(best!.worst * MARGIN + referenceError, childError);
    return { ids: patch.ids.map((vertex) => input.ids[vertex]), indices: patch.indices, error };
}
