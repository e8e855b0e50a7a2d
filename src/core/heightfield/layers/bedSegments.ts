// The segments of beds, packed into one array, and what they say of a place. A segment is named by its offset in that array.
import { Box } from "../../box.js";
import { STATION_FIELD, STATION_SIZE, type BedLayer } from "./heightLayer.js";

const X = 0;
const Z = 1;
const DIRECTION_X = 2;
const DIRECTION_Z = 3;
const LENGTH = 4;
const HALF_WIDTH = 5;
/** This and the other changes are for each metre along the segment. */
const WIDENING = 6;
const REACH = 7;
const Y = 8;
const GRADE = 9;
/** The surface is carried on to this distance from the segment, and is level beyond it. */
const CARRIED = 10;
const TILT = 11;
const TILT_CHANGE = 12;
const BOW = 13;
const BOW_CHANGE = 14;
/** The index of the segment's piece. */
const PIECE = 15;
/** Bounds on the heights of its surface. */
const LOWEST = 16;
const HIGHEST = 17;
export const SEGMENT_SIZE = 18;

/** A place beyond an abutment counts as this many metres farther from the bed, for each metre that it lies beyond. */
const ABUTMENT_STRETCH = 4;
/** A segment's slope is carried on beyond its ends, up to this grade. */
const STEEPEST_CARRIED = 1;

/** The segments of one layer. */
export interface PackedPiece {
    readonly layer: BedLayer;
    /** Its first segment, and the end of its last. */
    readonly start: number;
    readonly end: number;
    /** Holds its line, and every height of its surface. */
    readonly box: Box;
    /** The greatest of its half widths, the least, and the greatest reach. */
    readonly widest: number;
    readonly narrowest: number;
    readonly reach: number;
}

export class SegmentTable {
    private _numbers = new Float64Array(64 * SEGMENT_SIZE);
    private readonly _pieces: PackedPiece[] = [];

    public add(layer: BedLayer): PackedPiece {
        const { line } = layer;
        const start = this._pieces.at(-1)?.end ?? 0;
        const end = start + (line.length / STATION_SIZE - 1) * SEGMENT_SIZE;
        if (end > this._numbers.length) {
            const larger = new Float64Array(2 * end);
            larger.set(this._numbers);
            this._numbers = larger;
        }
        const box = new Box();
        let widest = 0;
        let narrowest = Infinity;
        let reach = 0;
        for (let at = 0; at < line.length; at += STATION_SIZE) {
            box.minX = Math.min(box.minX, line[at + STATION_FIELD.x]);
            box.maxX = Math.max(box.maxX, line[at + STATION_FIELD.x]);
            box.minZ = Math.min(box.minZ, line[at + STATION_FIELD.z]);
            box.maxZ = Math.max(box.maxZ, line[at + STATION_FIELD.z]);
            widest = Math.max(widest, line[at + STATION_FIELD.halfWidth]);
            narrowest = Math.min(narrowest, line[at + STATION_FIELD.halfWidth]);
            reach = Math.max(reach, line[at + STATION_FIELD.reach]);
        }
        for (let segment = start, at = 0; segment < end; segment += SEGMENT_SIZE, at += STATION_SIZE)
            this._pack(segment, layer, at, box);
        const piece = { layer, start, end, box, widest, narrowest, reach };
        this._pieces.push(piece);
        return piece;
    }

    public pieceOf(segment: number): PackedPiece {
        return this._pieces[this._numbers[segment + PIECE]];
    }

    public reachOf(segment: number): number {
        return this._numbers[segment + REACH];
    }

    public lowestOf(segment: number): number {
        return this._numbers[segment + LOWEST];
    }

    public highestOf(segment: number): number {
        return this._numbers[segment + HIGHEST];
    }

    public halfWidthOf(segment: number): number {
        return this._numbers[segment + HALF_WIDTH];
    }

    /** From a place to the edge of a segment's bed, without its margin. It is negative on the bed. */
    public beyondEdge(segment: number, x: number, z: number): number {
        const numbers = this._numbers;
        const offsetX = x - numbers[segment + X];
        const offsetZ = z - numbers[segment + Z];
        const along = offsetX * numbers[segment + DIRECTION_X] + offsetZ * numbers[segment + DIRECTION_Z];
        const side = offsetZ * numbers[segment + DIRECTION_X] - offsetX * numbers[segment + DIRECTION_Z];
        const foot = along < 0 ? 0 : along > numbers[segment + LENGTH] ? numbers[segment + LENGTH] : along;
        const distance = Math.sqrt((along - foot) * (along - foot) + side * side);
        return distance - numbers[segment + HALF_WIDTH] - foot * numbers[segment + WIDENING];
    }

