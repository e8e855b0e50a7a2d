import type { ExactSurface, Hold } from "../ground.js";
import type { Point } from "../tree/view.js";
import { heightInCell } from "./cell.js";
import type { HeightField } from "./heightField.js";

/** Cells. A point this close to the edge of the map or of a hole is on the ground: callers' coordinates are rounded. */
const EDGE_TOLERANCE = 1e-3;
const CELLS_ROUND_CAMERA = 128;

/** Queries on a heightfield. A triangle exists where none of its three samples is a hole. */
export class HeightfieldSurface implements ExactSurface {
    public readonly cameraRadius: number;
    public readonly hold?: () => Hold;
    /** The corners of the cell last found, then the point's place in it. */
    private readonly _cell = new Float64Array(6);

    public constructor(private readonly _field: HeightField) {
        this.cameraRadius = CELLS_ROUND_CAMERA * _field.lattice.cellX;
        this.hold = _field.hold?.bind(_field);
    }

    public heightAt(x: number, z: number): number {
        if (!this._findCell(x, z)) return NaN;
        const cell = this._cell;
        const height = heightInCell(cell[0], cell[1], cell[2], cell[3], cell[4], cell[5]);
        return Number.isNaN(height) ? this._heightOnRim() : height;
    }

    public normalAt(x: number, z: number, result: Point): boolean {
        if (Number.isNaN(this.heightAt(x, z))) return false;
        const cell = this._cell;
        const isNearHalf = cell[4] + cell[5] <= 1;
        // On a rim, a side that runs into the hole counts as level.
        result.x = (isNearHalf ? cell[0] - cell[1] : cell[2] - cell[3]) / this._field.lattice.cellX || 0;
        result.y = 1;
        result.z = (isNearHalf ? cell[0] - cell[2] : cell[1] - cell[3]) / this._field.lattice.cellZ || 0;
        return true;
    }

    /** Off the map there is nothing to wait for, so that is exact too. */
    public isExactAt(x: number, z: number): boolean {
        return this._findCell(x, z) !== false;
    }

    /** True if found, false if not exact yet, undefined off the map. */
    private _findCell(x: number, z: number): boolean | undefined {
        const { originX, originZ, cellX, cellZ, first, lastColumn, lastRow } = this._field.lattice;
        const u = (x - originX) / cellX;
        const v = (z - originZ) / cellZ;
        const least = first - EDGE_TOLERANCE;
        if (!(u >= least && v >= least && u <= lastColumn + EDGE_TOLERANCE && v <= lastRow + EDGE_TOLERANCE)) return undefined;
        const column = Math.max(first, Math.min(Math.floor(u), lastColumn - 1));
        const row = Math.max(first, Math.min(Math.floor(v), lastRow - 1));
        this._cell[4] = u - column;
        this._cell[5] = v - row;
        return this._field.readCell(column, row, this._cell);
    }

    /** A point on the border of a missing triangle still has a height if the missing samples have no weight there. */
    private _heightOnRim(): number {
        const [a, b, c, d, u, v] = this._cell;
        const corners = u + v <= 1 ? [a, 1 - u - v, b, u, c, v] : [d, u + v - 1, c, 1 - u, b, 1 - v];
        let sum = 0;
        let total = 0;
        for (let at = 0; at < 6; at += 2) {
            if (corners[at + 1] <= 2 * EDGE_TOLERANCE) continue;
            sum += corners[at] * corners[at + 1];
            total += corners[at + 1];
        }
        return sum / total;
    }
}
