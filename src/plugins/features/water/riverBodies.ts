// A river's water, as one body for each stretch.
import type { Box } from "../../../core/box.js";
import { ease, saturate } from "../../../core/generation/arithmetic.js";
import { CHANNEL } from "../../../core/heightfield/layers/channelLayer.js";
import type { WaterBody, WaterSample } from "../../water/waterBody.js";
import { boxAround } from "../geometry/points.js";
import { directionAt } from "../geometry/spline.js";
import { approach, courseOf, readAt, type Nearest } from "../kinds/river/course.js";
import { STATION, type SolvedRiver } from "../kinds/river/river.js";
import { currentOf } from "./riverCurrent.js";

/** Where each number of a station is. `alongX` and `alongZ` are the unit vector downstream. */
const FIELD = { level: 2, halfWidth: 3, depth: 4, alongX: 5, alongZ: 6, speed: 7, rapids: 8, weight: 9, hasGround: 10, size: 11 };
/** How much a tributary counts within the river that it joins. */
const TRIBUTARY_WEIGHT = 0.3;

/** Plain data, so that the stretches that a change has left alone can be recognised. */
export interface WaterStretch {
    readonly box: Box;
    readonly stations: Float64Array;
    /** How far beyond the water's edge it covers, so as to hold every triangle that the water touches. */
    readonly margin: number;
    readonly isFirst: boolean;
    readonly isLast: boolean;
}

export function waterStretchesOf({ spec, solution }: SolvedRiver): WaterStretch[] {
    const { line, stations, stretches } = courseOf(spec, solution);
    const { speeds, rapids } = currentOf(spec, solution, line.lengths);
    const { flags, diagonal: margin } = solution;
    return stretches.map(({ first, last }) => {
        const numbers: number[] = [];
        let widest = 0;
        for (let at = first; at <= last; at++) {
            const [x, z, level, halfWidth, depth] = stations.subarray(at * CHANNEL.size, (at + 1) * CHANNEL.size);
            const along = directionAt(line, at);
            const weight = flags[at] & STATION.inRiver ? TRIBUTARY_WEIGHT : 1;
            const hasGround = flags[at] & STATION.noGround ? 0 : 1;
            numbers.push(x, z, level, halfWidth, depth, along.x, along.z, speeds[at], rapids[at], weight, hasGround);
            widest = Math.max(widest, halfWidth);
        }
        const box = boxAround(line.stations.slice(first, last + 1), widest + margin);
        return { box, stations: Float64Array.from(numbers), margin, isFirst: first === 0, isLast: last === line.lengths.length };
    });
}

const nearest: Nearest = { station: 0, share: 0.5, distance: 0.5 };

export class RiverBody implements WaterBody {
    public readonly isLake = false;
    public readonly bounds: Box;
    public readonly width: number;
    private readonly _range: { first: number; last: number };

    public constructor(private readonly _stretch: WaterStretch) {
        this.bounds = _stretch.box;
        this.width = 2 * _stretch.stations[FIELD.halfWidth];
        this._range = { first: 0, last: _stretch.stations.length / FIELD.size - 1 };
    }

    public sample(x: number, z: number, result: WaterSample): boolean {
        const { stations, margin, isFirst, isLast } = this._stretch;
        const { last } = this._range;
        nearest.distance = Infinity;
        approach(nearest, stations, FIELD.size, this._range, x, z);
        const halfWidth = this._read(FIELD.halfWidth);
        if (nearest.distance > halfWidth + margin || this._read(FIELD.hasGround) === 0) return false;
        // What lies beyond either end is the next stretch's.
        if (!isFirst && nearest.station === 0 && this._distancePast(0, x, z) < 0) return false;
        if (!isLast && nearest.station === last - 1 && this._distancePast(last, x, z) >= 0) return false;

        this._placeBetweenCrossSections(x, z);
        const across = nearest.distance / halfWidth;
        const speed = this._read(FIELD.speed);
        result.level = this._read(FIELD.level);
        result.depth = this._read(FIELD.depth) * (1 - across * across);
        // The weight also slows the water towards its banks.
        result.weight = this._read(FIELD.weight) * ease((halfWidth + margin - nearest.distance) / (0.5 * halfWidth + margin));
        result.flowX = speed * this._read(FIELD.alongX);
        result.flowZ = speed * this._read(FIELD.alongZ);
        result.rapids = this._read(FIELD.rapids);
        return true;
    }

    /**
     * The nearest place on the centre line jumps from one segment to the next inside a bend, and the level would jump with it. The
     * share of the way from one station's cross-section to the next one's does not.
     */
    private _placeBetweenCrossSections(x: number, z: number): void {
        let { station } = nearest;
        if (station > 0 && this._distancePast(station, x, z) < 0) station--;
        else if (station + 1 < this._range.last && this._distancePast(station + 1, x, z) > 0) station++;
        const behind = this._distancePast(station, x, z);
        const ahead = -this._distancePast(station + 1, x, z);
        // Cross-sections meet at the centre of a tight bend.
        if (behind + ahead <= 0) return;
        nearest.station = station;
        nearest.share = saturate(behind / (behind + ahead));
    }

    private _read(offset: number): number {
        return readAt(nearest, this._stretch.stations, FIELD.size, offset);
    }

    /** How far a place is downstream of a station. */
    private _distancePast(station: number, x: number, z: number): number {
        const { stations } = this._stretch;
        const at = station * FIELD.size;
        return (x - stations[at]) * stations[at + FIELD.alongX] + (z - stations[at + 1]) * stations[at + FIELD.alongZ];
    }
}
