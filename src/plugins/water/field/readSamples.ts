import type { HeightField } from "../../../core/heightfield/heightField.js";
import { WINDOW_SIZE, type FieldLayout, type FieldWindow } from "./fieldLayout.js";

/** A heightfield's heights at a window's texels. They are NaN over holes and beyond its edge. */
export async function readSamplesAsync(field: HeightField, layout: FieldLayout, window: FieldWindow): Promise<Float32Array> {
    const { first, lastColumn, lastRow } = field.lattice;
    const stride = window.stride * layout.cellsPerTexel;
    const columns = indicesWithin(window.column, stride, first, lastColumn);
    const rows = indicesWithin(window.row, stride, first, lastRow);
    const heights = new Float32Array(WINDOW_SIZE ** 2).fill(NaN);
    if (columns.length === 0 || rows.length === 0) return heights;

    const samples = await field.readHeightsAsync({ stride, columns, rows });
    const left = Math.ceil(columns[0] / stride) - window.column;
    const top = Math.ceil(rows[0] / stride) - window.row;
    for (let row = 0; row < rows.length; row++)
        heights.set(samples.subarray(row * columns.length, (row + 1) * columns.length), (top + row) * WINDOW_SIZE + left);
    return heights;
}

/** The samples of one side of a window that the lattice has. Where the lattice ends, the last step is shorter. */
function indicesWithin(firstTexel: number, stride: number, first: number, last: number): Float64Array {
    const from = Math.max(firstTexel * stride, first);
    const to = Math.min((firstTexel + WINDOW_SIZE - 1) * stride, last);
    const length = to > from ? Math.ceil((to - from) / stride) + 1 : 0;
    return Float64Array.from({ length }, (_, step) => Math.min(from + step * stride, to));
}
