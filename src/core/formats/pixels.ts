import { channelOf, isBlank, isCutOut, withHoles } from "./alpha.js";
import type { ReadOptions } from "./options.js";
import { unreadable, type Raster } from "./raster.js";

/** Interleaved channels: grey, grey and alpha, RGB or RGBA. */
export interface Pixels {
    data: Uint8Array | Uint16Array;
    columns: number;
    rows: number;
    channels: number;
    fullScale: number;
    /** Opacity that the file keeps apart from the channels, with one value a pixel. */
    alpha?: Uint8Array | Uint16Array;
}

/** How far, out of 255, dithering and colour conversion push the channels of a grey picture apart. */
const ROUNDING_TINT = 2;
const WHITE = 0xffffff;

/** Takes heights from an image as stored, with no gamma. Transparent pixels are holes. */
export function rasterFromPixels(pixels: Pixels, fileName: string, { encoding, isFirstReader }: ReadOptions): Raster {
    const { data, columns, rows, channels, fullScale } = pixels;
    // An image that keeps its heights in red keeps other data in the other channels.
    const alpha = isFirstReader || encoding === "red" ? undefined : alphaOf(pixels);
    const mask = alpha && isCutOut(alpha) ? alpha : undefined;
    if (encoding === "terrain-rgb" || encoding === "terrarium") {
        const raster = unpackRgb(pixels, fileName, encoding, isFirstReader);
        if (alpha && (mask || isBlank(raster.values, alpha))) raster.values = withHoles(raster.values, alpha);
        return raster;
    }
    if (!encoding && !isGrey(pixels, (ROUNDING_TINT * fullScale) / 255, mask)) {
        throw unreadable(fileName, `it is a colour image. Set encoding to "terrain-rgb", "terrarium" or "red"`, ["encoding"]);
    }
    // Green is nearest to the brightness of a picture that is not quite grey.
    const levels = channelOf(data, channels, !encoding && channels >= 3 ? 1 : 0);
    return { values: mask ? withHoles(levels, mask) : levels, columns, rows, meaning: { kind: "levels", fullScale } };
}

/** The opacity of each pixel, if the image has any. */
export function alphaOf({ data, channels, alpha }: Pixels): Pixels["alpha"] {
    return alpha ?? (channels % 2 === 0 ? channelOf(data, channels, channels - 1) : undefined);
}

/** An alpha channel that is 0 wherever a pixel has the colour `key`. */
export function alphaFromKey({ data, channels }: Pixels, key: number[]): Uint8Array {
    const alpha = new Uint8Array(data.length / channels);
    key.forEach((value, channel) => {
        for (let i = 0; i < alpha.length; i++) if (data[i * channels + channel] !== value) alpha[i] = 1;
    });
    return alpha;
}

/** Whether red and blue are within `tolerance` of green, except where `mask` is 0: a hole may be filled with any colour. */
export function isGrey({ data, channels }: Pixels, tolerance: number, mask?: Pixels["alpha"]): boolean {
    if (channels < 3) return true;
    for (let i = 0; i < data.length; i += channels) {
        const isTinted = Math.abs(data[i] - data[i + 1]) > tolerance || Math.abs(data[i + 2] - data[i + 1]) > tolerance;
        if (isTinted && mask?.[i / channels] !== 0) return false;
    }
    return true;
}

/** Both encodings are one 24-bit number, with a different step and floor. Tile makers fill missing data with black or white. */
function unpackRgb(pixels: Pixels, fileName: string, encoding: "terrain-rgb" | "terrarium", keepsWhite?: boolean): Raster {
    const { data, columns, rows, channels, fullScale } = pixels;
    if (channels < 3 || fullScale !== 255) {
        throw unreadable(
            fileName,
            `encoding "${encoding}" needs 8-bit colour, which this is not. Leave encoding out, or use "red"`,
            ["encoding"],
        );
    }
    const [step, floor] = encoding === "terrain-rgb" ? [0.1, -10000] : [1 / 256, -32768];
    const values = new Float32Array(columns * rows);
    for (let i = 0, at = 0; i < values.length; i++, at += channels) {
        const packed = (data[at] << 16) | (data[at + 1] << 8) | data[at + 2];
        values[i] = packed === WHITE && !keepsWhite ? NaN : floor + step * packed;
    }
    return { values, columns, rows, meaning: { kind: "metres", step }, noData: floor };
}
