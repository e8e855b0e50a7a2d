import { buildChunk } from "../../core/heightfield/buildChunk.js";
import { packGeometry, type ChunkGeometry } from "../../core/heightfield/chunkGeometry.js";
import { triangulateExactly } from "../../core/heightfield/exactMesh.js";
import { GridField } from "../../core/heightfield/gridField.js";
import { windowOver, type Square } from "../../core/heightfield/lattice.js";
import type { PreparedGrid } from "../../core/heightfield/prepareGrid.js";
import { triangulate } from "../../core/heightfield/triangulate.js";
import type { MeshPart } from "../../core/mesh/meshData.js";
import { Box, type Extent } from "../../core/box.js";
import { FULL_SCALE, VERTEX_SIZE } from "../../core/tree/chunkData.js";
import { SampleShading } from "./sampleShading.js";

/** A node this many cells wide is always a leaf. With every sample kept, it has 8,192 triangles. */
export const LEAF_CELLS = 64;
/**
 * A node that is wider than this many cells is fitted to a subset of its samples, which bounds the time and memory of one job.
 */
const WINDOW_CELLS = 2048;
const MAX_LEAF_VERTICES = 4500;
/**
 * Thresholds on the fraction of rough samples. Below `SMOOTH`, a node of twice the leaf size may do as a leaf. Above `ROUGH`,
 * simplifying would remove few samples, so it is not tried.
 */
const SMOOTH = 0.1;
const ROUGH = 0.6;
/** A neighbour's error is estimated from an ancestor's, which is nearly always greater. This factor covers the exceptions. */
const SKIRT_MARGIN = 1.5;

export interface PartJob {
    square: Square;
    /** The errors of the node's ancestors, from its parent up. */
    errorsAbove: number[];
}

export interface HeightmapPart {
    part: MeshPart;
    /** The bounds of the part, including its skirts. */
    bounds: Extent;
    /** Metres from the part to the samples' surface. */
    error: number;
    isLeaf: boolean;
}

type Fit = ChunkGeometry & { error: number };

/** Makes the nodes of a heightmap's quadtree as parts of a mesh. */
export class HeightmapParts {
    private readonly _field: GridField;
    private readonly _shading: SampleShading;

    public constructor(
        private readonly _grid: PreparedGrid,
        private readonly _options: { tolerance: number; occlusion: boolean },
    ) {
        this._field = new GridField({ ..._grid, samples: { heights: _grid.samples.heights } });
        this._shading = new SampleShading(_grid.lattice, _grid.samples);
    }

    public build(job: PartJob): HeightmapPart {
        const fit = this._fit(job.square);
        const isLeaf = job.square.size <= LEAF_CELLS || fit.error <= this._options.tolerance;
        return { ...this._toPart(fit, job), error: fit.error, isLeaf };
    }

    private _fit(square: Square): Fit {
        const { lattice } = this._grid;
        const { tolerance } = this._options;
        const stride = Math.max(1, square.size / WINDOW_CELLS);
        const window = windowOver(lattice, square, stride, 0);
        const samples = this._field.readWindow(window);
        if (square.size <= 2 * LEAF_CELLS) {
            const { heights } = samples;
            const across = window.columns.length;
            const down = window.rows.length;
            const mustBeLeaf = square.size <= LEAF_CELLS;
            const roughness = shareOfRough(heights, across, tolerance);
            const goal = { required: tolerance, maxVertices: MAX_LEAF_VERTICES, desired: tolerance, cheapVertices: 0 };
            let mesh = roughness < (mustBeLeaf ? ROUGH : SMOOTH) ? triangulate(heights, across, down, goal) : undefined;
            if (!mesh || mesh.error > tolerance) mesh = mustBeLeaf ? triangulateExactly(heights, across, down) : undefined;
            // The quantised heights are not used, so their range does not matter.
            const patch = { ...window, heights, minHeight: 0, maxHeight: 0 };
            if (mesh) return { ...packGeometry(mesh, patch, square, lattice), error: mesh.error };
        }
        return buildChunk({ lattice, square, window, residual: this._field.residual(square, stride) }, samples);
    }

    /** Takes the chunk's triangles and skirts, and gives its vertices the samples' own heights. */
    private _toPart(fit: Fit, { square, errorsAbove }: PartJob): Pick<HeightmapPart, "part" | "bounds"> {
        const { vertices, indices, origin, span, firstHemVertex } = fit;
        const { originX, originZ, cellX, cellZ, lastColumn } = this._grid.lattice;
        const count = vertices.length / VERTEX_SIZE;
        const positions = new Float32Array(3 * count);
        const normals = new Int8Array(4 * count);
        const sky = this._options.occlusion ? new Int8Array(4 * count) : undefined;
        const nearest = (cells: number, start: number): number =>
            Math.min(Math.max(Math.round(cells), start), start + square.size);
        // The coarsest possible neighbour across an edge is a child of the ancestor that this edge divides in half.
        const errorAcross = (line: number, start: number): number =>
            line === 0 || (line !== start && line !== start + square.size)
                ? 0
                : (errorsAbove[Math.log2((line & -line) / square.size)] ?? 0);
        const bounds = new Box();
        for (let vertex = 0; vertex < count; vertex++) {
            let x = origin[0] + (span[0] * vertices[vertex * VERTEX_SIZE]) / FULL_SCALE;
            let z = origin[2] + (span[2] * vertices[vertex * VERTEX_SIZE + 2]) / FULL_SCALE;
            const column = nearest((x - originX) / cellX, square.column);
            const row = nearest((z - originZ) / cellZ, square.row);
            let y = this._grid.samples.heights[row * (lastColumn + 1) + column];
            if (vertex < firstHemVertex) {
                // Compute x and z again from the sample's indices, so that neighbours agree to the last bit.
                x = originX + column * cellX;
                z = originZ + row * cellZ;
            } else {
                const beyond = Math.max(
                    errorAcross(column, square.column),
                    errorAcross(row, square.row),
                    this._options.tolerance,
                );
                // The bottom of a skirt leans outwards. Beside a thin node at the map's edge, it could otherwise leave the map.
                x = Math.min(x, -originX);
                z = Math.min(z, -originZ);
                // A skirt need not reach below the lowest sample, since no neighbour does.
                y = Math.max(y - fit.leastSkirt - fit.error - SKIRT_MARGIN * beyond, this._field.exactCells.minY);
            }
            positions[3 * vertex] = x;
            positions[3 * vertex + 1] = y;
            positions[3 * vertex + 2] = z;
            this._shading.write(column, row, normals, sky, 4 * vertex);
            bounds.include({ minX: x, minY: y, minZ: z, maxX: x, maxY: y, maxZ: z });
        }
        const firstHem = indices.findIndex((vertex) => vertex >= firstHemVertex);
        const firstSkirtIndex = firstHem < 0 ? undefined : firstHem - (firstHem % 3);
        return { part: { positions, normals, sky, indices: indices as Uint16Array, firstSkirtIndex }, bounds };
    }
}

/** The share of samples that stand farther than `tolerance` from the line between two opposite neighbours. */
function shareOfRough(heights: Float32Array, across: number, tolerance: number): number {
    let rough = 0;
    for (let at = across; at < heights.length - across; at++) {
        const alongX = Math.abs(heights[at - 1] + heights[at + 1] - 2 * heights[at]);
        const alongZ = Math.abs(heights[at - across] + heights[at + across] - 2 * heights[at]);
        if (Math.min(alongX, alongZ) > 2 * tolerance || Math.max(alongX, alongZ) > 4 * tolerance) rough++;
    }
    return rough / heights.length;
}