    /** What to add to `beyondEdge` where a segment's piece has abutments. */
    public pastAbutments(segment: number, x: number, z: number): number {
        const { abutments, style } = this.pieceOf(segment).layer;
        let past = 0;
        for (let at = 0; abutments && at < abutments.length; at += 4) {
            const ahead = (x - abutments[at]) * abutments[at + 2] + (z - abutments[at + 1]) * abutments[at + 3];
            past = Math.max(past, ahead - style.margin);
        }
        return ABUTMENT_STRETCH * past;
    }

    /** The height of a segment's surface at a place. */
    public heightAt(segment: number, x: number, z: number): number {
        const numbers = this._numbers;
        const offsetX = x - numbers[segment + X];
        const offsetZ = z - numbers[segment + Z];
        const along = offsetX * numbers[segment + DIRECTION_X] + offsetZ * numbers[segment + DIRECTION_Z];
        const foot = along < 0 ? 0 : along > numbers[segment + LENGTH] ? numbers[segment + LENGTH] : along;
        const grade = numbers[segment + GRADE];
        const carried = numbers[segment + CARRIED];
        const centre =
            numbers[segment + Y] + foot * grade + limitedTo(along - foot, carried) * limitedTo(grade, STEEPEST_CARRIED);
        const side = limitedTo(offsetZ * numbers[segment + DIRECTION_X] - offsetX * numbers[segment + DIRECTION_Z], carried);
        const tilt = numbers[segment + TILT] + foot * numbers[segment + TILT_CHANGE];
        const bow = numbers[segment + BOW] + foot * numbers[segment + BOW_CHANGE];
        return centre + side * (tilt + side * bow);
    }

    /** Packs the segment whose first station is at `at` in the layer's line, and grows `box` to hold its heights. */
    private _pack(segment: number, { line, style }: BedLayer, at: number, box: Box): void {
        const numbers = this._numbers;
        const first = (field: number): number => line[at + field];
        const second = (field: number): number => line[at + STATION_SIZE + field];
        const greatest = (field: number): number => Math.max(Math.abs(first(field)), Math.abs(second(field)));
        const runX = second(STATION_FIELD.x) - first(STATION_FIELD.x);
        const runZ = second(STATION_FIELD.z) - first(STATION_FIELD.z);
        const length = Math.sqrt(runX * runX + runZ * runZ);
        const change = (field: number): number => (length > 0 ? (second(field) - first(field)) / length : 0);
        numbers[segment + X] = first(STATION_FIELD.x);
        numbers[segment + Z] = first(STATION_FIELD.z);
        numbers[segment + DIRECTION_X] = length > 0 ? runX / length : 1;
        numbers[segment + DIRECTION_Z] = change(STATION_FIELD.z);
        numbers[segment + LENGTH] = length;
        numbers[segment + HALF_WIDTH] = first(STATION_FIELD.halfWidth);
        numbers[segment + WIDENING] = change(STATION_FIELD.halfWidth);
        numbers[segment + REACH] = greatest(STATION_FIELD.reach);
        numbers[segment + Y] = first(STATION_FIELD.y);
        numbers[segment + GRADE] = change(STATION_FIELD.y);
        numbers[segment + CARRIED] = greatest(STATION_FIELD.halfWidth) + style.margin;
        numbers[segment + TILT] = first(STATION_FIELD.tilt);
        numbers[segment + TILT_CHANGE] = change(STATION_FIELD.tilt);
        numbers[segment + BOW] = first(STATION_FIELD.bow);
        numbers[segment + BOW_CHANGE] = change(STATION_FIELD.bow);
        numbers[segment + PIECE] = this._pieces.length;
        const carried = numbers[segment + CARRIED];
        const grade = Math.min(Math.abs(numbers[segment + GRADE]), STEEPEST_CARRIED);
        const spread = carried * (grade + greatest(STATION_FIELD.tilt) + carried * greatest(STATION_FIELD.bow));
        numbers[segment + LOWEST] = Math.min(first(STATION_FIELD.y), second(STATION_FIELD.y)) - spread;
        numbers[segment + HIGHEST] = Math.max(first(STATION_FIELD.y), second(STATION_FIELD.y)) + spread;
        box.minY = Math.min(box.minY, numbers[segment + LOWEST]);
        box.maxY = Math.max(box.maxY, numbers[segment + HIGHEST]);
    }
}

/** Keeps a value between `-most` and `most`. */
export function limitedTo(value: number, most: number): number {
    return value > most ? most : value < -most ? -most : value;
}

export function isInRing({ line }: BedLayer, x: number, z: number): boolean {
    let isInside = false;
    for (let from = 0, to = STATION_SIZE; to < line.length; from = to, to += STATION_SIZE) {
        const fromZ = line[from + STATION_FIELD.z];
        const toZ = line[to + STATION_FIELD.z];
        if (fromZ > z === toZ > z) continue;
        const fromX = line[from + STATION_FIELD.x];
        if (x < fromX + ((z - fromZ) / (toZ - fromZ)) * (line[to + STATION_FIELD.x] - fromX)) isInside = !isInside;
    }
    return isInside;
}
