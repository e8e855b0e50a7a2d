import { fractalNoise, mean, resize } from "./field.js";
import { paintingSize } from "./size.js";

/** How many byte values one standard deviation of the noise spans. */
const CONTRAST = 20;

/** A tiling grey grain with a mean of 128, to multiply over any soil near the eye. It covers about half a metre. */
export function paintDetail(size: number): Uint8Array {
    const grain = resize(fractalNoise(paintingSize(size), { columns: 64, gain: 1.1 }, 9), size);
    const middle = mean(grain);
    const bytes = new Uint8ClampedArray(grain.length);
    for (let i = 0; i < grain.length; i++) bytes[i] = 128 + (grain[i] - middle) * CONTRAST;
    return new Uint8Array(bytes.buffer);
}
