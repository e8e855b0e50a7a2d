import { Box, type Extent } from "../box.js";
import type { Lattice, Square } from "../heightfield/lattice.js";
import { COUNT_BITS, type Bvh } from "../mesh/bvh.js";
import { BLOCK_CELLS, PATCH_CELLS, rootSizeOf, strideOf, type CellRange } from "./levels.js";
import type { OffsetGrid } from "./offsetGrid.js";
import { measureBox, measureResidual } from "./residual.js";

/** What is measured once over a whole grid, as plain data. */
export interface Measures {
    /** A hierarchy of boxes over the patches, one in each leaf. It halves the grid along its columns and rows in turn. */
    bvh: Bvh & { boxes: Float32Array };
    /** For strides of 2, 4, 8 and so on, the residual in each square of `BLOCK_CELLS` cells, row by row. */
    residuals: Float32Array[];
}

const BLOCK_SAMPLES = BLOCK_CELLS + 1;

/** The bounds of every square of an offset grid, and what its coarse nodes lose by skipping samples. */
export class GridMeasures {
    public readonly data: Measures;
    public readonly patchesAcross: number;
    private readonly _lattice: Lattice;
    private readonly _root: CellRange;
    private readonly _blocksAcross: number;
    private readonly _block = new Float32Array(3 * BLOCK_SAMPLES ** 2);
    private readonly _box = new Box();

    /** Without `data`, this measures the whole grid, which is a job for a worker. */
    public constructor(
        private readonly _grid: OffsetGrid,
        data?: Measures,
    ) {
        const { lattice } = _grid;
        const size = rootSizeOf(lattice);
        this._lattice = lattice;
        this._root = { column: 0, row: 0, columns: size, rows: size };
        this._blocksAcross = Math.ceil(lattice.lastColumn / BLOCK_CELLS);
        this.patchesAcross = Math.ceil(lattice.lastColumn / PATCH_CELLS);
        this.data = data ?? this._layOut();
        if (!data) this.measure(this._root);
    }

    /** Measures again all that depends on some cells. */
    public measure(cells: CellRange): void {
        this._refit(0, this._root, cells);
    }

    /** The box round a square of at least `PATCH_CELLS` cells. It is empty where the square is all hole. */
    public boundsOf({ column, row, size }: Square): Box {
        const { links, boxes } = this.data.bvh;
        let node = 0;
        for (let range = this._root; range.columns > size || range.rows > size;) {
            const [first, second] = this._halvesOf(range);
            const isSecond = second !== undefined && column >= second.column && row >= second.row;
            if (second) node = isSecond ? links[node] >> COUNT_BITS : node + 1;
            range = isSecond ? second : first;
        }
        return new Box(...boxes.subarray(6 * node, 6 * node + 6));
    }

    public residualOf({ column, row, size }: Square): number {
        const residuals = this.data.residuals[Math.log2(strideOf(size)) - 1];
        if (!residuals) return 0;
        const right = Math.min((column + size) / BLOCK_CELLS, this._blocksAcross);
        const far = Math.min((row + size) / BLOCK_CELLS, residuals.length / this._blocksAcross);
        let worst = 0;
        for (let z = row / BLOCK_CELLS; z < far; z++)
            for (let x = column / BLOCK_CELLS; x < right; x++) worst = Math.max(worst, residuals[z * this._blocksAcross + x]);
        return worst;
    }

    public squareOfPatch(patch: number): Square {
        const column = (patch % this.patchesAcross) * PATCH_CELLS;
        return { column, row: Math.floor(patch / this.patchesAcross) * PATCH_CELLS, size: PATCH_CELLS };
    }

    /** The second half is left out if it lies beyond the lattice. The first then has the same node as the whole. */
    private _halvesOf(range: CellRange): [CellRange, CellRange | undefined] {
        const isWide = range.columns > range.rows;
        const first = isWide ? { ...range, columns: range.columns / 2 } : { ...range, rows: range.rows / 2 };
        const second = isWide ? { ...first, column: first.column + first.columns } : { ...first, row: first.row + first.rows };
        const isOnLattice = second.column < this._lattice.lastColumn && second.row < this._lattice.lastRow;
        return [first, isOnLattice ? second : undefined];
    }

    private _layOut(): Measures {
        const patches = this.patchesAcross * Math.ceil(this._lattice.lastRow / PATCH_CELLS);
        const links = new Int32Array(2 * patches - 1);
        // Writes the subtree of a range from `node` on, and returns the next free node.
        const link = (node: number, range: CellRange): number => {
            if (range.columns === PATCH_CELLS) {
                const patch = (range.row * this.patchesAcross + range.column) / PATCH_CELLS;
                links[node] = (patch << COUNT_BITS) | 1;
                return node + 1;
            }
            const [first, second] = this._halvesOf(range);
            if (!second) return link(node, first);
            const secondNode = link(node + 1, first);
            links[node] = secondNode << COUNT_BITS;
            return link(secondNode, second);
        };
        link(0, this._root);
        const order = new Int32Array(patches).map((_, patch) => patch);
        const blocks = this._blocksAcross * Math.ceil(this._lattice.lastRow / BLOCK_CELLS);
        const strides = Math.log2(strideOf(this._root.columns));
        return {
            bvh: { links, order, boxes: new Float32Array(6 * links.length) },
            residuals: Array.from({ length: strides }, () => new Float32Array(blocks)),
        };
    }

    private _refit(node: number, range: CellRange, changed: CellRange): void {
        if (!overlap(range, changed)) return;
        const { links, boxes } = this.data.bvh;
        if (range.columns === BLOCK_CELLS && range.rows === BLOCK_CELLS) this._readBlock(range);
        if (range.columns === PATCH_CELLS) {
            const corner = (range.row % BLOCK_CELLS) * BLOCK_SAMPLES + (range.column % BLOCK_CELLS);
            measureBox(this._block, 3 * corner, BLOCK_SAMPLES, PATCH_CELLS, this._box);
            return writeBox(this._box, boxes, node);
        }
        const [first, second] = this._halvesOf(range);
        if (!second) return this._refit(node, first, changed);
        const secondNode = links[node] >> COUNT_BITS;
        this._refit(node + 1, first, changed);
        this._refit(secondNode, second, changed);
        for (let side = 0; side < 6; side++) {
            const outer = side < 3 ? Math.min : Math.max;
            boxes[6 * node + side] = outer(boxes[6 * node + 6 + side], boxes[6 * secondNode + side]);
        }
    }

    /** Reads a square of `BLOCK_CELLS` cells into `_block`, and measures its residuals. */
    private _readBlock({ column, row }: CellRange): void {
        const { cellX, cellZ } = this._lattice;
        this._grid.read({ column, row, stride: 1, across: BLOCK_SAMPLES, down: BLOCK_SAMPLES }, this._block);
        const block = (row * this._blocksAcross + column) / BLOCK_CELLS;
        this.data.residuals.forEach((residuals, level) => {
            residuals[block] = measureResidual(this._block, BLOCK_SAMPLES, 2 << level, Math.min(cellX, cellZ));
        });
    }
}

function overlap(a: CellRange, b: CellRange): boolean {
    const isBeside = a.column >= b.column + b.columns || b.column >= a.column + a.columns;
    return !isBeside && a.row < b.row + b.rows && b.row < a.row + a.rows;
}

function writeBox({ minX, minY, minZ, maxX, maxY, maxZ }: Extent, boxes: Float32Array, node: number): void {
    boxes.set([minX, minY, minZ, maxX, maxY, maxZ], 6 * node);
}
