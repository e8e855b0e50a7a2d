// What JPEG and lossy WebP have in common: their colours come back only nearly as they were saved.
import type { HeightmapOptions } from "./options.js";
import { alphaOf, isGrey, rasterFromPixels, type Pixels } from "./pixels.js";
import { unreadable, type Raster } from "./raster.js";

/** How far, out of 255, compression and careless export push the channels of a grey picture apart. */
const TINT = 16;

/** Refuses Terrain-RGB and Terrarium, in which an error of one level of red is hundreds of metres. */
export function refusePackedEncoding(format: string, fileName: string, { encoding }: HeightmapOptions): void {
    if (!encoding || encoding === "red") return;
    throw unreadable(
        fileName,
        `${format} compression destroys heights with encoding "${encoding}". Use the PNG or lossless WebP tile`,
    );
}

/** Takes heights from 8-bit RGB or RGBA, in which a slight tint counts as grey. */
export function rasterFromLossyPixels(pixels: Pixels, fileName: string, options: HeightmapOptions): Raster {
    const alpha = alphaOf(pixels);
    const isTakenAsGrey = !options.encoding && isGrey(pixels, TINT, alpha?.some(Boolean) ? alpha : undefined);
    return rasterFromPixels(isTakenAsGrey ? { ...pixels, data: luma(pixels), channels: 1, alpha } : pixels, fileName, options);
}

/** The brightness that the file stores, free of the noise that its chroma adds to each channel. */
function luma({ data, channels }: Pixels): Uint8Array {
    const grey = new Uint8Array(data.length / channels);
    for (let i = 0, at = 0; i < grey.length; i++, at += channels) {
        grey[i] = 0.299 * data[at] + 0.587 * data[at + 1] + 0.114 * data[at + 2] + 0.5;
    }
    return grey;
}
