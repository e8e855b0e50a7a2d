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
const beyonds = new Float64Array(BLOCK_SAMPLES);

/** Fills in the arrays above. `leading` moves the ground nearly the most, so it goes first and rules out most of the others. */
export function measureBanks(block: Block, table: SegmentTable, near: NearSegments, leading: number, style: BedStyle): void {
    for (let sample = 0; sample < block.count; sample++) {
        belows[sample] = block.heights[block.indices[sample]];
        beyondEdges[sample] = Infinity;
        cuts[sample] = 0;
        fills[sample] = 0;
    }
    if (leading >= 0) addBanks(block, table, leading, style);
    for (let at = 0; at < near.count; at++) if (near.segments[at] !== leading) addBanks(block, table, near.segments[at], style);
}

function addBanks(block: Block, table: SegmentTable, segment: number, { cut, fill, margin, rounding }: BedStyle): void {
    const { xs, zs, count } = block;
    const reach = table.reachOf(segment);
    const lowest = table.lowestOf(segment);
    const highest = table.highestOf(segment);
    table.measureBlock(segment, block, beyonds);
    for (let sample = 0; sample < count; sample++) {
        const beyond = beyonds[sample] - margin;
        if (beyond >= reach) continue;
        if (beyonds[sample] < beyondEdges[sample]) beyondEdges[sample] = beyonds[sample];
        if (beyondEdges[sample] <= margin) continue;
        const below = belows[sample];
        const run = runOfBank(beyond, rounding);
        const strength = strengthOfBank(beyond, reach);
        const canLower = strength * mostMoved(below - lowest - cut * run, rounding) > cuts[sample];
        if (!canLower && !(strength * mostMoved(highest - below - fill * run, rounding) > fills[sample])) continue;
        const above = below - table.heightAt(segment, xs[sample], zs[sample]);
        const depth = depthOfBank(Math.abs(above), (above > 0 ? cut : fill) * run, rounding);
        const moves = above > 0 ? cuts : fills;
        const faded = depth * strength;
        if (faded > moves[sample]) moves[sample] = faded;
    }
}
