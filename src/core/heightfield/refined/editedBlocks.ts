// What a whole grid measures once, in `heightRanges.ts` and `residuals.ts`, measured for the edited parts of a fine lattice alone.
import { windowOf, type SampleRange } from "../heightEdits.js";
import { keyOfTile, tileOfKey } from "../../tileKeys.js";
import { measureRanges, readRange, type HeightRanges } from "../heightRanges.js";
import type { Lattice, SampleWindow, Square } from "../lattice.js";
import { measureResiduals, RESIDUAL_BLOCK } from "../residuals.js";

const BLOCK_LEVEL = Math.log2(RESIDUAL_BLOCK);

interface Block {
    column: number;
    row: number;
    ranges: HeightRanges;
    /** For the strides 2, 4, 8 and so on, up to the block's side. */
    residuals: number[];
}

/** Blocks are measured when they are next asked about, so a run of edits to one measures it once. */
export class EditedBlocks {
    private readonly _blocks = new Map<number, Block>();
    private readonly _unmeasured = new Set<number>();
    /** For each level from a block's up: the least and greatest height of the edited blocks in each square of that level. */
    private readonly _levels: Map<number, [number, number]>[];

    public constructor(
        private readonly _lattice: Lattice,
        private readonly _readHeights: (area: SampleWindow) => Float32Array,
    ) {
        const topLevel = Math.ceil(Math.log2(Math.max(_lattice.lastColumn, _lattice.lastRow, RESIDUAL_BLOCK)));
        this._levels = Array.from({ length: topLevel - BLOCK_LEVEL + 1 }, () => new Map());
    }

    /** Blocks share the samples on their borders. */
    public invalidate({ left, right, near, far }: SampleRange): void {
        const lastX = Math.min(right, this._lattice.lastColumn - 1) >> BLOCK_LEVEL;
        const lastZ = Math.min(far, this._lattice.lastRow - 1) >> BLOCK_LEVEL;
        for (let z = Math.max(near - 1, 0) >> BLOCK_LEVEL; z <= lastZ; z++) {
            for (let x = Math.max(left - 1, 0) >> BLOCK_LEVEL; x <= lastX; x++) this._unmeasured.add(keyOfTile(x, z));
        }
    }

    /** `range` holds the source's least and greatest height in a square of 2 to the power `level` cells. This allows for the edits. */
    public correctRange(level: number, column: number, row: number, range: Float64Array): void {
        this._measure();
        if (level <= BLOCK_LEVEL) {
            const block = this._blocks.get(keyOfTile(column >> BLOCK_LEVEL, row >> BLOCK_LEVEL));
            if (block) readRange(block.ranges, level, column - block.column, row - block.row, range);
            return;
        }
        const squares = this._levels[Math.min(level - BLOCK_LEVEL, this._levels.length - 1)];
        const edited = squares.get(keyOfTile(column >> level, row >> level));
        if (!edited) return;
        range[0] = Math.min(range[0], edited[0]);
        range[1] = Math.max(range[1], edited[1]);
    }

    /** The greatest residual of an edited block in a square. Samples that skip whole blocks can miss all of a block's relief. */
    public residual({ column, row, size }: Square, stride: number): number {
        this._measure();
        let worst = 0;
        for (const block of this._blocks.values()) {
            if (block.column < column || block.column >= column + size || block.row < row || block.row >= row + size) continue;
            const [least, greatest] = block.ranges.at(-1)!.ranges;
            worst = Math.max(worst, block.residuals[Math.log2(stride) - 1] ?? greatest - least);
        }
        return worst;
    }

    private _measure(): void {
        if (this._unmeasured.size === 0) return;
        for (const key of this._unmeasured) this._measureBlock(...tileOfKey(key));
        this._unmeasured.clear();
    }

    private _measureBlock(x: number, z: number): void {
        const { lastColumn, lastRow, cellX, cellZ } = this._lattice;
        const column = x * RESIDUAL_BLOCK;
        const row = z * RESIDUAL_BLOCK;
        const right = Math.min(column + RESIDUAL_BLOCK, lastColumn);
        const far = Math.min(row + RESIDUAL_BLOCK, lastRow);
        const heights = this._readHeights(windowOf({ left: column, right, near: row, far }));
        const columns = right - column + 1;
        const rows = far - row + 1;
        const ranges = measureRanges(heights, columns, rows);
        const residuals = measureResiduals(heights, columns, rows, Math.max(cellX, cellZ)).byStride.map(([only]) => only);
        this._blocks.set(keyOfTile(x, z), { column, row, ranges, residuals });

        const [least, greatest] = ranges.at(-1)!.ranges;
        this._levels[0].set(keyOfTile(x, z), [least, greatest]);
        for (let level = 1; level < this._levels.length; level++) this._join(level, x >> level, z >> level);
    }

    private _join(level: number, x: number, z: number): void {
        const joined: [number, number] = [Infinity, -Infinity];
        for (let corner = 0; corner < 4; corner++) {
            const part = this._levels[level - 1].get(keyOfTile(2 * x + (corner & 1), 2 * z + (corner >> 1)));
            if (!part) continue;
            joined[0] = Math.min(joined[0], part[0]);
            joined[1] = Math.max(joined[1], part[1]);
        }
        this._levels[level].set(keyOfTile(x, z), joined);
    }
}
