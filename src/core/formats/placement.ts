// Where a map lies, by the transform that a GeoTIFF or a world file gives.
import { inferCellUnit } from "./extent.js";
import type { CellSize, Raster } from "./raster.js";

/** Web Mercator's sphere has the Earth's radius at the equator. */
export const EARTH_RADIUS = 6378137;
/** Web Mercator has gone by several names. */
export const WEB_MERCATOR_NAME = /(web|pseudo)[ _-]mercator|mercator_auxiliary_sphere/i;

/** How far east and north one column leads, and one row. */
export type Steps = Record<"eastByColumn" | "northByColumn" | "eastByRow" | "northByRow", number>;

export interface Placement {
    cell: CellSize;
    /** Whether the first row is the southernmost, and whether the first column is the easternmost. */
    isFromSouth: boolean;
    isFromEast: boolean;
}

/** `east` and `north` are those of the map's centre. The cell's unit is the one that they suggest. */
export function placementFrom(steps: Steps, east: number, north: number, columns: number, rows: number): Placement {
    const { eastByColumn, northByColumn, eastByRow, northByRow } = steps;
    const x = Math.hypot(eastByColumn, northByColumn);
    const y = Math.hypot(eastByRow, northByRow);
    const cell = { x, y, north, unit: inferCellUnit(x, y, east, north, columns, rows) };
    const isAligned = Math.abs(eastByColumn) > Math.abs(northByColumn);
    return { cell, isFromSouth: isAligned && northByRow > 0, isFromEast: isAligned && eastByColumn < 0 };
}

/** Metres of ground in one of Web Mercator's. They are true only on the equator: at 60° one is half a metre. */
export function webMercatorScaleAt(north: number): number {
    return 1 / Math.cosh(north / EARTH_RADIUS);
}

/** Puts the north-west sample first, in place. */
export function turnNorthUp({ values, columns, rows }: Raster, { isFromSouth, isFromEast }: Placement): void {
    // Reversing all the values turns the map both ways, and reversing each row then turns it back in one.
    if (isFromSouth) values.reverse();
    if (isFromSouth === isFromEast) return;
    for (let row = 0; row < rows; row++) values.subarray(row * columns, (row + 1) * columns).reverse();
}
