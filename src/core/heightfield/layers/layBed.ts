// Lays one bed over a block of samples. Each segment cuts the ground down to a cone above it, and fills it up to a cone below it.
// The deepest cut and the highest fill win. Then the nearest stretch of the bed is laid over that, with steep sides, so that the
// banks of one leg of a hairpin never bury the next leg. Every step is continuous, and none depends on the order of the segments.
import { ease } from "../../generation/arithmetic.js";
import { blendedHeight, type BedSegment } from "./bedSegments.js";
import type { BedStyle } from "./heightLayer.js";

/** Metres along the line over which neighbouring segments are blended. */
export const BED_BLEND = 1.5;
/** The ground falls or rises from a bed no more steeply than this, unless the bed's own banks are steeper. */
export const WALL_SLOPE = 2.5;
/** A bank has its full effect out to this share of its reach. It then fades, so that it also lands on ground as steep as itself. */
const FULL_REACH = 0.4;
/** A bank's outer edge is rounded by at most this share of the bank's height. */
const MOST_ROUNDED = 0.4;
/** Later beds are held back within this many metres of a kept bed's margin. */
const KEPT_RANGE = 16;

/** A few samples of a window, and a circle that holds them. */
export interface Block {
    /** The first `count` of each array are the samples' indices in `heights`, and their places. */
    readonly indices: Int32Array;
    readonly xs: Float64Array;
    readonly zs: Float64Array;
    count: number;
    centreX: number;
    centreZ: number;
    radius: number;
    readonly heights: Float32Array;
    readonly levelled: Uint8Array | undefined;
}

/** The segments of all the pieces of one bed whose boxes touch a block. */
export type BedInBlock = readonly (readonly BedSegment[])[];

/** Holds the lists that are filled again for each block. */
export class BedLayerer {
    private readonly _near: BedSegment[] = [];
    private readonly _inReach: BedSegment[] = [];
    private readonly _kept: BedSegment[] = [];
    private _nearCount = 0;
    /** At the latest sample: the distance beyond the nearest kept bed's edge, and how far the ground may move there. */
    private _beyondKept = Infinity;
    private _allowance = Infinity;

    /** `earlier` are the beds that were laid in this block before. */
    public lay(block: Block, bed: BedInBlock, earlier: readonly BedInBlock[]): void {
        const { style, isRing } = bed[0][0].layer;
        const isWholeInside = isRing && isInside(bed[0], block.centreX, block.centreZ);
        const isEdgeNear = this._findNear(block, bed, style);
        if (!isEdgeNear && !isWholeInside) return;
        this._findKept(block, style.yields ? earlier : []);
        const { indices, xs, zs, heights, levelled } = block;
        for (let sample = 0; sample < block.count; sample++) {
            const at = indices[sample];
            const below = heights[at];
            if (Number.isNaN(below)) continue;
            const isInRing = isRing && (isEdgeNear ? isInside(bed[0], xs[sample], zs[sample]) : true);
            heights[at] = isInRing
                ? limited(below, bed[0][0].lowest, 0, style)
                : this._heightAt(xs[sample], zs[sample], below, style);
            if (levelled && (isInRing || heights[at] !== below)) levelled[at] = 1;
        }
    }

    /** Lists the segments that can matter in the block. Returns false if none can change a sample. */
    private _findNear(block: Block, bed: BedInBlock, { cut, fill, margin, rounding }: BedStyle): boolean {
        const { heights, indices, centreX, centreZ } = block;
        let lowest = Infinity;
        let highest = -Infinity;
        for (let sample = 0; sample < block.count; sample++) {
            const height = heights[indices[sample]];
            if (height < lowest) lowest = height;
            if (height > highest) highest = height;
        }
        // No sample is farther than this from the edge of its nearest segment.
        let farthest = Infinity;
        let count = 0;
        for (const segments of bed) {
            for (const segment of segments) {
                segment.measure(centreX, centreZ);
                if (segment.distance - block.radius - segment.widest - margin >= segment.reach) continue;
                const most = segment.distance + block.radius - segment.narrowest;
                if (!segment.layer.abutments && most - margin < segment.reach) farthest = Math.min(farthest, most);
                this._near[count++] = segment;
            }
        }
        let canChange = false;
        this._nearCount = 0;
        for (let at = 0; at < count; at++) {
            const segment = this._near[at];
            const least = segment.distance - block.radius - segment.widest;
            const run = (1 - MOST_ROUNDED) * runOfBank(least - margin, rounding);
            const isActive = run === 0 || highest - segment.lowest > cut * run || segment.highest - lowest > fill * run;
            canChange ||= isActive;
            if (isActive || least < farthest + BED_BLEND) this._near[this._nearCount++] = segment;
        }
        return canChange;
    }

    private _findKept(block: Block, earlier: readonly BedInBlock[]): void {
        if (this._kept.length > 0) this._kept.length = 0;
        for (const bed of earlier) {
            const { style, isRing } = bed[0][0].layer;
            if (!style.isKept) continue;
            for (const segments of bed) {
                for (const segment of segments) {
                    segment.measure(block.centreX, block.centreZ);
                    const isNear = segment.distance - block.radius - segment.widest - style.margin < KEPT_RANGE;
                    // Only all of a ring's segments tell what is inside it.
                    if (isNear || isRing) this._kept.push(segment);
                }
            }
        }
    }

