import { Box } from "../../../core/box.js";
import type { Run } from "./runs.js";

/** The spare room that a run gets to grow in: this fraction of its count, plus this many instances. */
const SPARE_SHARE = 0.04;
const SPARE_INSTANCES = 1;
/** Slots are compacted when the instances drawn, empty ones included, would be this many times the objects. */
const MOST_WASTE = 1.3;
/** The origin moves when the objects are this many metres from it, so that 32-bit translations stay within a millimetre. */
const ORIGIN_REACH = 4096;
/** Two changes with at most this many floats between them are uploaded together, which is cheaper than a second call. */
const JOINED_GAP = 2048;

interface Slot {
    run: Run;
    /** The run's stamp when it was last written. */
    stamp: number;
    /** The last round of `begin` and `end` in which the run was added. */
    listing: number;
    /** `start` and `capacity` count instances, not floats. */
    start: number;
    capacity: number;
}

/**
 * Lays runs out in one array of instances. Each keeps its slot, so a frame writes only the runs that have changed.
 * Unused instances are all zeros, which draw nothing.
 */
export class InstanceSlots {
    /** Replaced when it must grow. */
    public instances: Float32Array;
    /** The number of objects added since `begin`. */
    public count = 0;
    /** The number of instances to draw, which includes the empty ones between slots. */
    public extent = 0;
    /** Translations are measured from here. */
    public readonly origin = { x: 0, z: 0 };
    /** Contains all the objects. It may also still cover some that have been removed. */
    public readonly bounds = new Box();
    /** Counts the changes to `origin` and `bounds`. */
    public revision = 0;
    /** After `end`, pairs of indices: the first float of each part of the array that has changed, and the one after its last. */
    public readonly changes: number[] = [];
    private readonly _slots = new Map<Run, Slot>();
    private _listing = 0;
    private _listed = 0;
    private _isStale = false;

    public constructor(private readonly _stride: number) {
        this.instances = new Float32Array(_stride);
    }

    public begin(): void {
        this._listing++;
        this._listed = 0;
        this.count = 0;
    }

    public add(run: Run): void {
        let slot = this._slots.get(run);
        if (!slot) {
            slot = { run, stamp: -1, listing: 0, start: 0, capacity: 0 };
            this._slots.set(run, slot);
        }
        if (slot.stamp !== run.stamp) this._isStale = true;
        slot.listing = this._listing;
        this._listed++;
        this.count += run.count;
    }

    /** Brings the array up to date with the runs added since `begin`. Returns whether it has changed. */
    public end(): boolean {
        if (this.count === 0 || (!this._isStale && this._listed === this._slots.size)) return false;
        this._isStale = false;
        this.changes.length = 0;
        let needed = this.extent;
        let last!: Run;
        for (const slot of this._slots.values()) {
            const { run } = slot;
            if (slot.listing !== this._listing) {
                this._vacate(slot);
                this._slots.delete(run);
                continue;
            }
            if (run.count > slot.capacity) {
                this._vacate(slot);
                needed += capacityFor(run);
            }
            last = run;
        }
        const isFar = Math.abs(last.x - this.origin.x) + Math.abs(last.z - this.origin.z) > ORIGIN_REACH;
        const most = Math.ceil(MOST_WASTE * this.count) + 2 * SPARE_INSTANCES * this._listed;
        const isCompacted = isFar || needed > most || needed * this._stride > this.instances.length;
        if (isFar) {
            this.origin.x = Math.round(last.x);
            this.origin.z = Math.round(last.z);
        }
        if (isCompacted) this._compact(most);
        for (const slot of this._slots.values()) if (slot.stamp !== slot.run.stamp) this._write(slot);
        if (isCompacted) this.changes.splice(0, Infinity, 0, this.extent * this._stride);
        return true;
    }

    private _compact(instances: number): void {
        const floats = instances * this._stride;
        if (floats > this.instances.length) this.instances = new Float32Array(Math.ceil(1.2 * instances) * this._stride);
        this.extent = 0;
        this.bounds.copyFrom(new Box());
        for (const slot of this._slots.values()) {
            slot.capacity = 0;
            slot.stamp = -1;
        }
    }

    private _vacate(slot: Slot): void {
        if (slot.capacity === 0) return;
        const from = slot.start * this._stride;
        const to = (slot.start + slot.capacity) * this._stride;
        this.instances.fill(0, from, to);
        this._noteChange(from, to);
        slot.capacity = 0;
    }

    private _write(slot: Slot): void {
        const { run } = slot;
        const { instances, _stride: stride } = this;
        if (slot.capacity === 0) {
            slot.start = this.extent;
            slot.capacity = capacityFor(run);
            this.extent += slot.capacity;
        }
        slot.stamp = run.stamp;
        if (!holds(this.bounds, run.bounds)) {
            this.bounds.include(run.bounds);
            this.revision++;
        }
        const from = slot.start * stride;
        const end = from + run.instances.length;
        const to = from + slot.capacity * stride;
        const shiftX = run.x - this.origin.x;
        const shiftZ = run.z - this.origin.z;
        instances.set(run.instances, from);
        for (let at = from; at < end; at += stride) {
            instances[at + 12] += shiftX;
            instances[at + 14] += shiftZ;
        }
        instances.fill(0, end, to);
        this._noteChange(from, to);
    }

    private _noteChange(from: number, to: number): void {
        const { changes } = this;
        for (let at = 0; at < changes.length; at += 2) {
            if (from > changes[at + 1] + JOINED_GAP || to < changes[at] - JOINED_GAP) continue;
            changes[at] = Math.min(changes[at], from);
            changes[at + 1] = Math.max(changes[at + 1], to);
            return;
        }
        changes.push(from, to);
    }
}

function holds(outer: Box, inner: Box): boolean {
    const holdsLeast = outer.minX <= inner.minX && outer.minY <= inner.minY && outer.minZ <= inner.minZ;
    return holdsLeast && outer.maxX >= inner.maxX && outer.maxY >= inner.maxY && outer.maxZ >= inner.maxZ;
}

function capacityFor({ count }: Run): number {
    return Math.ceil(count * (1 + SPARE_SHARE)) + SPARE_INSTANCES;
}
