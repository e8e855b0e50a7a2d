// Units of length by the names that GDAL, PROJ, ArcGIS, NetCDF files and people give them.
import type { TerrainError } from "../terrainError.js";
import { FOOT } from "./extent.js";
import { unreadable } from "./raster.js";

export const US_SURVEY_FOOT = 1200 / 3937;

/** Each pattern matches a whole name in lower case, without spaces and punctuation. */
const UNIT_NAMES: [pattern: RegExp, metres: number][] = [
    [/^(m|met(er|re|ro|ri)[sn]?|gpm)$/, 1],
    [/^(dm|decimet(er|re)s?)$/, 0.1],
    [/^(cm|centimet(er|re)s?)$/, 0.01],
    [/^(mm|millimet(er|re)s?)$/, 0.001],
    [/^(km|kilomet(er|re)s?)$/, 1000],
    [/^(international|intl?)?(ft|foot|feet)(international|intl?|i)?$/, FOOT],
    [/^((us|ussurvey|survey|uss|s)(ft|foot|feet)(us)?|(ft|foot|feet)(us|ussurvey|survey|surveyus))$/, US_SURVEY_FOOT],
    [/^(clarkes?f(oo|ee)?t|f(oo|ee)?tcla(rke)?)$/, 0.3047972654],
    [/^(britishfoot|footbritish)1936$/, 0.3048007491],
    [/^(goldcoastfoot|footgoldcoast)$/, 0.3047997102],
    [/^(indianfoot|footindian)$/, 0.3047995102],
    [/^(germanlegalmetre|metergerman)$/, 1.0000135965],
    [/^(in|inch(es)?)$/, FOOT / 12],
    [/^(yd|yards?)$/, 3 * FOOT],
    [/^(fath|fm|ftm|fathoms?)$/, 6 * FOOT],
];

/** Words round a unit that say what is measured or from where, as in "m a.s.l." or "Elevation in feet above NAVD88". */
const REMARKS =
    /(above|relative to).*|(elevation|height|altitude)s?( in )?|(a\.?)?m\.?s\.?l\b|a\.?s\.?l\b|(navd|ngvd|egm|wgs) ?\d+|\b(aod|ahd|nap|mllw)\b/g;

/** Metres to the unit called `name`, such as "cm", "Foot_US" or "US survey foot". Undefined for a name that is not known. */
export function metresInNamedUnit(name: string): number | undefined {
    const plain = name
        .toLowerCase()
        .replace(/^masl$/, "m")
        .replace(REMARKS, "");
    // Digits and signs such as "/" stay, so that "0.1 m" and "m/s" match nothing.
    const letters = plain.normalize("NFD").replace(/\p{M}|[\s_.,:()[\]-]/gu, "");
    return UNIT_NAMES.find(([pattern]) => pattern.test(letters))?.[1];
}

/** Whether `name` is what tools write where no unit was chosen. */
export function isNoUnit(name: string): boolean {
    return /^(|-|unknown|unspecified|undefined|none|n\/?a|elevation|height|altitude)$/i.test(name.trim());
}

/** The refusal of a file whose heights are in a unit that `metresInNamedUnit` does not know. */
export function unknownHeightUnit(fileName: string, name: string): TerrainError {
    return unreadable(
        fileName,
        `the unit of its heights, "${name.slice(0, 60)}", is not known. Set heightUnit to the metres in one unit: ` +
            "1 for metres, 0.3048 for feet, or a negative number for depths",
        ["heightUnit"],
    );
}
