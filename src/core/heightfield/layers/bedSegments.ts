// The segments of a bed that lie near a few samples, and what they say of one place.
import { STATION_FIELD, STATION_SIZE, type BedLayer } from "./heightLayer.js";

const { x: X, z: Z, y: Y, halfWidth: HALF_WIDTH, reach: REACH, tilt: TILT, bow: BOW } = STATION_FIELD;

/** A place beyond an abutment counts as this many metres farther from the bed, for each metre that it lies beyond. */
const ABUTMENT_STRETCH = 4;
/** A segment's slope is carried on beyond its ends, up to this grade. */
const STEEPEST_CARRIED = 1;
/** Blended numbers are rounded to whole multiples of one over this. Their sums are then exact, and so the same in any order. */
const FIXED_POINT = 1048576;

/** One segment of a bed. `measure` fills in its last few fields. */
export class BedSegment {
    public readonly reach: number;
    /** The greater of its ends' half widths, and the lesser. */
    public readonly widest: number;
    public readonly narrowest: number;
    /** Bounds on `height()`. */
    public readonly lowest: number;
    public readonly highest: number;

    /** From the place to the segment. */
    public distance = 0.5;
    /** From the place to the bed's edge, without the margin. It is negative on the bed. */
    public beyondEdge = 0.5;
    private _along = 0.5;
    private _side = 0.5;
    private _share = 0.5;

    private readonly _x: number;
    private readonly _z: number;
    private readonly _directionX: number;
    private readonly _directionZ: number;
    private readonly _length: number;
    private readonly _y: number;
    private readonly _rise: number;
    private readonly _carriedGrade: number;
    private readonly _halfWidth: number;
    private readonly _widening: number;
    /** The bed's surface is carried on to this distance from the segment, and is level beyond it. */
    private readonly _carried: number;
    private readonly _isTilted: boolean;

    /** `_at` is the offset of the segment's first station in the layer's line. */
    public constructor(
        public readonly layer: BedLayer,
        private readonly _at: number,
    ) {
        const { line, style } = layer;
        const at = _at;
        const next = at + STATION_SIZE;
        const runX = line[next + X] - line[at + X];
        const runZ = line[next + Z] - line[at + Z];
        const length = Math.sqrt(runX * runX + runZ * runZ);
        this._x = line[at + X];
        this._z = line[at + Z];
        this._length = Math.max(length, 1e-9);
        this._directionX = length > 0 ? runX / length : 1;
        this._directionZ = length > 0 ? runZ / length : 0;
        this._y = line[at + Y];
        this._rise = line[next + Y] - this._y;
        this._carriedGrade = Math.min(Math.max(this._rise / this._length, -STEEPEST_CARRIED), STEEPEST_CARRIED);
        this._halfWidth = line[at + HALF_WIDTH];
        this._widening = line[next + HALF_WIDTH] - this._halfWidth;
        this.reach = Math.max(line[at + REACH], line[next + REACH]);
        this.widest = Math.max(line[at + HALF_WIDTH], line[next + HALF_WIDTH]);
        this.narrowest = Math.min(line[at + HALF_WIDTH], line[next + HALF_WIDTH]);
        this._carried = this.widest + style.margin;
        const tilt = Math.max(Math.abs(line[at + TILT]), Math.abs(line[next + TILT]));
        const bow = Math.max(Math.abs(line[at + BOW]), Math.abs(line[next + BOW]));
        this._isTilted = tilt + bow > 0;
        const spread = this._carried * (Math.abs(this._carriedGrade) + tilt + bow * this._carried);
        this.lowest = Math.min(line[at + Y], line[next + Y]) - spread;
        this.highest = Math.max(line[at + Y], line[next + Y]) + spread;
    }

    /** Measures a place against the segment. */
    public measure(x: number, z: number): void {
        const along = (x - this._x) * this._directionX + (z - this._z) * this._directionZ;
        const side = (z - this._z) * this._directionX - (x - this._x) * this._directionZ;
        const foot = along < 0 ? 0 : along > this._length ? this._length : along;
        this._along = along - foot;
        this._side = side;
        this._share = foot / this._length;
        this.distance = Math.sqrt(this._along * this._along + side * side);
        this.beyondEdge = this.distance - this._halfWidth - this._share * this._widening;
        if (this.layer.abutments) this.beyondEdge += ABUTMENT_STRETCH * pastAbutments(this.layer, x, z);
    }

    /** The height of the segment's surface at the measured place. */
    public height(): number {
        const carried = this._carried;
        const along = this._along < -carried ? -carried : this._along > carried ? carried : this._along;
        const centre = this._y + this._share * this._rise + along * this._carriedGrade;
        if (!this._isTilted) return centre;
        const side = Math.min(Math.max(this._side, -carried), carried);
        return centre + side * (this._between(TILT) + side * this._between(BOW));
    }

    /** Whether a ray from the place towards +x crosses the segment. */
    public isCrossedFrom(x: number, z: number): boolean {
        const { line } = this.layer;
        if (this._z > z === line[this._at + STATION_SIZE + Z] > z) return false;
        return x < this._x + ((z - this._z) / this._directionZ) * this._directionX;
    }

    private _between(field: number): number {
        const { line } = this.layer;
        const first = line[this._at + field];
        return first + this._share * (line[this._at + STATION_SIZE + field] - first);
    }
}

export function segmentsOf(layer: BedLayer): BedSegment[] {
    const segments: BedSegment[] = [];
    for (let at = 0; at + STATION_SIZE < layer.line.length; at += STATION_SIZE) segments.push(new BedSegment(layer, at));
    return segments;
}

function pastAbutments({ abutments, style }: BedLayer, x: number, z: number): number {
    let past = 0;
    for (let at = 0; at < abutments!.length; at += 4) {
        const ahead = (x - abutments![at]) * abutments![at + 2] + (z - abutments![at + 1]) * abutments![at + 3];
        past = Math.max(past, ahead - style.margin);
    }
    return past;
}

/**
 * The bed's height at the place that the segments have measured. The nearest segment's height alone would jump on the inside of a
 * bend, so those that are nearly as near are blended in. They fade out over `blend` metres along the line.
 * @param segments Only the first `count` are read.
 * @param nearest The least `beyondEdge` among them.
 */
export function blendedHeight(segments: readonly BedSegment[], count: number, nearest: number, blend: number): number {
    let base = Infinity;
    for (let at = 0; at < count; at++) if (segments[at].beyondEdge === nearest) base = Math.min(base, segments[at].height());
    let sum = 0;
    let total = 0;
    for (let at = 0; at < count; at++) {
        const segment = segments[at];
        const farther = segment.beyondEdge - nearest;
        if (farther >= blend) continue;
        // This is the difference between the squares of the two distances.
        const excess = farther * Math.max(2 * segment.distance - farther, farther);
        const closeness = 1 - excess / (blend * blend);
        if (closeness <= 0) continue;
        const weight = Math.floor(closeness * closeness * FIXED_POINT);
        sum += weight * Math.floor((segment.height() - base) * FIXED_POINT + 0.5);
        total += weight;
    }
    return base + sum / total / FIXED_POINT;
}
