// A river's channel: a rounded bed between gentle banks. Levees are raised where the ground is too low to hold it.
import type { Extent } from "../../box.js";
import { saturate, smoothMax } from "../../generation/arithmetic.js";
import { valueNoise } from "../../generation/valueNoise.js";
import type { Block } from "./layBed.js";

/** Where each number of a station is. `reach` is how far the bank extends from the water's edge. */
export const CHANNEL = { x: 0, z: 1, level: 2, halfWidth: 3, depth: 4, reach: 5, size: 6 } as const;
/** Where each number of a levee's segment is. Its crest is level for `halfWidth` on each side, and `reach` is its slopes' extent. */
export const LEVEE = { x: 0, z: 1, crest: 2, toX: 3, toZ: 4, toCrest: 5, halfWidth: 6, reach: 7, size: 8 } as const;

/** A short stretch of a river. */
export interface ChannelLayer {
    readonly kind: "channel";
    readonly box: Extent;
    readonly stations: Float64Array;
    /** Whether its first station is the river's first. */
    readonly isSource: boolean;
    readonly levees: Float64Array;
    /** The water's edge wanders in from the half width, over about this length, but never within the least half width. */
    readonly wanderLength: number;
    readonly leastHalfWidth: number;
}

/** No water falls more steeply than this. */
export const STEEPEST_FALL = 3;
/** The most that the water's edge wanders in, as a share of the half width. Each bank wanders by itself. */
export const WANDER = 0.32;
const BANK_SLOPE = 0.5;
/** How soon a bank starts to steepen, so as to meet any ground within its reach. */
const STEEPENING = 0.15;
/** A bank's top is rounded over this share of its height, up to a limit in metres. */
const ROUNDING = 0.7;
const MOST_ROUNDING = 4;
/** Where it must leave the rim of a higher stretch, a bank's slope is steeper by up to this. */
const STEEP_BANK = 4;
/** The rim that holds the water: its height in metres, and its width in least half widths. */
const RIM_HEIGHT = 0.2;
const RIM_WIDTH = 2;

/** How far a bank has risen at a distance from the water. */
export function bankRise(distance: number, reach: number): number {
    return distance < reach ? BANK_SLOPE * distance + (STEEPENING * distance * distance) / (reach - distance) : Infinity;
}

/**
 * Cuts channels into one block of samples. A sample takes the gentlest bank that leaves every stretch its rim, whichever stretch
 * came first. So the bank of a low stretch does not drain a higher one beside it, and no levee blocks a tributary.
 */
export class ChannelCutter {
    /** For each sample: its height before the channels, and the height that they last left it at. */
    private readonly _uncut: Float32Array;
    private readonly _left: Float32Array;
    /** The lowest that gentle banks, and the steepest banks, would cut it to. */
    private readonly _gentle: Float64Array;
    private readonly _steep: Float64Array;
    /** The highest that a rim or a levee needs it to be. */
    private readonly _floors: Float64Array;
    /** The share of the present channel's half width at which the water ends. */
    private readonly _edgeShares: Float64Array;

    public constructor(private readonly _block: Block) {
        const { count } = _block;
        this._uncut = new Float32Array(count);
        this._left = new Float32Array(count).fill(NaN);
        this._gentle = new Float64Array(count);
        this._steep = new Float64Array(count);
        this._floors = new Float64Array(count);
        this._edgeShares = new Float64Array(count);
    }

    public cut(channel: ChannelLayer): void {
        const { stations, levees, wanderLength } = channel;
        const { count, heights, indices, xs, zs, levelled } = this._block;
        for (let sample = 0; sample < count; sample++) {
            this._edgeShares[sample] = edgeShareAt(xs[sample], zs[sample], wanderLength);
            // A sample starts afresh if another kind of layer has moved it since the last channel.
            if (heights[indices[sample]] === this._left[sample]) continue;
            this._uncut[sample] = heights[indices[sample]];
            this._gentle[sample] = heights[indices[sample]];
            this._steep[sample] = Infinity;
            this._floors[sample] = -Infinity;
        }
        for (let at = 0; at < levees.length; at += LEVEE.size) this._raiseLevee(levees, at);
        for (let at = 0; at + CHANNEL.size < stations.length; at += CHANNEL.size) this._cutSegment(channel, at);
        for (let sample = 0; sample < count; sample++) {
            // A hole's NaN carries through.
            this._left[sample] = Math.min(Math.max(this._gentle[sample], this._floors[sample]), this._steep[sample]);
            if (levelled && Math.abs(this._left[sample] - heights[indices[sample]]) > 0) levelled[indices[sample]] = 1;
            heights[indices[sample]] = this._left[sample];
        }
    }

