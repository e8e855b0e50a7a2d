// Colliders are thin, so a body that an edit buries would fall for ever. It is put back on top.
import type { ExactSurface } from "../../core/exactSurface.js";
import type { Point } from "../../core/point.js";

/** On a slope the ground is farther below a body's middle than its lowest point is: 1.41 times for a ball at 45°. */
const SLOPE_ALLOWANCE = 1.5;
/** The most points from a body's middle to one of its ends. */
const MAX_STEPS = 32;
const MIDDLE_AND_ENDS = [
    [0, 0, 0],
    [1, 0, 0],
    [-1, 0, 0],
    [0, 1, 0],
    [0, -1, 0],
    [0, 0, 1],
    [0, 0, -1],
];

/** Where a body is. */
export interface Stance {
    /** The middle of its shape, then its ends, and then points between them. */
    points: Point[];
    /** From the middle down to its lowest part. */
    depth: number;
}

/**
 * The points by which a body is judged, as shares of its half sizes. They cover the plane of its two longest sides, so that a narrow
 * spike cannot rise between them. Only a box is sure to reach into the corners.
 */
export function spreadOver({ x, y, z }: Point, spacing: number, isBox: boolean): number[][] {
    const halfSizes = [x, y, z];
    const [along, across] = [0, 1, 2].sort((a, b) => halfSizes[b] - halfSizes[a]);
    const sharesOf = (axis: number): number[] => {
        const steps = Math.min(Math.floor(halfSizes[axis] / spacing), MAX_STEPS);
        return Array.from({ length: 2 * steps + 1 }, (_, step) => (step - steps) / Math.max(steps, 1));
    };
    const points = [...MIDDLE_AND_ENDS];
    for (const u of sharesOf(along)) {
        for (const v of sharesOf(across)) {
            if (isBox || u * u + v * v < 1) points.push(Object.assign([0, 0, 0], { [along]: u, [across]: v }));
        }
    }
    return points;
}

/**
 * How far to lift a body, in the terrain's space. `floors` are the heights that a heightfield had under its points before the edit:
 * a point that was beneath that, as in a tunnel, stays. Where there was a hole it is NaN, and a body is lifted if it reaches up to the
 * new ground. With no floors, each point that is under the ground is lifted to it.
 */
export function liftOf(surface: ExactSurface, { points, depth }: Stance, floors: number[] | undefined): number {
    if (surface.liftAt) return surface.liftAt(points[0], depth);
    const reach = SLOPE_ALLOWANCE * depth;
    const lifts = points.map(({ x, y, z }, index) => {
        const height = surface.heightAt(x, z);
        if (!floors) return height - y || 0;
        const from = Number.isNaN(floors[index]) && index === 0 ? height - reach : floors[index];
        return y > from ? height - Math.max(Math.max(y, points[0].y) - reach, from) || 0 : 0;
    });
    return Math.max(...lifts, 0);
}