    private _heightAt(x: number, z: number, below: number, style: BedStyle): number {
        const { cut, fill, margin, rounding } = style;
        const inReach = this._inReach;
        let count = 0;
        let nearest = Infinity;
        let reach = 0;
        let lowered = 0;
        let raised = 0;
        for (let at = 0; at < this._nearCount; at++) {
            const segment = this._near[at];
            segment.measure(x, z);
            const { beyondEdge } = segment;
            const beyond = beyondEdge - margin;
            if (beyond >= segment.reach) continue;
            inReach[count++] = segment;
            if (beyondEdge < nearest || (beyondEdge === nearest && segment.reach > reach)) {
                nearest = beyondEdge;
                reach = segment.reach;
            }
            const run = runOfBank(beyond, rounding);
            const above = below - segment.height();
            const slope = above > 0 ? cut : fill;
            if (slope === Infinity) continue;
            const depth = depthOfBank(Math.abs(above), slope * run, rounding);
            if (depth === 0) continue;
            if (above > 0) lowered = Math.max(lowered, depth * strengthOfBank(beyond, segment.reach));
            else raised = Math.max(raised, depth * strengthOfBank(beyond, segment.reach));
        }
        const beyond = nearest - margin;
        if (beyond > 0 && lowered + raised === 0) return below;

        let height = below - lowered + raised;
        this._measureKept(x, z);
        const isKeptNearer = this._beyondKept <= 0 ? nearest > 0 || style.yields === "all" : this._beyondKept < nearest;
        // Whichever bed is nearer has the last word.
        if (!isKeptNearer) height = within(height, below, this._allowance);
        const bedHeight = blendedHeight(inReach, count, nearest, BED_BLEND);
        const walled = limited(height, bedHeight, Math.max(beyond, 0), style);
        height = beyond > 0 ? height + (walled - height) * strengthOfBank(beyond, reach) : limited(below, bedHeight, 0, style);
        return isKeptNearer ? within(height, below, this._allowance) : height;
    }

    private _measureKept(x: number, z: number): void {
        this._beyondKept = Infinity;
        this._allowance = Infinity;
        let isInRing = false;
        for (let at = 0; at < this._kept.length; at++) {
            const segment = this._kept[at];
            const { layer } = segment;
            segment.measure(x, z);
            if (layer.isRing && segment.isCrossedFrom(x, z)) isInRing = !isInRing;
            const isWithin = isInRing && this._kept[at + 1]?.layer !== layer;
            const beyondEdge = isWithin ? -1 : segment.beyondEdge;
            if (isWithin) isInRing = false;
            const beyond = Math.max(beyondEdge - layer.style.margin, 0);
            const share = beyond / Math.min(KEPT_RANGE, segment.reach);
            if (!(share < 1)) continue;
            this._beyondKept = Math.min(this._beyondKept, beyondEdge);
            this._allowance = Math.min(this._allowance, (WALL_SLOPE * beyond) / (1 - share * share));
        }
    }
}

export function isInside(ring: readonly BedSegment[], x: number, z: number): boolean {
    let isOdd = false;
    for (const segment of ring) if (segment.isCrossedFrom(x, z)) isOdd = !isOdd;
    return isOdd;
}

/** A bank's rise, over its slope, at `beyond` metres from the margin. It starts level, and is straight from `rounding` on. */
function runOfBank(beyond: number, rounding: number): number {
    if (beyond <= 0) return 0;
    return beyond < rounding ? (beyond * beyond) / (2 * rounding) : beyond - rounding / 2;
}

/** How far the ground moves where it is `offset` from the bed's height and the bank is `rise` from it. Their crease is rounded. */
function depthOfBank(offset: number, rise: number, rounding: number): number {
    const radius = Math.min(MOST_ROUNDED * rise, rounding);
    const depth = offset - rise;
    if (depth <= -radius) return 0;
    return depth >= radius ? depth : ((depth + radius) * (depth + radius)) / (4 * radius);
}

function strengthOfBank(beyond: number, reach: number): number {
    return beyond <= FULL_REACH * reach ? 1 : ease((reach - beyond) / ((1 - FULL_REACH) * reach));
}

/** Keeps a height between the walls that rise and fall from a bed, `beyond` metres away. A floor has no rising wall. */
function limited(height: number, bedHeight: number, beyond: number, { cut, fill }: BedStyle): number {
    if (height > bedHeight) return cut === Infinity ? height : Math.min(height, bedHeight + Math.max(cut, WALL_SLOPE) * beyond);
    return fill === Infinity ? height : Math.max(height, bedHeight - Math.max(fill, WALL_SLOPE) * beyond);
}

function within(value: number, centre: number, radius: number): number {
    return Math.min(Math.max(value, centre - radius), centre + radius);
}
