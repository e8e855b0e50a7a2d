// Reads units from a .prj file: well-known text of version 1 or 2, or the lines of keywords that ArcInfo wrote.
import { WEB_MERCATOR_NAME, webMercatorScaleAt } from "../placement.js";
import { unreadable, type CellSize, type Ellipsoid, type Raster } from "../raster.js";
import { metresInNamedUnit, US_SURVEY_FOOT } from "../unitNames.js";

export interface Projection {
    /** Undefined where the text is not understood. */
    horizontal?: { degrees: number; ellipsoid?: Ellipsoid } | { metres: number; isWebMercator?: boolean };
    /** Metres up for each unit of height, so negative for depths. */
    vertical: number;
}

const VERTICAL_SYSTEM = /VERT(_?CS|CRS)\[/i;
const PLANE_SYSTEM = /(PROJCS|PROJCRS|LOCAL_CS|ENGCRS)\[/i;
const UNIT = /UNIT\[\s*"[^"]*"\s*,\s*([\d.e+-]+)/gi;
const ANGLE_UNIT = /(?:\b|ANGLE)UNIT\[\s*"[^"]*"\s*,\s*([\d.e+-]+)/gi;
const ELLIPSOID = /(?:SPHEROID|ELLIPSOID)\[\s*"[^"]*"\s*,\s*([\d.e+-]+)\s*,\s*([\d.e+-]+)/i;
const DOWNWARDS = /,\s*down\s*[\],]|"Direction"\s*,\s*-1/i;

export function readProjection(text: string, fileName: string): Projection {
    return /^\s*Projection\s/i.test(text) ? readKeywords(text, fileName) : readWellKnownText(text);
}

/** A system's own unit is the last that it names: those before belong to the system that it is based on. */
function readWellKnownText(text: string): Projection {
    const lastSize = (part: string, pattern: RegExp): number => Number([...part.matchAll(pattern)].at(-1)?.[1]);
    const verticalStart = text.search(VERTICAL_SYSTEM);
    const across = verticalStart < 0 ? text : text.slice(0, verticalStart);
    const up = text.slice(across.length);
    const vertical = (lastSize(up, UNIT) || 1) * (DOWNWARDS.test(up) ? -1 : 1);

    if (PLANE_SYSTEM.test(across)) {
        const metres = lastSize(across, UNIT);
        return { horizontal: metres > 0 ? { metres, isWebMercator: WEB_MERCATOR_NAME.test(across) } : undefined, vertical };
    }
    const radians = lastSize(across, ANGLE_UNIT);
    const [, radius, inverseFlattening] = ELLIPSOID.exec(across)?.map(Number) ?? [];
    const ellipsoid = radius > 0 ? { radius, flattening: inverseFlattening > 0 ? 1 / inverseFlattening : 0 } : undefined;
    return { horizontal: radians > 0 ? { degrees: (radians * 180) / Math.PI, ellipsoid } : undefined, vertical };
}

function readKeywords(text: string, fileName: string): Projection {
    const wordAfter = (key: string): string =>
        new RegExp(`^[ \\t]*${key}[ \\t]+(\\S+)`, "im").exec(text)?.[1].toUpperCase() ?? "";
    // ArcInfo's feet are survey feet, and a number says how many units make a metre.
    const metresIn = (unit: string): number | undefined =>
        unit === "FEET" ? US_SURVEY_FOOT : Number(unit) > 0 ? 1 / Number(unit) : metresInNamedUnit(unit);

    const heightUnit = wordAfter("Zunits");
    const vertical = heightUnit === "" || heightUnit === "NO" ? 1 : metresIn(heightUnit);
    if (!vertical) throw unreadable(fileName, `its unit of height, "${heightUnit}", is not known. Correct its Zunits line`);
    const unit = wordAfter("Units");
    if (wordAfter("Projection") === "GEOGRAPHIC") return { horizontal: { degrees: unit === "DS" ? 1 / 3600 : 1 }, vertical };
    const metres = metresIn(unit);
    return { horizontal: metres ? { metres } : undefined, vertical };
}

/** The cell in the projection's unit. */
export function projectCell({ x, y, north }: CellSize, horizontal: NonNullable<Projection["horizontal"]>): CellSize {
    if ("degrees" in horizontal) {
        const { degrees, ellipsoid } = horizontal;
        return { x: x * degrees, y: y * degrees, north: north && north * degrees, unit: "degree", ellipsoid };
    }
    const scale = horizontal.isWebMercator ? webMercatorScaleAt(north ?? 0) : 1;
    return { x, y, north, unit: horizontal.metres * scale };
}

/** What the raster's values stand for, once each unit of them is `vertical` metres. Levels have no unit. */
export function projectHeights({ meaning }: Raster, vertical: number): Raster["meaning"] {
    if (vertical === 1 || meaning.kind === "levels") return meaning;
    if (meaning.kind === "float") return { kind: "metres", step: 0, unit: vertical };
    return { ...meaning, unit: vertical };
}
