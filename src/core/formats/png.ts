import { decode } from "fast-png";
import type { HeightmapOptions } from "./options.js";
import { rasterFromPixels, type Pixels } from "./pixels.js";
import { readPackedPng } from "./pngPacked.js";
import { checkGridSize, damaged, unreadable, type Raster } from "./raster.js";

/** By PNG colour type. */
const CHANNELS: Record<number, number> = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };
const MAX_DEFLATE_RATIO = 1032;

/** Reads a PNG of any depth and colour type. */
export function decodePng(bytes: Uint8Array, fileName: string, options: HeightmapOptions): Raster {
    try {
        return rasterFromPixels(readPngPixels(bytes, fileName, checkGridSize), fileName, options);
    } catch (error) {
        throw damaged(fileName, "PNG", error);
    }
}

/** `checkSize` sees the header before anything is allocated. */
export function readPngPixels(bytes: Uint8Array, fileName: string, checkSize: (columns: number, rows: number) => void): Pixels {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    if (typeAt(bytes, 8) !== "IHDR") throw new Error("the header is missing");
    const [columns, rows, depth, colourType] = [view.getUint32(16), view.getUint32(20), bytes[24], bytes[25]];
    checkSize(columns, rows);
    const channels = CHANNELS[colourType];
    if (!channels || (depth < 8 && channels > 1)) throw new Error(`colour type ${colourType} at ${depth} bits`);

    const chunks = readChunks(bytes, view, fileName);
    const compressed = chunks.filter(({ type }) => type === "IDAT").map(({ body }) => body);
    const compressedSize = compressed.reduce((sum, body) => sum + body.length, 0);
    const size = rows * (1 + Math.ceil((columns * channels * depth) / 8));
    if (size > compressedSize * MAX_DEFLATE_RATIO || compressedSize > 4 * size + 1024) {
        throw new Error(`${compressedSize} bytes cannot be ${columns} × ${rows} pixels`);
    }

    const data =
        depth < 8
            ? readPackedPng(bytes, compressed, columns, rows, depth)
            : (decode(bytes, { checkCrc: true }).data as Uint8Array | Uint16Array);
    if (colourType !== 3) return { data, columns, rows, channels, fullScale: 2 ** depth - 1 };
    const palette = chunks.find(({ type }) => type === "PLTE")?.body ?? new Uint8Array();
    return { data: lookUp(data, palette), columns, rows, channels: 3, fullScale: 255 };
}

function typeAt(bytes: Uint8Array, chunkStart: number): string {
    return String.fromCharCode(...bytes.subarray(chunkStart + 4, chunkStart + 8));
}

/** The chunks between the header and the end marker. */
function readChunks(bytes: Uint8Array, view: DataView, fileName: string): { type: string; body: Uint8Array }[] {
    const chunks = [];
    for (let start = 33; start + 12 <= bytes.length; start += 12 + view.getUint32(start)) {
        const type = typeAt(bytes, start);
        if (type === "IEND") return chunks;
        if (type === "IHDR") throw new Error("there is a second header");
        chunks.push({ type, body: bytes.subarray(start + 8, start + 8 + view.getUint32(start)) });
    }
    throw unreadable(fileName, "the PNG is truncated");
}

function lookUp(indices: Uint8Array | Uint16Array, palette: Uint8Array): Uint8Array {
    const rgb = new Uint8Array(indices.length * 3);
    for (let i = 0; i < indices.length; i++) {
        const entry = indices[i] * 3;
        if (entry >= palette.length) throw new Error(`colour ${indices[i]} is not in the palette`);
        for (let channel = 0; channel < 3; channel++) rgb[i * 3 + channel] = palette[entry + channel];
    }
    return rgb;
}
