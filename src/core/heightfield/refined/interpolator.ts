// Heights between a grid's samples, by monotone cubics (Fritsch and Butland, 1984) along the rows and then across them. The surface
// is smooth, passes through every sample, and stays within the heights of each cell's corners, so a lake stays level up to its shore.
import { heightInCell } from "../cell.js";
import type { SampleWindow } from "../lattice.js";

/** The slope at a sample, from the rises before and after it. It is 0 at a peak. Beside a hole or an edge, one rise is NaN. */
function slopeBetween(before: number, after: number): number {
    const product = before * after;
    if (product > 0) return (2 * product) / (before + after);
    if (product <= 0) return 0;
    return Number.isNaN(before) ? after : before;
}

/** The height at `share` of the way from `from` to `to`, which lie between `before` and `after`. */
function cubic(before: number, from: number, to: number, after: number, share: number): number {
    const rise = to - from;
    const startBend = slopeBetween(from - before, rise) - rise;
    const endBend = slopeBetween(rise, after - to) - rise;
    return from + share * (rise + (1 - share) * ((1 - share) * startBend - share * endBend));
}

/** Reads windows of a lattice that is `factor` times as fine as a grid. A sample has the same height in every window. */
export class Interpolator {
    /** Up to four of the grid's rows, stretched to the window's columns, each in the slot of its index modulo 4. */
    private _stretched = Array.from({ length: 4 }, () => new Float64Array());
    private readonly _stretchedRows = new Float64Array(4);

    public constructor(
        /** A sample of the grid; NaN for a hole, and beyond its edges. */
        private readonly _heightAt: (column: number, row: number) => number,
        private readonly _factor: number,
    ) {}

    public read({ columns, rows }: SampleWindow, heights: Float32Array): Float32Array {
        if (this._stretched[0].length < columns.length)
            this._stretched = this._stretched.map(() => new Float64Array(columns.length));
        this._stretchedRows.fill(NaN);
        for (let step = 0, at = 0; step < rows.length; step++) {
            const row = Math.floor(rows[step] / this._factor);
            const share = rows[step] / this._factor - row;
            const from = this._stretch(row, columns);
            if (share === 0) {
                for (let column = 0; column < columns.length; column++) heights[at++] = from[column];
                continue;
            }
            const before = this._stretch(row - 1, columns);
            const to = this._stretch(row + 1, columns);
            const after = this._stretch(row + 2, columns);
            for (let column = 0; column < columns.length; column++) {
                const height = cubic(before[column], from[column], to[column], after[column], share);
                heights[at++] = Number.isNaN(height) ? this._besideHole(columns[column], row, share) : height;
            }
        }
        return heights;
    }

    private _stretch(row: number, columns: Float64Array): Float64Array {
        const heights = this._stretched[row & 3];
        if (this._stretchedRows[row & 3] === row) return heights;
        this._stretchedRows[row & 3] = row;
        const heightAt = this._heightAt;
        for (let step = 0; step < columns.length; step++) {
            const column = Math.floor(columns[step] / this._factor);
            const share = columns[step] / this._factor - column;
            const from = heightAt(column, row);
            heights[step] =
                share === 0
                    ? from
                    : cubic(heightAt(column - 1, row), from, heightAt(column + 1, row), heightAt(column + 2, row), share);
        }
        return heights;
    }

    /** A cell with a hole at one corner still has its other triangle, which stays flat. */
    private _besideHole(fineColumn: number, row: number, down: number): number {
        const column = Math.floor(fineColumn / this._factor);
        const across = fineColumn / this._factor - column;
        const right = this._heightAt(column + 1, row);
        const far = this._heightAt(column, row + 1);
        if (across + down === 1) return across * right + down * far;
        return heightInCell(this._heightAt(column, row), right, far, this._heightAt(column + 1, row + 1), across, down);
    }
}
