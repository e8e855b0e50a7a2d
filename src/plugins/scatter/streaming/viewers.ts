import type { View } from "../../../core/tree/view.js";

/** Metres added to `travelled` when a camera is added or removed. It exceeds any range, so everything is recomputed. */
const LEAP = 1e6;

/** Where the cameras are, and how far they have come. */
export class Viewers {
    /** Four numbers a camera: x, y, z, and 1 if its height counts towards distances. An orthographic camera's does not. */
    public places = new Float64Array(0);
    /** A running total of camera movement. No point's distance to its nearest camera changes faster than this does. */
    public travelled = 0.5;

    public update(views: readonly View[]): void {
        if (4 * views.length !== this.places.length) {
            this.places = new Float64Array(4 * views.length);
            this.travelled += LEAP;
        }
        const { places } = this;
        let farthest = 0;
        for (let index = 0; index < views.length; index++) {
            const at = 4 * index;
            const { x, y, z, isOrthographic } = views[index];
            const step = Math.sqrt((x - places[at]) ** 2 + (y - places[at + 1]) ** 2 + (z - places[at + 2]) ** 2);
            // If the terrain is scaled to zero, the cameras' positions in its space are not finite.
            if (!(step < Infinity)) continue;
            farthest = Math.max(farthest, places[at + 3] === Number(isOrthographic) ? LEAP : Math.min(step, LEAP));
            places[at] = x;
            places[at + 1] = y;
            places[at + 2] = z;
            places[at + 3] = Number(!isOrthographic);
        }
        this.travelled += farthest;
    }

    /** From the nearest camera to a rectangle, seen from above. */
    public distanceTo(x: number, z: number, width: number, depth = width): number {
        let least = Infinity;
        for (let at = 0; at < this.places.length; at += 4) {
            const alongX = Math.max(x - this.places[at], 0, this.places[at] - x - width);
            const alongZ = Math.max(z - this.places[at + 2], 0, this.places[at + 2] - z - depth);
            least = Math.min(least, alongX * alongX + alongZ * alongZ);
        }
        return Math.sqrt(least);
    }
}
