import { EDIT_FLAG, EDIT_TILE } from "../../edit/heightEdits.js";
import { DAB, ERASER, MAX_DABS, type PaintLayer } from "../../edit/paintLayer.js";
import type { Ground } from "../../ground.js";
import { TerrainError } from "../../terrainError.js";
import { BRICK, forEachEdit, UNEDITED } from "../../voxel/blockEdits.js";

const TILE_SAMPLES = EDIT_TILE ** 2;
const BRICK_BLOCKS = BRICK ** 3;
const ALL_FLAGS = EDIT_FLAG.edited | EDIT_FLAG.cut | EDIT_FLAG.levelled;

/** docs/saved-format.md gives the layout. */
export interface SavedEdits {
    heights?: { lastColumn: number; lastRow: number; places: Int32Array; heights: Float32Array; flags: Uint8Array };
    blocks?: { places: Float64Array; ids: Uint8Array };
    paint?: Float64Array;
}

export function saveEdits({ heightEditor, blockEditor }: Ground, { dabs }: PaintLayer): SavedEdits {
    const saved: SavedEdits = { paint: dabs.length > 0 ? dabs : undefined };
    const tiles = [...(heightEditor?.field.edits.values() ?? [])].filter(({ flags }) => flags.some(Boolean));
    if (tiles.length > 0) {
        const { lastColumn, lastRow } = heightEditor!.field.lattice;
        const [heights, flags] = [new Float32Array(tiles.length * TILE_SAMPLES), new Uint8Array(tiles.length * TILE_SAMPLES)];
        tiles.forEach((tile, index) => {
            flags.set(tile.flags, index * TILE_SAMPLES);
            heights.set(
                tile.heights.map((height, at) => (tile.flags[at] ? height : 0)),
                index * TILE_SAMPLES,
            );
        });
        saved.heights = {
            lastColumn,
            lastRow,
            places: Int32Array.from(tiles.flatMap(({ column, row }) => [column, row])),
            heights,
            flags,
        };
    }
    const bricks = [...(blockEditor?.blocks.edits.bricks.values() ?? [])].filter(({ ids }) => ids.some((id) => id !== UNEDITED));
    if (bricks.length > 0) {
        saved.blocks = {
            places: Float64Array.from(bricks.flatMap(({ x, y, z }) => [x, y, z])),
            ids: new Uint8Array(bricks.length * BRICK_BLOCKS),
        };
        bricks.forEach(({ ids }, index) => saved.blocks!.ids.set(ids, index * BRICK_BLOCKS));
    }
    return saved;
}

function check(isSound: unknown, what: string): asserts isSound {
    if (!isSound) throw new TerrainError(`The save is damaged: its ${what} are not valid.`);
}

const isArrayOf = (value: unknown, type: string): boolean => Object.prototype.toString.call(value) === `[object ${type}]`;

/** For ground that has just been opened. */
export function loadEdits({ heights, blocks, paint }: SavedEdits, ground: Ground, layer: PaintLayer, soilCount: number): void {
    if (heights !== undefined) loadHeights(Object(heights) as typeof heights, ground);
    if (blocks !== undefined) loadBlocks(Object(blocks) as typeof blocks, ground);
    if (paint === undefined) return;
    check(
        isArrayOf(paint, "Float64Array") &&
            paint.length % DAB.size === 0 &&
            paint.length <= MAX_DABS * DAB.size &&
            paint.every(Number.isFinite),
        "dabs of paint",
    );
    for (let at = 0; at < paint.length; at += DAB.size) {
        const [x, y, z, strength, hardness, soil] = paint.subarray(at + DAB.scale, at + DAB.tint);
        const isShaped = x > 0 && y >= 0 && z > 0 && Math.min(strength, hardness) >= 0 && Math.max(strength, hardness) <= 1;
        check(isShaped && Number.isInteger(soil) && soil >= ERASER && soil < soilCount, "dabs of paint");
    }
    layer.load(paint);
}

function loadHeights(
    { lastColumn, lastRow, places, heights, flags }: NonNullable<SavedEdits["heights"]>,
    { heightEditor }: Ground,
): void {
    check(
        heightEditor && isArrayOf(places, "Int32Array") && isArrayOf(heights, "Float32Array") && isArrayOf(flags, "Uint8Array"),
        "edited heights",
    );
    const { lattice } = heightEditor.field;
    if (lastColumn !== lattice.lastColumn || lastRow !== lattice.lastRow) {
        throw new TerrainError(
            `The save's edits are for ${lastColumn + 1} × ${lastRow + 1} samples, and its source now has ${lattice.lastColumn + 1} × ${lattice.lastRow + 1}.`,
        );
    }
    check(heights.length === flags.length && 2 * heights.length === places.length * TILE_SAMPLES, "edited heights");
    check(flags.every((bits) => bits <= ALL_FLAGS) && !heights.some((height) => Math.abs(height) > 1e7), "edited heights");
    for (let at = 0, start = 0; at < places.length; at += 2, start += TILE_SAMPLES) {
        const [column, row] = [places[at], places[at + 1]];
        check(
            column % EDIT_TILE === 0 &&
                row % EDIT_TILE === 0 &&
                Math.min(column, row) >= lattice.first &&
                column <= lastColumn &&
                row <= lastRow,
            "edited heights",
        );
        heightEditor.load({
            column,
            row,
            heights: heights.slice(start, start + TILE_SAMPLES),
            flags: flags.slice(start, start + TILE_SAMPLES),
        });
    }
}

function loadBlocks({ places, ids }: NonNullable<SavedEdits["blocks"]>, { blockEditor }: Ground): void {
    check(blockEditor && isArrayOf(places, "Float64Array") && isArrayOf(ids, "Uint8Array"), "edited blocks");
    check(3 * ids.length === places.length * BRICK_BLOCKS && places.every((place) => place % BRICK === 0), "edited blocks");
    const { edits, layers } = blockEditor.blocks;
    for (let at = 0, start = 0; at < places.length; at += 3, start += BRICK_BLOCKS) {
        const brick = edits.brickAt(places[at], places[at + 1], places[at + 2]);
        brick.ids.set(ids.subarray(start, start + BRICK_BLOCKS));
        forEachEdit(brick, (_x, y, _z, id) =>
            check(id <= blockEditor.lastId && y >= layers.minY && y < layers.maxY, "edited blocks"),
        );
    }
}
