// Closes the seams between levels. A skirt cannot: the gap may lie in any direction, and a skirt would pierce a thin overhang.
// Instead, the samples that a level keeps along a line of the grid depend on that line alone, and include all that coarser levels
// keep. So a chunk knows the border of any coarser neighbour, and carries the slivers that fill the gap to it.
import type { Lattice } from "../heightfield/lattice.js";
import { strideOf } from "./levels.js";
import type { GridWindow } from "./offsetGrid.js";

/** A border is cut into at least this many segments, unless it has fewer cells. */
const LEAST_SEGMENTS = 64;
/** A chunk can meet a neighbour that is up to this many levels coarser. */
export const BORDER_LEVELS = Math.log2(LEAST_SEGMENTS);
/** A border keeps the samples that it would otherwise miss by this share of its node's width. */
const BORDER_ERROR = 1 / 1000;

/** One side of a node's window. */
export class Border {
    private constructor(
        private readonly _positions: Float32Array,
        private readonly _stride: number,
        /** The numbers of its samples in the window, in order. */
        public readonly samples: number[],
    ) {}

    /** The sides at the least x, the greatest x, the least z and the greatest z. */
    public static Around({ stride, across, down }: GridWindow, positions: Float32Array): Border[] {
        const side = (first: number, step: number, length: number): Border =>
            new Border(
                positions,
                stride,
                Array.from({ length }, (_, index) => first + index * step),
            );
        return [side(0, across, down), side(across - 1, across, down), side(0, 1, across), side((down - 1) * across, 1, across)];
    }

    /** The samples of this side that a node of `size` cells keeps, in order. That size is this node's or an ancestor's. */
    public keptBy(size: number, { cellX, cellZ }: Lattice): number[] {
        const last = this.samples.length - 1;
        const tolerance = BORDER_ERROR * size * Math.sqrt(cellX * cellZ);
        const finest = strideOf(size) / this._stride;
        const coarsest = Math.max(size / LEAST_SEGMENTS / this._stride, 1);
        const kept: number[] = [];
        const bisect = (from: number, to: number): void => {
            if (from >= last) return;
            if (this._isStraight(from, to, finest, tolerance)) {
                kept.push(this.samples[from]);
                return;
            }
            bisect(from, (from + to) / 2);
            bisect((from + to) / 2, to);
        };
        for (let from = 0; from < last; from += coarsest) bisect(from, from + coarsest);
        return [...kept, this.samples[last]];
    }

    /** Whether every `step`th sample between two others lies close to its place on the line between them. */
    private _isStraight(from: number, to: number, step: number, tolerance: number): boolean {
        const read = (index: number, axis: number): number =>
            this._positions[3 * this.samples[Math.min(index, this.samples.length - 1)] + axis];
        for (let index = from + step; index < to; index += step) {
            const share = (index - from) / (to - from);
            let squared = 0;
            for (let axis = 0; axis < 3; axis++)
                squared += (read(from, axis) + share * (read(to, axis) - read(from, axis)) - read(index, axis)) ** 2;
            // A hole gives NaN, and so keeps every sample.
            if (!(squared <= tolerance * tolerance)) return false;
        }
        return true;
    }
}

/**
 * The triangles between a border and a coarser one that has some of its samples. A gap can be seen from either side, so each
 * triangle comes in both windings.
 */
export function fillBetween(fine: number[], coarse: number[], isHole: (sample: number) => boolean): number[] {
    const corners: number[] = [];
    const ends = new Set(coarse);
    let pivot = fine[0];
    for (let index = 1; index < fine.length; index++) {
        const here = fine[index];
        const next = fine[index + 1];
        if (ends.has(here)) pivot = here;
        else if (![pivot, here, next].some(isHole)) corners.push(pivot, here, next, pivot, next, here);
    }
    return corners;
}
