import { EDIT_FLAG, EDIT_TILE, keyOfSample, rangeOfTile } from "../../../core/heightfield/heightEdits.js";
import type { EditableField } from "../../../core/heightfield/heightField.js";
import { TerrainError } from "../../../core/terrainError.js";
import { check, isArrayOf } from "../../../core/savedChecks.js";

const TILE_SAMPLES = EDIT_TILE ** 2;
const ALL_FLAGS = EDIT_FLAG.edited | EDIT_FLAG.cut | EDIT_FLAG.levelled;
const MAX_ADD = 2e7;
const WHAT = "edited heights";

/** docs/saved-format.md gives the layout. */
export interface SavedHeights {
    lastColumn: number;
    lastRow: number;
    places: Int32Array;
    keep: Uint8Array;
    add: Float32Array;
    flags: Uint8Array;
}

type Version1Heights = Omit<SavedHeights, "keep" | "add"> & { heights: Float32Array };

/** Undefined if nothing is edited. */
export function saveHeights({ edits, lattice }: EditableField): SavedHeights | undefined {
    const tiles = [...edits.values()].filter(({ flags }) => flags.some(Boolean));
    if (tiles.length === 0) return undefined;
    const count = tiles.length * TILE_SAMPLES;
    const samples = { keep: new Uint8Array(count), add: new Float32Array(count), flags: new Uint8Array(count) };
    tiles.forEach((tile, index) => {
        for (const part of ["keep", "add", "flags"] as const) samples[part].set(tile[part], index * TILE_SAMPLES);
    });
    const places = Int32Array.from(tiles.flatMap(({ column, row }) => [column, row]));
    return { lastColumn: lattice.lastColumn, lastRow: lattice.lastRow, places, ...samples };
}

/** Version 1 stored each edited height itself. That is the same as a `keep` of 0, with the height as `add`. */
function fromVersion1({ heights, ...rest }: Version1Heights): SavedHeights {
    check(isArrayOf(heights, "Float32Array"), WHAT);
    return { ...rest, keep: new Uint8Array(heights.length), add: heights };
}

export function loadHeights(saved: SavedHeights | Version1Heights, field: EditableField | undefined): void {
    const { lastColumn, lastRow, places, keep, add, flags } = "heights" in saved ? fromVersion1(saved) : saved;
    check(field && isArrayOf(places, "Int32Array") && isArrayOf(add, "Float32Array"), WHAT);
    check(isArrayOf(keep, "Uint8Array") && isArrayOf(flags, "Uint8Array"), WHAT);
    const { lattice } = field;
    if (lastColumn !== lattice.lastColumn || lastRow !== lattice.lastRow) {
        throw new TerrainError(
            `The save's edits are for ${lastColumn + 1} × ${lastRow + 1} samples, and its source now has ${lattice.lastColumn + 1} × ${lattice.lastRow + 1}.`,
        );
    }
    check(add.length === flags.length && keep.length === flags.length && 2 * add.length === places.length * TILE_SAMPLES, WHAT);
    check(flags.every((bits) => bits <= ALL_FLAGS) && !add.some((metres) => Math.abs(metres) > MAX_ADD), WHAT);
    for (let at = 0; at < places.length; at += 2) {
        const start = (at / 2) * TILE_SAMPLES;
        const column = places[at];
        const row = places[at + 1];
        check(column % EDIT_TILE === 0 && row % EDIT_TILE === 0, WHAT);
        check(Math.min(column, row) >= lattice.first && column <= lastColumn && row <= lastRow, WHAT);
        const end = start + TILE_SAMPLES;
        const tile = { column, row, keep: keep.slice(start, end), add: add.slice(start, end), flags: flags.slice(start, end) };
        field.edits.set(keyOfSample(column, row), tile);
        field.applyEdits(rangeOfTile(tile, lattice));
    }
}