    private _raiseLevee(levees: Float64Array, at: number): void {
        const { count, xs, zs } = this._block;
        const segment = segmentBetween(levees, at + LEVEE.x, at + LEVEE.toX);
        const halfWidth = levees[at + LEVEE.halfWidth];
        const reach = levees[at + LEVEE.reach];
        if (!this._isWithin(segment, halfWidth + reach)) return;
        for (let sample = 0; sample < count; sample++) {
            const share = saturate(positionOn(segment, xs[sample], zs[sample]));
            const beyond = Math.max(distanceTo(segment, share, xs[sample], zs[sample]) - halfWidth, 0);
            const floor = mix(levees, at + LEVEE.crest, at + LEVEE.toCrest, share) - bankRise(beyond, reach);
            this._floors[sample] = Math.max(this._floors[sample], floor);
        }
    }

    private _cutSegment({ stations, isSource, leastHalfWidth }: ChannelLayer, at: number): void {
        const { count, xs, zs } = this._block;
        const next = at + CHANNEL.size;
        const segment = segmentBetween(stations, at, next);
        const rimWidth = RIM_WIDTH * leastHalfWidth;
        const extentAt = (station: number): number => stations[station + CHANNEL.halfWidth] + stations[station + CHANNEL.reach];
        if (!this._isWithin(segment, Math.max(extentAt(at), extentAt(next)))) return;
        // Upstream of the segment its cut rises, and downstream its rim falls, faster than any river does.
        const fall = (STEEPEST_FALL + 1) * Math.sqrt(segment.squaredLength);
        const upstreamRise = isSource && at === 0 ? 0 : fall;
        for (let sample = 0; sample < count; sample++) {
            const position = positionOn(segment, xs[sample], zs[sample]);
            const share = saturate(position);
            const distance = distanceTo(segment, share, xs[sample], zs[sample]);
            const halfWidth = mix(stations, at + CHANNEL.halfWidth, next + CHANNEL.halfWidth, share);
            const reach = mix(stations, at + CHANNEL.reach, next + CHANNEL.reach, share);
            if (distance >= halfWidth + reach) continue;
            const edge = Math.max(halfWidth * this._edgeShares[sample], leastHalfWidth);
            const across = distance / edge;
            const depth = mix(stations, at + CHANNEL.depth, next + CHANNEL.depth, share);
            const rise = across < 1 ? depth * (across * across - 1) : bankRise(distance - edge, reach);
            const level = mix(stations, at + CHANNEL.level, next + CHANNEL.level, share);

            const ceiling = level + rise + upstreamRise * Math.max(-position, 0);
            const rounding = Math.min(ROUNDING * Math.max(rise, 0), MOST_ROUNDING);
            this._gentle[sample] = Math.min(this._gentle[sample], -smoothMax(-this._uncut[sample], -ceiling, rounding));
            this._steep[sample] = Math.min(this._steep[sample], ceiling + STEEP_BANK * Math.max(distance - edge, 0));

            const beyondRim = distance - halfWidth - rimWidth;
            const rimFall = beyondRim > 0 ? 2 * bankRise(beyondRim, reach - rimWidth) : 0;
            const rim = level + Math.min(rise, RIM_HEIGHT) - rimFall - fall * Math.max(position - 1, 0);
            this._floors[sample] = Math.max(this._floors[sample], Math.min(rim, this._uncut[sample]));
        }
    }

    /** Whether any of the block may be within a distance of a segment. */
    private _isWithin(segment: Segment, distance: number): boolean {
        const { centreX, centreZ, radius } = this._block;
        const share = saturate(positionOn(segment, centreX, centreZ));
        return distanceTo(segment, share, centreX, centreZ) <= distance + radius;
    }
}

/** The share of a channel's half width at which the water ends, near a place. */
export function edgeShareAt(x: number, z: number, wanderLength: number): number {
    return 1 - WANDER * unitNoise(x / wanderLength, z / wanderLength);
}

/** Smooth noise from 0 to 1, whose features are about 1 wide. */
export function unitNoise(x: number, z: number): number {
    return 0.5 + 0.5 * valueNoise(x, z, 0);
}

interface Segment {
    readonly x: number;
    readonly z: number;
    readonly alongX: number;
    readonly alongZ: number;
    readonly squaredLength: number;
}

/** `from` and `to` are where the x and z of its ends are in `numbers`. */
function segmentBetween(numbers: Float64Array, from: number, to: number): Segment {
    const alongX = numbers[to] - numbers[from];
    const alongZ = numbers[to + 1] - numbers[from + 1];
    return { x: numbers[from], z: numbers[from + 1], alongX, alongZ, squaredLength: alongX * alongX + alongZ * alongZ || 1 };
}

/** 0 abreast of the segment's start, and 1 abreast of its end. */
function positionOn(segment: Segment, x: number, z: number): number {
    return ((x - segment.x) * segment.alongX + (z - segment.z) * segment.alongZ) / segment.squaredLength;
}

function distanceTo(segment: Segment, share: number, x: number, z: number): number {
    const awayX = x - segment.x - share * segment.alongX;
    const awayZ = z - segment.z - share * segment.alongZ;
    return Math.sqrt(awayX * awayX + awayZ * awayZ);
}

function mix(numbers: Float64Array, from: number, to: number, share: number): number {
    return numbers[from] + share * (numbers[to] - numbers[from]);
}
