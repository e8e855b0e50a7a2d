import { Box, type Extent } from "../../box.js";
import { boxOfDab, DAB, type Paint } from "../dabs.js";
import { radiusOf } from "./dabShapes.js";

/** The dabs whose centres lie in each cell, by row and then by column. */
type Rows = Map<number, Map<number, number[]>>;

/** Finds the dabs near a place. Each size of dab has a grid of its own, whose cells are one to two radii wide. */
export class DabGrid {
    /** By the width of their cells. */
    private readonly _grids = new Map<number, Rows>();
    private readonly _reach = new Box();
    private _known = 0;
    private _removals: number | undefined;

    public constructor(private readonly _paint: Paint) {}

    /** Call after the paint has changed. */
    public catchUp(): void {
        const { dabs, removals } = this._paint;
        if (removals !== this._removals) {
            this._grids.clear();
            this._known = 0;
            this._removals = removals;
        }
        for (; this._known < dabs.length; this._known += DAB.size) this._cellOf(this._known).push(this._known);
    }

    /** The dabs of about its size that share a dab's cell, the oldest first. */
    public heapOf(at: number): number[] {
        const { dabs } = this._paint;
        return this._cellOf(at).filter((other) => dabs[other + DAB.strength] > 0);
    }

    /** The dabs whose boxes touch an area, seen from above, in no order. */
    public within(area: Extent): number[] {
        const found: number[] = [];
        this.some(area, (at) => found.push(at) < 0);
        return found;
    }

    /** Whether any dab whose box touches an area passes a test. */
    public some(area: Extent, test: (at: number) => boolean): boolean {
        const { dabs } = this._paint;
        const passes = (at: number): boolean =>
            dabs[at + DAB.strength] > 0 && boxOfDab(dabs, at, this._reach).touchesFromAbove(area) && test(at);
        for (const [width, rows] of this._grids) {
            for (const row of valuesNear(rows, area.minZ / width, area.maxZ / width)) {
                for (const cell of valuesNear(row, area.minX / width, area.maxX / width)) if (cell.some(passes)) return true;
            }
        }
        return false;
    }

    private _cellOf(at: number): number[] {
        const { dabs } = this._paint;
        const width = 2 ** Math.ceil(Math.log2(radiusOf(dabs, at)));
        const rows = entryOf(this._grids, width, (): Rows => new Map());
        const row = entryOf(rows, Math.floor(dabs[at + 2] / width), () => new Map<number, number[]>());
        return entryOf(row, Math.floor(dabs[at] / width), () => []);
    }
}

function entryOf<Value>(map: Map<number, Value>, key: number, create: () => Value): Value {
    if (!map.has(key)) map.set(key, create());
    return map.get(key)!;
}

/** The values of the cells from `least` to `most`, and of one more cell on each side. */
function valuesNear<Value>(map: Map<number, Value>, least: number, most: number): Value[] {
    const first = Math.floor(least) - 1;
    const last = Math.floor(most) + 1;
    const values: Value[] = [];
    if (last - first < map.size && Number.isSafeInteger(first) && Number.isSafeInteger(last)) {
        for (let key = first; key <= last; key++) if (map.has(key)) values.push(map.get(key)!);
    } else {
        for (const [key, value] of map) if (key >= first && key <= last) values.push(value);
    }
    return values;
}
