import type { GroundChange, GroundEvents } from "../groundChange.js";
import { TerrainError } from "../terrainError.js";
import { Box } from "../box.js";
import { boxOfDab, DAB, MAX_DABS, paintIn, type Paint } from "./dabs.js";
import type { History, Snapshot } from "./history.js";
import type { PaintPruner } from "./paint/paintPruner.js";
import { PaintReader } from "./paintReader.js";

/** About what a step of undo takes for itself, and for each dab that it changed. */
const STEP_BYTES = 600;
const CHANGE_BYTES = 200;
/** A change to more dabs than this is reported as one box. */
const MAX_BOXES = 256;

/** Records by serial number. A dab that does not exist has none. */
type Records = Map<number, number[] | undefined>;

/** A terrain's soils. */
export interface PaintOwner {
    readonly paint: Paint;
    readonly readers: { PaintReader?: typeof PaintReader };
}

/** Where a layer notes its changes for undo. */
export type PaintHistory = Pick<History, "remember">;

/** One step of undo: the other state of each dab that it changed, and the serial numbers of those that it laid. */
type PaintStep = Snapshot & { other: Records; laid: Set<number> };

const layers = new WeakMap<Paint, PaintLayer>();

/** The one layer that changes a terrain's paint. It is made on demand, so that a game that cannot edit downloads none of this. */
export function paintLayerOf({ paint, readers }: PaintOwner, events: GroundEvents): PaintLayer {
    readers.PaintReader = PaintReader;
    if (!layers.has(paint)) layers.set(paint, new PaintLayer((change) => events.afterChange.notify(change), paint));
    return layers.get(paint)!;
}

/** A terrain's dabs. Those that no longer show are dropped, and then only the history holds them. */
export class PaintLayer implements Paint {
    /** Set this before a second history changes the layer, as a landscape's does when it paints a rock. */
    public isShared = false;
    /** Beyond `dabs`, it has room for more. */
    private _store: Float64Array = new Float64Array();
    /** Each record's serial number, by which undo puts a dab back in its place among the others. */
    private _serials: number[] = [];
    private _nextSerial = 0;
    private _dropped = 0;
    /**
     * The step of each dab that has been undone. With two histories, steps can be undone out of order.
     * A step that restores an undone dab gives the record to that dab's step instead.
     */
    private readonly _undoneBy = new Map<number, Records>();
    private _pruner: PaintPruner | undefined;

    /** `_paint` must be empty. The layer keeps its dabs there. */
    public constructor(
        private readonly _onChange: (change: GroundChange) => void,
        private readonly _paint: Paint = { dabs: new Float64Array() },
    ) {}

    public get dabs(): Float64Array {
        return this._paint.dabs;
    }

    public get removals(): number {
        return this._paint.removals ?? 0;
    }

    /** The serial number that the next dab will get. */
    public get nextSerial(): number {
        return this._nextSerial;
    }

    /** For a terrain that has just been opened. */
    public load(dabs: Float64Array): void {
        this._store = paintIn({ dabs }).dabs;
        this._paint.dabs = this._store;
        this._serials = Array.from({ length: this.dabs.length / DAB.size }, () => this._nextSerial++);
        this._paint.removals = this.removals + 1;
    }

    /** Lays a dab, and drops or merges those that it hides. */
    public async addAsync(dab: number[], history: PaintHistory, signal?: AbortSignal): Promise<void> {
        this._pruner ??= new (await import("./paint/paintPruner.js")).PaintPruner(this);
        signal?.throwIfAborted();
        const serial = this._nextSerial++;
        const start = this._append(serial, dab);
        const changes = this._pruner.changesAfter(start);
        const dropped = [...changes.values()].filter((record) => !record).length;
        if (this._serials.length - this._dropped - dropped > MAX_DABS) {
            this._write(start, undefined);
            throw new TerrainError(`A terrain can show at most ${MAX_DABS} dabs of paint.`);
        }
        // An eraser that finds no paint changes nothing, and so is no step.
        if (changes.size === 1 && changes.has(start)) {
            this._write(start, undefined);
            return this._finish([]);
        }
        const { other, laid } = history.remember(this, () => this._snapshot());
        other.set(serial, undefined);
        laid.add(serial);
        const changed = boxOfDab(dab, 0);
        for (const [at, record] of changes) {
            changed.include(boxOfDab(this.dabs, at));
            this._change(at, record, other);
        }
        this._finish([changed]);
    }

