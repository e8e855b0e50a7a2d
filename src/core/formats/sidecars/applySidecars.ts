import type { HeightmapFormat } from "../detect.js";
import { inferCellUnit } from "../extent.js";
import { asciiOf, type HeightmapFile } from "../heightmapFile.js";
import type { HeightmapOptions } from "../options.js";
import { unreadable, type Raster } from "../raster.js";
import type { ChosenFiles } from "./chooseFiles.js";
import { projectCell, projectHeights, readProjection } from "./projection.js";

/** Far more than any sidecar needs. */
const MOST_SIDECAR_BYTES = 2 ** 20;

export function textOf({ bytes, fileName }: HeightmapFile): string {
    if (bytes.length > MOST_SIDECAR_BYTES) throw unreadable(fileName, "it is too large for a sidecar, at over 1 MiB");
    return new TextDecoder().decode(asciiOf(bytes));
}

/** Adds what a world file and a .prj file say to a raster, in place. What the heightmap says of itself outranks them. */
export function applySidecars(
    raster: Raster,
    format: HeightmapFormat,
    { world, projection }: ChosenFiles["sidecars"],
    options: HeightmapOptions,
): void {
    // These formats give coordinates with no unit. So does a GeoTIFF that names no coordinate system, at times.
    const lacksUnit = /^(asc|xyz|bil)$/.test(format) || raster.cell?.unit === undefined;
    if (world && !raster.cell) {
        applyWorldFile(raster, world);
        if (format === "geotiff") raster.meaning = meaningOfPlacedTiff(raster, options);
    }
    if (projection && lacksUnit) applyProjection(raster, projection, options);
}

/** A world file has six numbers: the steps east and north for a column and for a row, and the centre of the first sample. */
function applyWorldFile(raster: Raster, file: HeightmapFile): void {
    const words = textOf(file).trim().split(/\s+/).slice(0, 6);
    const numbers = words.map((word) => Number(word.replace(",", ".")));
    if (numbers.length < 6 || !numbers.every(Number.isFinite)) {
        throw unreadable(file.fileName, "a world file holds six numbers, one on each line");
    }
    const { values, columns, rows } = raster;
    const [eastByColumn, northByColumn, eastByRow, northByRow, firstEast, firstNorth] = numbers;
    const x = Math.hypot(eastByColumn, northByColumn);
    const y = Math.hypot(eastByRow, northByRow);
    const east = firstEast + (eastByColumn * (columns - 1) + eastByRow * (rows - 1)) / 2;
    const north = firstNorth + (northByColumn * (columns - 1) + northByRow * (rows - 1)) / 2;
    raster.cell = { x, y, north, unit: inferCellUnit(x, y, east, north, columns, rows) };

    const isAligned = Math.abs(eastByColumn) > Math.abs(northByColumn);
    const isFromSouth = isAligned && northByRow > 0;
    const isFromEast = isAligned && eastByColumn < 0;
    // Reversing all the values turns the map both ways, and reversing each row then turns it back in one.
    if (isFromSouth) values.reverse();
    if (isFromSouth === isFromEast) return;
    for (let row = 0; row < rows; row++) values.subarray(row * columns, (row + 1) * columns).reverse();
}

/** A TIFF that has a place holds metres, as a GeoTIFF does, unless the user has given its levels a range. */
function meaningOfPlacedTiff({ meaning }: Raster, options: HeightmapOptions): Raster["meaning"] {
    if (meaning.kind === "float") return { kind: "float", origin: "survey" };
    return meaning.kind === "levels" && options.maxHeight === undefined ? { kind: "metres", step: 1 } : meaning;
}

function applyProjection(raster: Raster, file: HeightmapFile, options: HeightmapOptions): void {
    const text = textOf(file);
    // Some programs write an empty file for a map with no coordinate system.
    if (!text.trim()) return;
    const { horizontal, vertical } = readProjection(text, file.fileName);
    raster.meaning = projectHeights(raster, vertical);
    const isSizeGiven = options.width !== undefined && options.depth !== undefined;
    if (!raster.cell || options.cellUnit || isSizeGiven) return;
    if (!horizontal) throw unreadable(file.fileName, "it names no unit that is understood. Set cellUnit", ["cellUnit"]);
    raster.cell = projectCell(raster.cell, horizontal);
}
