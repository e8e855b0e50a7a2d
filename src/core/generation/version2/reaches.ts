// Finds the reaches of stream, each from one junction to the next, whose valleys touch a cell of the plane.
// Lengths are layout units.
import { ease, saturate } from "../arithmetic.js";
import { FULL_CATCHMENT, ROW_SPACING, SPACING, type Junction, type Reach, type Streams } from "./streams.js";

/** The farthest that a valley lies from its junction's lattice point, along x or z: a step, its jitter and a half-width. */
const FARTHEST = 625;
const CACHE_COLUMNS = 256;
const CACHE_ROWS = 4;

interface Cell {
    column: number;
    row: number;
    reaches: Reach[];
}

export class Reaches {
    /** It wraps round in both directions, and is wide because callers sample in rows. */
    private readonly _cells = new Array<Cell | undefined>(CACHE_COLUMNS * CACHE_ROWS).fill(undefined);

    /** A cell is a square of `side`. Small cells have short lists, but it takes more of them to cover the same ground. */
    public constructor(
        private readonly _streams: Streams,
        public readonly side: number,
    ) {}

    /** The order of two reaches is the same in every cell, so that sums over them are rounded alike. */
    public inCell(column: number, row: number): Reach[] {
        const slot = (row & (CACHE_ROWS - 1)) * CACHE_COLUMNS + (column & (CACHE_COLUMNS - 1));
        const cached = this._cells[slot];
        if (cached?.column === column && cached.row === row) return cached.reaches;
        const reaches = this._find((column + 0.5) * this.side, (row + 0.5) * this.side);
        this._cells[slot] = { column, row, reaches };
        return reaches;
    }

    private _find(x: number, z: number): Reach[] {
        const reaches: Reach[] = [];
        const range = FARTHEST + 0.5 * this.side;
        const toCorner = 0.71 * this.side;
        for (let row = Math.floor((z - range) / ROW_SPACING) + 1; row * ROW_SPACING < z + range; row++) {
            const last = (x + range) / SPACING - 0.5 * row;
            for (let column = Math.floor((x - range) / SPACING - 0.5 * row) + 1; column < last; column++) {
                const top = this._streams.junctionAt(column, row);
                top.reach ??= this._reachBelow(top);
                const { reach } = top;
                const along = saturate(((x - reach.x) * reach.runX + (z - reach.z) * reach.runZ) * reach.perSquare);
                const offX = x - reach.x - along * reach.runX;
                const offZ = z - reach.z - along * reach.runZ;
                const limit = reach.halfWidth + Math.max(reach.widening, 0) + toCorner;
                if (offX * offX + offZ * offZ < limit * limit) reaches.push(reach);
            }
        }
        return reaches;
    }

    /** Below a junction in a hollow, the reach has no length. */
    private _reachBelow(top: Junction): Reach {
        const bottom = this._streams.downstreamOf(top) ?? top;
        const runX = bottom.x - top.x;
        const runZ = bottom.z - top.z;
        const topSize = this._sizeOf(top);
        // A small tributary stays narrow to its mouth.
        const bottomSize = Math.min(this._sizeOf(bottom), topSize + 0.7);
        const halfWidth = halfWidthOf(top, topSize);
        return {
            x: top.x,
            z: top.z,
            depth: 0.05 + 0.95 * topSize,
            halfWidth,
            runX,
            runZ,
            deepening: 0.95 * (bottomSize - topSize),
            widening: halfWidthOf(bottom, bottomSize) - halfWidth,
            perSquare: 1 / (runX * runX + runZ * runZ + 1e-6),
        };
    }

    /** From 0 at a spring to 1 for the greatest streams. */
    private _sizeOf(junction: Junction): number {
        return Math.sqrt(Math.sqrt((this._streams.catchmentOf(junction) - 1) / (FULL_CATCHMENT - 1)));
    }
}

/** Valleys are wider in mountains, so that they meet in ridges. Between those of the lowlands, round hills remain. */
function halfWidthOf({ uplift }: Junction, size: number): number {
    return 70 + 110 * size + 90 * ease(uplift * 3);
}
