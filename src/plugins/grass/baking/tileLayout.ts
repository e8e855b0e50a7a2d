// A grass tile is a square of cells with a border of one texel. It is five RGBA images, which lie side by side in one texture.
import type { MarkRule } from "../../../core/scatter/markRule.js";
import type { MarkFields } from "../../../core/soil/markField.js";
import type { Area } from "../../../core/soil/soilPlan.js";

export const TILE_CELLS = 32;
export const TILE_TEXELS = TILE_CELLS + 2;
/** A patch is the square of cells that one sequence of blades fills. Patches are culled one by one. */
export const PATCH_CELLS = 8;
export const PATCHES_ACROSS = TILE_CELLS / PATCH_CELLS;
/** Where the ground is finer than the cells, their fit is measured at this many steps along a side. */
export const FIT_DIVISIONS = 4;

/** The place of each image among the five. In a direction, the byte 128 means 0. */
export const LAYER = {
    /** The heights of the cell's two corners at its least z, in 16 bits each. A height of 0 means that nothing grows in the cell. */
    nearCorners: 0,
    farCorners: 1,
    /** The ground's colour, and the share of its soils that grass grows on. */
    color: 2,
    /** The x and z of the ground's normal, and its grain. */
    normal: 3,
    /** The x and z of the direction of the open sky, and the share of ambient light that arrives. */
    sky: 4,
    count: 5,
} as const;

export const TILE_COLUMNS = LAYER.count * TILE_TEXELS;
export const TILE_BYTES = 4 * TILE_COLUMNS * TILE_TEXELS;
/** The stored height of a tile's highest corner. Its lowest corner is stored as 1. */
export const TOP_HEIGHT = 65535;
/** Blades grow only where their soils have more than this share of the ground. */
export const LEAST_COVER = 0.5;

/** What every kind of ground is told about the tile to bake. */
export interface TileRequest {
    /** The tile without its border, in the terrain's own space. */
    area: Area;
    /** Whether grass grows on each of the terrain's soils. */
    isGrassy: boolean[];
    /** World metres for each unit of the terrain's height. */
    heightScale: number;
    /** How the grass keeps to features, and those that are near the tile. */
    markRule?: MarkRule;
    marks?: MarkFields;
}

export interface BakedTile {
    pixels: Uint8Array;
    /** A stored height `h` stands for `baseHeight + h * heightStep`, in the terrain's own space. */
    baseHeight: number;
    heightStep: number;
    /** The least and greatest height of each patch, row by row. The least is Infinity where nothing grows. */
    patchHeights: Float32Array;
}

/** The metres across one of a tile's cells. */
export function cellOf({ width, depth }: Area): number {
    return Math.max(width, depth) / TILE_CELLS;
}

/** The area that a tile's texels cover, its border included. */
export function withBorder({ x, z, width, depth }: Area): Area {
    const stepX = width / TILE_CELLS;
    const stepZ = depth / TILE_CELLS;
    return { x: x - stepX, z: z - stepZ, width: width + 2 * stepX, depth: depth + 2 * stepZ };
}
