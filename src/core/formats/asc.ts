import { inferCellUnit } from "./extent.js";
import { asciiOf } from "./heightmapFile.js";
import { NumberScanner } from "./numberScanner.js";
import type { HeightmapOptions } from "./options.js";
import { checkGridSize, unreadable, type CellSize, type Raster } from "./raster.js";
import { asLevelsIfStretched } from "./stretch.js";

const HEADER_KEY =
    /^(ncols|nrows|[xy]ll(corner|center)|cellsize|dx|dy|nodata_value|(north|south|east|west|rows|cols|null|multiplier):)$/;
type Header = Partial<Record<string, number>>;

/** Reads an ESRI or GRASS ASCII grid. Line breaks carry no meaning in it: writers wrap rows as they please. */
export function decodeAsc(bytes: Uint8Array, fileName: string, options: HeightmapOptions): Raster {
    const scanner = new NumberScanner(asciiOf(bytes), fileName);
    const header = withEsriKeys(readHeader(scanner, fileName));
    const { ncols: columns, nrows: rows } = header;
    if (columns === undefined || rows === undefined) {
        throw unreadable(fileName, "an ASCII grid starts with a header that gives ncols and nrows");
    }
    checkGridSize(columns, rows);
    const mismatch = (found: string): Error =>
        unreadable(fileName, `its header gives ${columns} × ${rows} = ${columns * rows} values, but ${found}`);
    if (bytes.length < 2 * columns * rows) throw mismatch(`it has only ${bytes.length} bytes, so it is truncated`);

    const values = new Float32Array(columns * rows);
    let isWhole = true;
    for (let i = 0; i < values.length; i++) {
        if (!scanner.hasWord()) throw mismatch(`it holds only ${i}, so it is truncated`);
        const value = scanner.readNumber();
        if (isWhole && value % 1 && value !== header.nodata_value) isWhole = false;
        values[i] = value;
    }
    if (scanner.hasWord()) throw mismatch(`"${scanner.peekWord()}" follows them on line ${scanner.line()}`);
    const raster: Raster = {
        values,
        columns,
        rows,
        meaning: { kind: "metres", step: isWhole ? 1 : 0, scale: header["multiplier:"] },
        noData: header.nodata_value,
        cell: cellOf(header, columns, rows),
    };
    return asLevelsIfStretched(raster, undefined, options);
}

function readHeader(scanner: NumberScanner, fileName: string): Header {
    const header: Header = {};
    while (scanner.hasWord()) {
        const key = scanner.peekWord().toLowerCase().replace("centre", "center");
        if (key === "type:") {
            // GRASS may name the type of its numbers, which makes no difference here.
            scanner.skipWord();
            if (scanner.hasWord()) scanner.skipWord();
            continue;
        }
        if (!HEADER_KEY.test(key)) break;
        if (key in header) throw unreadable(fileName, `line ${scanner.line()} gives ${key} a second time`);
        scanner.skipWord();
        if (!scanner.hasWord()) throw unreadable(fileName, `it is truncated after ${key}`);
        header[key] = readAngle(scanner) ?? scanner.readNumber();
    }
    return header;
}

/** GRASS gives the map's edges in place of its corner and cell. GDAL is no way round, as it reads GRASS's holes as 0. */
function withEsriKeys(header: Header): Header {
    const { "cols:": ncols, "rows:": nrows, "west:": west = 0, "south:": south = 0 } = header;
    if (ncols === undefined || nrows === undefined) return header;
    const dx = ((header["east:"] ?? ncols) - west) / ncols;
    const dy = ((header["north:"] ?? nrows) - south) / nrows;
    return { ...header, ncols, nrows, dx, dy, xllcorner: west, yllcorner: south, nodata_value: header["null:"] };
}

/** GRASS writes degrees as "46:30:15N". */
function readAngle(scanner: NumberScanner): number | undefined {
    const angle = /^([\d.]+)(?::([\d.]+))?(?::([\d.]+))?([NSEW])$/i.exec(scanner.peekWord());
    if (!angle) return undefined;
    scanner.skipWord();
    const [, degrees, minutes = 0, seconds = 0, side] = angle;
    return (Number(degrees) + Number(minutes) / 60 + Number(seconds) / 3600) * (/[SW]/i.test(side) ? -1 : 1);
}

function cellOf(header: Header, columns: number, rows: number): CellSize | undefined {
    const x = header.dx ?? header.cellsize;
    const y = header.dy ?? header.cellsize ?? x;
    if (x === undefined || y === undefined) return undefined;
    const east = (header.xllcenter ?? (header.xllcorner ?? 0) + x / 2) + (x * (columns - 1)) / 2;
    const north = (header.yllcenter ?? (header.yllcorner ?? 0) + y / 2) + (y * (rows - 1)) / 2;
    return { x, y, north, unit: inferCellUnit(x, y, east, north, columns, rows) };
}