    /** Drops all paint, or the dabs with the given serial numbers, within the open step. */
    public clear(history: PaintHistory, only?: ReadonlySet<number>): void {
        const boxes: Box[] = [];
        for (let at = 0; at < this.dabs.length; at += DAB.size) {
            if (this.dabs[at + DAB.strength] === 0 || only?.has(this._serials[at / DAB.size]) === false) continue;
            const { other } = history.remember(this, () => this._snapshot());
            boxes.push(boxOfDab(this.dabs, at));
            this._change(at, undefined, other);
        }
        this._finish(boxes);
    }

    /** Returns where its record starts. */
    private _append(serial: number, record: ArrayLike<number>): number {
        const { length } = this.dabs;
        if (length === this._store.length) {
            this._store = new Float64Array(2 * length + DAB.size);
            this._store.set(this.dabs);
        }
        this._store.set(record, length);
        this._paint.dabs = this._store.subarray(0, length + DAB.size);
        this._serials.push(serial);
        return length;
    }

    /** Returns the record that was there. A dab that is dropped keeps its place for now, so that readers need not start again. */
    private _write(at: number, record: number[] | undefined): number[] | undefined {
        const before = this.dabs[at + DAB.strength] > 0 ? Array.from(this.dabs.subarray(at, at + DAB.size)) : undefined;
        if (record) this.dabs.set(record, at);
        else this.dabs[at + DAB.strength] = 0;
        this._dropped += Number(!record) - Number(!before);
        return before;
    }

    /** Notes in `other` how the dab was at the start of the step. One that has come and gone since needs no note. */
    private _change(at: number, record: number[] | undefined, other: Records): void {
        const serial = this._serials[at / DAB.size];
        const before = this._write(at, record);
        if (!other.has(serial)) other.set(serial, before);
        else if (!record && !other.get(serial)) other.delete(serial);
    }

    private _snapshot(): PaintStep {
        const other: Records = new Map();
        const laid = new Set<number>();
        let isUndone = false;
        return {
            other,
            laid,
            get bytes() {
                return STEP_BYTES + CHANGE_BYTES * other.size;
            },
            swap: () => {
                isUndone = !isUndone;
                for (const serial of laid) this._undoneBy.delete(serial);
                this._swap(other);
                if (isUndone && this.isShared) for (const serial of laid) this._undoneBy.set(serial, other);
            },
        };
    }

    private _swap(other: Records): void {
        const boxes: Box[] = [];
        const unplaced: [serial: number, record: number[]][] = [];
        for (const [serial, record] of other) {
            const undoneBy = this._undoneBy.get(serial);
            if (undoneBy) {
                other.set(serial, undoneBy.get(serial));
                undoneBy.set(serial, record);
                continue;
            }
            const index = indexInSorted(this._serials, serial);
            const before = index < 0 ? undefined : this._write(index * DAB.size, record);
            if (index < 0 && record) unplaced.push([serial, record]);
            other.set(serial, before);
            const shown = record ?? before;
            if (shown) boxes.push(boxOfDab(shown, 0));
        }
        let isOutOfOrder = false;
        for (const [serial, record] of unplaced) {
            isOutOfOrder ||= serial < this._serials.at(-1)!;
            this._append(serial, record);
        }
        if (isOutOfOrder) this._rebuild();
        this._finish(boxes);
    }

    /** Closes the gaps that dropped dabs have left, and sorts the rest by age. */
    private _rebuild(): void {
        const { dabs, _serials: serials } = this;
        const kept = [...serials.keys()].filter((index) => dabs[index * DAB.size + DAB.strength] > 0);
        kept.sort((a, b) => serials[a] - serials[b]);
        this._store = new Float64Array(kept.length * DAB.size);
        this._paint.dabs = this._store;
        kept.forEach((from, to) => this.dabs.set(dabs.subarray(from * DAB.size, (from + 1) * DAB.size), to * DAB.size));
        this._serials = kept.map((index) => serials[index]);
        this._dropped = 0;
        this._paint.removals = this.removals + 1;
    }

    /** Ends a change, and reports the boxes that it touched. */
    private _finish(boxes: Box[]): void {
        if (this._dropped > this._serials.length / 4) this._rebuild();
        const all = new Box();
        for (const box of boxes) all.include(box);
        if (boxes.length > 0) this._onChange({ kind: "paint", boxes: boxes.length > MAX_BOXES ? [all] : boxes });
    }
}

/** -1 if the value is not there. */
function indexInSorted(values: number[], value: number): number {
    let low = 0;
    let high = values.length;
    while (low < high) {
        const middle = (low + high) >> 1;
        if (values[middle] < value) low = middle + 1;
        else high = middle;
    }
    return values[low] === value ? low : -1;
}
