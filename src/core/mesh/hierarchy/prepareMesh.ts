import { MeshoptSimplifier } from "meshoptimizer/simplifier";
import type { RgbaImage } from "../../soil/soilImages.js";
import { TerrainError } from "../../terrainError.js";
import type { Extent } from "../../box.js";
import type { RawMesh } from "../meshData.js";
import { depthFor, halvedRanges, kdOrder } from "./kdOrder.js";
import { fillNormals, siteNormals } from "./normals.js";
import { boundsOf, toPatch, type Patch } from "./patch.js";
import { joinMeshes } from "./soup.js";
import { planSplits, splitEdges } from "./splitEdges.js";
import { sampleTileMap, texelsCovered } from "./tileMap.js";
import { dropDegenerates, dropRepeats, findSites, weld, weldTolerance, type WeldedMesh } from "./weld.js";

const MAX_LEAF_TRIANGLES = 8000;
const ROUGH_TRIANGLES = 16000;
/** As far as the budget allows, no edge is longer than the side of a square, of which this many would cover the mesh; or than 1 m, on a small mesh. */
const SOIL_SQUARES = 15000;
/** The most triangles that are added. Slivers would otherwise take many times what their area calls for. */
const SOIL_BUDGET = 40_000;
const TILE_BUDGET = 400_000;

export interface PreparedMesh extends WeldedMesh {
    /** A power of two of them, in kd order. */
    leaves: (Patch & { bounds: Extent })[];
    /** For each vertex, the first and the last leaf that use its position. */
    spans: Uint16Array;
    /** Stands in for the root until that is built. */
    rough: Patch;
}

function clean(meshes: RawMesh[], tileMap?: RgbaImage): WeldedMesh {
    let soup = joinMeshes(meshes, tileMap !== undefined);
    const tolerance = weldTolerance(soup);
    let sites = findSites(soup.positions, tolerance);
    const area = dropDegenerates(soup, sites);
    if (area === 0) throw new TerrainError(`The mesh "${meshes[0].name}" has no triangles with any area.`);
    const texelDiagonal = tileMap ? 1.45 * Math.sqrt(area / texelsCovered(soup, soup.uvs!, tileMap)) : Infinity;
    // A map far finer than the budget allows must not make the search for a length long.
    const shortest = Math.sqrt(area / (soup.indices.length + TILE_BUDGET));
    // A mesh that has the vertices already is cut only where an edge is far too long.
    const forSoil = Math.max(1, Math.sqrt(area / SOIL_SQUARES)) * (soup.indices.length / 3 < 2 * SOIL_SQUARES ? 1 : 3);
    const forTiles = Math.max(texelDiagonal, shortest);
    let plan = planSplits(soup, forSoil, SOIL_BUDGET);
    if (forTiles < plan.longest) plan = planSplits(soup, forTiles, TILE_BUDGET);
    if (plan.splits > 0) {
        fillNormals(soup, sites);
        soup = splitEdges(soup, plan);
        sites = findSites(soup.positions, tolerance);
        dropDegenerates(soup, sites);
    }
    // The time to simplify a pile grows with its square. A single leaf is never simplified.
    if (soup.indices.length / 3 > MAX_LEAF_TRIANGLES) dropRepeats(soup, sites);
    if (tileMap) soup.colors = sampleTileMap(soup.uvs!, tileMap);
    return weld(soup, sites, siteNormals(soup, sites));
}

function spansOf(leaves: Patch[], sites: Uint32Array): Uint16Array {
    const spans = new Uint16Array(sites.length * 2).fill(leaves.length);
    leaves.forEach(({ ids }, leaf) => {
        for (const id of ids) {
            spans[sites[id] * 2] = Math.min(spans[sites[id] * 2], leaf);
            spans[sites[id] * 2 + 1] = leaf;
        }
    });
    for (let vertex = 0; vertex < sites.length; vertex++) {
        spans[vertex * 2] = spans[sites[vertex] * 2];
        spans[vertex * 2 + 1] = spans[sites[vertex] * 2 + 1];
    }
    return spans;
}

/** Checks, welds and cuts up the meshes. The simplifier must be ready. */
export function prepareMesh(meshes: RawMesh[], tileMap?: RgbaImage): PreparedMesh {
    const { vertices, indices, sites } = clean(meshes, tileMap);
    const { positions } = vertices;
    const sorted = kdOrder(positions, indices);
    const starts = halvedRanges(sorted.length / 3, depthFor(sorted.length / 3, MAX_LEAF_TRIANGLES));
    const slots = new Uint32Array(sites.length);
    const leaves = Array.from({ length: starts.length - 1 }, (_, leaf) => {
        const patch = toPatch(sorted.subarray(starts[leaf] * 3, starts[leaf + 1] * 3), slots);
        return { ...patch, bounds: boundsOf(positions, patch.ids) };
    });
    const [rough] = MeshoptSimplifier.simplifySloppy(sorted, positions, 3, null, Math.min(ROUGH_TRIANGLES * 3, sorted.length), 1);
    // Specks far apart can all vanish.
    return {
        vertices,
        indices: sorted,
        sites,
        leaves,
        spans: spansOf(leaves, sites),
        rough: toPatch(rough.length ? rough : sorted.subarray(0, 3), slots),
    };
}
