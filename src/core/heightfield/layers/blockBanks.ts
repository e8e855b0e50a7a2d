// Most of the time that a bed takes goes on its banks. They are laid one segment at a time over all of a block's samples, since
// that keeps the segment's numbers in registers.
import { depthOfBank, mostMoved, runOfBank, strengthOfBank } from "./bankShape.js";
import type { SegmentTable } from "./bedSegments.js";
import type { BedStyle } from "./heightLayer.js";
import type { Block } from "./layBed.js";
import type { NearSegments } from "./nearSegments.js";

/** The most samples along the side of a block. */
export const MAX_BLOCK_SIDE = 8;
const BLOCK_SAMPLES = MAX_BLOCK_SIDE * MAX_BLOCK_SIDE;

/** For each sample of the latest block: how far it lies beyond the bed's edge, or Infinity if it is out of reach. */
export const beyondEdges = new Float64Array(BLOCK_SAMPLES);
/** The deepest cut and the highest fill. They mean nothing on the bed and its margin. */
export const cuts = new Float64Array(BLOCK_SAMPLES);
export const fills = new Float64Array(BLOCK_SAMPLES);
const belows = new Float64Array(BLOCK_SAMPLES);
/** For each near segment, how far each sample lies beyond its edge. It grows as needed. */
const rows: Float64Array[] = [];

/** Fills in the arrays above. `leading` moves the ground nearly the most, so it goes first and rules out most of the others. */
export function measureBanks(block: Block, table: SegmentTable, near: NearSegments, leading: number, style: BedStyle): void {
    for (let sample = 0; sample < block.count; sample++) {
        belows[sample] = block.heights[block.indices[sample]];
        beyondEdges[sample] = Infinity;
        cuts[sample] = 0;
        fills[sample] = 0;
    }
    const { segments, count } = near;
    while (rows.length < count) rows.push(new Float64Array(BLOCK_SAMPLES));
    const first = segments.indexOf(leading);
    if (first >= 0 && first < count) addBanks(block, table, leading, rows[first], style);
    for (let at = 0; at < count; at++) if (at !== first) addBanks(block, table, segments[at], rows[at], style);
}

/** Does what `near.measure` would for one of the latest block's samples, without measuring it again. */
export function recallSample(near: NearSegments, sample: number): void {
    const { beyonds, count } = near;
    const least = beyondEdges[sample];
    for (let at = count - 1; at >= 0; at--) {
        beyonds[at] = rows[at][sample];
        if (beyonds[at] === least) near.nearest = at;
    }
}

function addBanks(block: Block, table: SegmentTable, segment: number, beyonds: Float64Array, style: BedStyle): void {
    const { cut, fill, margin, rounding } = style;
    const { xs, zs, count } = block;
    const reach = table.reachOf(segment);
    const lowest = table.lowestOf(segment);
    const highest = table.highestOf(segment);
    table.measureBlock(segment, block, beyonds);
    for (let sample = 0; sample < count; sample++) {
        const beyond = beyonds[sample] - margin;
        if (beyond >= reach) {
            beyonds[sample] = Infinity;
            continue;
        }
        if (beyonds[sample] < beyondEdges[sample]) beyondEdges[sample] = beyonds[sample];
        if (beyondEdges[sample] <= margin) continue;
        const below = belows[sample];
        const run = runOfBank(beyond, rounding);
        const mostCut = mostMoved(below - lowest - cut * run, rounding);
        const mostFill = mostMoved(highest - below - fill * run, rounding);
        if (!(mostCut > cuts[sample] || mostFill > fills[sample])) continue;
        const strength = strengthOfBank(beyond, reach);
        if (!(strength * mostCut > cuts[sample] || strength * mostFill > fills[sample])) continue;
        const above = below - table.heightAt(segment, xs[sample], zs[sample]);
        const depth = depthOfBank(Math.abs(above), (above > 0 ? cut : fill) * run, rounding);
        const moves = above > 0 ? cuts : fills;
        const faded = depth * strength;
        if (faded > moves[sample]) moves[sample] = faded;
    }
}
