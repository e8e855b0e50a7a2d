import type { GeoTIFFImage } from "geotiff";
import { metresInSystem, metresInUnit } from "./epsgUnits.js";
import { FOOT, inferCellUnit } from "./extent.js";
import type { HeightmapOptions } from "./options.js";
import { rasterFromPixels } from "./pixels.js";
import { checkGridSize, damaged, unreadable, type CellSize, type Meaning, type Raster } from "./raster.js";
import { readBands } from "./tiffBands.js";
import { openImage } from "./tiffDirectory.js";

const UNSIGNED = 1;
const FLOAT = 3;
const RGB = 2;
const PALETTE = 3;
const GEOGRAPHIC_MODEL = 2;
const USER_DEFINED = 32767;

/** Degrees to the unit, by EPSG code: radians, arc minutes, arc seconds, and grads under their two names. */
const ANGLE_UNITS: Record<number, number> = { 9101: 180 / Math.PI, 9103: 1 / 60, 9104: 1 / 3600, 9105: 0.9, 9106: 0.9 };
const WEB_MERCATOR = 3857;
/** ArcGIS, and GDAL under the system's older codes, write a name in place of the code. */
const WEB_MERCATOR_NAME = /(web|pseudo)[ _-]mercator|mercator_auxiliary_sphere/i;
const WEB_MERCATOR_RADIUS = 6378137;

type GeoKeys = Partial<Record<string, number>>;

interface Placement {
    cell: CellSize;
    /** Whether the first row is the southernmost, and whether the first column is the easternmost. */
    isFromSouth: boolean;
    isFromEast: boolean;
}

/** Reads the first image of a TIFF or BigTIFF: its first band, or its colour if it is a picture. */
export async function decodeGeoTiff(bytes: Uint8Array, fileName: string, options: HeightmapOptions): Promise<Raster> {
    try {
        const image = await openImage(bytes);
        const [columns, rows] = [image.getWidth(), image.getHeight()];
        checkGridSize(columns, rows);
        const keys = readGeoKeys(image);
        const placement = placementOf(image, keys);
        const declared = image.fileDirectory.getValue("GDAL_NODATA");
        const noData = declared ? parseFloat(declared) : undefined;

        const photometric = image.fileDirectory.getValue("PhotometricInterpretation");
        if (photometric === PALETTE && !options.encoding) {
            throw unreadable(fileName, `it has a colour palette. Set encoding to "red" to take its indices as heights`, [
                "encoding",
            ]);
        }
        const isInteger = image.getSampleFormat() === UNSIGNED && image.getBitsPerSample() <= 16;
        const isPacked = options.encoding !== undefined && options.encoding !== "red";
        const channels = isInteger && image.getSamplesPerPixel() >= 3 && (photometric === RGB || isPacked) ? 3 : 1;
        const values = await readBands(bytes, image, channels, noData ?? 0);

        // Terrain editors export pictures: unsigned levels with no place on Earth.
        const isPicture = channels > 1 || isPacked || (isInteger && !placement);
        const fullScale = 2 ** image.getBitsPerSample() - 1;
        const raster = isPicture
            ? rasterFromPixels(
                  { data: values as Uint8Array | Uint16Array, columns, rows, channels, fullScale },
                  fileName,
                  options,
              )
            : { values, columns, rows, meaning: await meaningOf(image, keys, placement !== undefined) };
        if (placement) turnNorthUp(raster, placement);
        return { noData: channels > 1 ? undefined : noData, ...raster, cell: placement?.cell };
    } catch (error) {
        throw damaged(fileName, "TIFF", error);
    }
}

function readGeoKeys(image: GeoTIFFImage): GeoKeys {
    const directory = image.fileDirectory.getValue("GeoKeyDirectory");
    if (directory && directory[3] * 4 > directory.length) throw new Error("its list of geographic keys is incomplete");
    return image.getGeoKeys() ?? {};
}

