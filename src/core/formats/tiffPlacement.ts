// Where a GeoTIFF lies: the size of its cells, the body that it is a map of, and which way it is stored.
import type { GeoTIFFImage } from "geotiff";
import { metresInSystem, metresInUnit } from "./epsgUnits.js";
import { EARTH_RADIUS, placementFrom, WEB_MERCATOR_NAME, webMercatorScaleAt, type Placement } from "./placement.js";
import type { Ellipsoid } from "./raster.js";
import { citationsOf, USER_DEFINED, type GeoKeys } from "./tiffDirectory.js";

const PROJECTED_MODEL = 1;
const GEOGRAPHIC_MODEL = 2;

/** Degrees to the unit, by EPSG code: radians, arc minutes, arc seconds, and grads under their two names. */
const ANGLE_UNITS: Record<number, number> = { 9101: 180 / Math.PI, 9103: 1 / 60, 9104: 1 / 3600, 9105: 0.9, 9106: 0.9 };
const WEB_MERCATOR = 3857;

/** For a file that names its body and gives no radii: the IAU 2015 code of its sphere, and the sphere's radius in metres. */
const BODIES: [name: RegExp, code: number, radius: number][] = [
    [/(^|[^a-z])mercury[ _(]+20/i, 19900, 2440530],
    [/(^|[^a-z])venus([^a-z]|$)/i, 29900, 6051800],
    [/(^|[^a-z])moon([^a-z]|$)/i, 30100, 1737400],
    [/(^|[^a-z])mars([^a-z]|$)/i, 49900, 3396190],
];

/** ArcGIS, and GDAL under the system's older codes, write a name in place of the code. */
function isWebMercator({ ProjectedCSTypeGeoKey: code = USER_DEFINED, GTCitationGeoKey, PCSCitationGeoKey }: GeoKeys): boolean {
    return code === USER_DEFINED ? WEB_MERCATOR_NAME.test(`${GTCitationGeoKey} ${PCSCitationGeoKey}`) : code === WEB_MERCATOR;
}

/** ArcGIS, and GDAL for some planetary systems, leave the model type open. A system with no projection is then in degrees. */
function seemsGeographic(keys: GeoKeys, north: number): boolean {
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
export function placementOf(image: GeoTIFFImage, keys: GeoKeys, isFirstReader = false): Placement | undefined {
    const scale = image.fileDirectory.getValue("ModelPixelScale");
    const [tieColumn = 0, tieRow = 0, , tieEast = 0, tieNorth = 0] = image.fileDirectory.getValue("ModelTiepoint") ?? [];
    const matrix = scale
        ? [scale[0], 0, 0, tieEast - tieColumn * scale[0], 0, -scale[1], 0, tieNorth + tieRow * scale[1]]
        : image.fileDirectory.getValue("ModelTransformation");
    if (!matrix) return undefined;

    const columns = image.getWidth();
    const rows = image.getHeight();
    const [eastByColumn, eastByRow, , firstEast, northByColumn, northByRow, , firstNorth] = matrix;
    const east = firstEast + (eastByColumn * columns + eastByRow * rows) / 2;
    const north = firstNorth + (northByColumn * columns + northByRow * rows) / 2;
    const placement = placementFrom({ eastByColumn, northByColumn, eastByRow, northByRow }, east, north, columns, rows);

    const { x, y } = placement.cell;
    let { unit } = placement.cell;
    let factor = 1;
    if (isWebMercator(keys)) {
        unit = webMercatorScaleAt(north);
    } else if (keys.GTModelTypeGeoKey === GEOGRAPHIC_MODEL || (!isFirstReader && seemsGeographic(keys, north))) {
        unit = "degree";
        factor = ANGLE_UNITS[keys.GeogAngularUnitsGeoKey ?? 0] ?? 1;
    } else if (keys.ProjLinearUnitsGeoKey ?? keys.ProjectedCSTypeGeoKey) {
        unit =
            metresInUnit(keys.ProjLinearUnitsGeoKey) ??
            keys.ProjLinearUnitSizeGeoKey ??
            metresInSystem(keys.ProjectedCSTypeGeoKey) ??
            1;
    }
    const ellipsoid = isFirstReader ? undefined : otherBodyOf(keys);
    return { ...placement, cell: { x: x * factor, y: y * factor, unit, north: north * factor, ellipsoid } };
}
