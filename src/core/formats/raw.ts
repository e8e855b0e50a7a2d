import { copySamples } from "./byteOrder.js";
import { extensionOf } from "./heightmapFile.js";
import type { ReadOptions } from "./options.js";
import { checkGridSize, unreadable, type Raster } from "./raster.js";
import { arePlainlyFloats, couldBeEightBits, couldBeFloats, isBigEndian16, isPlainlyBigEndianFloats } from "./sampleGuesses.js";

const SAMPLE_BYTES = { r8: 1, r16: 2, r32: 4, hgt: 2, hgts: 4 };
type Format = keyof typeof SAMPLE_BYTES;
type Size = { columns: number; rows: number };

const HEADERLESS_EXTENSIONS: Record<string, ReadOptions["format"]> = {
    ".r8": "r8",
    ".raw": "r16",
    ".r16": "r16",
    ".r32": "r32",
    ".f32": "r32",
    ".hgt": "hgt",
    ".hgts": "hgt",
};

/** What a headerless file holds, by the `format` option or else by its extension. */
export function headerlessFormat(fileName: string, options: ReadOptions): ReadOptions["format"] {
    return options.format ?? HEADERLESS_EXTENSIONS[extensionOf(fileName)];
}

/** Reads headerless samples: unsigned 8 or 16 bits, or 32-bit floats. */
export function decodeRaw(bytes: Uint8Array, fileName: string, options: ReadOptions): Raster {
    const mayBeFloats = !options.format && !options.isFirstReader && extensionOf(fileName) === ".raw";
    const format = mayBeFloats && holdsFloats(bytes, options) ? "r32" : (headerlessFormat(fileName, options) ?? "r16");
    const size = headerlessSize(bytes, fileName, format, options);
    if (format === "r8") return { ...size, values: bytes, meaning: { kind: "levels", fullScale: 255 } };

    const byteOrder = options.byteOrder ?? (options.isFirstReader ? "little" : undefined);
    const isSaidToBeBig = byteOrder?.startsWith("big");
    if (format === "r32") {
        const values = new Float32Array(copySamples(bytes, 4, isSaidToBeBig ?? isPlainlyBigEndianFloats(bytes)));
        return { ...size, values, meaning: { kind: "float", origin: "file" } };
    }
    const isBigEndian = isSaidToBeBig ?? isBigEndian16(bytes, size.columns, fileName);
    return {
        ...size,
        values: new Uint16Array(copySamples(bytes, 2, isBigEndian)),
        meaning: { kind: "levels", fullScale: 65535 },
    };
}

/** A .raw file is usually of 16 bits, but some programs give floats that name too. */
function holdsFloats(bytes: Uint8Array, options: ReadOptions): boolean {
    const fitsSixteenBits = sizeThatFits(bytes, "r16", options) !== undefined;
    if (options.columns && options.rows) return sizeThatFits(bytes, "r32", options) !== undefined && couldBeFloats(bytes);
    return fitsSixteenBits ? arePlainlyFloats(bytes) : arePlainlyFloats(bytes, 1);
}

/** The columns and rows that fill the file exactly: as given, from the one that is given, or a square. */
export function headerlessSize(bytes: Uint8Array, fileName: string, format: Format, options: ReadOptions): Size {
    if (options.columns && options.rows) checkGridSize(options.columns, options.rows);
    const size = sizeThatFits(bytes, format, options);
    if (!size) {
        const shape = options.columns || options.rows ? `${options.columns ?? "n"} × ${options.rows ?? "n"}` : "a square of";
        const other = plausibleFormats(bytes).find((candidate) => sizeThatFits(bytes, candidate, options));
        throw unreadable(
            fileName,
            `its ${bytes.length} bytes are not ${shape} "${format}" samples. Unless it is truncated, set columns and rows ` +
                `to its size${other ? `, or set format to "${other}", which fits` : ""}`,
            other ? ["columns", "rows", "format"] : ["columns", "rows"],
        );
    }
    checkGridSize(size.columns, size.rows);
    return size;
}

function sizeThatFits(bytes: Uint8Array, format: Format, options: ReadOptions): Size | undefined {
    const count = bytes.length / SAMPLE_BYTES[format];
    const columns = options.columns ?? (options.rows ? count / options.rows : Math.sqrt(count));
    const rows = options.rows ?? count / columns;
    return Number.isInteger(columns) && Number.isInteger(rows) && columns * rows === count ? { columns, rows } : undefined;
}

/** Every square of floats is also a square of bytes, as is 16-bit data of 2:1, so the size alone would give wrong advice. */
function plausibleFormats(bytes: Uint8Array): Format[] {
    if (arePlainlyFloats(bytes, 1)) return ["r32"];
    return couldBeEightBits(bytes) ? ["r8", "r16"] : ["r16"];
}
