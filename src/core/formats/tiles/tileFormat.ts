// What the writers and readers of tiles agree on. docs/tiles.md sets the format out.
import { TerrainError } from "../../terrainError.js";

/** Rises only with a change that an older reader would get wrong. Every earlier version must still open. */
export const TILES_VERSION = 1;
/** Our key in the `extras` of a tileset, and in those of a tile's `asset`. */
export const EXTRAS_KEY = "babylonTerrainSystem";

/** Limits of the format, which bound what a reader allocates. glTF and WebGL2 keep the index 65535 for restarting strips. */
export const TILE_LIMITS = { vertices: 2 ** 16 - 1, indices: 3 * 2 ** 17, bytes: 2 ** 23 } as const;

/** The axis, x or z, that is negated to bring glTF's coordinates into a left-handed scene. */
export type MirrorAxis = 0 | 2 | undefined;

/** The first twelve numbers of a root's `transform`: no rotation and no scale. The translation, with z up, and a 1 follow. */
export const IDENTITY_AXES = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0];

/** Returns this library's part of an `extras` object. Throws if it is missing or has a newer version than can be read. */
export function ourExtrasIn(extras: unknown): Record<string, unknown> {
    const ours = Object(Object(extras)[EXTRAS_KEY]) as Record<string, unknown>;
    const { version } = ours;
    if (!isCount(version, Infinity) || version === 0) {
        throw new TerrainError("it was not written by `npx babylon-terrain-system bake`");
    }
    if (version > TILES_VERSION) {
        throw new TerrainError(
            `it has format version ${version}, and this library reads up to ${TILES_VERSION}; update babylon-terrain-system`,
        );
    }
    return ours;
}

export function isCount(value: unknown, most: number): value is number {
    return Number.isInteger(value) && (value as number) >= 0 && (value as number) <= most;
}

/** Whether `value` is an array of so many numbers, each within the range of a 32-bit float. */
export function isVector(value: unknown, length: number): value is number[] {
    return Array.isArray(value) && value.length === length && value.every((n) => typeof n === "number" && Math.abs(n) < 1e38);
}
