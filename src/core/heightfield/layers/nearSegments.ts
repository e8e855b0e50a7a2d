import type { SegmentTable } from "./bedSegments.js";

/** Metres along the line over which neighbouring segments are blended. */
export const BED_BLEND = 1.5;
/** Blended numbers are rounded to whole multiples of one over this. Their sums are then exact, and so the same in any order. */
const FIXED_POINT = 1048576;

/** Some segments of one bed, measured against one place at a time. */
export class NearSegments {
    public count = 0;
    /** The first `count` are in use. */
    public readonly segments: number[] = [];
    /** How far the measured place lies beyond each one's edge. It is Infinity beyond the segment's reach. */
    public beyonds = new Float64Array(64);
    /** The index of the nearest. */
    public nearest = 0;
    private _hasAbutments = false;
    /** Bounds on the heights of their surfaces. */
    private _lowest = Infinity;
    private _highest = -Infinity;

    public constructor(private readonly _table: SegmentTable) {}

    public clear(): void {
        this.count = 0;
        this._hasAbutments = false;
        this._lowest = Infinity;
        this._highest = -Infinity;
    }

    public add(segment: number, hasAbutments: boolean): void {
        this.segments[this.count++] = segment;
        this._hasAbutments ||= hasAbutments;
        this._lowest = Math.min(this._lowest, this._table.lowestOf(segment));
        this._highest = Math.max(this._highest, this._table.highestOf(segment));
        if (this.count > this.beyonds.length) this.beyonds = new Float64Array(2 * this.count);
    }

    /** True if the bed is sure to lie less than `metres` above and below a height. The millimetre allows for rounding. */
    public isWithin(height: number, metres: number): boolean {
        return Math.max(height - this._lowest, this._highest - height) + 1e-3 < metres;
    }

    /** Fills in `beyonds` and `nearest`. Reaches are measured from `margin` beyond the edge. */
    public measure(x: number, z: number, margin: number): void {
        const { _table: table, segments, beyonds } = this;
        let least = Infinity;
        let nearest = 0;
        for (let at = 0; at < this.count; at++) {
            let beyond = table.beyondEdge(segments[at], x, z);
            if (this._hasAbutments) beyond += table.pastAbutments(segments[at], x, z);
            if (beyond - margin >= table.reachOf(segments[at])) beyond = Infinity;
            beyonds[at] = beyond;
            if (beyond >= least) continue;
            least = beyond;
            nearest = at;
        }
        this.nearest = nearest;
    }

    /**
     * The bed's height at the measured place. The nearest segment's height alone would jump on the inside of a bend, so those
     * that are nearly as near are blended in. They fade out over `blend` metres along the line.
     */
    public heightAt(x: number, z: number, blend = BED_BLEND): number {
        const { _table: table, segments, beyonds } = this;
        const least = beyonds[this.nearest];
        // Heights are summed as offsets from one of them, which keeps the sum small enough to be exact.
        const nearestHeight = table.heightAt(segments[this.nearest], x, z);
        const base = Math.floor(nearestHeight * FIXED_POINT + 0.5);
        let sum = 0;
        let total = 0;
        for (let at = 0; at < this.count; at++) {
            const farther = beyonds[at] - least;
            if (farther >= blend) continue;
            const distance = beyonds[at] + table.halfWidthOf(segments[at]);
            // This is the difference between the squares of the two distances.
            const excess = farther * Math.max(2 * distance - farther, farther);
            // There is no jump on the centre line, so the blend narrows there, and the bed has the line's own heights.
            const closeness = 1 - excess / Math.min(blend * blend, distance * distance + 1e-6);
            if (closeness <= 0) continue;
            const weight = Math.floor(closeness * closeness * FIXED_POINT);
            if (at !== this.nearest) sum += weight * (Math.floor(table.heightAt(segments[at], x, z) * FIXED_POINT + 0.5) - base);
            total += weight;
        }
        return (base + Math.floor(sum / total + 0.5)) / FIXED_POINT;
    }
}
