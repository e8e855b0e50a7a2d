// Writes tileset.json, in 3D Tiles 1.1. docs/tiles.md sets the format out.
import type { MeshGrid, MeshNode, MeshTree } from "../../mesh/meshData.js";
import { TerrainError } from "../../terrainError.js";
import type { Extent } from "../../tree/box.js";

/** Rises only with a change that an older reader would get wrong. Every earlier version must still open. */
export const TILES_VERSION = 1;
/** Our key in the `extras` of a tileset, and in those of a tile's `asset`. */
export const EXTRAS_KEY = "babylonTerrainSystem";

/** Limits of the format, which bound what a reader allocates. glTF and WebGL2 keep the index 65535 for restarting strips. */
export const TILE_LIMITS = { vertices: 2 ** 16 - 1, indices: 3 * 2 ** 17, bytes: 2 ** 23 } as const;

/** Metres. Viewers never refine a tile whose error is 0. */
const LEAST_PARENT_ERROR = 1e-6;

export interface TilesetInfo {
    grid: MeshGrid | undefined;
    doubleSided: MeshTree["doubleSided"];
    /** "tiles" when a tile map was baked in. */
    colors?: "tiles";
    /** A heightmap has no handedness: from above it looks like its image in either kind of scene. */
    isHeightmap?: boolean;
}

/** The axis, x or z, that is negated to bring glTF's coordinates into a left-handed scene. */
export type MirrorAxis = 0 | 2 | undefined;

/** Our part of some `extras`, if this library can read that version. */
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

/** The number of steps from the grid's origin to its nearest point along an axis. */
export function stepsOn(grid: MeshGrid, axis: number, position: number): number {
    return Math.round((position - grid.origin[axis]) / grid.step);
}

/** Nodes are in glTF's coordinates. Their bounds must hold their parts, skirts too. `bytesOf` is the exact length of the file. */
export function writeTileset(
    root: MeshNode,
    uriOf: (node: MeshNode) => string,
    bytesOf: (node: MeshNode) => number,
    info: TilesetInfo,
): object {
    const { grid, doubleSided, colors, isHeightmap } = info;
    const snapError = grid ? (grid.step * Math.sqrt(3)) / 2 : 0;
    const errorOf = ({ error, children }: MeshNode): number =>
        children.length === 0 ? 0 : roundedUp(Math.max(error + snapError, LEAST_PARENT_ERROR));
    const tileOf = (node: MeshNode): object => ({
        boundingVolume: { box: boxOf(node.bounds, grid) },
        geometricError: errorOf(node),
        content: { uri: uriOf(node) },
        extras: { bytes: bytesOf(node) },
        ...(node.children.length > 0 && { children: node.children.map(tileOf) }),
    });
    const { minX, minY, minZ, maxX, maxY, maxZ } = root.bounds;
    return {
        asset: { version: "1.1" },
        extras: { [EXTRAS_KEY]: { version: TILES_VERSION, grid, doubleSided, colors, isHeightmap } },
        // The error of drawing nothing. CesiumJS draws nothing once this is small on screen.
        geometricError: Math.max(roundedUp(Math.hypot(maxX - minX, maxY - minY, maxZ - minZ)), errorOf(root)),
        root: { refine: "REPLACE", ...tileOf(root) },
    };
}

/** To about five digits, which keeps the file short. */
function roundedUp(value: number): number {
    return Number((value * 1.0001).toPrecision(5));
}

/** A centre and three half axes, with z up. The corners are snapped as vertices are, so the box holds them exactly. */
function boxOf(bounds: Extent, grid: MeshGrid | undefined): number[] {
    const span = (axis: number, ...ends: number[]): number[] => {
        const [min, max] = ends.map((end) =>
            grid ? grid.origin[axis] + grid.step * stepsOn(grid, axis, end) : Math.fround(end),
        );
        return [(min + max) / 2, (max - min) / 2];
    };
    const [x, halfX] = span(0, bounds.minX, bounds.maxX);
    const [y, halfY] = span(1, bounds.minY, bounds.maxY);
    const [z, halfZ] = span(2, bounds.minZ, bounds.maxZ);
    return [x, -z, y, halfX, 0, 0, 0, halfZ, 0, 0, 0, halfY];
}
