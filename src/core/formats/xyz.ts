// A grid written as a list of points, one "x y z" on each line, in any order.
import { interpolateWithGdal } from "./advice.js";
import { inferCellUnit } from "./extent.js";
import { asciiOf, textHeadOf } from "./heightmapFile.js";
import { checkGridSize, unreadable, type Raster } from "./raster.js";
import { metresInNamedUnit } from "./unitNames.js";
import { findXyzLayout, wordsOf, type XyzLayout } from "./xyzLayout.js";
import { readPoints, type Points } from "./xyzPoints.js";

/** Evenly spaced coordinates. */
interface Axis {
    first: number;
    step: number;
    count: number;
}

/** With more different coordinates than this along an axis, the points are no grid. */
const MOST_COORDINATES = 2 ** 18;
/** Coordinates that differ by less than this share of the map's side are one, but for rounding. */
const SAME_COORDINATE = 5e-6;
/** How far from its grid line a point may be, in cells. Degrees are often printed with too few digits. */
const MOST_STRAY = 0.35;
/** A grid has points for at least this share of its samples. A river's corridor is far emptier than a tile. */
const LEAST_FILL = 1 / 100;
/** A line with more numbers than this, and no headings, is a row of heights and not a point. */
const MOST_FIELDS = 10;

/** Samples that have no point are holes. Points that are not on a grid are refused. */
export function decodeXyz(bytes: Uint8Array, fileName: string): Raster {
    const layout = findXyzLayout(textHeadOf(bytes));
    if (!layout)
        throw unreadable(
            fileName,
            "an XYZ grid has a point on each line, as three numbers with no thousands separators: x, y and z",
        );
    if (layout.fieldCount > MOST_FIELDS && !layout.headings) {
        throw unreadable(
            fileName,
            "it is a table of numbers, not lines of x, y and z. If they are heights, make it an ASCII grid: separate them " +
                "by spaces, under three lines that give ncols, nrows and cellsize",
        );
    }
    const points = readPoints(asciiOf(bytes), layout, fileName);
    const across = findAxis(points.x);
    const up = findAxis(points.y);
    if (!across || !up || points.z.length < LEAST_FILL * across.count * up.count) throw scattered(points, layout, fileName);
    const columns = across.count;
    const rows = up.count;
    checkGridSize(columns, rows);
    const { values, hasPoint } = placePoints(points, across, up, fileName);
    if (!arePointsNeighbours(hasPoint, columns)) throw scattered(points, layout, fileName);

    const [xWords, , zWords] = layout.headings?.map(wordsOf) ?? [];
    const east = across.first + (across.step * (columns - 1)) / 2;
    const north = up.first + (up.step * (rows - 1)) / 2;
    const isLongitude = xWords?.some((word) => /^(lon|lng)/.test(word)) && Math.abs(north) < 90;
    const unit = isLongitude ? "degree" : (unitIn(xWords) ?? inferCellUnit(across.step, up.step, east, north, columns, rows));
    const step = points.z.some((height) => height % 1) ? 0 : 1;
    const cell = { x: across.step, y: up.step, north, unit };
    return { values, columns, rows, meaning: { kind: "metres", step, unit: unitIn(zWords) }, cell };
}

/** Metres to the unit that ends a heading such as "z (ft)" or "height_in_cm". */
function unitIn(words: string[] = []): number | undefined {
    return words.length > 1 ? metresInNamedUnit(words.at(-1)!) : undefined;
}

/** The grid lines on which all the coordinates lie, if there are such. Some lines may have no points. */
function findAxis(coordinates: Float64Array): Axis | undefined {
    const distinct = new Set<number>();
    for (let i = 0; i < coordinates.length; i++) {
        if (coordinates[i] !== coordinates[i - 1]) distinct.add(coordinates[i]);
        if (distinct.size > MOST_COORDINATES) return undefined;
    }
    const sorted = Float64Array.from(distinct).sort();
    const first = sorted[0];
    const span = sorted[sorted.length - 1] - first;
    const gaps = sorted.map((value, i) => value - sorted[i - 1]).filter((gap) => gap > SAME_COORDINATE * span);
    if (gaps.length === 0) return { first, step: 1, count: 1 };

    // Rounding makes the gaps of one cell differ, so their mean tells best how many cells a wider gap holds.
    const smallest = gaps.reduce((least, gap) => Math.min(least, gap));
    const single = gaps.filter((gap) => gap < 1.75 * smallest);
    const usualGap = single.reduce((sum, gap) => sum + gap) / single.length;
    const cells = gaps.reduce((sum, gap) => sum + Math.round(gap / usualGap), 0);
    const step = span / cells;
    const isOnLine = (value: number): boolean =>
        Math.abs((value - first) / step - Math.round((value - first) / step)) <= MOST_STRAY;
    return sorted.every(isOnLine) ? { first, step, count: cells + 1 } : undefined;
}

function placePoints(
    { x, y, z }: Points,
    across: Axis,
    up: Axis,
    fileName: string,
): { values: Float32Array; hasPoint: Uint8Array } {
    const values = new Float32Array(across.count * up.count).fill(NaN);
    const hasPoint = new Uint8Array(values.length);
    for (let i = 0; i < z.length; i++) {
        const column = Math.round((x[i] - across.first) / across.step);
        const row = up.count - 1 - Math.round((y[i] - up.first) / up.step);
        const index = row * across.count + column;
        // Tiles that were joined repeat their edges, with the same heights.
        if (hasPoint[index] && !Object.is(values[index], z[i])) {
            throw unreadable(
                fileName,
                `it has two different heights at ${x[i]}, ${y[i]}, and a grid has one. Remove one of them`,
            );
        }
        values[index] = z[i];
        hasPoint[index] = 1;
    }
    return { values, hasPoint };
}

/** Scattered points with rounded coordinates lie on a fine grid too, but few of them lie side by side. */
function arePointsNeighbours(hasPoint: Uint8Array, columns: number): boolean {
    let points = 0;
    let withNeighbour = 0;
    for (let i = 0; i < hasPoint.length; i++) {
        if (!hasPoint[i]) continue;
        points++;
        if (hasPoint[i + 1] && hasPoint[i + columns]) withNeighbour++;
    }
    return 2 * points > hasPoint.length || 2 * withNeighbour > points;
}

function scattered({ z }: Points, { headings, fields }: XyzLayout, fileName: string): Error {
    // This is what GDAL calls the fields of a file with no headings.
    const names = headings ?? fields.map((field) => `field_${field + 1}`);
    const advice = interpolateWithGdal(fileName, names, Math.ceil(Math.sqrt(z.length)));
    return unreadable(fileName, `its XYZ points are scattered, as in a point cloud, and not on an even grid. ${advice}`);
}
