import type { HeightmapOptions } from "./options.js";
import { unreadable, type Raster } from "./raster.js";

/** Interleaved channels: grey, grey and alpha, RGB or RGBA. */
export interface Pixels {
    data: Uint8Array | Uint16Array;
    columns: number;
    rows: number;
    channels: number;
    fullScale: number;
}

/** Takes heights from an image as stored: no gamma and no alpha. */
export function rasterFromPixels(pixels: Pixels, fileName: string, { encoding }: HeightmapOptions): Raster {
    const { data, columns, rows, channels, fullScale } = pixels;
    if (encoding === "terrain-rgb" || encoding === "terrarium") return unpackRgb(pixels, fileName, encoding);
    if (!encoding && !isGrey(pixels, 0)) {
        throw unreadable(fileName, `it is a colour image. Set encoding to "terrain-rgb", "terrarium" or "red"`, ["encoding"]);
    }
    let values = data;
    if (channels > 1) {
        values = fullScale > 255 ? new Uint16Array(columns * rows) : new Uint8Array(columns * rows);
        for (let i = 0; i < values.length; i++) values[i] = data[i * channels];
    }
    return { values, columns, rows, meaning: { kind: "levels", fullScale } };
}

/** Whether red and blue are everywhere within `tolerance` of green. */
export function isGrey({ data, channels }: Pixels, tolerance: number): boolean {
    if (channels < 3) return true;
    for (let i = 0; i < data.length; i += channels) {
        if (Math.abs(data[i] - data[i + 1]) > tolerance || Math.abs(data[i + 2] - data[i + 1]) > tolerance) return false;
    }
    return true;
}

/** Both encodings are one 24-bit number, with a different step and floor. Tile makers fill missing data with black. */
function unpackRgb(pixels: Pixels, fileName: string, encoding: "terrain-rgb" | "terrarium"): Raster {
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
        values[i] = floor + step * ((data[at] << 16) | (data[at + 1] << 8) | data[at + 2]);
    }
    return { values, columns, rows, meaning: { kind: "metres", step }, noData: floor };
}
