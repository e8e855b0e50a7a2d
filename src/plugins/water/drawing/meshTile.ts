// Turns a tile's samples into triangles. Each wet cell has the ground's two triangles, and still water is merged into squares.
import { TILE_CELLS, TILE_SIDE, type SurfaceGrid, type TileSamples } from "./surfaceGrid.js";

export interface InlandGeometry {
    readonly positions: number[];
    readonly indices: number[];
    /** The four numbers of `TileSamples.motions` for each vertex. */
    readonly motions: number[];
}

/** Cells along the side of the largest square. */
const LARGEST_SQUARE = 32;

export function meshTile(samples: TileSamples, grid: SurfaceGrid, tileX: number, tileZ: number): InlandGeometry {
    return new TileMesher(samples, grid, tileX * TILE_CELLS, tileZ * TILE_CELLS).mesh();
}

/** A vertex is known by its index in the samples, and a square by its least corner. */
class TileMesher {
    private readonly _geometry: InlandGeometry = { positions: [], motions: [], indices: [] };
    /** For each vertex, 1 more than its index in the geometry, or 0 if it is not in it. */
    private readonly _numbers = new Uint16Array(TILE_SIDE ** 2);
    private readonly _squares: { corner: number; size: number }[] = [];

    public constructor(
        private readonly _samples: TileSamples,
        private readonly _grid: SurfaceGrid,
        private readonly _firstColumn: number,
        private readonly _firstRow: number,
    ) {}

    public mesh(): InlandGeometry {
        for (let row = 0; row < TILE_CELLS; row += LARGEST_SQUARE)
            for (let column = 0; column < TILE_CELLS; column += LARGEST_SQUARE)
                this._cover(row * TILE_SIDE + column, LARGEST_SQUARE);
        for (const { corner, size } of this._squares) this._addFan(corner, size);
        return this._geometry;
    }

    private _cover(corner: number, size: number): void {
        if (!this._hasWater(corner, size)) return;
        if (size === 1) return this._addCell(corner);
        if (this._isStill(corner, size)) {
            for (const at of [corner, corner + size, corner + size * TILE_SIDE, corner + size * (TILE_SIDE + 1)])
                this._vertex(at, at);
            this._squares.push({ corner, size });
            return;
        }
        const half = size / 2;
        this._cover(corner, half);
        this._cover(corner + half, half);
        this._cover(corner + half * TILE_SIDE, half);
        this._cover(corner + half * (TILE_SIDE + 1), half);
    }

    private _hasWater(corner: number, size: number): boolean {
        const { motions } = this._samples;
        for (let start = corner; start <= corner + size * TILE_SIDE; start += TILE_SIDE)
            for (let at = start; at <= start + size; at++) if (motions[4 * at + 3] > 0) return true;
        return false;
    }

    private _isStill(corner: number, size: number): boolean {
        const { levels, motions } = this._samples;
        for (let start = corner; start <= corner + size * TILE_SIDE; start += TILE_SIDE) {
            for (let at = start; at <= start + size; at++) {
                const isMoving = motions[4 * at] !== 0 || motions[4 * at + 2] !== 0;
                if (isMoving || levels[at] !== levels[corner] || !(motions[4 * at + 3] > 0)) return false;
            }
        }
        return true;
    }

    private _addCell(corner: number): void {
        const { first, lastColumn, lastRow } = this._grid;
        const column = this._firstColumn + (corner % TILE_SIDE);
        const row = this._firstRow + Math.floor(corner / TILE_SIDE);
        if (column < first || row < first || column >= lastColumn || row >= lastRow) return;
        this._addTriangle(corner, corner + 1, corner + TILE_SIDE);
        this._addTriangle(corner + TILE_SIDE + 1, corner + TILE_SIDE, corner + 1);
    }

    private _addTriangle(first: number, second: number, third: number): void {
        const { motions } = this._samples;
        const wet = motions[4 * first + 3] > 0 ? first : motions[4 * second + 3] > 0 ? second : third;
        if (!(motions[4 * wet + 3] > 0)) return;
        this._geometry.indices.push(this._vertex(first, wet), this._vertex(second, wet), this._vertex(third, wet));
    }

    /** A square's fan meets every vertex that its neighbours have on its sides, or pixels would be missed along them. */
    private _addFan(corner: number, size: number): void {
        const rim: number[] = [];
        let at = corner;
        for (const step of [1, TILE_SIDE, -1, -TILE_SIDE]) {
            for (let count = 0; count < size; count++, at += step) {
                const isOnBorder = (at % TILE_SIDE) % TILE_CELLS === 0 || Math.floor(at / TILE_SIDE) % TILE_CELLS === 0;
                if (isOnBorder || this._numbers[at] > 0) rim.push(this._vertex(at, at));
            }
        }
        const middle = this._vertex(corner + (size / 2) * (TILE_SIDE + 1), corner);
        rim.forEach((vertex, index) => this._geometry.indices.push(middle, vertex, rim[(index + 1) % rim.length]));
    }

    /** A vertex that no body covers takes the level of the wet one beside it. */
    private _vertex(at: number, wet: number): number {
        if (this._numbers[at] > 0) return this._numbers[at] - 1;
        const { levels, motions } = this._samples;
        const { originX, originZ, stepX, stepZ } = this._grid;
        const x = originX + (this._firstColumn + (at % TILE_SIDE)) * stepX;
        const z = originZ + (this._firstRow + Math.floor(at / TILE_SIDE)) * stepZ;
        this._geometry.positions.push(x, Number.isNaN(levels[at]) ? levels[wet] : levels[at], z);
        this._geometry.motions.push(motions[4 * at], motions[4 * at + 1], motions[4 * at + 2], motions[4 * at + 3]);
        this._numbers[at] = this._geometry.positions.length / 3;
        return this._numbers[at] - 1;
    }
}
