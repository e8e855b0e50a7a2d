import { rasterFromLossyPixels, refusePackedEncoding } from "./lossyPixels.js";
import type { HeightmapOptions } from "./options.js";
import { rasterFromPixels } from "./pixels.js";
import { checkGridSize, damaged, type Raster } from "./raster.js";
import { decodeWebpAsync } from "./webp.js";

const FIRST_CHUNK = 12;
/** Its type and length. */
const CHUNK_HEADER = 8;

/** Reads a still WebP: a lossless one as a PNG is read, and a lossy one as a JPEG is. */
export async function decodeWebpHeightmap(bytes: Uint8Array, fileName: string, options: HeightmapOptions): Promise<Raster> {
    const isLossy = hasChunk(bytes, "VP8 ");
    if (isLossy) refusePackedEncoding("lossy WebP", fileName, options);
    try {
        const pixels = { ...(await decodeWebpAsync(bytes)), channels: 4, fullScale: 255 };
        checkGridSize(pixels.columns, pixels.rows);
        return isLossy ? rasterFromLossyPixels(pixels, fileName, options) : rasterFromPixels(pixels, fileName, options);
    } catch (error) {
        throw damaged(fileName, "WebP", error);
    }
}

/** Chunks are padded to an even length (RFC 9649, section 2.3). */
function hasChunk(bytes: Uint8Array, type: string): boolean {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    let start = FIRST_CHUNK;
    while (start + CHUNK_HEADER <= bytes.length) {
        if (String.fromCharCode(...bytes.subarray(start, start + 4)) === type) return true;
        const length = view.getUint32(start + 4, true);
        start += CHUNK_HEADER + length + (length % 2);
    }
    return false;
}
