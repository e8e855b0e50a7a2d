// Soft dabs on one spot never quite hide each other: the faint rims of thousands add up to an edge. So the old ones cannot just be
// dropped. Two that are nearly alike, and that hardly show, are merged into one harder dab whose rim lays as much as both did.
import { Box } from "../../box.js";
import { boxOfDab, DAB } from "../dabs.js";
import type { DabGrid } from "./dabGrid.js";
import { channelsOf, HIDDEN, radiusOf, shareAt } from "./dabShapes.js";

/** The fewest samples along a radius, for columns and for balls. There are up to twice as many. */
const COLUMN_SAMPLES = 12;
const BALL_SAMPLES = 5;
/** The most of the picture, at any place, that two dabs may make up and be merged. */
const FAINT = 1 / 24;
/** Dabs are alike if their centres and radii agree to this share of a radius, or half of it. */
const ALIKE = 1 / 16;

/** New records by where they start. A dab that is to be dropped has none. */
export type Changes = Map<number, number[] | undefined>;

/** What can be dropped or merged in a heap of dabs of about one size, given the oldest first. It changes nothing itself. */
export function thinHeap(dabs: Float64Array, heap: number[], grid: DabGrid): Changes {
    const area = new Box();
    for (const at of heap) area.include(boxOfDab(dabs, at));
    const newest = heap.at(-1)!;
    const samples = new Samples(dabs, newest, area);
    // Much smaller dabs could cover the samples and leave the ground between them.
    const least = radiusOf(dabs, newest) / 2;
    const over = grid.within(area).filter((at) => at >= heap[0] && radiusOf(dabs, at) >= least);
    const members = new Set(heap);
    const changes: Changes = new Map();
    const faint = new Map<string, { at: number; shown: number }>();
    for (const at of over.sort((a, b) => b - a)) {
        const { open, shown } = samples.lay(at);
        if (!members.has(at)) continue;
        if (open <= HIDDEN) {
            changes.set(at, undefined);
            continue;
        }
        const kind = kindOf(dabs, at);
        const twin = faint.get(kind);
        if (twin && twin.shown + shown <= FAINT) {
            changes.set(at, merge(recordOf(dabs, at), recordOf(dabs, twin.at)));
            changes.set(twin.at, undefined);
            faint.delete(kind);
        } else {
            faint.set(kind, { at, shown });
        }
    }
    return changes;
}

/** Whether two dabs are near enough in shape and height for one set of samples to serve them both. */
export function canHeap(dabs: Float64Array, at: number, other: number): boolean {
    for (let axis = DAB.scale; axis < DAB.scale + 3; axis++) {
        if (dabs[at + axis] > 2 * dabs[other + axis] || dabs[other + axis] > 2 * dabs[at + axis]) return false;
    }
    return Math.abs(dabs[at + 1] - dabs[other + 1]) * dabs[at + DAB.scale + 1] <= 2;
}

const recordOf = (dabs: Float64Array, at: number): number[] => Array.from(dabs.subarray(at, at + DAB.size));

const powerOfTwoBelow = (value: number): number => 2 ** Math.floor(Math.log2(value));

/** The same for dabs that are alike. Places are rounded and not compared, so that many merges cannot carry paint away. */
function kindOf(dabs: Float64Array, at: number): string {
    const softness = Math.round(Math.log2(1 - dabs[at + DAB.hardness]));
    const parts = [dabs[at + DAB.soil], channelsOf(dabs, at), softness];
    for (let axis = 0; axis < 3; axis++) {
        const radius = 1 / dabs[at + DAB.scale + axis];
        const step = powerOfTwoBelow(ALIKE * radius);
        if (radius < Infinity) parts.push(step, Math.round(dabs[at + axis] / step), Math.round(radius / step));
    }
    return parts.join();
}

