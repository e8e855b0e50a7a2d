// The segments of beds, packed into one array, and what they say of a place. A segment is named by its offset in that array.
import { Box } from "../../box.js";
import { STATION_FIELD, STATION_SIZE, type BedLayer } from "./heightLayer.js";
import type { Block } from "./layBed.js";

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

    /** Forgets the pieces, and keeps the room that they took. */
    public clear(): void {
        this._pieces.length = 0;
    }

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

    /** Writes `beyondEdge` and `pastAbutments` together, for each sample of a block. */
    public measureBlock(segment: number, { xs, zs, count }: Block, beyonds: Float64Array): void {
        const numbers = this._numbers;
        const x = numbers[segment + X];
        const z = numbers[segment + Z];
        const directionX = numbers[segment + DIRECTION_X];
        const directionZ = numbers[segment + DIRECTION_Z];
        const length = numbers[segment + LENGTH];
        const halfWidth = numbers[segment + HALF_WIDTH];
        const widening = numbers[segment + WIDENING];
        for (let sample = 0; sample < count; sample++) {
            const offsetX = xs[sample] - x;
            const offsetZ = zs[sample] - z;
            const along = offsetX * directionX + offsetZ * directionZ;
            const side = offsetZ * directionX - offsetX * directionZ;
            const foot = along < 0 ? 0 : along > length ? length : along;
            beyonds[sample] = Math.sqrt((along - foot) * (along - foot) + side * side) - halfWidth - foot * widening;
        }
        if (!this.pieceOf(segment).layer.abutments) return;
        for (let sample = 0; sample < count; sample++) beyonds[sample] += this.pastAbutments(segment, xs[sample], zs[sample]);
    }

    /** Writes the vector from the nearest point of a segment's centre line to a place. */
    public readOffset(segment: number, x: number, z: number, offset: { x: number; z: number }): void {
        const numbers = this._numbers;
        const offsetX = x - numbers[segment + X];
        const offsetZ = z - numbers[segment + Z];
        const along = offsetX * numbers[segment + DIRECTION_X] + offsetZ * numbers[segment + DIRECTION_Z];
        const foot = along < 0 ? 0 : along > numbers[segment + LENGTH] ? numbers[segment + LENGTH] : along;
        offset.x = offsetX - foot * numbers[segment + DIRECTION_X];
        offset.z = offsetZ - foot * numbers[segment + DIRECTION_Z];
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
        const next = at + STATION_SIZE;
        const runX = line[next + STATION_FIELD.x] - line[at + STATION_FIELD.x];
        const runZ = line[next + STATION_FIELD.z] - line[at + STATION_FIELD.z];
        const length = Math.sqrt(runX * runX + runZ * runZ);
        const divisor = length > 0 ? length : Infinity;
        numbers[segment + X] = line[at + STATION_FIELD.x];
        numbers[segment + Z] = line[at + STATION_FIELD.z];
        numbers[segment + DIRECTION_X] = length > 0 ? runX / length : 1;
        numbers[segment + DIRECTION_Z] = runZ / divisor;
        numbers[segment + LENGTH] = length;
        numbers[segment + HALF_WIDTH] = line[at + STATION_FIELD.halfWidth];
        numbers[segment + WIDENING] = changeOf(line, at + STATION_FIELD.halfWidth) / divisor;
        numbers[segment + REACH] = greatestOf(line, at + STATION_FIELD.reach);
        numbers[segment + Y] = line[at + STATION_FIELD.y];
        numbers[segment + GRADE] = changeOf(line, at + STATION_FIELD.y) / divisor;
        numbers[segment + CARRIED] = greatestOf(line, at + STATION_FIELD.halfWidth) + style.margin;
        numbers[segment + TILT] = line[at + STATION_FIELD.tilt];
        numbers[segment + TILT_CHANGE] = changeOf(line, at + STATION_FIELD.tilt) / divisor;
        numbers[segment + BOW] = line[at + STATION_FIELD.bow];
        numbers[segment + BOW_CHANGE] = changeOf(line, at + STATION_FIELD.bow) / divisor;
        numbers[segment + PIECE] = this._pieces.length;
        const carried = numbers[segment + CARRIED];
        const grade = Math.min(Math.abs(numbers[segment + GRADE]), STEEPEST_CARRIED);
        const spread =
            carried * (grade + greatestOf(line, at + STATION_FIELD.tilt) + carried * greatestOf(line, at + STATION_FIELD.bow));
        numbers[segment + LOWEST] = Math.min(line[at + STATION_FIELD.y], line[next + STATION_FIELD.y]) - spread;
        numbers[segment + HIGHEST] = Math.max(line[at + STATION_FIELD.y], line[next + STATION_FIELD.y]) + spread;
        box.minY = Math.min(box.minY, numbers[segment + LOWEST]);
        box.maxY = Math.max(box.maxY, numbers[segment + HIGHEST]);
    }
}

/** From one of a station's numbers to the same of the next station. */
function changeOf(line: Float64Array, at: number): number {
    return line[at + STATION_SIZE] - line[at];
}

/** The greater size of those two. */
function greatestOf(line: Float64Array, at: number): number {
    return Math.max(Math.abs(line[at]), Math.abs(line[at + STATION_SIZE]));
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
