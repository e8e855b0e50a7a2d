// Colliders are thin, so a body that an edit buries would fall for ever. It is put back on top.
import type { Ground } from "../../core/ground.js";
import type { Point } from "../../core/tree/view.js";

/**
 * How far to lift a body, in the terrain's space. The point is level with the middle of its shape, and `reach` is to its farthest
 * part. `floor` is the height that a heightfield had under it before the edit: a body that was beneath that, as in a tunnel, stays.
 * Where there was a hole it is NaN, and a body is lifted if it reaches up to the new ground.
 */
export function liftOf({ surface, blockEditor }: Ground, { x, y, z }: Point, reach: number, floor: number): number {
    if (!blockEditor) {
        const height = surface.heightAt(x, z);
        const from = Number.isNaN(floor) ? height - reach : floor;
        return y > from ? Math.max(height - Math.max(y - reach, from), 0) || 0 : 0;
    }
    let top = Math.floor(y);
    while (blockEditor.blocks.get(Math.floor(x), top, Math.floor(z))) top++;
    return top > y ? top + Math.min(reach, 0.5) - y : 0;
}
