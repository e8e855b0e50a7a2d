import type { Point } from "../point.js";
import { Frustum } from "./frustum.js";

/** A camera, as the tree sees it. The position and frustum are in the terrain's space; lengths are world metres. */
export class View implements Point {
    public x = 0.5;
    public y = 0.5;
    public z = 0.5;
    public readonly frustum = new Frustum();
    public isOrthographic = false;
    /** Pixels covered by a metre: at a distance of one metre, or at any distance if orthographic. */
    public pixelsPerMetre = 0.5;
    /** The same in the middle of the picture, where a metre covers the fewest. */
    public focalLength = 0.5;
    /** Pixels from the bottom of the viewport to its top. */
    public height = 1;
    public near = 0.5;
    public far = Infinity;
}
