// Turns ground into 16-bit levels a strip at a time, since a refined map can have far more samples than fit in memory as floats.
import { windowOf, type SampleRange } from "./heightEdits.js";
import { TerrainError } from "../terrainError.js";
import { yieldAsync } from "../yieldAsync.js";
import type { EditableField } from "./heightField.js";

const SAMPLES_PER_STRIP = 1 << 18;
const FULL_SCALE = 65535;

export interface Levels {
    levels: Uint16Array;
    /** The heights of the level 0 and of full scale. */
    minHeight: number;
    maxHeight: number;
    /** Where there are holes, the level 0 stands for them. */
    noData?: number;
}

interface Span {
    low: number;
    high: number;
    hasHoles: boolean;
}

/** With `isFarFirst`, the first row of the result is the one at the greatest z. */
export async function readLevelsAsync(
    field: EditableField,
    range: SampleRange,
    isFarFirst: boolean,
    signal: AbortSignal,
): Promise<Levels> {
    const columns = range.right - range.left + 1;
    const strips = stripsOf(range, Math.ceil(SAMPLES_PER_STRIP / columns));
    // Generated ground is slow to make, so its strips are kept. Any other is read twice.
    const generated = new Map<SampleRange, Float32Array>();
    const span = { low: Infinity, high: -Infinity, hasHoles: false };
    for (const strip of strips) {
        const heights = await field.readHeightsAsync(windowOf(strip));
        signal.throwIfAborted();
        widen(span, heights);
        if (!field.readWindow) generated.set(strip, heights);
    }
    const { low, high, hasHoles } = span;
    if (low > high) throw new TerrainError("There is no ground in the region.");

    const first = Number(hasHoles);
    const step = (high - low || 1) / (FULL_SCALE - first);
    const levels = new Uint16Array(columns * (range.far - range.near + 1));
    for (const strip of strips) {
        await yieldAsync();
        const heights = generated.get(strip) ?? (await field.readHeightsAsync(windowOf(strip)));
        signal.throwIfAborted();
        for (let row = strip.near, from = 0; row <= strip.far; row++) {
            const start = columns * (isFarFirst ? range.far - row : row - range.near);
            for (let to = start; to < start + columns; to++) levels[to] = first + Math.round((heights[from++] - low) / step);
        }
    }
    return {
        levels,
        minHeight: low - first * step,
        maxHeight: low + (FULL_SCALE - first) * step,
        ...(hasHoles && { noData: 0 }),
    };
}

function stripsOf(range: SampleRange, rows: number): SampleRange[] {
    const strips: SampleRange[] = [];
    for (let near = range.near; near <= range.far; near += rows)
        strips.push({ ...range, near, far: Math.min(near + rows - 1, range.far) });
    return strips;
}

function widen(span: Span, heights: Float32Array): void {
    for (let at = 0; at < heights.length; at++) {
        if (heights[at] < span.low) span.low = heights[at];
        if (heights[at] > span.high) span.high = heights[at];
    }
    span.hasHoles ||= heights.includes(NaN);
}
