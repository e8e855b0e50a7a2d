import type { ExactSurface, Hold, LocalRay, Triple } from "../exactSurface.js";
import type { LayerReaders } from "../soil/layerReaders.js";
import { PointMixer } from "../soil/pointMixer.js";
import type { SoilPlan } from "../soil/soilPlan.js";
import type { Point } from "../point.js";
import { heightInCell } from "./cell.js";
import { ExactPatches } from "./exactPatches.js";
import type { HeightField } from "./heightField.js";
import { windowOver, type SampleWindow, type Samples } from "./lattice.js";
import { PageGrid } from "./pageGrid.js";
import { EDGE_TOLERANCE, RayWalker } from "./rayWalker.js";
import { curvatureReach, Sites } from "./sites.js";

const CELLS_ROUND_CAMERA = 128;

/** Queries on a heightfield. A triangle exists where none of its three samples is a hole. */
export class HeightfieldSurface implements ExactSurface {
    public readonly cameraRadius: number;
    public readonly maxHoldRadius: number;
    public readonly patches: ExactPatches;
    public readonly hold?: () => Hold;
    /** The corners of the cell last found, then the point's place in it. */
    private readonly _cell = new Float64Array(6);
    private readonly _point: Triple = new Float64Array(3);
    private readonly _walker: RayWalker;
    private _mixer!: PointMixer;
    private _cellsPerTexel = 1;

    public constructor(private readonly _field: HeightField) {
        this.cameraRadius = CELLS_ROUND_CAMERA * _field.lattice.cellX;
        this.maxHoldRadius = _field.maxHoldRadius ?? Infinity;
        this.patches = new ExactPatches(_field);
        this._walker = new RayWalker(_field);
        this.hold = _field.hold?.bind(_field);
    }

    public heightAt(x: number, z: number): number {
        this.readHeight(this._pointAt(x, z));
        return this._point[1];
    }

    public readHeight(point: Triple): void {
        const cell = this._cell;
        point[1] = NaN;
        if (!this._findCell(point)) return;
        point[1] = heightInCell(cell[0], cell[1], cell[2], cell[3], cell[4], cell[5]);
        if (Number.isNaN(point[1])) point[1] = this._heightOnRim();
    }

    public normalAt(x: number, z: number, result: Point): boolean {
        const isGround = this.readNormal(this._pointAt(x, z));
        [result.x, result.y, result.z] = this._point;
        return isGround;
    }

    public readNormal(point: Triple): boolean {
        this.readHeight(point);
        if (Number.isNaN(point[1])) return false;
        const cell = this._cell;
        const isNearHalf = cell[4] + cell[5] <= 1;
        // On a rim, a side that runs into the hole counts as level.
        point[0] = (isNearHalf ? cell[0] - cell[1] : cell[2] - cell[3]) / this._field.lattice.cellX || 0;
        point[1] = 1;
        point[2] = (isNearHalf ? cell[0] - cell[2] : cell[1] - cell[3]) / this._field.lattice.cellZ || 0;
        return true;
    }

    public raycast(ray: LocalRay): boolean {
        return this._walker.cast(ray);
    }

    /** `cellsPerTexel` is that of the finest pages, which the answers are to agree with. */
    public setSoilPlan(plan: SoilPlan, readers: LayerReaders, cellsPerTexel: number): void {
        this._mixer = new PointMixer(plan, readers);
        this._cellsPerTexel = cellsPerTexel;
    }

    /** Bakes a page of one texel, centred on the point. */
    public soilAt(x: number, z: number): number {
        const { lattice } = this._field;
        const size = this._cellsPerTexel;
        const u = (x - lattice.originX) / lattice.cellX;
        const v = (z - lattice.originZ) / lattice.cellZ;
        const area = windowOver(
            lattice,
            { column: Math.floor(u), row: Math.floor(v), size: 1 },
            1,
            curvatureReach(lattice.cellX, size) + 1,
        );
        const grid = new PageGrid(lattice, { column: u - size / 2, row: v - size / 2, size }, 1, 0);
        new Sites(grid, area, this._field.readWindow?.(area) ?? this._readExact(area)).mix(this._mixer, 0, 0);
        return this._mixer.heaviest;
    }

    /** Off the map there is nothing to wait for, so that is exact too. */
    public isExactAt(x: number, z: number): boolean {
        return this._findCell(this._pointAt(x, z)) !== false;
    }

    private _pointAt(x: number, z: number): Triple {
        this._point[0] = x;
        this._point[2] = z;
        return this._point;
    }

    /** With NaN where the ground is not exact. */
    private _readExact({ columns, rows }: SampleWindow): Samples {
        const { first, lastColumn, lastRow } = this._field.lattice;
        const heights = new Float32Array(columns.length * rows.length).map((_, at) => {
            const column = columns[at % columns.length];
            const row = rows[Math.floor(at / columns.length)];
            // A sample is known if any of the four cells round it is.
            for (let corner = 0; corner < 4; corner++) {
                const cellX = column - (corner & 1);
                const cellZ = row - (corner >> 1);
                const isOnMap = Math.min(cellX, cellZ) >= first && cellX < lastColumn && cellZ < lastRow;
                if (isOnMap && this._field.readCell(cellX, cellZ, this._cell)) return this._cell[corner];
            }
            return NaN;
        });
        return { heights };
    }

    /** True if found, false if not exact yet, undefined off the map. */
    private _findCell(point: Triple): boolean | undefined {
        const { originX, originZ, cellX, cellZ, first, lastColumn, lastRow } = this._field.lattice;
        const u = (point[0] - originX) / cellX;
        const v = (point[2] - originZ) / cellZ;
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
