import { Listeners } from "./listeners.js";
import type { Box, Extent } from "./box.js";

/**
 * What changed: `"shape"` is heights, holes or blocks; `"paint"` is painted soil or tint, or a feature's outline; `"rules"` is the soil rules; and
 * `"replaced"` is all the ground, as after `regenerateAsync`.
 */
export type GroundChangeKind = "shape" | "paint" | "rules" | "replaced";

/** A change to the ground. One edit may come as several. */
export interface GroundChange {
    readonly kind: GroundChangeKind;
    /** Where it changed, in the terrain's own space. Empty for `"rules"` and `"replaced"`, which concern the whole ground. */
    readonly boxes: readonly Extent[];
    /** After a heightfield's shape has changed: about how many metres the edits there have raised or lowered it, at most. */
    readonly rise?: number;
    /** The outlines of features have changed in the boxes. Plants that keep a distance from them are affected farther out. */
    readonly isOfMarks?: boolean;
}

/** How a ground and its editors report changes. */
export class GroundEvents {
    /** Heights are about to change, and queries still show the old ones. Only the x and z of the boxes are known. */
    public readonly beforeChange = new Listeners<GroundChange>();
    /** Queries show the change. */
    public readonly afterChange = new Listeners<GroundChange>();
}

/** True if a change may reach into an area, seen from above. */
export function changeTouches({ boxes }: GroundChange, area: Box): boolean {
    return boxes.length === 0 || boxes.some((box) => area.touchesFromAbove(box));
}
