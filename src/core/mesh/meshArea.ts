import { Box, type Extent } from "../box.js";
import type { Area } from "../soil/soilPlan.js";

/** The rectangle that a box covers, seen from above. */
export function areaOf({ minX, maxX, minZ, maxZ }: Extent): Area {
    return { x: minX, z: minZ, width: maxX - minX, depth: maxZ - minZ };
}

/**
 * The area of ground that a brush can push beyond its edge. It never shrinks, so that the undoing of such a push lies within it too.
 */
export class GrowingArea {
    /** This object is changed in place, so whoever keeps it sees the growth. */
    public readonly area: Area;
    private readonly _covered: Box;

    public constructor(bounds: Extent) {
        this._covered = new Box().copyFrom(bounds);
        this.area = areaOf(bounds);
    }

    public include(bounds: Extent): void {
        this._covered.include(bounds);
        Object.assign(this.area, areaOf(this._covered));
    }
}
