// Edited heights are kept as they are, and not as differences. So they are the same at every level of generation, and can fill a
// hole in the source.
import type { SampleWindow, Samples } from "../heightfield/lattice.js";
import { keyOfTile } from "../tileKeys.js";

/** Samples along the side of a tile. */
export const EDIT_TILE = 32;

/** Bits of a sample's flags; 0 means that it is as the source made it. */
export const EDIT_FLAG = {
    edited: 1,
    /** It is a hole, and keeps its height for when that is filled. */
    cut: 2,
    /** Its height owes nothing to the source's, so the source's terraces need no hiding. */
    levelled: 4,
} as const;

export interface EditTile {
    /** Of its first sample. */
    column: number;
    row: number;
    heights: Float32Array;
    flags: Uint8Array;
}

/** By `keyOfTile`. */
export type HeightEdits = Map<number, EditTile>;

/** A rectangle of samples, both ends included. */
export interface SampleRange {
    left: number;
    right: number;
    near: number;
    far: number;
}

export function rangeOf({ columns, rows }: SampleWindow): SampleRange {
    return { left: columns[0], right: columns[columns.length - 1], near: rows[0], far: rows[rows.length - 1] };
}

/** The tiles that touch a range. */
export function editsIn(edits: HeightEdits, range: SampleRange): HeightEdits {
    const found: HeightEdits = new Map();
    if (edits.size === 0) return found;
    const [left, right, near, far] = [range.left, range.right, range.near, range.far].map((sample) =>
        Math.floor(sample / EDIT_TILE),
    );
    const keys: Iterable<number> =
        (right - left + 1) * (far - near + 1) > edits.size
            ? edits.keys()
            : Array.from({ length: (right - left + 1) * (far - near + 1) }, (_, at) =>
                  keyOfTile(left + (at % (right - left + 1)), near + Math.floor(at / (right - left + 1))),
              );
    for (const key of keys) {
        const tile = edits.get(key);
        if (!tile || tile.column > range.right || tile.row > range.far) continue;
        if (tile.column + EDIT_TILE > range.left && tile.row + EDIT_TILE > range.near) found.set(key, tile);
    }
    return found;
}

/** Visits the edited samples that a window holds, with their places in it and in their tiles. */
export function forEachEdited(
    edits: HeightEdits,
    area: SampleWindow,
    visit: (at: number, tile: EditTile, inTile: number) => void,
): void {
    const { columns, rows, stride } = area;
    for (const tile of editsIn(edits, rangeOf(area)).values()) {
        const left = Math.max(Math.ceil((tile.column - columns[0]) / stride), 0);
        for (let row = Math.max(Math.ceil((tile.row - rows[0]) / stride), 0); rows[row] < tile.row + EDIT_TILE; row++) {
            for (let column = left; columns[column] < tile.column + EDIT_TILE; column++) {
                const inTile = (rows[row] - tile.row) * EDIT_TILE + columns[column] - tile.column;
                if (tile.flags[inTile] !== 0) visit(row * columns.length + column, tile, inTile);
            }
        }
    }
}

export function heightOf({ heights, flags }: Pick<EditTile, "heights" | "flags">, inTile: number): number {
    return flags[inTile] & EDIT_FLAG.cut ? NaN : heights[inTile];
}

/** Lays the edits over a window's samples, in place. */
export function withEdits<Result extends Samples>(samples: Result, area: SampleWindow, edits: HeightEdits | undefined): Result {
    const { heights, smoothing } = samples;
    if (!edits?.size) return samples;
    forEachEdited(edits, area, (at, tile, inTile) => {
        heights[at] = heightOf(tile, inTile);
        if (smoothing && tile.flags[inTile] & EDIT_FLAG.levelled) smoothing[at] = 0;
    });
    return samples;
}
