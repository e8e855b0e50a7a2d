import type { SampleRange } from "./heightEdits.js";
import { heightInCell } from "./cell.js";
import type { Square } from "./lattice.js";

/** Cells along the side of a block. No stride is longer, and no node that is built from a strided window is smaller. */
export const RESIDUAL_BLOCK = 128;

/** For each stride 2, 4, 8 and so on, and each block of a grid: how far the exact surface can lie from that of the strided samples. */
export interface Residuals {
    blocksAcross: number;
    byStride: Float32Array[];
}

/** Each stride's triangles are whole triangles of the one before, so the steps between strides add up to a bound. */
export function measureResiduals(heights: Float32Array, columns: number, rows: number, cell: number): Residuals {
    const blocksAcross = Math.ceil((columns - 1) / RESIDUAL_BLOCK);
    const count = blocksAcross * Math.ceil((rows - 1) / RESIDUAL_BLOCK);
    const residuals = {
        blocksAcross,
        byStride: Array.from({ length: Math.log2(RESIDUAL_BLOCK) }, () => new Float32Array(count)),
    };
    for (let block = 0; block < count; block++) measureBlock(residuals, block, heights, columns, cell);
    return residuals;
}

export function measureBlock(
    { blocksAcross, byStride }: Residuals,
    block: number,
    heights: Float32Array,
    columns: number,
    cell: number,
): void {
    const square = {
        column: (block % blocksAcross) * RESIDUAL_BLOCK,
        row: Math.floor(block / blocksAcross) * RESIDUAL_BLOCK,
        size: RESIDUAL_BLOCK,
    };
    byStride.forEach((blocks, level) => {
        blocks[block] =
            (byStride[level - 1]?.[block] ?? 0) +
            lossBySkipping(heights, columns, heights.length / columns, square, 2 << level, cell);
    });
}

/** The blocks that read any of these samples. */
export function blocksOver({ blocksAcross, byStride }: Residuals, { left, right, near, far }: SampleRange): number[] {
    const blocks: number[] = [];
    for (let row = Math.floor(Math.max(near - 1, 0) / RESIDUAL_BLOCK); row <= far / RESIDUAL_BLOCK; row++) {
        for (
            let column = Math.floor(Math.max(left - 1, 0) / RESIDUAL_BLOCK);
            column <= right / RESIDUAL_BLOCK && column < blocksAcross;
            column++
        )
            blocks.push(row * blocksAcross + column);
    }
    return blocks.filter((block) => block < byStride[0].length);
}

export function residualOver({ blocksAcross, byStride }: Residuals, square: Square, stride: number): number {
    if (stride === 1) return 0;
    const blocks = byStride[Math.log2(stride) - 1];
    const endColumn = Math.min((square.column + square.size) / RESIDUAL_BLOCK, blocksAcross);
    const endRow = Math.min((square.row + square.size) / RESIDUAL_BLOCK, blocks.length / blocksAcross);
    let worst = 0;
    for (let row = square.row / RESIDUAL_BLOCK; row < endRow; row++) {
        for (let column = square.column / RESIDUAL_BLOCK; column < endColumn; column++)
            worst = Math.max(worst, blocks[row * blocksAcross + column]);
    }
    return worst;
}

/**
 * The largest change, within a square, from keeping every `stride`th sample in place of twice as many.
 * Where that moves the rim of a hole, the change is how far the rim can move.
 */
export function lossBySkipping(
    heights: Float32Array,
    columns: number,
    rows: number,
    square: Square,
    stride: number,
    cell: number,
): number {
    const half = stride / 2;
    const endColumn = Math.min(square.column + square.size, columns - 1);
    const endRow = Math.min(square.row + square.size, rows - 1);
    const width = endColumn - square.column;
    let worst = 0;
    for (let row = square.row; row < endRow; row += stride) {
        if (row + stride < endRow && width % stride === 0) {
            const loss = lossInWholeCells(heights, row * columns + square.column, width, half, half * columns);
            if (loss > worst) worst = loss;
            if (!Number.isNaN(loss)) continue;
        }
        const down = Math.min(stride, endRow - row);
        const top = row * columns;
        const middle = top + Math.min(half, down) * columns;
        const bottom = top + down * columns;
        const v = Math.min(half, down) / down;
        const isLastRow = row + down === endRow;
        for (let left = square.column; left < endColumn; left += stride) {
            const right = Math.min(left + stride, endColumn);
            const centre = Math.min(left + half, endColumn);
            const u = right - left === stride ? 0.5 : (centre - left) / (right - left);
            const a = heights[top + left];
            const b = heights[top + right];
            const c = heights[bottom + left];
            const d = heights[bottom + right];
            let loss = Math.max(
                Math.abs(heights[top + centre] - a - u * (b - a)),
                Math.abs(heights[middle + left] - a - v * (c - a)),
                Math.abs(heights[middle + centre] - heightInCell(a, b, c, d, u, v)),
            );
            // The other two sides are the next cells'.
            if (right === endColumn) loss = Math.max(loss, Math.abs(heights[middle + right] - b - v * (d - b)));
            if (isLastRow) loss = Math.max(loss, Math.abs(heights[bottom + centre] - c - u * (d - c)));
            if (loss <= worst) continue;
            if (!Number.isNaN(loss)) worst = loss;
            else if (worst < stride * cell && hasGround(heights, [top, middle, bottom], [left, centre, right]))
                worst = stride * cell;
        }
    }
    return worst;
}

/** The usual case of `lossBySkipping`, for one row of cells that is not the last. It is NaN if there is a hole. */
function lossInWholeCells(heights: Float32Array, start: number, width: number, half: number, halfDown: number): number {
    let a = heights[start];
    let c = heights[start + 2 * halfDown];
    let twice = Math.abs(2 * heights[start + halfDown] - a - c);
    for (let right = start + 2 * half; right <= start + width; right += 2 * half) {
        const b = heights[right];
        const d = heights[right + 2 * halfDown];
        const onTop = Math.abs(2 * heights[right - half] - a - b);
        const onDiagonal = Math.abs(2 * heights[right - half + halfDown] - b - c);
        const onRight = Math.abs(2 * heights[right + halfDown] - b - d);
        twice = Math.max(twice, Math.max(onTop, onDiagonal, onRight));
        a = b;
        c = d;
    }
    return twice / 2;
}

function hasGround(heights: Float32Array, rowStarts: number[], columns: number[]): boolean {
    return rowStarts.some((start) => columns.some((column) => !Number.isNaN(heights[start + column])));
}
