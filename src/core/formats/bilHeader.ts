// The .hdr file that describes bare samples, as ESRI or ENVI writes it.
import { convertWithGdal } from "./advice.js";
import { inferCellUnit } from "./extent.js";
import { extensionOf } from "./heightmapFile.js";
import { unreadable, type CellSize } from "./raster.js";
import { projectCell, readProjection } from "./sidecars/projection.js";
import { metresInNamedUnit } from "./unitNames.js";

export const SAMPLE_TYPES = {
    uint8: Uint8Array,
    int8: Int8Array,
    uint16: Uint16Array,
    int16: Int16Array,
    uint32: Uint32Array,
    int32: Int32Array,
    float32: Float32Array,
    float64: Float64Array,
};
type SampleType = keyof typeof SAMPLE_TYPES;

export interface BilHeader {
    columns: number;
    rows: number;
    bands: number;
    type: SampleType;
    /** True where the header gives a number of bits and does not say whether they have a sign. */
    isSignUnstated?: boolean;
    /** Bands are interleaved by line or by pixel, or are sequential: "bil", "bip" or "bsq". */
    layout: string;
    isBigEndian?: boolean;
    skipBytes: number;
    /** From the start of a row to the start of the next, where rows may be padded. */
    rowBytes?: number;
    noData?: number;
    scale?: number;
    offset?: number;
    /** Metres up for each unit of height. */
    unit?: number;
    cell?: CellSize;
}

const ENVI_TYPES: Partial<Record<string, SampleType>> = {
    1: "uint8",
    2: "int16",
    3: "int32",
    4: "float32",
    5: "float64",
    12: "uint16",
    13: "uint32",
};

/**
 * @param fileName The name of the file of samples.
 * @param fileBytes Its length, which settles the size of a sample where the header does not.
 */
export function readBilHeader(text: string, fileName: string, fileBytes: number): BilHeader {
    return /^\s*ENVI\s/.test(text) ? readEnvi(text, fileName) : readEsri(text, fileName, fileBytes);
}

function readEsri(text: string, fileName: string, fileBytes: number): BilHeader {
    const lines = text.toLowerCase().matchAll(/^[ \t]*(\w+)[ \t]+(\S+)/gm);
    const words = new Map([...lines].map(([, key, value]) => [key, value]));
    const number = (key: string): number | undefined => numberOf(words.get(key), key, fileName);
    const columns = number("ncols") ?? NaN;
    const rows = number("nrows") ?? NaN;
    const bands = number("nbands") ?? 1;
    const skipBytes = number("skipbytes") ?? 0;
    const extension = extensionOf(fileName).slice(1);
    const layout = words.get("layout") ?? words.get("interleaving") ?? (/^(bip|bsq)$/.test(extension) ? extension : "bil");

    const bits = number("nbits") ?? 8 * Math.max(Math.floor((fileBytes - skipBytes) / (columns * rows * bands)), 1);
    // The header of a .flt file gives neither bits nor a type.
    const isFloatByDefault = extension === "flt" || (bits === 32 && !words.has("nbits"));
    const pixelType = words.get("pixeltype") ?? (isFloatByDefault ? "float" : "");
    const type = (pixelType.startsWith("f") ? "float" : pixelType.startsWith("s") ? "int" : "uint") + bits;
    if (!(type in SAMPLE_TYPES)) throw unreadable(fileName, `its samples have ${bits} bits. ${convertWithGdal(fileName)}`);

    const x = number("xdim") ?? number("cellsize");
    const y = number("ydim") ?? x;
    let cell: CellSize | undefined;
    if (x !== undefined && y !== undefined) {
        const west = number("ulxmap") ?? number("xllcenter") ?? (number("xllcorner") ?? 0) + x / 2;
        const south = number("yllcenter") ?? (number("yllcorner") ?? 0) + y / 2;
        cell = cellOf(x, y, west, number("ulymap") ?? south + y * (rows - 1), columns, rows);
    }
    // The values are "M" (Motorola) or "MSBFIRST", and "I" (Intel) or "LSBFIRST".
    const isBigEndian = words.get("byteorder")?.startsWith("m");
    const rowBytes = number(layout === "bsq" ? "bandrowbytes" : "totalrowbytes");
    const noData = number("nodata") ?? number("nodata_value");
    const samples = { type: type as SampleType, isSignUnstated: pixelType === "", isBigEndian, noData };
    return { columns, rows, bands, layout, skipBytes, rowBytes, cell, ...samples };
}

function readEnvi(text: string, fileName: string): BilHeader {
    const lines = text.matchAll(/^([^=\r\n]+)=[ \t]*(?:\{([^{}]*)\}|(.*))/gm);
    const words = new Map([...lines].map(([, key, list, value]) => [key.trim().toLowerCase(), (list ?? value).trim()]));
    // A list has a value for each band.
    const number = (key: string): number | undefined => numberOf(words.get(key)?.split(",")[0], key, fileName);
    const columns = number("samples") ?? NaN;
    const rows = number("lines") ?? NaN;
    const type = ENVI_TYPES[words.get("data type") ?? ""];
    if (!type) throw unreadable(fileName, `its ENVI data type is not read. ${convertWithGdal(fileName, "-ot Float32")}`);

    const { horizontal, vertical } = readProjection(words.get("coordinate system string") ?? "", fileName);
    let cell: CellSize | undefined;
    const place = words.get("map info");
    if (place) {
        // A pixel is tied to a point. Pixels count from 1 at the corner of the first.
        const [, column, row, east, north, x, y] = place.split(",").map(Number);
        cell = cellOf(x, y, east + (1.5 - column) * x, north - (1.5 - row) * y, columns, rows);
        const unit = /units\s*=\s*([^,]+)/i.exec(place)?.[1] ?? "";
        if (horizontal) cell = projectCell(cell, horizontal);
        else cell.unit = /^geographic/i.test(place) ? "degree" : (metresInNamedUnit(unit) ?? cell.unit);
    }
    return {
        columns,
        rows,
        type,
        cell,
        bands: number("bands") ?? 1,
        layout: words.get("interleave")?.toLowerCase() ?? "bsq",
        isBigEndian: number("byte order") === 1,
        skipBytes: number("header offset") ?? 0,
        noData: number("data ignore value"),
        scale: number("data gain values"),
        offset: number("data offset values"),
        unit: vertical,
    };
}

function numberOf(word: string | undefined, key: string, fileName: string): number | undefined {
    if (word === undefined || /^[-+]?(nan|inf)/i.test(word)) return undefined;
    const value = Number(word.replace(",", "."));
    if (Number.isNaN(value)) throw unreadable(fileName, `its header gives "${word}" for ${key}, which is not a number`);
    return value;
}

/** `west` and `top` place the centre of the first sample. */
function cellOf(x: number, y: number, west: number, top: number, columns: number, rows: number): CellSize {
    const east = west + (x * (columns - 1)) / 2;
    const north = top - (y * (rows - 1)) / 2;
    return { x, y, north, unit: inferCellUnit(x, y, east, north, columns, rows) };
}
