import { MAX_PART_TRIANGLES } from "../meshData.js";
import { Deviation } from "./deviation.js";
import { kdOrder } from "./kdOrder.js";
import { NearestTriangle } from "./nearestTriangle.js";
import { ParentInput, type ChildPart } from "./parentInput.js";
import { concatenate, toPatch, type Patch, type Triangles } from "./patch.js";

/** Of a node's diagonal. A node with this error is drawn from about twice its diagonal away, at 2 px and 1080p. */
const ERROR_LIMIT = 1 / 400;
const LEAST_ERROR = 1e-6;
/** How many times the simplifier's figure the true error usually is. Places that are worse are locked. */
const UNDERESTIMATE = 2;
/** Another pass is not worth its time for an error within this many times the usual, or within half the limit. */
const ACCEPTED = 1.3;
const MAX_PASSES = 5;
/** Of a part's room, what the first pass may fill. The rest is for repairs. */
const FIRST_FILL = 0.85;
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

/** Simplifies within the limit, or within as much more as it takes to fit a part. Returns nothing if no limit will do. */
function firstPass(input: ParentInput, { triangles, diagonal, childError }: ParentJob): [Uint32Array, number] | undefined {
    // What the children could not keep is lost anyway, so the limit always leaves room above their error.
    for (let limit = Math.max(diagonal * ERROR_LIMIT, childError * 1.25); ; limit *= 1.5) {
        input.unlock();
        const result = input.simplify(triangles, limit / UNDERESTIMATE);
        if (result[0].length <= MAX_PART_TRIANGLES * 3 * FIRST_FILL) return result;
        if (limit > diagonal) return undefined;
    }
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
        // Specks can all vanish, and a part is never empty.
        const coarse = { positions, indices: kdOrder(positions, indices.length ? indices : input.indices.subarray(0, 3)) };
        const deviation = new Deviation(least, tolerance);
        deviation.measure(fine, nearestFine, coarse, new NearestTriangle(coarse));
        if (deviation.worst < best.worst) best = { indices: coarse.indices, worst: deviation.worst };
        if (!first || best.worst <= accepted || pass === MAX_PASSES) break;
        if (!lockStrays(input, indices, deviation.strays, pass > 1)) break;
        // Held to the error that it reached before, the simplifier does not pay for the locks elsewhere.
        [indices] = input.simplify(triangles, estimate * 1.001);
    }
    const patch = toPatch(best.indices, new Uint32Array(input.ids.length));
    const error = Math.max(best.worst * MARGIN + referenceError, childError);
    return { ids: patch.ids.map((vertex) => input.ids[vertex]), indices: patch.indices, error };
}
