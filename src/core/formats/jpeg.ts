import jpeg from "jpeg-js";
import type { HeightmapOptions } from "./options.js";
import { isGrey, rasterFromPixels, type Pixels } from "./pixels.js";
import { checkGridSize, damaged, unreadable, type Raster } from "./raster.js";

/** How far, out of 255, compression and careless export push the channels of a grey picture apart. */
const TINT = 16;
/** What jpeg-js counts for a pixel of four channels, with some to spare. */
const WORKING_BYTES_A_PIXEL = 32;

/** Reads a baseline or progressive JPEG. */
export function decodeJpeg(bytes: Uint8Array, fileName: string, options: HeightmapOptions): Raster {
    if (options.encoding && options.encoding !== "red") {
        throw unreadable(fileName, `JPEG compression destroys heights with encoding "${options.encoding}". Use the PNG tile`);
    }
    try {
        const { columns, rows } = readFrameSize(bytes);
        checkGridSize(columns, rows);
        // Every block of 8 × 8 pixels takes at least one bit.
        if (columns * rows > bytes.length * 8 * 64)
            throw new Error(`${bytes.length} bytes cannot be ${columns} × ${rows} pixels`);
        const megapixels = 1 + (columns * rows) / 1e6;
        const { data, width, height } = jpeg.decode(bytes, {
            useTArray: true,
            formatAsRGBA: false,
            tolerantDecoding: false,
            maxResolutionInMP: megapixels,
            maxMemoryUsageInMB: 32 + megapixels * WORKING_BYTES_A_PIXEL,
        });
        const pixels: Pixels = { data, columns: width, rows: height, channels: 3, fullScale: 255 };
        return rasterFromPixels(!options.encoding && isGrey(pixels, TINT) ? luma(pixels) : pixels, fileName, options);
    } catch (error) {
        throw damaged(fileName, "JPEG", error);
    }
}

function readFrameSize(bytes: Uint8Array): { columns: number; rows: number } {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let at = 2; at + 9 <= bytes.length && bytes[at] === 0xff;) {
        const marker = bytes[at + 1];
        if (marker >= 0xc0 && marker <= 0xc2) {
            if (bytes[at + 4] !== 8) throw new Error(`its samples have ${bytes[at + 4]} bits, not 8`);
            return { columns: view.getUint16(at + 7), rows: view.getUint16(at + 5) };
        }
        at += marker === 0xff ? 1 : 2 + view.getUint16(at + 2);
    }
    throw new Error("there is no baseline or progressive frame");
}

/** The brightness that the file stores, free of the noise that its chroma adds to each channel. */
function luma(pixels: Pixels): Pixels {
    const { data } = pixels;
    const grey = new Uint8Array(data.length / 3);
    for (let i = 0; i < grey.length; i++) grey[i] = 0.299 * data[3 * i] + 0.587 * data[3 * i + 1] + 0.114 * data[3 * i + 2] + 0.5;
    return { ...pixels, data: grey, channels: 1 };
}
