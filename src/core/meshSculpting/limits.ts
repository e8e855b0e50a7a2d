import { TerrainError } from "../terrainError.js";
import type { Patch } from "../mesh/hierarchy/patch.js";

/** A leaf starts with at most 8,000 triangles. Each dab builds its whole chunk again, so it must not grow without end. */
export const MAX_LEAF_TRIANGLES = 60_000;
/** The most triangles in the leaves that one brush reaches. */
export const MAX_BRUSH_TRIANGLES = 2_000_000;

export function fitsInLeaf({ ids, indices }: Patch): boolean {
    return indices.length <= 3 * MAX_LEAF_TRIANGLES && ids.length <= 0xffff;
}

export function tooFineError(): TerrainError {
    return new TerrainError(
        "The edit needs too many triangles: one part of a mesh can have at most 60,000. Use a larger or softer brush here, or start from a finer mesh.",
    );
}
