import type { Patches, SolidPatch, Triangles } from "../exactSurface.js";
import type { Extent } from "../box.js";
import { triangulateExactly } from "./exactMesh.js";
import type { HeightField } from "./heightField.js";
import type { Square } from "./lattice.js";

/** Cells along the side of a collider's tile, and of the smallest part of one that is split round a hole. */
const TILE_CELLS = 32;
const SMALLEST_PART = 8;
const MAX_REACH_CELLS = 1024;

/** A rectangle of cells: the first column and row, and how many. */
interface Cells {
    column: number;
    row: number;
    across: number;
    down: number;
}

/** Cuts pieces out of a heightfield's exact surface, for colliders and navigation. */
export class ExactPatches implements Patches {
    /** Havok's heightfields must be square, so a narrow map has small tiles. */
    private readonly _tileCells: number;
    private readonly _corners = new Float64Array(4);

    public constructor(private readonly _field: HeightField) {
        this._tileCells = Math.min(TILE_CELLS, _field.lattice.lastColumn, _field.lattice.lastRow);
    }

    public get maxReach(): number {
        return MAX_REACH_CELLS * Math.min(this._field.lattice.cellX, this._field.lattice.cellZ);
    }

    public get tiling(): Patches["tiling"] {
        const { originX, originZ, cellX, cellZ, first, lastColumn, lastRow } = this._field.lattice;
        const size = this._tileCells;
        const maxX = Math.ceil(lastColumn / size) - 1;
        const maxZ = Math.ceil(lastRow / size) - 1;
        return {
            originX,
            originZ,
            width: size * cellX,
            depth: size * cellZ,
            minX: first,
            minY: 0,
            minZ: first,
            maxX,
            maxY: 0,
            maxZ,
        };
    }

    /** The last tile of a row is moved back to stay square, and overlaps the one before. */
    public solidsOf(tileX: number, tileZ: number): SolidPatch[] | undefined {
        const { lastColumn, lastRow } = this._field.lattice;
        const size = this._tileCells;
        return this._solids({
            column: Math.min(tileX * size, lastColumn - size),
            row: Math.min(tileZ * size, lastRow - size),
            size,
        });
    }

    public countTrianglesIn(area: Extent): number {
        const { across, down } = this._cellsIn(area);
        return 2 * across * down;
    }

    public trianglesIn(area: Extent, skipInexact: boolean): Triangles | undefined {
        const cells = this._cellsIn(area);
        const heights = this._read(cells, skipInexact);
        return heights && this._triangles(cells, heights);
    }

    private _cellsIn({ minX, maxX, minZ, maxZ }: Extent): Cells {
        const { originX, originZ, cellX, cellZ, first, lastColumn, lastRow } = this._field.lattice;
        const column = Math.max(Math.floor((minX - originX) / cellX), first);
        const row = Math.max(Math.floor((minZ - originZ) / cellZ), first);
        const across = Math.min(Math.ceil((maxX - originX) / cellX), lastColumn) - column;
        const down = Math.min(Math.ceil((maxZ - originZ) / cellZ), lastRow) - row;
        return across > 0 && down > 0 ? { column, row, across, down } : { column: 0, row: 0, across: 0, down: 0 };
    }

    private _solids({ column, row, size }: Square): SolidPatch[] | undefined {
        const cells = { column, row, across: size, down: size };
        const heights = this._read(cells, false);
        if (!heights) return undefined;
        const { originX, originZ, cellX, cellZ } = this._field.lattice;
        if (!heights.includes(NaN)) {
            return [
                {
                    heights,
                    samples: size + 1,
                    x: originX + column * cellX,
                    z: originZ + row * cellZ,
                    width: size * cellX,
                    depth: size * cellZ,
                },
            ];
        }
        if (size <= SMALLEST_PART || size % 2 === 1)
            return [this._triangles(cells, heights)].filter(({ indices }) => indices.length > 0);
        const half = size / 2;
        return [0, 1, 2, 3].flatMap((corner) =>
            this._solids({ column: column + (corner & 1) * half, row: row + (corner >> 1) * half, size: half })!,
        );
    }

    private _read({ column, row, across, down }: Cells, skipInexact: boolean): Float32Array | undefined {
        const corners = this._corners;
        const heights = new Float32Array((across + 1) * (down + 1)).fill(NaN);
        for (let v = 0; v < down; v++) {
            for (let u = 0, at = v * (across + 1); u < across; u++, at++) {
                if (!this._field.readCell(column + u, row + v, corners)) {
                    if (skipInexact) continue;
                    return undefined;
                }
                heights[at] = corners[0];
                heights[at + 1] = corners[1];
                heights[at + across + 1] = corners[2];
                heights[at + across + 2] = corners[3];
            }
        }
        return heights;
    }

    private _triangles({ column, row, across, down }: Cells, heights: Float32Array): Triangles {
        const { originX, originZ, cellX, cellZ } = this._field.lattice;
        const { coords, triangles } = triangulateExactly(heights, across + 1, down + 1);
        const filler = heights.find((height) => !Number.isNaN(height)) ?? 0;
        const positions = new Float32Array(3 * heights.length);
        for (let vertex = 0; vertex < heights.length; vertex++) {
            positions[3 * vertex] = coords[2 * vertex] * cellX;
            // No triangle uses a hole's vertex, but it still counts towards a mesh's bounds.
            positions[3 * vertex + 1] = Number.isNaN(heights[vertex]) ? filler : heights[vertex];
            positions[3 * vertex + 2] = coords[2 * vertex + 1] * cellZ;
        }
        return { x: originX + column * cellX, z: originZ + row * cellZ, positions, indices: Array.from(triangles) };
    }
}
