import jpeg from "jpeg-js";
import { readFrameSize } from "./jpegFrame.js";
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

/** The brightness that the file stores, free of the noise that its chroma adds to each channel. */
function luma(pixels: Pixels): Pixels {
    const { data } = pixels;
    const grey = new Uint8Array(data.length / 3);
    for (let i = 0; i < grey.length; i++) grey[i] = 0.299 * data[3 * i] + 0.587 * data[3 * i + 1] + 0.114 * data[3 * i + 2] + 0.5;
    return { ...pixels, data: grey, channels: 1 };
}