/** It lies where the older did. Near its rim, a dab lays in proportion to its strength over the square of its soft width. */
function merge(older: number[], newer: number[]): number[] {
    const rimOf = (dab: number[]): number => dab[DAB.strength] / (1 - dab[DAB.hardness]) ** 2;
    const below = older[DAB.strength];
    const above = newer[DAB.strength];
    const strength = Math.min(below + above * (1 - below), 1);
    const merged = [...older];
    merged[DAB.strength] = strength;
    merged[DAB.hardness] = Math.max(1 - Math.sqrt(strength / (rimOf(older) + rimOf(newer))), 0);
    for (let part = DAB.tint; part < DAB.size; part++) merged[part] += ((newer[part] - older[part]) * above) / (below + above);
    return merged;
}

/**
 * How much soil and tint is still uncovered at the points of a lattice, as dabs are laid from the newest down. The points are fixed in
 * the terrain, so what shows at them is kept however often a heap is thinned.
 */
class Samples {
    private readonly _steps: number[] = [];
    private readonly _origin: number[] = [];
    private readonly _counts: number[] = [];
    private readonly _soilLeft: Float32Array;
    private readonly _tintLeft: Float32Array;

    public constructor(
        private readonly _dabs: Float64Array,
        model: number,
        { minX, minY, minZ, maxX, maxY, maxZ }: Box,
    ) {
        const perRadius = minY === -Infinity ? COLUMN_SAMPLES : BALL_SAMPLES;
        const ends = [maxX, maxY, maxZ];
        [minX, minY, minZ].forEach((start, axis) => {
            const isFlat = start === -Infinity;
            const step = isFlat ? 1 : powerOfTwoBelow(1 / (perRadius * _dabs[model + DAB.scale + axis]));
            // Off the round numbers at which dabs are often centred, few samples lie at the same distance from a rim.
            const origin = isFlat ? 0 : step * (Math.floor(start / step) - (axis + 1) / (Math.PI + 1));
            this._steps.push(step);
            this._origin.push(origin);
            this._counts.push(isFlat ? 1 : Math.ceil((ends[axis] - origin) / step) + 1);
        });
        this._soilLeft = new Float32Array(this._counts[0] * this._counts[1] * this._counts[2]).fill(1);
        this._tintLeft = this._soilLeft.slice();
    }

    /** Returns the most that was uncovered at any point of the dab, and the most of the picture that it makes up at one. */
    public lay(at: number): { open: number; shown: number } {
        const { _dabs: dabs, _soilLeft: soilLeft, _tintLeft: tintLeft, _counts: counts } = this;
        const channels = channelsOf(dabs, at);
        const hasSoil = channels & 1;
        const hasTint = channels >> 1;
        const [xs, ys, zs] = [0, 1, 2].map((axis) => this._squaresAlong(axis, at));
        let open = 0;
        let shown = 0;
        for (let y = 0; y < counts[1]; y++) {
            for (let z = 0; z < counts[2]; z++) {
                const across = ys[y] + zs[z];
                if (across >= 1) continue;
                for (let x = 0, index = (y * counts[2] + z) * counts[0]; x < counts[0]; x++, index++) {
                    const squared = across + xs[x];
                    if (squared >= 1) continue;
                    const left = Math.max(hasSoil * soilLeft[index], hasTint * tintLeft[index]);
                    if (left <= HIDDEN) continue;
                    const share = shareAt(dabs, at, Math.sqrt(squared));
                    open = Math.max(open, left);
                    shown = Math.max(shown, left * share);
                    soilLeft[index] *= 1 - hasSoil * share;
                    tintLeft[index] *= 1 - hasTint * share;
                }
            }
        }
        return { open, shown };
    }

    /** The square of each sample's distance from a dab's centre along one axis, in radii. */
    private _squaresAlong(axis: number, at: number): number[] {
        const squares: number[] = [];
        const start = this._origin[axis] - this._dabs[at + axis];
        const scale = this._dabs[at + DAB.scale + axis];
        for (let index = 0; index < this._counts[axis]; index++) squares.push(((start + index * this._steps[axis]) * scale) ** 2);
        return squares;
    }
}
