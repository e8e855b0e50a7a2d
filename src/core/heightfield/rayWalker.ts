// A ray against a heightfield: down a quadtree of height ranges, nearest block first, to the two triangles of a cell.
// A block hands its children exact parts of its own stretch of the ray, so nothing slips between them, along edges or straight down.
import type { LocalRay } from "../exactSurface.js";
import type { HeightField } from "./heightField.js";
import { FINEST_RANGE_LEVEL } from "./heightRanges.js";

/** Metres. A ray this close to the surface touches it, so that rounding cannot carry it through a seam. */
const TOUCH = 1e-7;
/** Cells. A point this close to the edge of the map or of a hole is on the ground: callers' coordinates are rounded. */
export const EDGE_TOLERANCE = 1e-3;
/** Each entry is a level, a column, a row, and the stretch of the ray. At most three blocks wait at each level. */
const ENTRY = 5;
const MAX_LEVELS = 48;

export class RayWalker {
    private readonly _stack = new Float64Array(ENTRY * 3 * MAX_LEVELS);
    private readonly _values = new Float64Array(4);
    /** The stretch of the ray that is being clipped, or tested against a cell. */
    private readonly _span = new Float64Array(2);
    /** The ray's origin and direction in columns, metres and rows. */
    private readonly _ray = new Float64Array(6);

    public constructor(private readonly _field: HeightField) {}

    /** On a hit, shortens the ray to it and writes the upward normal. */
    public cast(ray: LocalRay): boolean {
        const { lattice, exactCells: box } = this._field;
        const { _stack: stack, _values: values, _span: span, _ray: line } = this;
        const u = (ray.origin[0] - lattice.originX) / lattice.cellX;
        line[0] = u;
        const y = ray.origin[1];
        line[1] = y;
        const v = (ray.origin[2] - lattice.originZ) / lattice.cellZ;
        line[2] = v;
        const du = ray.direction[0] / lattice.cellX;
        line[3] = du;
        const dy = ray.direction[1];
        line[4] = dy;
        const dv = ray.direction[2] / lattice.cellZ;
        line[5] = dv;
        if (!Number.isFinite(u + y + v + du + dy + dv) || (du === 0 && dy === 0 && dv === 0) || !(box.minX < box.maxX))
            return false;
        span[0] = 0;
        span[1] = ray.length;
        for (let axis = 0; axis < 3; axis++) {
            const least = axis === 0 ? box.minX - EDGE_TOLERANCE : axis === 1 ? box.minY - 1 : box.minZ - EDGE_TOLERANCE;
            const greatest = axis === 0 ? box.maxX + EDGE_TOLERANCE : axis === 1 ? box.maxY + 1 : box.maxZ + EDGE_TOLERANCE;
            const step = line[3 + axis];
            if (step === 0 && (line[axis] < least || line[axis] > greatest)) return false;
            if (step === 0) continue;
            span[0] = Math.max(span[0], ((step > 0 ? least : greatest) - line[axis]) / step);
            span[1] = Math.min(span[1], ((step > 0 ? greatest : least) - line[axis]) / step);
        }
        if (!(span[0] <= span[1])) return false;

        stack[0] = Math.ceil(Math.log2(Math.max(box.maxX - box.minX, box.maxZ - box.minZ)));
        stack[1] = box.minX;
        stack[2] = box.minZ;
        stack[3] = span[0];
        stack[4] = span[1];
        for (let top = ENTRY; top > 0;) {
            top -= ENTRY;
            const level = stack[top] | 0;
            const column = stack[top + 1] | 0;
            const row = stack[top + 2] | 0;
            const from = stack[top + 3];
            let to = stack[top + 4];
            if (level === 0) {
                span[0] = from;
                span[1] = to;
                if (this._field.readCell(column, row, values) && this._hitCell(top, ray)) return true;
                continue;
            }
            if (level >= FINEST_RANGE_LEVEL) {
                this._field.readRange(level, column, row, values);
                const lowest = y + dy * (dy > 0 ? from : to);
                const highest = y + dy * (dy > 0 ? to : from);
                if (lowest > values[1] + TOUCH || highest < values[0] - TOUCH) continue;
            }
            // The children go on the stack from the far end. Those beyond the exact cells are folded into their neighbours.
            const half = level < 31 ? 1 << (level - 1) : 2 ** (level - 1);
            const middleU = column + half;
            const middleV = row + half;
            const splitsU = middleU < box.maxX;
            const splitsV = middleV < box.maxZ;
            // For a ray that never crosses, these are infinite or NaN, and the comparisons below pass over them.
            const crossU = splitsU ? (middleU - u) / du : from;
            const crossV = splitsV ? (middleV - v) / dv : from;
            do {
                const start = Math.max(from, crossU < to ? crossU : from, crossV < to ? crossV : from);
                const middle = (start + to) / 2;
                stack[top++] = level - 1;
                stack[top++] = splitsU && u + du * middle >= middleU ? middleU : column;
                stack[top++] = splitsV && v + dv * middle >= middleV ? middleV : row;
                stack[top++] = start;
                stack[top++] = to;
                to = start;
            } while (to > from);
        }
        return false;
    }

    /** The cell is the one at `entry` on the stack, with its corners in `_values`. A triangle with a hole for a corner is missed. */
    private _hitCell(entry: number, ray: LocalRay): boolean {
        const { _values: corners, _ray: line, _span: span } = this;
        const u = line[0] - this._stack[entry + 1];
        const v = line[2] - this._stack[entry + 2];
        const diagonal = (1 - u - v) / (line[3] + line[5]);
        const split = diagonal > span[0] && diagonal < span[1] ? diagonal : span[1];
        for (let part = 0; part < (split < span[1] ? 2 : 1); part++) {
            const from = part === 0 ? span[0] : split;
            const to = part === 0 ? split : span[1];
            const isNearHalf = u + v + ((line[3] + line[5]) * (from + to)) / 2 <= 1;
            const riseU = isNearHalf ? corners[1] - corners[0] : corners[3] - corners[2];
            const riseV = isNearHalf ? corners[2] - corners[0] : corners[3] - corners[1];
            // Both triangles pass through the corner at (1, 0).
            const clearance = line[1] - corners[1] - riseU * (u - 1) - riseV * v;
            const climb = line[4] - riseU * line[3] - riseV * line[5];
            const before = clearance + climb * from;
            const after = clearance + climb * to;
            if (!(Math.min(before, after) <= TOUCH && Math.max(before, after) >= -TOUCH)) continue;
            ray.length = Math.abs(before) <= TOUCH ? from : Math.min(Math.max(-clearance / climb, from), to);
            ray.normal[0] = -riseU / this._field.lattice.cellX;
            ray.normal[1] = 1;
            ray.normal[2] = -riseV / this._field.lattice.cellZ;
            return true;
        }
        return false;
    }
}
