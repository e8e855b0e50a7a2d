// What version 0.2.0 made of a GeoTIFF's units. Its saves are still read so: see `isFirstReader` in the options.
import { metresInSystem, metresInUnit } from "./epsgUnits.js";
import { FOOT } from "./extent.js";
import { USER_DEFINED, type GeoKeys } from "./tiffDirectory.js";

/** The EPSG codes of the units that it did not know. */
const LATER_UNITS = [1025, 1033, 9014, 9030, 9080, 9093, 9096, 9097];

/** The keys, with each unit that it did not know marked as user-defined. */
export function withoutLaterUnits(keys: GeoKeys): GeoKeys {
    const known = { ...keys };
    for (const name of ["ProjLinearUnitsGeoKey", "VerticalUnitsGeoKey"]) {
        if (LATER_UNITS.includes(keys[name] ?? 0)) known[name] = USER_DEFINED;
    }
    return known;
}

/** Metres in one unit of height. */
export function firstUnitOf(keys: GeoKeys, unitName = ""): number {
    const isFeet = /\b(ft|foot|feet)\b/i.test(unitName);
    return metresInUnit(keys.VerticalUnitsGeoKey) ?? metresInSystem(keys.VerticalCSTypeGeoKey) ?? (isFeet ? FOOT : 1);
}
