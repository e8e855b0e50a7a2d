// Reads a .aux.xml file, in which GDAL and ArcGIS keep what a format has no place for.
import type { HeightmapOptions } from "../options.js";
import type { Raster } from "../raster.js";
import { isNoUnit, metresInNamedUnit, unknownHeightUnit } from "../unitNames.js";

/** The text of the first element of that name, or "". */
export function textIn(xml: string, tag: string): string {
    return new RegExp(`<${tag}\\b[^<>]*>([^<]*)`).exec(xml)?.[1].replaceAll("&quot;", '"') ?? "";
}

/** The file's transform, if it has one, as the six numbers of a world file. */
export function transformIn(xml: string): number[] | undefined {
    const numbers = textIn(xml, "GeoTransform").split(",").map(Number);
    if (numbers.length !== 6 || !numbers.every(Number.isFinite)) return undefined;
    // GDAL places the corner of the first sample, and a world file its centre.
    const [cornerEast, eastByColumn, eastByRow, cornerNorth, northByColumn, northByRow] = numbers;
    const east = cornerEast + (eastByColumn + eastByRow) / 2;
    const north = cornerNorth + (northByColumn + northByRow) / 2;
    return [eastByColumn, northByColumn, eastByRow, northByRow, east, north];
}

/** Gives a raster the no-data value, scale, offset and unit of its first band, in place. As in GDAL, they outrank its own. */
export function applyBandMetadata(raster: Raster, xml: string, fileName: string, options: HeightmapOptions): void {
    // The values that colours stand for are not those of a band.
    if (options.encoding && options.encoding !== "red") return;
    const band = xml.split("<PAMRasterBand").find((part) => part.startsWith(' band="1"')) ?? "";
    const numberIn = (tag: string): number | undefined => {
        const value = parseFloat(textIn(band, tag));
        return Number.isFinite(value) ? value : undefined;
    };
    raster.noData = numberIn("NoDataValue") ?? raster.noData;

    const scale = numberIn("Scale");
    const offset = numberIn("Offset");
    const unitName = textIn(band, "UnitType");
    const { meaning } = raster;
    const isScaled = (scale ?? 1) !== 1 || (offset ?? 0) !== 0;
    // Levels have no unit, and the user's range outranks a scale.
    if (meaning.kind === "levels" && (!isScaled || options.maxHeight !== undefined)) return;
    const unit = isNoUnit(unitName) ? 1 : (metresInNamedUnit(unitName) ?? options.heightUnit);
    if (unit === undefined) throw unknownHeightUnit(fileName, unitName);
    if (!isScaled && unit === 1) return;

    const own = meaning.kind === "metres" ? meaning : undefined;
    const ownUnit = own?.unit ?? 1;
    raster.meaning = {
        kind: "metres",
        step: own?.step ?? (meaning.kind === "levels" ? 1 : 0),
        scale: scale ?? own?.scale,
        offset: offset ?? own?.offset,
        // Depths stay depths.
        unit: unit === 1 ? ownUnit : unit * Math.sign(ownUnit),
    };
}
