import type { RgbaImage } from "../soil/soilImages.js";
import type { Pixels } from "./pixels.js";

/** Converts an image of any depth and number of channels to RGBA bytes. */
export function toRgba({ data, columns, rows, channels, fullScale }: Pixels): RgbaImage {
    if (channels === 4 && fullScale === 255) return { data: new Uint8Array(data), columns, rows };
    const rgba = new Uint8Array(columns * rows * 4).fill(255);
    const sources = [...(channels < 3 ? [0, 0, 0] : [0, 1, 2]), ...(channels % 2 === 0 ? [channels - 1] : [])];
    for (let pixel = 0; pixel < columns * rows; pixel++) {
        for (let channel = 0; channel < sources.length; channel++) {
            rgba[4 * pixel + channel] = (data[pixel * channels + sources[channel]] * 255) / fullScale + 0.5;
        }
    }
    return { data: rgba, columns, rows };
}
