// Erosion runs on a series of ever finer copies of a grid. This makes a copy, and carries its changes back.

/** Heights in metres, row by row, with NaN for holes. */
export interface ErosionGrid {
    heights: Float32Array;
    columns: number;
    rows: number;
    /** Metres from one column to the next. */
    cellX: number;
    /** Metres from one row to the next. */
    cellZ: number;
}

/** Depth of deposit, in cell widths, that hides all finer detail. */
const BURIAL_DEPTH = 0.08;

/** A copy of a grid at some resolution, framed by a ring of holes so that no loop over neighbours checks bounds. */
export class ErosionLayer {
    public readonly heights: Float32Array;
    /** Samples from one row to the next, the frame included. */
    public readonly stride: number;
    public readonly cellX: number;
    public readonly cellZ: number;
    /** The layer's resolution divided by the grid's, along each axis. It is at most 1. */
    private readonly ratioX: number;
    private readonly ratioZ: number;
    private readonly line: Float64Array;

    /** Averages `grid` down to `columns` × `rows`. A sample is a hole only if all that it covers is. */
    public constructor(
        private readonly grid: ErosionGrid,
        public readonly columns: number,
        public readonly rows: number,
    ) {
        this.stride = columns + 2;
        this.ratioX = columns / grid.columns;
        this.ratioZ = rows / grid.rows;
        this.cellX = grid.cellX / this.ratioX;
        this.cellZ = grid.cellZ / this.ratioZ;
        this.line = new Float64Array(this.stride);
        this.heights = this.average();
    }

    /** Adds what has changed in the layer to the grid, and to `deposit`, the metres of loose ground on each sample of the grid. */
    public apply(deposit: Float32Array): void {
        const { heights, columns, rows } = this.grid;
        const change = columns === this.columns && rows === this.rows ? undefined : this.spreadChange();
        for (let row = 0, at = 0; row < rows; row++) {
            for (let column = 0; column < columns; column++, at++) {
                const before = heights[at];
                if (Number.isNaN(before)) continue;
                heights[at] = change ? before + change[at] : this.heights[(row + 1) * this.stride + column + 1];
                deposit[at] = Math.max(0, deposit[at] + heights[at] - before);
            }
        }
    }

    private average(): Float32Array {
        const { grid, stride, ratioX, ratioZ } = this;
        const result = new Float32Array(stride * (this.rows + 2)).fill(NaN);
        // Each sample covers a span of the grid whose ends fall inside cells. Rounding them would leave stripes on slopes.
        for (let j = 0; j < this.rows; j++) {
            const top = j / ratioZ;
            const bottom = Math.min(grid.rows, (j + 1) / ratioZ);
            for (let i = 0; i < this.columns; i++) {
                const left = i / ratioX;
                const right = Math.min(grid.columns, (i + 1) / ratioX);
                let sum = 0;
                let total = 0;
                for (let row = Math.floor(top); row < bottom; row++) {
                    const rowShare = Math.min(row + 1, bottom) - Math.max(row, top);
                    for (let column = Math.floor(left); column < right; column++) {
                        const height = grid.heights[row * grid.columns + column];
                        if (Number.isNaN(height)) continue;
                        const share = rowShare * (Math.min(column + 1, right) - Math.max(column, left));
                        sum += share * height;
                        total += share;
                    }
                }
                if (total > 0) result[(j + 1) * stride + i + 1] = sum / total;
            }
        }
        return result;
    }

    /** The layer's change at each sample of the grid. */
    private spreadChange(): Float32Array {
        const { grid } = this;
        const coarse = this.average();
        for (let at = 0; at < coarse.length; at++) coarse[at] = this.heights[at] - coarse[at] || 0;

        const fine = new Float32Array(grid.heights.length);
        const changes = new Float64Array(grid.columns);
        const surface = new Float64Array(grid.columns);
        const burialDepth = BURIAL_DEPTH * Math.sqrt(this.cellX * this.cellZ);
        for (let row = 0, at = 0; row < grid.rows; row++) {
            this.interpolateRow(coarse, row, changes);
            this.interpolateRow(this.heights, row, surface);
            for (let column = 0; column < grid.columns; column++, at++) {
                if (Number.isNaN(grid.heights[at])) continue;
                // Fade out detail that is too fine for this layer wherever a deposit buries it or a deep cut removes it.
                const change = changes[column];
                const lost = Math.min(1, (change > 0 ? change : -0.15 * change) / burialDepth);
                fine[at] = change + (lost * (surface[column] - grid.heights[at] - change) || 0);
            }
        }

        // Holes and rounding lose a little of the change. Scaling down the cut or the fill, whichever is in excess, restores the
        // balance.
        const [coarseFill, coarseCut] = fillAndCut(coarse);
        const [fineFill, fineCut] = fillAndCut(fine);
        const excessFill = (fineFill * coarseCut) / (fineCut * coarseFill);
        if (excessFill > 0 && excessFill < Infinity) {
            const fillScale = Math.min(1, 1 / excessFill);
            const cutScale = Math.min(1, excessFill);
            for (let at = 0; at < fine.length; at++) fine[at] *= fine[at] > 0 ? fillScale : cutScale;
        }
        return fine;
    }

    /** Reads a field of the layer along a row of the grid, through a quadratic B-spline, which neither creases nor overshoots. */
    private interpolateRow(field: Float32Array, row: number, out: Float64Array): void {
        const { columns, rows, stride, line } = this;
        const v = (row + 0.5) * this.ratioZ;
        const j = Math.floor(v);
        // Slopes are extrapolated past the border.
        for (let i = 1, at = (j + 1) * stride + 1; i <= columns; i++, at++) {
            const above = j > 0 ? field[at - stride] : 2 * field[at] - field[at + stride];
            const below = j < rows - 1 ? field[at + stride] : 2 * field[at] - above;
            line[i] = spline(above, field[at], below, v - j);
        }
        line[0] = 2 * line[1] - line[2];
        line[columns + 1] = 2 * line[columns] - line[columns - 1];
        for (let column = 0; column < out.length; column++) {
            const u = (column + 0.5) * this.ratioX;
            const i = Math.floor(u);
            out[column] = spline(line[i], line[i + 1], line[i + 2], u - i);
        }
    }
}

function spline(before: number, middle: number, after: number, t: number): number {
    return middle + 0.5 * ((before - middle) * (1 - t) * (1 - t) + (after - middle) * t * t);
}

function fillAndCut(change: Float32Array): [number, number] {
    let fill = 0;
    let cut = 0;
    for (let at = 0; at < change.length; at++) {
        if (change[at] > 0) fill += change[at];
        else cut -= change[at];
    }
    return [fill, cut];
}
