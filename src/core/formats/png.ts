import { copySamples } from "./byteOrder.js";
import { crcOf } from "./checksum.js";
import type { HeightmapOptions } from "./options.js";
import { alphaFromKey, rasterFromPixels, type Pixels } from "./pixels.js";
import { readPngSamples } from "./pngSamples.js";
import { checkGridSize, damaged, unreadable, type Raster } from "./raster.js";

/** By PNG colour type. */
const CHANNELS: Record<number, number> = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };
const PALETTE = 3;
const FIRST_CHUNK = 8;
/** Its length, type and checksum. */
const CHUNK_FRAME = 12;

interface Chunks {
    compressed: Uint8Array;
    palette: Uint8Array;
    transparency?: Uint8Array;
}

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
    if (typeAt(bytes, FIRST_CHUNK) !== "IHDR") throw new Error("the header is missing");
    const columns = view.getUint32(16);
    const rows = view.getUint32(20);
    const depth = bytes[24];
    const colourType = bytes[25];
    checkSize(columns, rows);
    const channels = CHANNELS[colourType];
    const depths = colourType === 0 ? [1, 2, 4, 8, 16] : colourType === PALETTE ? [1, 2, 4, 8] : [8, 16];
    if (!channels || !depths.includes(depth)) throw new Error(`colour type ${colourType} at ${depth} bits`);
    if (bytes[26] !== 0 || bytes[27] !== 0 || bytes[28] > 1)
        throw new Error("its compression, filter or interlace method is unknown");

    const { compressed, palette, transparency } = readChunks(bytes, view, fileName);
    const data = readPngSamples(compressed, { columns, rows, channels, depth, isInterlaced: bytes[28] === 1 });
    if (colourType === PALETTE) {
        // Colours past the end of the list are opaque.
        const alpha = transparency && data.map((index) => transparency[index] ?? 255);
        return { data: lookUp(data, palette), columns, rows, channels: 3, fullScale: 255, alpha };
    }
    const pixels: Pixels = { data, columns, rows, channels, fullScale: 2 ** depth - 1 };
    // Grey and RGB may name one transparent colour, in two bytes a channel. GDAL writes its no-data value there.
    if (channels % 2 === 1 && transparency?.length === 2 * channels) {
        pixels.alpha = alphaFromKey(pixels, [...new Uint16Array(copySamples(transparency, 2, true))]);
    }
    return pixels;
}

function typeAt(bytes: Uint8Array, chunkStart: number): string {
    return String.fromCharCode(...bytes.subarray(chunkStart + 4, chunkStart + 8));
}

/** The chunks that the pixels need. All others are passed over unread. */
function readChunks(bytes: Uint8Array, view: DataView, fileName: string): Chunks {
    const compressed = new Uint8Array(bytes.length);
    let palette: Uint8Array = new Uint8Array();
    let transparency: Uint8Array | undefined;
    for (let start = FIRST_CHUNK, length = 0, end; start + CHUNK_FRAME <= bytes.length; start = end) {
        end = start + CHUNK_FRAME + view.getUint32(start);
        const type = typeAt(bytes, start);
        if (type === "IEND") return { compressed: compressed.subarray(0, length), palette, transparency };
        if (end > bytes.length || !["IHDR", "PLTE", "tRNS", "IDAT"].includes(type)) continue;
        if (type === "IHDR" && start > FIRST_CHUNK) throw new Error("there is a second header");
        if (crcOf(bytes.subarray(start + 4, end - 4)) !== view.getUint32(end - 4)) throw new Error(`the CRC of ${type} is wrong`);
        const body = bytes.subarray(start + 8, end - 4);
        if (type === "PLTE") palette = body;
        if (type === "tRNS") transparency = body;
        if (type !== "IDAT") continue;
        compressed.set(body, length);
        length += body.length;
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
