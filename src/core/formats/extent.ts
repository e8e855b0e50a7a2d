import { TerrainError } from "../terrainError.js";
import type { HeightmapOptions } from "./options.js";
import type { CellSize, Ellipsoid, Raster } from "./raster.js";

export const FOOT = 0.3048;
const UNITS = { metre: 1, foot: FOOT, degree: "degree" } as const;

const WGS_84: Ellipsoid = { radius: 6378137, flattening: 1 / 298.257223563 };

/** Metres from the first column to the last and from the first row to the last. The options outrank the file. */
export function extentOf({ columns, rows, cell }: Raster, options: HeightmapOptions): { width: number; depth: number } {
    const { width, depth } = options;
    if (width !== undefined && depth !== undefined) return { width, depth };
    const [cellX, cellY] = cell ? cellInMetres(cell, options) : [1, 1];
    const ownWidth = cellX * (columns - 1);
    const ownDepth = cellY * (rows - 1);
    if (!(ownWidth > 0 && ownDepth > 0 && ownWidth * ownDepth < Infinity)) {
        throw new TerrainError(`The heightmap's cell size (${cell?.x} × ${cell?.y}) is unusable. Set width and depth.`, {
            options: ["width", "depth"],
        });
    }
    if (width !== undefined) return { width, depth: (width * ownDepth) / ownWidth };
    if (depth !== undefined) return { width: (depth * ownWidth) / ownDepth, depth };
    return { width: ownWidth, depth: ownDepth };
}

function cellInMetres(cell: CellSize, options: HeightmapOptions): [number, number] {
    const unit = options.cellUnit ? UNITS[options.cellUnit] : cell.unit;
    if (unit === undefined) {
        // With one side given, only the aspect is wanted.
        if (options.width !== undefined || options.depth !== undefined) return [cell.x, cell.y];
        throw new TerrainError(
            `The heightmap's cell size of ${cell.x} could be degrees or metres. Set cellUnit to "degree" or "metre", or set width.`,
            { options: ["cellUnit"] },
        );
    }
    if (unit !== "degree") return [cell.x * unit, cell.y * unit];

    const latitude = options.latitude ?? cell.north ?? NaN;
    if (!(Math.abs(latitude) < 90)) {
        throw new TerrainError(
            "The heightmap's cells are in degrees, but it gives no valid latitude. Set latitude or cellUnit.",
            { options: ["latitude", "cellUnit"] },
        );
    }
    const radians = Math.PI / 180;
    const { radius, flattening } = cell.ellipsoid ?? WGS_84;
    const eccentricitySquared = flattening * (2 - flattening);
    const squeeze = 1 - eccentricitySquared * Math.sin(latitude * radians) ** 2;
    const parallelRadius = (radius * Math.cos(latitude * radians)) / Math.sqrt(squeeze);
    const meridianRadius = (radius * (1 - eccentricitySquared)) / squeeze ** 1.5;
    return [cell.x * radians * parallelRadius, cell.y * radians * meridianRadius];
}

/**
 * The unit of a grid that does not state one, from its cell size and the coordinates of its centre.
 * Undefined where degrees and metres are both likely.
 */
export function inferCellUnit(
    x: number,
    y: number,
    east: number,
    north: number,
    columns: number,
    rows: number,
): CellSize["unit"] {
    const halfWidth = (x * (columns - 1)) / 2;
    const halfDepth = (y * (rows - 1)) / 2;
    const fitsGlobe = Math.abs(north) + halfDepth <= 90.001 && east - halfWidth >= -180.001 && east + halfWidth <= 360.001;
    if (!fitsGlobe) return 1;
    // Local grids start at the origin; few maps start in the Gulf of Guinea.
    const startsAtOrigin = Math.abs(east - halfWidth) <= x && Math.abs(Math.abs(north) - halfDepth) <= y;
    if (startsAtOrigin) return x >= 0.01 ? 1 : undefined;
    if (x < 0.01) return "degree";
    const spansGlobe = x * columns >= 359.9 && y * rows >= 90;
    if (spansGlobe) return "degree";
    return x >= 1 ? 1 : undefined;
}
