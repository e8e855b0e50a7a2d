import { ELEMENTS_PER_TASK, yieldAsync } from "../yieldAsync.js";
import type { SampleWindow } from "./lattice.js";

/** Reads a window's heights a strip a task, so that a large one does not freeze the page. `read` fills in one strip. */
export async function readGentlyAsync(
    area: SampleWindow,
    read: (strip: SampleWindow, heights: Float32Array) => void,
    samplesPerTask = ELEMENTS_PER_TASK,
): Promise<Float32Array> {
    const across = area.columns.length;
    const heights = new Float32Array(across * area.rows.length);
    const rowsPerTask = Math.ceil(samplesPerTask / across);
    for (let row = 0; row < area.rows.length; row += rowsPerTask) {
        await yieldAsync();
        read({ ...area, rows: area.rows.subarray(row, row + rowsPerTask) }, heights.subarray(row * across));
    }
    return heights;
}
