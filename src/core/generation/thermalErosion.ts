// Thermal erosion (Musgrave, Kolb and Mace, 1989): ground steeper than the angle of repose slides onto its neighbours.
import type { ErosionLayer } from "./erosionLayer.js";

/** The tangent of an angle below 90°, from Lambert's continued fraction. */
export function tangent(degrees: number): number {
    const radians = (degrees * Math.PI) / 180;
    let tail = 0;
    for (let odd = 21; odd > 1; odd -= 2) tail = (radians * radians) / (odd - tail);
    return radians / (1 - tail);
}

/**
 * Moves `rate` (0 to 1) of the excess over `talusSlope` between every two neighbours, which conserves mass.
 * `index` counts the sweeps: alternate ones run backwards, so that debris drifts no way in particular.
 * Returns whether anything moved.
 */
export function slide(layer: ErosionLayer, talusSlope: number, rate: number, index: number): boolean {
    const { heights, stride, cellX, cellZ } = layer;
    const direction = index & 1 ? -1 : 1;
    const limit = talusSlope * talusSlope;
    let moved = false;
    let at = direction > 0 ? stride + 1 : heights.length - stride - 2;
    for (let left = heights.length - 2 * stride - 2; left > 0; left--) {
        for (let axis = 0; axis < 2; axis++) {
            const neighbour = at + (axis ? stride : 1) * direction;
            const aside = axis ? 1 : stride;
            const drop = heights[at] - heights[neighbour];
            if (Number.isNaN(drop)) continue;
            // Test the whole gradient and not only its part along the axis. Otherwise talus would form facets that follow the
            // grid.
            const along = drop / (axis ? cellZ : cellX);
            const rise = heights[at + aside] - heights[at - aside] + heights[neighbour + aside] - heights[neighbour - aside];
            const across = rise / (4 * (axis ? cellX : cellZ)) || 0;
            const steepness = along * along + across * across;
            if (steepness > limit) {
                const amount = 0.5 * rate * drop * (1 - Math.sqrt(limit / steepness));
                heights[at] -= amount;
                heights[neighbour] += amount;
                moved = true;
            }
        }
        at += direction;
    }
    return moved;
}
