// Tells the rest of the terrain where the layers have changed the ground.
import { Box, type Extent } from "../../../core/box.js";
import type { SampleRange } from "../../../core/heightfield/heightEdits.js";
import type { Lattice } from "../../../core/heightfield/lattice.js";
import { keyOfTile } from "../../../core/tileKeys.js";
import { footprintOf } from "./tileComposer.js";

/** Each listener tests each of its tiles against each box, so a change is told in at most this many. */
const MAX_BOXES = 128;

export interface Difference {
    /** Holds the cells that change, at their old and new heights. */
    box: Extent;
    /** The farthest that a sample moves. */
    rise: number;
}

/** Undefined if the two states of a tile are the same. */
export function differenceOf(
    before: Float32Array,
    after: Float32Array,
    range: SampleRange,
    lattice: Lattice,
): Difference | undefined {
    const changed = { left: Infinity, right: -Infinity, near: Infinity, far: -Infinity };
    let minY = Infinity;
    let maxY = -Infinity;
    let rise = 0;
    for (let row = range.near, at = 0; row <= range.far; row++) {
        for (let column = range.left; column <= range.right; column++, at++) {
            // Layers leave holes alone, so both heights are holes or neither is.
            const move = Math.abs(after[at] - before[at]);
            if (!(move > 0)) continue;
            rise = Math.max(rise, move);
            minY = Math.min(minY, before[at], after[at]);
            maxY = Math.max(maxY, before[at], after[at]);
            changed.left = Math.min(changed.left, column);
            changed.right = Math.max(changed.right, column);
            changed.near = Math.min(changed.near, row);
            changed.far = row;
        }
    }
    if (rise === 0) return undefined;
    const { minX, maxX, minZ, maxZ } = footprintOf(changed, lattice, 1);
    return { box: new Box(minX, minY, minZ, maxX, maxY, maxZ), rise };
}

/** Merges boxes that lie near each other, until there are few. Those along a diagonal stay apart for as long as they can. */
export function fewerBoxes(boxes: readonly Extent[], { cellX }: Lattice): readonly Extent[] {
    let fewer = boxes;
    for (let side = 64 * cellX; fewer.length > MAX_BOXES; side *= 2) {
        const merged = new Map<number, Box>();
        for (const box of fewer) {
            const key = keyOfTile(Math.floor((box.minX + box.maxX) / 2 / side), Math.floor((box.minZ + box.maxZ) / 2 / side));
            if (!merged.has(key)) merged.set(key, new Box());
            merged.get(key)!.include(box);
        }
        fewer = [...merged.values()];
    }
    return fewer;
}
