// The kinds of TIFF that we cannot read, each refused with a command that converts it.
import type { GeoTIFFImage } from "geotiff";
import { convertWithGdal } from "./advice.js";
import { unreadable } from "./raster.js";
import { BEST_RATIOS, COMPRESSION, compressionOf } from "./tiffCodecs.js";
import { FLOAT, SIGNED, UNSIGNED } from "./tiffDirectory.js";

const COMPRESSION_NAMES: Partial<Record<number, string>> = {
    2: "CCITT",
    3: "CCITT",
    4: "CCITT",
    6: "old-style JPEG",
    7: "colour JPEG",
    34712: "JPEG 2000",
    34925: "LZMA",
    50001: "WebP",
    50002: "JPEG XL",
    52546: "JPEG XL",
};

const FORMAT_NAMES: Partial<Record<number, string>> = {
    [UNSIGNED]: "unsigned integers",
    [SIGNED]: "signed integers",
    [FLOAT]: "floats",
};

/** Throws for an image, or a mask, whose compression or samples no library here reads. */
export function checkSupported(image: GeoTIFFImage, mask: GeoTIFFImage | undefined, fileName: string): void {
    const refuse = (feature: string, flags: string): never => {
        // Left alone, GDAL before 3.9 moves a mask to a file of its own.
        const keepMask = mask ? " --config GDAL_TIFF_INTERNAL_MASK YES" : "";
        const advice = convertWithGdal(fileName, flags + keepMask);
        throw unreadable(fileName, `it is a TIFF with ${feature}, which cannot be read here. ${advice}`);
    };
    for (const part of mask ? [image, mask] : [image]) {
        const format = part.getSampleFormat();
        const bits = part.getBitsPerSample();
        if (!isReadable(format, bits)) {
            refuse(`${bits}-bit ${FORMAT_NAMES[format] ?? "complex or untyped samples"}`, flagsFor32Bits(part));
        }
        const compression = compressionOf(part);
        // The library lacks LZMA, needs a canvas for WebP and leaves JPEG colour unconverted.
        const isColourJpeg = compression === COMPRESSION.jpeg && part.getSamplesPerPixel() > 1 && part.planarConfiguration === 1;
        if (!BEST_RATIOS[compression] || isColourJpeg) {
            const name = COMPRESSION_NAMES[compression];
            refuse(name ? `${name} compression` : `compression ${compression}`, "-co COMPRESS=DEFLATE");
        }
        if (compression === COMPRESSION.jpeg && bits !== 8) refuse(`${bits}-bit JPEG compression`, "-co COMPRESS=DEFLATE");
    }
}

function isReadable(format: number, bits: number): boolean {
    if (format === UNSIGNED) return (bits >= 1 && bits < 24) || bits === 32;
    if (format === SIGNED) return [8, 16, 32].includes(bits);
    return format === FLOAT && [16, 32, 64].includes(bits);
}

/** The levels of a picture are stretched, so that white stays white. Measured heights keep their values. */
function flagsFor32Bits(image: GeoTIFFImage): string {
    const bits = image.getBitsPerSample();
    const isPlaced = image.fileDirectory.hasTag("ModelPixelScale") || image.fileDirectory.hasTag("ModelTransformation");
    if (image.getSampleFormat() !== UNSIGNED || bits > 32) return "-ot Float32 -co NBITS=32";
    return isPlaced ? "-ot UInt32 -co NBITS=32" : `-ot UInt32 -co NBITS=32 -scale 0 ${2 ** bits - 1} 0 ${2 ** 32 - 1}`;
}
