// Reads the points that a user gives a feature, and gives them back.
import { Box } from "../../../core/box.js";
import { coordinatesOf } from "../../../core/readPoint.js";
import { describe } from "../../../core/settings.js";
import { TerrainError } from "../../../core/terrainError.js";
import type { FeatureFrame } from "../model/featureKind.js";
import type { FeaturePoint } from "../model/featureOptions.js";

export const MAX_POINTS = 10_000;
/** No coordinate may lie farther than this many metres from the terrain's origin. */
export const MAX_COORDINATE = 1e7;

/** A place seen from above. */
export interface Place {
    readonly x: number;
    readonly z: number;
}

/** Checks a point in the world, and returns it in the terrain's space. It has a `y` only if the user gave one. */
export function readFeaturePoint(name: string, value: unknown, frame: FeatureFrame): FeaturePoint {
    const { x, y, z } = coordinatesOf(value);
    if (![x, y ?? 0, z].every(Number.isFinite))
        throw new TerrainError(`${name} must be a finite { x, z }, { x, y, z } or Vector3; got ${describe(value)}.`);
    const local = frame.toLocal({ x, y: y ?? 0, z });
    const point = typeof y === "number" ? { x: local.x, y: local.y, z: local.z } : { x: local.x, z: local.z };
    if (!isValidPoint(point)) throw new TerrainError(`${name} lies more than 10,000 km from the terrain's origin.`);
    return point;
}

/** Reads the option `points`, which must have at least `least` of them. */
export function readFeaturePoints(value: unknown, least: number, frame: FeatureFrame): FeaturePoint[] {
    if (!Array.isArray(value)) throw new TerrainError(`points must be an array of { x, z }; got ${describe(value)}.`);
    if (value.length < least || value.length > MAX_POINTS)
        throw new TerrainError(`points must hold from ${least} to ${MAX_POINTS} points; got ${value.length}.`);
    return Array.from(value, (point, index) => readFeaturePoint(`points[${index}]`, point, frame));
}

/** The reverse of `readFeaturePoint`. */
export function describePoint(point: FeaturePoint, frame: FeatureFrame): FeaturePoint {
    const { x, y, z } = frame.toWorld({ x: point.x, y: point.y ?? 0, z: point.z });
    return point.y === undefined ? { x, z } : { x, y, z };
}

export function isValidPoint(value: unknown): boolean {
    const { x, y = 0, z } = Object(value) as FeaturePoint;
    return [x, y, z].every((coordinate) => typeof coordinate === "number" && Math.abs(coordinate) <= MAX_COORDINATE);
}

/** For data from a save. */
export function areValidPoints(value: unknown, least: number): boolean {
    return Array.isArray(value) && value.length >= least && value.length <= MAX_POINTS && value.every(isValidPoint);
}

/** The box that holds these places, and `margin` metres round them, at any height. */
export function boxAround(places: readonly Place[], margin: number): Box {
    const box = new Box(Infinity, -Infinity, Infinity, -Infinity, Infinity, -Infinity);
    for (const { x, z } of places) {
        box.minX = Math.min(box.minX, x - margin);
        box.maxX = Math.max(box.maxX, x + margin);
        box.minZ = Math.min(box.minZ, z - margin);
        box.maxZ = Math.max(box.maxZ, z + margin);
    }
    return box;
}
