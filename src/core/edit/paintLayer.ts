// Paint is kept as the dabs that laid it, and is baked into pages and vertices with the rules. So it has no resolution of its own,
// suits every kind of ground, and costs memory only where someone has painted.
import { TerrainError } from "../terrainError.js";
import { Box, type Extent } from "../tree/box.js";
import type { History } from "./history.js";

/** Where each value is in a dab's record. */
export const DAB = {
    center: 0,
    /** One over its radius along x, y and z. A y of 0 makes it a column. */
    scale: 3,
    strength: 6,
    hardness: 7,
    /** An index, or one of the two values below. */
    soil: 8,
    /** Red is negative where it has none. */
    tint: 9,
    size: 12,
} as const;
export const NO_SOIL = -1;
/** It takes away both soil and tint. */
export const ERASER = -2;
export const MAX_DABS = 1 << 20;

export interface Paint {
    /** The oldest first. It is a new array after each change. */
    dabs: Float64Array;
    /** Counts the changes that were not just more dabs. */
    removals?: number;
}

export function boxOfDab(dabs: Float64Array, at: number, result = new Box()): Box {
    result.minX = dabs[at] - 1 / dabs[at + DAB.scale];
    result.maxX = dabs[at] + 1 / dabs[at + DAB.scale];
    result.minY = dabs[at + 1] - 1 / dabs[at + DAB.scale + 1];
    result.maxY = dabs[at + 1] + 1 / dabs[at + DAB.scale + 1];
    result.minZ = dabs[at + 2] - 1 / dabs[at + DAB.scale + 2];
    result.maxZ = dabs[at + 2] + 1 / dabs[at + DAB.scale + 2];
    return result;
}

/** A copy of the dabs that touch an area, seen from above. */
export function paintIn({ dabs }: Paint, area: Extent): Paint {
    const box = new Box();
    const kept: number[] = [];
    for (let at = 0; at < dabs.length; at += DAB.size) if (boxOfDab(dabs, at, box).touchesFromAbove(area)) kept.push(at);
    const result = new Float64Array(kept.length * DAB.size);
    for (let at = 0; at < result.length; at++) result[at] = dabs[kept[Math.floor(at / DAB.size)] + (at % DAB.size)];
    return { dabs: result };
}

export class PaintLayer implements Paint {
    public dabs: Float64Array = new Float64Array();
    public removals = 0;
    /** True while it announces a change, which leaves the ground's shape as it is. */
    public isChanging = false;
    /** Beyond `dabs`, it holds those that can be redone. */
    private _store = this.dabs;

    public constructor(private readonly _onChange: (box: Extent) => void) {}

    public load(dabs: Float64Array): void {
        this.dabs = this._store = dabs;
        this.removals++;
    }

    public add(dab: number[], history: History): void {
        const { length } = this.dabs;
        if (length >= MAX_DABS * DAB.size) throw new TerrainError(`A terrain can hold at most ${MAX_DABS} dabs of paint.`);
        history.remember(this, () => {
            let other = length;
            const swap = (): void => {
                const present = this.dabs.length;
                this._setLength(other);
                other = present;
            };
            return { bytes: 8 * DAB.size, swap };
        });
        if (length === this._store.length) (this._store = new Float64Array(2 * length + DAB.size)).set(this.dabs);
        this._store.set(dab, length);
        this._setLength(length + DAB.size);
    }

    private _setLength(length: number): void {
        const [from, to] = [Math.min(length, this.dabs.length), Math.max(length, this.dabs.length)];
        if (length < this.dabs.length) this.removals++;
        this.dabs = this._store.subarray(0, length);
        this.isChanging = true;
        for (let at = from; at < to; at += DAB.size) this._onChange(boxOfDab(this._store, at));
        this.isChanging = false;
    }
}
