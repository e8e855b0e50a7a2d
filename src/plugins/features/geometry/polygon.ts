// Polygons, seen from above. A ring lists each corner once, and may run either way round.
import { lengthOf } from "../../../core/generation/arithmetic.js";
import { TerrainError } from "../../../core/terrainError.js";
import type { FeatureFrame } from "../model/featureKind.js";
import { readFeaturePoints, type Place } from "./points.js";

/** Finding crossed edges compares every pair, so a ring has fewer corners than a line may have points. */
export const MAX_CORNERS = 2000;

/** Reads the option `points` as a simple polygon in the terrain's space. It may repeat a corner, or end on its first. */
export function readPolygon(value: unknown, frame: FeatureFrame): Place[] {
    const points = readFeaturePoints(value, 3, frame).map(({ x, z }) => ({ x, z }));
    checkPolygon(points);
    return points;
}

/** Throws unless the points enclose some ground, with no edge across another. */
export function checkPolygon(points: readonly Place[]): void {
    if (points.length > MAX_CORNERS)
        throw new TerrainError(`A polygon can have at most ${MAX_CORNERS} points; got ${points.length}.`);
    for (let first = 0; first < points.length; first++) {
        for (let second = first + 2; second < points.length; second++) {
            if (!doCross(points[first], points[first + 1], points[second], points[(second + 1) % points.length])) continue;
            throw new TerrainError(
                `The polygon crosses itself: the edges from points[${first}] and points[${second}] meet. List its points in order round the outline.`,
            );
        }
    }
    if (!(areaOf(points) > 1e-6))
        throw new TerrainError("The polygon has no area, since its points lie on one line or it crosses itself.");
}

export function areaOf(ring: readonly Place[]): number {
    let sum = 0;
    for (let at = 1; at + 1 < ring.length; at++) sum += sideOf(ring[0], ring[at], ring[at + 1]);
    return Math.abs(sum) / 2;
}

/** The x1, z1, x2 and z2 of each edge that has a length, as a ground mark holds them. */
export function edgesOf(ring: readonly Place[]): Float64Array {
    const edges = ring.flatMap((from, at) => {
        const to = ring[(at + 1) % ring.length];
        return from.x === to.x && from.z === to.z ? [] : [from.x, from.z, to.x, to.z];
    });
    return Float64Array.from(edges);
}

export function isInPolygon(ring: readonly Place[], { x, z }: Place): boolean {
    let isInside = false;
    for (let at = 0; at < ring.length; at++) {
        const from = ring[at];
        const to = ring[(at + 1) % ring.length];
        if (from.z > z === to.z > z) continue;
        if (x < from.x + ((z - from.z) / (to.z - from.z)) * (to.x - from.x)) isInside = !isInside;
    }
    return isInside;
}

export function distanceToSegment(place: Place, from: Place, to: Place): number {
    const alongX = to.x - from.x;
    const alongZ = to.z - from.z;
    const x = place.x - from.x;
    const z = place.z - from.z;
    const share = Math.min(Math.max((x * alongX + z * alongZ) / (alongX * alongX + alongZ * alongZ) || 0, 0), 1);
    return lengthOf(x - share * alongX, z - share * alongZ);
}

/** The shortest distance from the segment `a` to `b`, to the segment `c` to `d`. */
export function distanceBetweenSegments(a: Place, b: Place, c: Place, d: Place): number {
    if (doCross(a, b, c, d)) return 0;
    return Math.min(
        distanceToSegment(a, c, d),
        distanceToSegment(b, c, d),
        distanceToSegment(c, a, b),
        distanceToSegment(d, a, b),
    );
}

/** True if each segment has its ends on opposite sides of the other. Segments that only touch do not cross. */
function doCross(a: Place, b: Place, c: Place, d: Place): boolean {
    return sideOf(a, b, c) * sideOf(a, b, d) < -1e-12 && sideOf(c, d, a) * sideOf(c, d, b) < -1e-12;
}

/** Twice the signed area of a triangle. */
function sideOf(a: Place, b: Place, c: Place): number {
    return (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x);
}
