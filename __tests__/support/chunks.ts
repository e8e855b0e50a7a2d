// Builds chunks without workers or Babylon, and measures them by brute force.
import { ALL_READERS } from "../../src/core/soil/layerReaders.js";
import { buildChunk } from "../../src/core/heightfield/buildChunk.js";
import { GridField } from "../../src/core/heightfield/gridField.js";
import { createHeightfieldGround } from "../../src/core/ground/heightfieldGround.js";
import { prepareGrid } from "../../src/core/heightfield/prepareGrid.js";

export function groundOf(map, cell = 1, step = 0, plan = {}) {
    const prepared = prepareGrid({ ...map, width: (map.columns - 1) * cell, depth: (map.rows - 1) * cell, step }, false);
    const buildAsync = async (makeJobAsync) => {
        const job = await makeJobAsync();
        return buildChunk(job, job.samples);
    };
    const ground = createHeightfieldGround(new GridField(prepared), { concurrency: 4, buildAsync, dispose() {} });
    ground.setSoilPlan({ looks: [{ color: [90, 90, 90], variation: 0 }], rules: [], maps: [], ...plan }, ALL_READERS);
    return ground;
}

/** Builds the nodes down to `depth`, each after its parent. */
export async function* buildLevels(ground, depth, nodes = ground.chunks.rootsAround([])) {
    for (const node of nodes) {
        const data = await ground.chunks.buildAsync(node, new AbortController().signal);
        node.chunk = { data };
        yield { node, data };
        if (node.depth < depth && !node.isLeaf) yield* buildLevels(ground, depth, ground.chunks.childrenOf(node));
    }
}

export function positionOf({ vertices, origin, span }, vertex) {
    return origin.map((start, axis) => start + (span[axis] * vertices[4 * vertex + axis]) / 65535);
}

/** The triangles of a chunk's surface, skirts left out. */
export function trianglesOf(data) {
    const triangles = [];
    for (let at = 0; at < data.indices.length; at += 3) {
        const corners = [...data.indices.subarray(at, at + 3)];
        if (corners.every((vertex) => vertex < data.firstHemVertex))
            triangles.push(corners.map((vertex) => positionOf(data, vertex)));
    }
    return triangles;
}

/** Seen from above; positive for a triangle that faces up. */
export const areaOf = ([a, b, c]) => ((b[0] - a[0]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[0] - a[0])) / 2;

/** The largest gap to the exact surface at points all over each triangle, its edges included; NaN if any is over a hole. */
export function worstGap(data, surface, spacing) {
    let worst = 0;
    for (const [a, b, c] of trianglesOf(data)) {
        const steps =
            2 * Math.ceil(Math.max(Math.hypot(b[0] - a[0], b[2] - a[2]), Math.hypot(c[0] - a[0], c[2] - a[2])) / spacing / 2);
        for (let i = 0; i <= steps; i++) {
            for (let j = 0; i + j <= steps; j++) {
                const along = (axis) => a[axis] + ((b[axis] - a[axis]) * i + (c[axis] - a[axis]) * j) / steps;
                worst = Math.max(worst, Math.abs(along(1) - surface.heightAt(along(0), along(2))));
            }
        }
    }
    return worst;
}
