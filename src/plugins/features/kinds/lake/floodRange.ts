// What the two floods of a lake share: where the water may go, which samples it has met, and the ground that they need.
import { Box, type Extent } from "../../../../core/box.js";
import type { ExactGround } from "../../model/solver.js";
import type { LakeSpec } from "./lake.js";

/** Steps to the six samples that triangles join to one, in order round it. */
export const NEIGHBOUR_COLUMNS = [1, 0, -1, -1, 0, 1];
export const NEIGHBOUR_ROWS = [0, 1, 1, 0, -1, -1];

/** Why a flood could not be held: it reached the lake's radius, a hole or the ground's edge, or the limit on a lake's size. */
export type Escape = "radius" | "edge" | "size";

/** Samples that water may not enter, whatever their height. */
export type WallTest = (column: number, row: number) => boolean;

const TILE_BITS = 6;
const TILE_SIZE = 1 << TILE_BITS;
/** Cells that are loaded on each side of a missing sample. The distance grows with the flood, to keep the round trips few. */
const LEAST_LOAD = 32;
const MOST_LOAD = 128;

export class FloodRange {
    private readonly _tiles = new Map<number, Uint8Array>();
    private _tile: Uint8Array = new Uint8Array();
    private _tileColumn = NaN;
    private _tileRow = NaN;
    private _metCount = 0;

    public constructor(
        public readonly ground: ExactGround,
        private readonly _spec: LakeSpec,
        private readonly _isWall?: WallTest,
    ) {}

    /** True the first time that it is asked about a sample, unless that is part of a wall. */
    public enter(column: number, row: number): boolean {
        const tile = this._tileAt(column >> TILE_BITS, row >> TILE_BITS);
        const at = (row & (TILE_SIZE - 1)) * TILE_SIZE + (column & (TILE_SIZE - 1));
        if (tile[at]) return false;
        tile[at] = 1;
        this._metCount++;
        return !this._isWall?.(column, row);
    }

    public isBeyondRadius(column: number, row: number): boolean {
        const { originX, originZ, cellX, cellZ } = this.ground.lattice;
        const x = originX + column * cellX - this._spec.center.x;
        const z = originZ + row * cellZ - this._spec.center.z;
        return x * x + z * z > this._spec.radius * this._spec.radius;
    }

    public needsLoading(column: number, row: number): boolean {
        return this._isOnLattice(column, row) && !this.ground.isLoaded(column, row);
    }

    public loadAroundAsync(column: number, row: number): Promise<void> {
        const cells = Math.min(LEAST_LOAD + Math.floor(Math.sqrt(this._metCount) / 4), MOST_LOAD);
        return this.ground.loadAsync([this.boxOver(column - cells, row - cells, column + cells, row + cells)]);
    }

    /** NaN in a hole and off the lattice. */
    public heightAt(column: number, row: number): number {
        return this._isOnLattice(column, row) ? this.ground.sampleAt(column, row) : NaN;
    }

    public boxOver(left: number, near: number, right: number, far: number): Extent {
        const { originX, originZ, cellX, cellZ } = this.ground.lattice;
        return new Box(
            originX + left * cellX,
            -Infinity,
            originZ + near * cellZ,
            originX + right * cellX,
            Infinity,
            originZ + far * cellZ,
        );
    }

    private _isOnLattice(column: number, row: number): boolean {
        const { first, lastColumn, lastRow } = this.ground.lattice;
        return column >= first && row >= first && column <= lastColumn && row <= lastRow;
    }

    private _tileAt(tileColumn: number, tileRow: number): Uint8Array {
        if (tileColumn === this._tileColumn && tileRow === this._tileRow) return this._tile;
        const key = tileKeyOf(tileColumn, tileRow);
        this._tile = this._tiles.get(key) ?? new Uint8Array(TILE_SIZE * TILE_SIZE);
        this._tiles.set(key, this._tile);
        this._tileColumn = tileColumn;
        this._tileRow = tileRow;
        return this._tile;
    }
}

/** Keys repeat only 32,768 tiles apart, which is far beyond the width of any lake. */
function tileKeyOf(tileColumn: number, tileRow: number): number {
    return ((tileRow & 0x7fff) << 15) | (tileColumn & 0x7fff);
}
