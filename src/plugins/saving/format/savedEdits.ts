import { DAB, ERASER, MAX_DABS, paintIn, type Paint } from "../../../core/edit/dabs.js";
import { paintLayerOf, type PaintOwner } from "../../../core/edit/paintLayer.js";
import type { Ground } from "../../../core/ground/ground.js";
import type { SavedSculpting } from "../../../core/sculpt/sculptor.js";
import { BRICK, forEachEdit, UNEDITED } from "../../../core/voxel/blockEdits.js";
import { check, isArrayOf } from "../../../core/savedChecks.js";
import { loadHeights, saveHeights, type SavedHeights } from "./savedHeights.js";

const BRICK_BLOCKS = BRICK ** 3;

/** docs/saved-format.md gives the layout. */
export interface SavedEdits {
    heights?: SavedHeights;
    /** The sculpting of a mesh or an offset map. */
    surface?: SavedSculpting;
    blocks?: { places: Float64Array; ids: Uint8Array };
    paint?: Float64Array;
}

export function saveEdits({ heights, edits }: Ground, paint: Paint): SavedEdits {
    const { dabs } = paintIn(paint);
    const saved: SavedEdits = { paint: dabs.length > 0 ? dabs : undefined };
    if (heights) saved.heights = saveHeights(heights);
    saved.surface = edits.sculptor?.loaded?.save();
    const bricks = [...(edits.blocks?.blocks.edits.bricks.values() ?? [])].filter(({ ids }) => ids.some((id) => id !== UNEDITED));
    if (bricks.length > 0) {
        saved.blocks = {
            places: Float64Array.from(bricks.flatMap(({ x, y, z }) => [x, y, z])),
            ids: new Uint8Array(bricks.length * BRICK_BLOCKS),
        };
        bricks.forEach(({ ids }, index) => saved.blocks!.ids.set(ids, index * BRICK_BLOCKS));
    }
    return saved;
}

/** Checks saved edits, and applies them to ground that has just been opened. */
export function loadEdits({ heights, blocks, paint }: SavedEdits, ground: Ground, soils: PaintOwner, soilCount: number): void {
    if (heights !== undefined) loadHeights(Object(heights) as typeof heights, ground.heights);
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
    paintLayerOf(soils, ground.events).load(paint);
}

/** Does for the sculpting of a mesh or an offset map what `loadEdits` does for the other edits. */
export async function loadSculptingAsync({ surface }: SavedEdits, { edits }: Ground): Promise<void> {
    if (surface === undefined) return;
    check(edits.sculptor, "sculpted vertices");
    const sculptor = await edits.sculptor.loadAsync();
    await sculptor.restoreAsync(Object(surface) as SavedSculpting);
}

function loadBlocks({ places, ids }: NonNullable<SavedEdits["blocks"]>, ground: Ground): void {
    const blockEditor = ground.edits.blocks;
    check(blockEditor && isArrayOf(places, "Float64Array") && isArrayOf(ids, "Uint8Array"), "edited blocks");
    check(3 * ids.length === places.length * BRICK_BLOCKS && places.every((place) => place % BRICK === 0), "edited blocks");
    const { edits, layers } = blockEditor.blocks;
    for (let at = 0; at < places.length; at += 3) {
        const start = (at / 3) * BRICK_BLOCKS;
        const brick = edits.brickAt(places[at], places[at + 1], places[at + 2]);
        brick.ids.set(ids.subarray(start, start + BRICK_BLOCKS));
        forEachEdit(brick, (_x, y, _z, id) =>
            check(id <= blockEditor.types.length && y >= layers.minY && y < layers.maxY, "edited blocks"),
        );
    }
}
