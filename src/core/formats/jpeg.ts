import jpeg from "jpeg-js";
import { readFrameSize } from "./jpegFrame.js";
import { rasterFromLossyPixels, refusePackedEncoding } from "./lossyPixels.js";
import type { HeightmapOptions } from "./options.js";
import { checkGridSize, damaged, type Raster } from "./raster.js";

/** What jpeg-js counts for a pixel of four channels, with some to spare. */
const WORKING_BYTES_A_PIXEL = 32;

/** Reads a baseline or progressive JPEG. */
export function decodeJpeg(bytes: Uint8Array, fileName: string, options: HeightmapOptions): Raster {
    refusePackedEncoding("JPEG", fileName, options);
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
        return rasterFromLossyPixels({ data, columns: width, rows: height, channels: 3, fullScale: 255 }, fileName, options);
    } catch (error) {
        throw damaged(fileName, "JPEG", error);
    }
}
