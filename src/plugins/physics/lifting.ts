// Colliders are thin, so a body that an edit buries would fall for ever. This works out how far to lift it back out.
import type { ExactSurface } from "../../core/exactSurface.js";
import type { Point } from "../../core/point.js";

/** On a slope, the ground under a body's centre is lower than the body's lowest point: 1.41 times as far for a ball at 45°. */
const SLOPE_ALLOWANCE = 1.5;
/** The most sample points between a body's centre and one of its ends. */
const MAX_STEPS = 32;
const CENTER_AND_ENDS = [
    [0, 0, 0],
    [1, 0, 0],
    [-1, 0, 0],
    [0, 1, 0],
    [0, -1, 0],
    [0, 0, 1],
    [0, 0, -1],
];

/** The points at which a body is tested against the ground. */
export interface BodySamples {
    /** The centre of its shape, then its six ends, and then points between them. */
    points: Point[];
    /** The distance from the centre down to the body's lowest point. */
    depth: number;
}

/**
 * Chooses a body's sample points, as fractions of its half sizes. They form a grid over its two longest axes, so that a narrow
 * spike cannot rise between them. The grid's corners are left out unless the body is a box.
 */
export function samplePointsOf({ x, y, z }: Point, spacing: number, isBox: boolean): number[][] {
    const halfSizes = [x, y, z];
    const [along, across] = [0, 1, 2].sort((a, b) => halfSizes[b] - halfSizes[a]);
    const sharesOf = (axis: number): number[] => {
        const steps = Math.min(Math.floor(halfSizes[axis] / spacing), MAX_STEPS);
        return Array.from({ length: 2 * steps + 1 }, (_, step) => (step - steps) / Math.max(steps, 1));
    };
    const points = [...CENTER_AND_ENDS];
    for (const u of sharesOf(along)) {
        for (const v of sharesOf(across)) {
            if (!isBox && u * u + v * v >= 1) continue;
            const point = [0, 0, 0];
            point[along] = u;
            point[across] = v;
            points.push(point);
        }
    }
    return points;
}

/** The height of the ground at a place. Where there are several floors, as in a cave, it is the one nearest to y. */
export function floorOf(surface: ExactSurface, x: number, z: number, y: number): number {
    return surface.floorNear?.(x, z, y) ?? surface.heightAt(x, z);
}

/**
 * How far to lift a body, in the terrain's space. `floors` are the ground's heights under the points before the edit. A point
 * that was already below its floor, as in a tunnel, does not count. A floor is NaN where there was a hole, and the body is then
 * lifted only if it reaches up to the new ground. Without `floors`, every point under the ground is lifted to it.
 */
export function liftOf(surface: ExactSurface, { points, depth }: BodySamples, floors: number[] | undefined): number {
    if (surface.liftAt) return surface.liftAt(points[0], depth);
    const reach = SLOPE_ALLOWANCE * depth;
    const lifts = points.map(({ x, y, z }, index) => {
        const height = floors ? floorOf(surface, x, z, floors[index]) : surface.heightAt(x, z);
        if (!floors) return height - y || 0;
        const from = Number.isNaN(floors[index]) && index === 0 ? height - reach : floors[index];
        return y > from ? height - Math.max(Math.max(y, points[0].y) - reach, from) || 0 : 0;
    });
    return Math.max(...lifts, 0);
}
