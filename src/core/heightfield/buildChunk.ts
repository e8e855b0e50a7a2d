import { FULL_SCALE, type ChunkData } from "../tree/chunkData.js";
import { bakePages, type PageJob } from "./bakePages.js";
import { packGeometry, type Patch } from "./chunkGeometry.js";
import { triangulateExactly, type Triangulation } from "./exactMesh.js";
import type { SampleWindow, Samples, Square } from "./lattice.js";
import { EXACT_CELLS } from "./levels.js";
import { lossBySkipping } from "./residuals.js";
import { measureSkyline } from "./skyline.js";
import type { Overlay } from "./stack/overlay.js";
import { triangulate } from "./triangulate.js";

// A node's error, as a share of its width, sets the distance at which it splits and so the number of draws. Rough ground stops at
// the required error and pays in draws; smooth ground goes on to the desired one, since triangles cost it little.
export const REQUIRED_ERROR = 1 / 500;
export const DESIRED_ERROR = 1 / 2000;
const CHEAP_VERTICES = 1000;
/** With mending and skirts, this keeps a chunk far inside 16-bit indices. */
const MAX_VERTICES = 6000;
/** Generated ground is taken to hide, between its samples, this share of what skipping every other sample would hide. */
const UNSEEN_DETAIL = 0.5;
/** A guess can be too small, and a crack is worse than a long skirt. */
const ESTIMATE_MARGIN = 2;

/** All that a worker needs to build one node; it keeps no map. */
export interface ChunkJob extends PageJob, Overlay {
    /** Left out where the worker generates them. */
    samples?: Samples;
    /** The heights that the mesh is fitted to, where those are not the page's. */
    fitted?: { window: SampleWindow; heights: Float32Array };
    /** How far the exact surface lies from the one that the mesh is fitted to; left out where nobody knows. */
    residual?: number;
}

export function buildChunk(job: ChunkJob, samples: Samples): ChunkData {
    const { lattice, square } = job;
    const patch = job.fitted
        ? patchOf(job.fitted.window, job.fitted.heights, square)
        : patchOf(job.window, samples.heights, square);
    const across = patch.columns.length;
    const down = patch.rows.length;
    const cell = Math.max(lattice.cellX, lattice.cellZ);
    const width = square.size * Math.sqrt(lattice.cellX * lattice.cellZ);
    const isEstimate = job.residual === undefined && patch.stride > 1;
    const whole = { column: 0, row: 0, size: Infinity };
    const spacing = patch.stride * cell;
    const unseen = isEstimate ? lossBySkipping(patch.heights, across, down, whole, 2, spacing) : (job.residual ?? 0);
    // A cliff that the samples have caught is out of place by about half their spacing at most, however tall it is.
    const residual = isEstimate ? UNSEEN_DETAIL * Math.min(unseen, spacing / 2) : unseen;

    const mesh =
        square.size <= EXACT_CELLS
            ? triangulateExactly(patch.heights, across, down)
            : triangulate(patch.heights, across, down, {
                  required: Math.max(width * REQUIRED_ERROR, residual / 2),
                  maxVertices: MAX_VERTICES,
                  desired: Math.max(width * DESIRED_ERROR, residual / 4),
                  cheapVertices: CHEAP_VERTICES,
              });
    const geometry = packGeometry(mesh, patch, square, lattice);
    const snapping = geometry.span[1] / FULL_SCALE / 2;
    const meshError = (Number.isFinite(mesh.error) ? mesh.error : width) + lastStepError(mesh, patch) + snapping;
    // Nothing is finer than the exact surface, so its snapping is no reason to split.
    const error = square.size <= EXACT_CELLS ? 0 : meshError + residual;
    const seamError = meshError + (isEstimate ? ESTIMATE_MARGIN * unseen : unseen);
    const bounds = {
        minX: lattice.originX + patch.columns[0] * lattice.cellX,
        maxX: lattice.originX + patch.columns[across - 1] * lattice.cellX,
        minY: patch.minHeight - unseen - snapping,
        maxY: patch.maxHeight + unseen + snapping,
        minZ: lattice.originZ + patch.rows[0] * lattice.cellZ,
        maxZ: lattice.originZ + patch.rows[down - 1] * lattice.cellZ,
    };
    const generationLevel = job.residual !== undefined ? 0 : Math.log2(patch.stride);
    return {
        ...geometry,
        bounds,
        error,
        seamError,
        generationLevel,
        skyline: patch.skyline?.map((height, at) => height + (at % 2 === 0 ? -meshError : meshError)),
        ...bakePages(job, samples),
    };
}

function patchOf({ stride, columns, rows }: SampleWindow, source: Float32Array, square: Square): Patch {
    const left = columns.indexOf(square.column);
    const top = rows.indexOf(square.row);
    const steps = square.size / stride;
    const patch = { stride, columns: columns.subarray(left, left + steps + 1), rows: rows.subarray(top, top + steps + 1) };
    const across = patch.columns.length;
    const count = across * patch.rows.length;
    const heights = count === source.length ? source : new Float32Array(count);
    for (let row = 0; row < patch.rows.length && heights !== source; row++) {
        const start = (top + row) * columns.length + left;
        heights.set(source.subarray(start, start + across), row * across);
    }
    const blocks = measureSkyline(heights, across, patch.rows.length);
    const skyline = blocks.includes(NaN) ? undefined : blocks;
    return { ...patch, heights, skyline, ...rangeOf(skyline ?? heights) };
}

/** Holes are left out. */
function rangeOf(heights: Float32Array): Pick<Patch, "minHeight" | "maxHeight"> {
    let minHeight = Infinity;
    let maxHeight = -Infinity;
    for (let at = 0; at < heights.length; at++) {
        if (heights[at] < minHeight) minHeight = heights[at];
        if (heights[at] > maxHeight) maxHeight = heights[at];
    }
    return minHeight <= maxHeight ? { minHeight, maxHeight } : { minHeight: 0, maxHeight: 0 };
}

/** The triangulation takes all steps to be equal. Where the last is short, triangles that reach it tilt by this much more. */
function lastStepError({ coords, triangles }: Triangulation, { stride, columns, rows, heights }: Patch): number {
    const lastX = columns.length - 1;
    const lastZ = rows.length - 1;
    const shortX = 1 - (columns[lastX] - columns[lastX - 1]) / stride;
    const shortZ = 1 - (rows[lastZ] - rows[lastZ - 1]) / stride;
    const isAtEnd = (vertex: number): boolean => coords[2 * vertex] === lastX || coords[2 * vertex + 1] === lastZ;
    let worst = 0;
    for (let at = 0; at < triangles.length && shortX + shortZ > 0; at += 3) {
        const corners = [triangles[at], triangles[at + 1], triangles[at + 2]];
        if (!corners.some(isAtEnd)) continue;
        const x = corners.map((vertex) => coords[2 * vertex]);
        const z = corners.map((vertex) => coords[2 * vertex + 1]);
        const y = x.map((column, corner) => heights[z[corner] * columns.length + column]);
        const cross = (p: number[], q: number[]): number =>
            Math.abs((p[1] - p[0]) * (q[2] - q[0]) - (p[2] - p[0]) * (q[1] - q[0]));
        const tilt = (x.includes(lastX) ? shortX * cross(y, z) : 0) + (z.includes(lastZ) ? shortZ * cross(x, y) : 0);
        worst = Math.max(worst, tilt / cross(x, z));
    }
    return worst;
}
