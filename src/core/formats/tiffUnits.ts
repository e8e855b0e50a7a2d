// What a GeoTIFF's values stand for: their scale and offset, their unit, and whether they count up or down.
import type { GeoTIFFImage } from "geotiff";
import { isDepthSystem, metresInSystem, metresInUnit } from "./epsgUnits.js";
import type { Meaning } from "./raster.js";
import { citationsOf, FLOAT, USER_DEFINED, type GeoKeys } from "./tiffDirectory.js";
import { firstUnitOf } from "./tiffFirstReader.js";
import { isNoUnit, metresInNamedUnit } from "./unitNames.js";

type BandMetadata = Partial<Record<string, string>>;

/** `unknownUnit` is set if the file states a unit that we do not know. The meaning then lacks one. */
export async function meaningOf(
    image: GeoTIFFImage,
    keys: GeoKeys,
    isPlaced: boolean,
    isFirstReader = false,
): Promise<{ meaning: Meaning; unknownUnit?: string }> {
    const band = ((await image.getGDALMetadata(0)) ?? {}) as BandMetadata;
    const stated = isFirstReader ? firstUnitOf(keys, band.UNITTYPE) : unitOf(band, keys);
    const unknownUnit = typeof stated === "string" ? stated : undefined;
    const unit = (typeof stated === "number" ? stated : 1) * (!isFirstReader && isDepth(band, keys) ? -1 : 1);

    // Writers leave anything in the z of the scale and the tie point unless the file has a vertical system.
    const scaleZ = keys.VerticalCSTypeGeoKey ? image.fileDirectory.getValue("ModelPixelScale")?.[2] : undefined;
    const [, , tieValue = 0, , , tieHeight = 0] = image.fileDirectory.getValue("ModelTiepoint") ?? [];
    const scale = Number(band.SCALE ?? (scaleZ || 1));
    const offset = Number(band.OFFSET ?? (scaleZ ? tieHeight - tieValue * scaleZ : 0));
    const isFloat = image.getSampleFormat() === FLOAT;
    if (isFloat && scale === 1 && offset === 0 && unit === 1) {
        return { meaning: { kind: "float", origin: isPlaced ? "survey" : "file" }, unknownUnit };
    }
    return { meaning: { kind: "metres", step: isFloat ? 0 : 1, scale, offset, unit }, unknownUnit };
}

/** Metres to the unit, or its name if it is not known. As in GDAL, the band's own unit outranks that of the vertical system. */
function unitOf(band: BandMetadata, keys: GeoKeys): number | string | undefined {
    // A band that came from NetCDF has the second.
    const name = band.UNITTYPE ?? band.units ?? "";
    if (!isNoUnit(name)) return metresInNamedUnit(name) ?? name;
    const code = keys.VerticalUnitsGeoKey;
    if (code && code !== USER_DEFINED) return metresInUnit(code) ?? `EPSG:${code}`;
    const ofSystem = metresInSystem(keys.VerticalCSTypeGeoKey);
    if (ofSystem) return ofSystem;

    // A system with no code, or one newer than our list, may be spelt out by ArcGIS, or end with its unit: "NAVD88 depth (ftUS)".
    const spelt = /VERTCS\[.*UNIT\["[^"]*", *([\d.]+)/.exec(citationsOf(keys));
    if (spelt) return Number(spelt[1]);
    const suffix = /\((\w+)\)$/.exec(verticalNameOf(keys));
    const ofName = suffix ? metresInNamedUnit(suffix[1]) : undefined;
    return ofName ?? (code ? "user-defined" : undefined);
}

function isDepth(band: BandMetadata, keys: GeoKeys): boolean {
    return (
        isDepthSystem(keys.VerticalCSTypeGeoKey) ||
        /(^|[ _])depth\b/i.test(verticalNameOf(keys)) ||
        /VERTCS\[.*"Direction", *-1/.test(citationsOf(keys)) ||
        band.positive?.toLowerCase() === "down"
    );
}

/** A compound system is named after its parts: "WGS 84 + MSL depth". */
function verticalNameOf(keys: GeoKeys): string {
    return String(keys.VerticalCitationGeoKey ?? String(keys.GTCitationGeoKey).split(" + ")[1] ?? "");
}
