import { describe } from "./settings.js";
import { TerrainError } from "./terrainError.js";
import type { Point } from "./point.js";

/** Reads x, y and z without checking them. A Vector3 that went through JSON or a message has only `_x`, `_y` and `_z`. */
export function coordinatesOf(value: unknown): Point {
    const given = Object(value) as Record<string, number>;
    const { x = given._x, y = given._y, z = given._z } = given;
    return { x, y, z };
}

/** Checks and copies a point that a user gave. */
export function readPoint(name: string, value: unknown): Point {
    const { x, y, z } = coordinatesOf(value);
    if (![x, y, z].every(Number.isFinite))
        throw new TerrainError(`${name} must be a finite Vector3 or { x, y, z }; got ${describe(value)}.`);
    return { x, y, z };
}
