import type { HeightmapFormat } from "../detect.js";
import { asciiOf, type HeightmapFile } from "../heightmapFile.js";
import type { HeightmapOptions } from "../options.js";
import { placementFrom, turnNorthUp } from "../placement.js";
import { unreadable, type Raster } from "../raster.js";
import { applyBandMetadata, textIn, transformIn } from "./auxXml.js";
import type { ChosenFiles } from "./chooseFiles.js";
import { projectCell, projectHeights, readProjection } from "./projection.js";

/** Far more than any sidecar needs. */
const MOST_SIDECAR_BYTES = 2 ** 20;

export function textOf({ bytes, fileName }: HeightmapFile): string {
    if (bytes.length > MOST_SIDECAR_BYTES) throw unreadable(fileName, "it is too large for a sidecar, at over 1 MiB");
    return new TextDecoder().decode(asciiOf(bytes));
}

/** Adds what the sidecars say to a raster, in place. What the heightmap says of itself outranks a world file and a .prj. */
export function applySidecars(
    raster: Raster,
    format: HeightmapFormat,
    { world, projection, metadata }: ChosenFiles["sidecars"],
    options: HeightmapOptions,
): void {
    // Histograms and tables, which can be long, come after what is needed.
    const xml = metadata ? textOf({ ...metadata, bytes: metadata.bytes.subarray(0, MOST_SIDECAR_BYTES) }) : "";
    // These formats give coordinates with no unit. So does a GeoTIFF that names no coordinate system, at times.
    const lacksUnit = /^(asc|xyz|bil)$/.test(format) || raster.cell?.unit === undefined;
    const transform = !raster.cell && (world ? readWorldFile(world) : transformIn(xml));
    if (transform) {
        applyTransform(raster, transform);
        if (format === "geotiff") raster.meaning = meaningOfPlacedTiff(raster, options);
    }
    const system = projection ?? metadata;
    if (system && lacksUnit)
        applyProjection(raster, projection ? textOf(projection) : textIn(xml, "SRS"), system.fileName, options);
    if (metadata) applyBandMetadata(raster, xml, metadata.fileName, options);
}

/** A world file has six numbers: the steps east and north for a column and for a row, and the centre of the first sample. */
function readWorldFile(file: HeightmapFile): number[] {
    const words = textOf(file).trim().split(/\s+/).slice(0, 6);
    const numbers = words.map((word) => Number(word.replace(",", ".")));
    if (numbers.length < 6 || !numbers.every(Number.isFinite)) {
        throw unreadable(file.fileName, "a world file holds six numbers, one on each line");
    }
    return numbers;
}

/** `transform` is the six numbers of a world file. */
function applyTransform(raster: Raster, transform: number[]): void {
    const { columns, rows } = raster;
    const [eastByColumn, northByColumn, eastByRow, northByRow, firstEast, firstNorth] = transform;
    const east = firstEast + (eastByColumn * (columns - 1) + eastByRow * (rows - 1)) / 2;
    const north = firstNorth + (northByColumn * (columns - 1) + northByRow * (rows - 1)) / 2;
    const placement = placementFrom({ eastByColumn, northByColumn, eastByRow, northByRow }, east, north, columns, rows);
    raster.cell = placement.cell;
    turnNorthUp(raster, placement);
}

/** A TIFF that has a place holds metres, as a GeoTIFF does, unless the user has given its levels a range. */
function meaningOfPlacedTiff({ meaning }: Raster, options: HeightmapOptions): Raster["meaning"] {
    if (meaning.kind === "float") return { kind: "float", origin: "survey" };
    return meaning.kind === "levels" && options.maxHeight === undefined ? { kind: "metres", step: 1 } : meaning;
}

function applyProjection(raster: Raster, text: string, fileName: string, options: HeightmapOptions): void {
    // Some programs write an empty file for a map with no coordinate system.
    if (!text.trim()) return;
    const { horizontal, vertical } = readProjection(text, fileName);
    raster.meaning = projectHeights(raster, vertical);
    const isSizeGiven = options.width !== undefined && options.depth !== undefined;
    if (!raster.cell || options.cellUnit || isSizeGiven) return;
    if (!horizontal) throw unreadable(fileName, "it names no unit that is understood. Set cellUnit", ["cellUnit"]);
    raster.cell = projectCell(raster.cell, horizontal);
}
