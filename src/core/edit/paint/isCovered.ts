// Proves that newer dabs together hide an older one, by halving its box until each part is seen to be covered.
import { Box } from "../../box.js";
import { boxOfDab, DAB } from "../dabs.js";
import type { DabGrid } from "./dabGrid.js";
import { CHANNELS, channelsOf, HIDDEN, shareAt } from "./dabShapes.js";

/** Places round a dab's rim, in radii along x and z, that are looked at first. Most dabs that show do so at one of them. */
const PROBES = [0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15].map((sixteenth) => [
    0.99 * Math.cos((sixteenth * Math.PI) / 8),
    0.99 * Math.sin((sixteenth * Math.PI) / 8),
]);
const MAX_DEPTH = 10;
/** The parts that may be looked at for each dab that lies over it. */
const PARTS_PER_DAB = 16;
const POINT = [0, 0, 0];

/** True only if no part of the dab can be seen. Where the proof would be long, it is false. */
export function isCovered(dabs: Float64Array, at: number, grid: DabGrid): boolean {
    return CHANNELS.every((channel) => !(channelsOf(dabs, at) & channel) || isCoveredIn(channel, dabs, at, grid));
}

function isCoveredIn(channel: number, dabs: Float64Array, at: number, grid: DabGrid): boolean {
    const center = [dabs[at], dabs[at + 1], dabs[at + 2]];
    const radii = center.map((_, axis) => (dabs[at + DAB.scale + axis] > 0 ? 1 / dabs[at + DAB.scale + axis] : 0));
    const dabsOver = (area: Box): number[] =>
        grid.within(area).filter((other) => other > at && channelsOf(dabs, other) & channel);
    // A grid finds the few dabs at a probe sooner than all those over a large dab.
    for (const [alongX, alongZ] of PROBES) {
        const x = center[0] + alongX * radii[0];
        const y = center[1];
        const z = center[2] + alongZ * radii[2];
        if (shareLeft(dabs, dabsOver(new Box(x, y, z, x, y, z)), [x, y, z], POINT) > HIDDEN) return false;
    }
    const all = dabsOver(boxOfDab(dabs, at));
    let partsLeft = PARTS_PER_DAB * all.length;
    const isPartCovered = (middle: number[], half: number[], candidates: number[], depth: number): boolean => {
        if (distanceTo(dabs, at, middle, half, -1) >= 1) return true;
        const over = candidates.filter((other) => distanceTo(dabs, other, middle, half, -1) < 1);
        if (shareLeft(dabs, over, middle, half) <= HIDDEN) return true;
        if (depth === MAX_DEPTH || partsLeft-- <= 0) return false;
        if (distanceTo(dabs, at, middle, POINT, 1) < 1 && shareLeft(dabs, over, middle, POINT) > HIDDEN) return false;
        const quarter = half.map((size) => size / 2);
        // A column is not halved along y, so only its corners 0, 1, 4 and 5 differ.
        const corners = half[1] > 0 ? [0, 1, 2, 3, 4, 5, 6, 7] : [0, 1, 4, 5];
        return corners.every((corner) => {
            const inner = middle.map((value, axis) => value + ((corner >> axis) & 1 ? quarter[axis] : -quarter[axis]));
            return isPartCovered(inner, quarter, over, depth + 1);
        });
    };
    return isPartCovered(center, radii, all, 0);
}

/** The most that shows through these dabs anywhere in a box. */
function shareLeft(dabs: Float64Array, over: number[], middle: number[], half: number[]): number {
    let left = 1;
    for (const at of over) left *= 1 - shareAt(dabs, at, distanceTo(dabs, at, middle, half, 1));
    return left;
}

/** In radii, from a dab's centre to the farthest point of a box if `side` is 1, and to the nearest if it is -1. */
function distanceTo(dabs: Float64Array, at: number, middle: number[], half: number[], side: number): number {
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) {
        const metres = Math.max(Math.abs(middle[axis] - dabs[at + axis]) + side * half[axis], 0);
        squared += (metres * dabs[at + DAB.scale + axis]) ** 2;
    }
    return Math.sqrt(squared);
}
