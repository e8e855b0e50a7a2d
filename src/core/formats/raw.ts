import { copySamples } from "./byteOrder.js";
import { headerlessFormat } from "./detect.js";
import type { HeightmapOptions } from "./options.js";
import { checkGridSize, unreadable, type Raster } from "./raster.js";

const SAMPLE_BYTES = { r8: 1, r16: 2, r32: 4, hgt: 2 };
type Format = keyof typeof SAMPLE_BYTES;

/** Reads headerless samples: unsigned 8 or 16 bits, or 32-bit floats. */
export function decodeRaw(bytes: Uint8Array, fileName: string, options: HeightmapOptions): Raster {
    const format = headerlessFormat(fileName, options) ?? "r16";
    const size = headerlessSize(bytes, fileName, format, options);
    if (format === "r8") return { ...size, values: bytes, meaning: { kind: "levels", fullScale: 255 } };
    if (format === "r32" && !options.byteOrder && isPlainlyBigEndian(bytes)) {
        throw unreadable(fileName, `its floats make sense only as big-endian. Set byteOrder to "big"`, ["byteOrder"]);
    }
    const buffer = copySamples(bytes, SAMPLE_BYTES[format], options.byteOrder?.startsWith("big") ?? false);
    return format === "r32"
        ? { ...size, values: new Float32Array(buffer), meaning: { kind: "float", origin: "file" } }
        : { ...size, values: new Uint16Array(buffer), meaning: { kind: "levels", fullScale: 65535 } };
}

/** The columns and rows that fill the file exactly: as given, from the one that is given, or a square. */
export function headerlessSize(
    bytes: Uint8Array,
    fileName: string,
    format: Format,
    options: HeightmapOptions,
): { columns: number; rows: number } {
    if (options.columns && options.rows) checkGridSize(options.columns, options.rows);
    const fit = (candidate: Format): { columns: number; rows: number } | undefined => {
        const count = bytes.length / SAMPLE_BYTES[candidate];
        const columns = options.columns ?? (options.rows ? count / options.rows : Math.sqrt(count));
        const rows = options.rows ?? count / columns;
        return Number.isInteger(columns) && Number.isInteger(rows) && columns * rows === count ? { columns, rows } : undefined;
    };
    const size = fit(format);
    if (!size) {
        const shape = options.columns || options.rows ? `${options.columns ?? "n"} × ${options.rows ?? "n"}` : "a square of";
        const other = (["r8", "r16", "r32"] as const).find(fit);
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

/** Floats read in the wrong order take their exponent from the low bits, which scatters them over all magnitudes. */
function isPlainlyBigEndian(bytes: Uint8Array): boolean {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const isAbsurd = (size: number): boolean => (size > 0 && size < 1e-20) || (size > 1e10 && size < 1e38);
    const stride = 4 * Math.ceil(bytes.length / 4 / 1009);
    let absurd = 0;
    for (let offset = 0; offset < bytes.length; offset += stride) {
        if (isAbsurd(Math.abs(view.getFloat32(offset, false)))) return false;
        if (isAbsurd(Math.abs(view.getFloat32(offset, true)))) absurd++;
    }
    return absurd > bytes.length / stride / 4;
}
