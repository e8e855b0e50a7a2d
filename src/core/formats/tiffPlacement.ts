// Where a GeoTIFF lies: the size of its cells, the body that it is a map of, and which way it is stored.
import type { GeoTIFFImage } from "geotiff";
import { metresInSystem, metresInUnit } from "./epsgUnits.js";
import { inferCellUnit } from "./extent.js";
import type { CellSize, Ellipsoid, Raster } from "./raster.js";
import { citationsOf, USER_DEFINED, type GeoKeys } from "./tiffDirectory.js";

const PROJECTED_MODEL = 1;
const GEOGRAPHIC_MODEL = 2;

/** Degrees to the unit, by EPSG code: radians, arc minutes, arc seconds, and grads under their two names. */
const ANGLE_UNITS: Record<number, number> = { 9101: 180 / Math.PI, 9103: 1 / 60, 9104: 1 / 3600, 9105: 0.9, 9106: 0.9 };
const WEB_MERCATOR = 3857;
/** ArcGIS, and GDAL under the system's older codes, write a name in place of the code. */
const WEB_MERCATOR_NAME = /(web|pseudo)[ _-]mercator|mercator_auxiliary_sphere/i;
const EARTH_RADIUS = 6378137;

/** For a file that names its body and gives no radii: the IAU 2015 code of its sphere, and the sphere's radius in metres. */
const BODIES: [name: RegExp, code: number, radius: number][] = [
    [/(^|[^a-z])mercury[ _(]+20/i, 19900, 2440530],
    [/(^|[^a-z])venus([^a-z]|$)/i, 29900, 6051800],
    [/(^|[^a-z])moon([^a-z]|$)/i, 30100, 1737400],
    [/(^|[^a-z])mars([^a-z]|$)/i, 49900, 3396190],
];

export interface Placement {
    cell: CellSize;
    /** Whether the first row is the southernmost, and whether the first column is the easternmost. */
    isFromSouth: boolean;
    isFromEast: boolean;
}

function isWebMercator({ ProjectedCSTypeGeoKey: code = USER_DEFINED, GTCitationGeoKey, PCSCitationGeoKey }: GeoKeys): boolean {
    return code === USER_DEFINED ? WEB_MERCATOR_NAME.test(`${GTCitationGeoKey} ${PCSCitationGeoKey}`) : code === WEB_MERCATOR;
}

/** ArcGIS, and GDAL for some planetary systems, leave the model type open. A system with no projection is then in degrees. */
function isGeographic(keys: GeoKeys, north: number): boolean {
    if (keys.GTModelTypeGeoKey === GEOGRAPHIC_MODEL) return true;
    const citations = citationsOf(keys);
    const hasDatum = keys.GeographicTypeGeoKey !== undefined || citations.includes("GEOGCS[");
    const hasProjection =
        (keys.ProjectedCSTypeGeoKey ?? keys.ProjCoordTransGeoKey) !== undefined || citations.includes("PROJCS[");
    return keys.GTModelTypeGeoKey !== PROJECTED_MODEL && hasDatum && !hasProjection && Math.abs(north) <= 90;
}

/** The file's ellipsoid, unless it is one of the Earth's, for all of which WGS 84 stands. */
function otherBodyOf(keys: GeoKeys): Ellipsoid | undefined {
    const ellipsoid = ellipsoidOf(keys);
    return ellipsoid && Math.abs(ellipsoid.radius / EARTH_RADIUS - 1) > 0.01 ? ellipsoid : undefined;
}

function ellipsoidOf(keys: GeoKeys): Ellipsoid | undefined {
    const { GeogSemiMajorAxisGeoKey: major, GeogSemiMinorAxisGeoKey: minor, GeogInvFlatteningGeoKey: inverse } = keys;
    if (major) {
        const unit = metresInUnit(keys.GeogLinearUnitsGeoKey) ?? keys.GeogLinearUnitSizeGeoKey ?? 1;
        return { radius: major * unit, flattening: minor ? 1 - minor / major : flatteningOf(inverse) };
    }
    const citations = citationsOf(keys);
    const spelt = /(?:SPHEROID|ELLIPSOID)\["[^"]*", *([\d.]+), *([\d.]+)/.exec(citations);
    if (spelt) return { radius: Number(spelt[1]), flattening: flatteningOf(Number(spelt[2])) };

    // The two codes after a body's own are for its ellipsoid, which is within 1% of the sphere.
    const code = keys.GeographicTypeGeoKey ?? USER_DEFINED;
    const datum = code === USER_DEFINED ? String(keys.GeogCitationGeoKey) : "";
    const body = BODIES.find(([name, first]) => name.test(datum) || (code >= first && code <= first + 2));
    return body && { radius: body[2], flattening: 0 };
}

/** A sphere's inverse flattening is written as 0. */
function flatteningOf(inverse: number | undefined): number {
    return inverse ? 1 / inverse : 0;
}

/** The cell size and row order of a georeferenced image. */
export function placementOf(image: GeoTIFFImage, keys: GeoKeys): Placement | undefined {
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
        unit = 1 / Math.cosh(north / EARTH_RADIUS);
    } else if (isGeographic(keys, north)) {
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
    const cell = { x: x * factor, y: y * factor, unit, north: north * factor, ellipsoid: otherBodyOf(keys) };
    const isAligned = Math.abs(eastByColumn) > Math.abs(northByColumn);
    return { cell, isFromSouth: isAligned && northByRow > 0, isFromEast: isAligned && eastByColumn < 0 };
}

export function turnNorthUp({ values, columns, rows }: Raster, { isFromSouth, isFromEast }: Placement): void {
    if (isFromSouth) values.reverse();
    if (isFromSouth === isFromEast) return;
    for (let row = 0; row < rows; row++) values.subarray(row * columns, (row + 1) * columns).reverse();
}
