// Units of length by the names that GDAL, PROJ, ArcGIS, NetCDF files and people give them.
import { FOOT } from "./extent.js";

export const US_SURVEY_FOOT = 1200 / 3937;

/** Each pattern matches a whole name in lower case, with nothing but its letters. */
const UNIT_NAMES: [pattern: RegExp, metres: number][] = [
    [/^(m|met(er|re|ro|ri)[sn]?|gpm)$/, 1],
    [/^(dm|decimet(er|re)s?)$/, 0.1],
    [/^(cm|centimet(er|re)s?)$/, 0.01],
    [/^(mm|millimet(er|re)s?)$/, 0.001],
    [/^(km|kilomet(er|re)s?)$/, 1000],
    [/^(international|intl?)?(ft|foot|feet)(international|intl?|i)?$/, FOOT],
    [
        /^((us|ussurvey|survey|uss|s)(ft|foot|feet)|(ft|foot|feet)(us|ussurvey|survey|surveyus)|surveyf(oo|ee)?tus)$/,
        US_SURVEY_FOOT,
    ],
    [/^(clarkes?f(oo|ee)?t|f(oo|ee)?tcla(rke)?)$/, 0.3047972654],
    [/^(britishfoot|footbritish)$/, 0.3048007491],
    [/^(in|inch(es)?)$/, FOOT / 12],
    [/^(yd|yards?)$/, 3 * FOOT],
    [/^(fath|fm|ftm|fathoms?)$/, 6 * FOOT],
];

/** Words after a unit that say where heights are counted from, as in "m a.s.l." or "feet above NAVD88". */
const DATUM = /(above|relativeto|a?msl$|asl$|aod$|ahd$|nap$|navd$|ngvd$|egm$|wgs$).*/;

/** Metres to the unit called `name`, such as "cm", "Foot_US" or "US survey foot". Undefined for a name that is not known. */
export function metresInNamedUnit(name: string): number | undefined {
    // A number before the unit, or a division or a power after it, makes another unit of it: "0.1 m", "m/s", "m2".
    if (/^[^a-z]*\d|[/^²³]|\bc?m[23]\b/i.test(name)) return undefined;
    const withoutAccents = name.normalize("NFD").toLowerCase();
    const letters = withoutAccents.replace(/[^a-zµμ]/g, "").replace(DATUM, "");
    return UNIT_NAMES.find(([pattern]) => pattern.test(letters))?.[1];
}
