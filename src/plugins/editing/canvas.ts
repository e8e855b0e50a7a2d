// A brush works on a canvas: a plain copy of some samples. This file reads one from the layer of edits, and writes it back.
import type { EditableField } from "../../core/heightfield/heightField.js";
import {
    EDIT_FLAG,
    forEachEdited,
    KEEP_ALL,
    uncutHeight,
    windowOf,
    type EditTile,
    type SampleRange,
} from "../../core/heightfield/heightEdits.js";

export interface Canvas extends SampleRange {
    columns: number;
    rows: number;
    /** The heights beneath the sculpting, which a brush only reads: the source's, with any features that lie under it. */
    below: Float32Array;
    /** A cut sample has the height that it would have if it were filled. */
    heights: Float32Array;
    /** How much the sample follows later changes to the source, from 0 to 1. */
    keep: Float32Array;
    /** The bits `cut` and `levelled` of `EDIT_FLAG`. */
    flags: Uint8Array;
}

export function readCanvas(field: EditableField, range: SampleRange): Canvas {
    const area = windowOf(range);
    const below = field.readBelow(range);
    field.layers?.layUnderSculpting(below, area);
    const heights = below.slice();
    const keep = new Float32Array(below.length).fill(1);
    const flags = new Uint8Array(below.length);
    forEachEdited(field.edits, area, (at, tile, inTile) => {
        heights[at] = uncutHeight(tile, inTile, below[at]);
        keep[at] = tile.keep[inTile] / KEEP_ALL;
        flags[at] = tile.flags[inTile] & ~EDIT_FLAG.edited;
    });
    return { ...range, columns: area.columns.length, rows: area.rows.length, below, heights, keep, flags };
}

export function differsAt(before: Canvas, after: Canvas, at: number): boolean {
    if (!Object.is(before.heights[at], after.heights[at]) || before.flags[at] !== after.flags[at]) return true;
    return Math.round(before.keep[at] * KEEP_ALL) !== Math.round(after.keep[at] * KEEP_ALL);
}

/**
 * The farthest that a changed sample lies from the source's height, before or after the change. Measuring from the source lets
 * many small edits add up. It is infinite where a hole or a flag is involved, since the heights do not tell how much that changes.
 */
export function greatestRise(before: Canvas, after: Canvas): number {
    let greatest = 0;
    for (let at = 0; at < before.heights.length; at++) {
        if (!differsAt(before, after, at)) continue;
        const below = before.below[at];
        const rise = Math.max(Math.abs(before.heights[at] - below), Math.abs(after.heights[at] - below));
        if (Number.isNaN(rise) || before.flags[at] !== after.flags[at]) return Infinity;
        greatest = Math.max(greatest, rise);
    }
    return greatest;
}

/** Writes one sample to its tile. A tile stores a height as `keep` times the source's height, plus `add`. */
export function writeSample(canvas: Canvas, at: number, tile: EditTile, inTile: number): void {
    const below = canvas.below[at];
    const height = canvas.heights[at];
    let keep = Math.round(canvas.keep[at] * KEEP_ALL);
    let add = height - (keep / KEEP_ALL) * below;
    if (Number.isNaN(height)) {
        keep = KEEP_ALL;
        add = 0;
    } else if (Number.isNaN(below)) {
        keep = 0;
        add = height;
    }
    const isSource = keep === KEEP_ALL && add === 0 && !(canvas.flags[at] & EDIT_FLAG.cut);
    tile.keep[inTile] = isSource ? 0 : keep;
    tile.add[inTile] = add;
    tile.flags[inTile] = isSource ? 0 : canvas.flags[at] | EDIT_FLAG.edited;
}
