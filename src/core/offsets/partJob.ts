import type { Lattice, Square } from "../heightfield/lattice.js";
import { windowOfSquare } from "./levels.js";
import { widen, type OffsetGrid, type WindowPoints } from "./offsetGrid.js";
import { normalStepsOf, SHADING_MARGIN, WINDOW_RATIO } from "./pointShading.js";

/** Ground that hides the sky is looked for in windows up to this stride. */
const COARSEST_STRIDE = 64;
/** No ground farther than this many cells changes a sample's sky. */
export const SKY_REACH = COARSEST_STRIDE * SHADING_MARGIN;

/** All that a worker needs to build one node. */
export interface PartJob {
    lattice: Lattice;
    square: Square;
    /** The node's own samples with a margin, and then ever coarser windows that reach farther round it. */
    windows: WindowPoints[];
    normalSteps: number;
    /** Metres by which the node's samples may miss the exact surface. */
    residual: number;
}

export function readPartJob(grid: OffsetGrid, square: Square, residual: number): PartJob {
    const { lattice } = grid;
    const own = windowOfSquare(lattice, square);
    const windows = [own];
    // Every window starts on a multiple of its stride, so that neighbours read the same samples.
    for (let stride = own.stride * WINDOW_RATIO; stride <= COARSEST_STRIDE; stride *= WINDOW_RATIO) {
        const column = square.column - (square.column % stride);
        const row = square.row - (square.row % stride);
        windows.push(windowOfSquare(lattice, { column, row, size: square.size }, stride));
    }
    return {
        lattice,
        square,
        windows: windows.map((window) => grid.readPoints(widen(window, SHADING_MARGIN))),
        residual,
        normalSteps: normalStepsOf(grid.data.subdivision),
    };
}