async function meaningOf(image: GeoTIFFImage, keys: GeoKeys, isPlaced: boolean): Promise<Meaning> {
    const band = ((await image.getGDALMetadata(0)) ?? {}) as Partial<Record<string, string>>;
    const unit =
        metresInUnit(keys.VerticalUnitsGeoKey) ??
        metresInSystem(keys.VerticalCSTypeGeoKey) ??
        (/\b(ft|foot|feet)\b/i.test(band.UNITTYPE ?? "") ? FOOT : 1);
    // Writers leave anything in the z of the scale and the tie point unless the file has a vertical system.
    const scaleZ = keys.VerticalCSTypeGeoKey ? image.fileDirectory.getValue("ModelPixelScale")?.[2] : undefined;
    const [, , tieValue = 0, , , tieHeight = 0] = image.fileDirectory.getValue("ModelTiepoint") ?? [];
    const scale = Number(band.SCALE ?? (scaleZ || 1)) * unit;
    const offset = Number(band.OFFSET ?? (scaleZ ? tieHeight - tieValue * scaleZ : 0)) * unit;
    const isFloat = image.getSampleFormat() === FLOAT;
    if (isFloat && scale === 1 && offset === 0) return { kind: "float", origin: isPlaced ? "survey" : "file" };
    return { kind: "metres", step: isFloat ? 0 : 1, scale, offset };
}

function isWebMercator({ ProjectedCSTypeGeoKey: code = USER_DEFINED, GTCitationGeoKey, PCSCitationGeoKey }: GeoKeys): boolean {
    return code === USER_DEFINED ? WEB_MERCATOR_NAME.test(`${GTCitationGeoKey} ${PCSCitationGeoKey}`) : code === WEB_MERCATOR;
}

/** The cell size and row order of a georeferenced image. */
function placementOf(image: GeoTIFFImage, keys: GeoKeys): Placement | undefined {
    const scale = image.fileDirectory.getValue("ModelPixelScale");
    const [tieColumn = 0, tieRow = 0, , tieEast = 0, tieNorth = 0] = image.fileDirectory.getValue("ModelTiepoint") ?? [];
    const matrix = scale
        ? [scale[0], 0, 0, tieEast - tieColumn * scale[0], 0, -scale[1], 0, tieNorth + tieRow * scale[1]]
        : image.fileDirectory.getValue("ModelTransformation");
    if (!matrix) return undefined;

    const [columns, rows] = [image.getWidth(), image.getHeight()];
    const [eastByColumn, eastByRow, , firstEast, northByColumn, northByRow, , firstNorth] = matrix;
    const [x, y] = [Math.hypot(eastByColumn, northByColumn), Math.hypot(eastByRow, northByRow)];
    const east = firstEast + (eastByColumn * columns + eastByRow * rows) / 2;
    const north = firstNorth + (northByColumn * columns + northByRow * rows) / 2;

    let unit: CellSize["unit"];
    let factor = 1;
    if (isWebMercator(keys)) {
        // Its metres are true only on the equator: at 60° one of them is half a metre of ground.
        unit = 1 / Math.cosh(north / WEB_MERCATOR_RADIUS);
    } else if (keys.GTModelTypeGeoKey === GEOGRAPHIC_MODEL) {
        unit = "degree";
        factor = ANGLE_UNITS[keys.GeogAngularUnitsGeoKey ?? 0] ?? 1;
    } else if (keys.ProjLinearUnitsGeoKey ?? keys.ProjectedCSTypeGeoKey) {
        unit =
            metresInUnit(keys.ProjLinearUnitsGeoKey) ??
            keys.ProjLinearUnitSizeGeoKey ??
            metresInSystem(keys.ProjectedCSTypeGeoKey) ??
            1;
    } else {
        unit = inferCellUnit(x, y, east, north, columns, rows);
    }
    const cell = { x: x * factor, y: y * factor, unit, north: north * factor };
    const isAligned = Math.abs(eastByColumn) > Math.abs(northByColumn);
    return { cell, isFromSouth: isAligned && northByRow > 0, isFromEast: isAligned && eastByColumn < 0 };
}

function turnNorthUp({ values, columns, rows }: Raster, { isFromSouth, isFromEast }: Placement): void {
    if (isFromSouth) values.reverse();
    if (isFromSouth === isFromEast) return;
    for (let row = 0; row < rows; row++) values.subarray(row * columns, (row + 1) * columns).reverse();
}
