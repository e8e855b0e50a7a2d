import { MeshoptSimplifier } from "meshoptimizer/simplifier";
import type { RgbaImage } from "../../soil/soilImages.js";
import { TerrainError } from "../../terrainError.js";
import type { Extent } from "../../box.js";
import type { RawMesh } from "../meshData.js";
import { depthFor, halvedRanges, kdOrder } from "./kdOrder.js";
import { fillNormals, meanNormals } from "./normals.js";
import { boundsOf, toPatch, type Patch } from "./patch.js";
import { joinMeshes } from "./soup.js";
import { planSplits, splitEdges } from "./splitEdges.js";
import { sampleTileMap, texelsCovered } from "./tileMap.js";
import { dropDegenerates, dropDuplicates, findPositionIds, weld, weldTolerance, type WeldedMesh } from "./weld.js";

const MAX_LEAF_TRIANGLES = 8000;
const PLACEHOLDER_TRIANGLES = 16000;
/**
 * Soils are computed at vertices, so long edges are split as far as the budget allows. The longest edge is the side of a square
 * of which this many would cover the mesh, but no less than 1 m.
 */
const SOIL_SQUARES = 15000;
/** The most triangles that are added. Slivers would otherwise take many times what their area calls for. */
const SOIL_BUDGET = 40_000;
const TILE_BUDGET = 400_000;

export interface PreparedMesh extends WeldedMesh {
    /** The leaves, in kd order. Their number is a power of two. */
    leaves: (Patch & { bounds: Extent })[];
    /** For each vertex, the first and the last leaf that use its position. */
    spans: Uint16Array;
    /** A quick simplification, which is drawn until the root is built. */
    placeholder: Patch;
}

function clean(meshes: RawMesh[], tileMap?: RgbaImage): WeldedMesh {
    let soup = joinMeshes(meshes, tileMap !== undefined);
    const tolerance = weldTolerance(soup);
    let positionIds = findPositionIds(soup.positions, tolerance);
    const area = dropDegenerates(soup, positionIds);
    if (area === 0) throw new TerrainError(`The mesh "${meshes[0].name}" has no triangles with any area.`);
    const texelDiagonal = tileMap ? 1.45 * Math.sqrt(area / texelsCovered(soup, soup.uvs!, tileMap)) : Infinity;
    // A lower bound on the edge length keeps the search short when the tile map is far finer than the budget allows.
    const shortest = Math.sqrt(area / (soup.indices.length + TILE_BUDGET));
    // A mesh that is dense already is split only where an edge is far too long.
    const forSoil = Math.max(1, Math.sqrt(area / SOIL_SQUARES)) * (soup.indices.length / 3 < 2 * SOIL_SQUARES ? 1 : 3);
    const forTiles = Math.max(texelDiagonal, shortest);
    let plan = planSplits(soup, forSoil, SOIL_BUDGET);
    if (forTiles < plan.longest) plan = planSplits(soup, forTiles, TILE_BUDGET);
    if (plan.splits > 0) {
        fillNormals(soup, positionIds);
        soup = splitEdges(soup, plan);
        positionIds = findPositionIds(soup.positions, tolerance);
        dropDegenerates(soup, positionIds);
    }
    // Simplifying duplicated triangles takes quadratic time, so drop them. A single leaf is never simplified.
    if (soup.indices.length / 3 > MAX_LEAF_TRIANGLES) dropDuplicates(soup, positionIds);
    if (tileMap) soup.colors = sampleTileMap(soup.uvs!, tileMap);
    return weld(soup, positionIds, meanNormals(soup, positionIds));
}

function spansOf(leaves: Patch[], positionIds: Uint32Array): Uint16Array {
    const spans = new Uint16Array(positionIds.length * 2).fill(leaves.length);
    leaves.forEach(({ ids }, leaf) => {
        for (const id of ids) {
            spans[positionIds[id] * 2] = Math.min(spans[positionIds[id] * 2], leaf);
            spans[positionIds[id] * 2 + 1] = leaf;
        }
    });
    for (let vertex = 0; vertex < positionIds.length; vertex++) {
        spans[vertex * 2] = spans[positionIds[vertex] * 2];
        spans[vertex * 2 + 1] = spans[positionIds[vertex] * 2 + 1];
    }
    return spans;
}

/** Checks, welds and cuts up the meshes. The simplifier must be ready. */
export function prepareMesh(meshes: RawMesh[], tileMap?: RgbaImage): PreparedMesh {
    const { vertices, indices, positionIds } = clean(meshes, tileMap);
    const { positions } = vertices;
    const sorted = kdOrder(positions, indices);
    const starts = halvedRanges(sorted.length / 3, depthFor(sorted.length / 3, MAX_LEAF_TRIANGLES));
    const slots = new Uint32Array(positionIds.length);
    const leaves = Array.from({ length: starts.length - 1 }, (_, leaf) => {
        const patch = toPatch(sorted.subarray(starts[leaf] * 3, starts[leaf + 1] * 3), slots);
        return { ...patch, bounds: boundsOf(positions, patch.ids) };
    });
    const [placeholder] = MeshoptSimplifier.simplifySloppy(
        sorted,
        positions,
        3,
        null,
        Math.min(PLACEHOLDER_TRIANGLES * 3, sorted.length),
        1,
    );
    // Tiny pieces that lie far apart can all vanish, and then one triangle is kept.
    return {
        vertices,
        indices: sorted,
        positionIds,
        leaves,
        spans: spansOf(leaves, positionIds),
        placeholder: toPatch(placeholder.length ? placeholder : sorted.subarray(0, 3), slots),
    };
}
