// The layer of sculpting. An edited sample's height is `keep × below + add`, where `below` is the source's height. So a raised
// mound, which keeps all of the ground beneath it, follows that ground when it changes, and a levelled yard, which keeps none, stays.
import type { Lattice, SampleWindow, Samples } from "./lattice.js";
import { keyOfTile } from "../tileKeys.js";
import type { Extent } from "../box.js";

/** Samples along the side of a tile. */
export const EDIT_TILE = 32;

/** The value of `keep` that stands for 1. */
export const KEEP_ALL = 255;

/** Bits of a sample's flags; 0 means that it is as the source made it. */
export const EDIT_FLAG = {
    edited: 1,
    /** It is a hole, and keeps its height for when that is filled. */
    cut: 2,
    /** Its height owes nothing to the source's, so the source's terraces need no hiding. */
    levelled: 4,
} as const;

/** A tile's first sample. */
export interface TilePlace {
    column: number;
    row: number;
}

export interface EditTile extends TilePlace {
    /** Both are 0 where the flags are. */
    keep: Uint8Array;
    add: Float32Array;
    flags: Uint8Array;
}

export function emptyTile(column: number, row: number): EditTile {
    const count = EDIT_TILE ** 2;
    return { column, row, keep: new Uint8Array(count), add: new Float32Array(count), flags: new Uint8Array(count) };
}

export function keyOfSample(column: number, row: number): number {
    return keyOfTile(Math.floor(column / EDIT_TILE), Math.floor(row / EDIT_TILE));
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

export function windowOf({ left, right, near, far }: SampleRange): SampleWindow {
    const along = (first: number, last: number): Float64Array => {
        const samples = new Float64Array(last - first + 1);
        for (let step = 0; step < samples.length; step++) samples[step] = first + step;
        return samples;
    };
    return { stride: 1, columns: along(left, right), rows: along(near, far) };
}

/** The samples in a rectangle of the terrain's space, and `margin` more on each side; undefined if there are none. */
export function rangeOver(lattice: Lattice, { minX, maxX, minZ, maxZ }: Extent, margin = 0): SampleRange | undefined {
    const { originX, originZ, cellX, cellZ, first, lastColumn, lastRow } = lattice;
    const range = {
        left: Math.max(Math.floor((minX - originX) / cellX) - margin, first, -(2 ** 30)),
        right: Math.min(Math.ceil((maxX - originX) / cellX) + margin, lastColumn, 2 ** 30),
        near: Math.max(Math.floor((minZ - originZ) / cellZ) - margin, first, -(2 ** 30)),
        far: Math.min(Math.ceil((maxZ - originZ) / cellZ) + margin, lastRow, 2 ** 30),
    };
    return range.left <= range.right && range.near <= range.far ? range : undefined;
}

/** A tile's samples that lie on the lattice. */
export function rangeOfTile({ column, row }: TilePlace, { lastColumn, lastRow }: Lattice): SampleRange {
    const right = Math.min(column + EDIT_TILE - 1, lastColumn);
    const far = Math.min(row + EDIT_TILE - 1, lastRow);
    return { left: column, right, near: row, far };
}

/** The tiles that touch a range. */
export function editsIn<Tile extends TilePlace>(edits: Map<number, Tile>, range: SampleRange): Map<number, Tile> {
    const found = new Map<number, Tile>();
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

/** Visits the samples of a window that lie in any of these tiles, with their places in the window and in their tiles. */
export function forEachInTiles<Tile extends TilePlace>(
    tiles: Map<number, Tile>,
    area: SampleWindow,
    visit: (at: number, tile: Tile, inTile: number) => void,
): void {
    const { columns, rows, stride } = area;
    for (const tile of editsIn(tiles, rangeOf(area)).values()) {
        const left = Math.max(Math.ceil((tile.column - columns[0]) / stride), 0);
        for (let row = Math.max(Math.ceil((tile.row - rows[0]) / stride), 0); rows[row] < tile.row + EDIT_TILE; row++) {
            for (let column = left; columns[column] < tile.column + EDIT_TILE; column++)
                visit(row * columns.length + column, tile, (rows[row] - tile.row) * EDIT_TILE + columns[column] - tile.column);
        }
    }
}

/** The same for the edited samples alone. */
export function forEachEdited(
    edits: HeightEdits,
    area: SampleWindow,
    visit: (at: number, tile: EditTile, inTile: number) => void,
): void {
    forEachInTiles(edits, area, (at, tile, inTile) => {
        if (tile.flags[inTile] !== 0) visit(at, tile, inTile);
    });
}

/** An edited sample's height, whether or not it is cut. One that keeps nothing has a height over a hole in the source too. */
export function uncutHeight({ keep, add }: EditTile, inTile: number, below: number): number {
    return keep[inTile] === 0 ? add[inTile] : (keep[inTile] / KEEP_ALL) * below + add[inTile];
}

function editedHeight(tile: EditTile, inTile: number, below: number): number {
    return tile.flags[inTile] & EDIT_FLAG.cut ? NaN : uncutHeight(tile, inTile, below);
}

/** The height of one of a tile's samples, edited or not. */
export function heightInTile(tile: EditTile, inTile: number, below: number): number {
    return tile.flags[inTile] === 0 ? below : Math.fround(editedHeight(tile, inTile, below));
}

/** The same for any sample. */
export function heightOver(edits: HeightEdits, column: number, row: number, below: number): number {
    const tile = edits.get(keyOfSample(column, row));
    return tile ? heightInTile(tile, (row - tile.row) * EDIT_TILE + column - tile.column, below) : below;
}

/** Lays the edits over the source's heights in a window, in place. */
export function withEdits(heights: Float32Array, area: SampleWindow, edits: HeightEdits | undefined): Float32Array {
    if (edits?.size)
        forEachEdited(edits, area, (at, tile, inTile) => {
            heights[at] = editedHeight(tile, inTile, heights[at]);
        });
    return heights;
}

/** Levelled ground has none of the source's terraces to hide. */
export function dropLevelledSmoothing({ smoothing }: Samples, area: SampleWindow, edits: HeightEdits): void {
    if (!smoothing) return;
    forEachEdited(edits, area, (at, tile, inTile) => {
        if (tile.flags[inTile] & EDIT_FLAG.levelled) smoothing[at] = 0;
    });
}
