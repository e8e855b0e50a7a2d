import { GRAIN_LAYER } from "../grainLayers.js";
import { paintDetail } from "./detail.js";
import { fractalNoise, resize } from "./field.js";
import type { PaintedSoil } from "./paintSoil.js";
import { paintingSize } from "./size.js";

/** How many byte values one standard deviation of the noise spans. */
const MOTTLING_CONTRAST = 30;
const BED_CONTRAST = 80;

/** The RGBA bytes of each `GRAIN_LAYER`, one layer after the other, at the size of the built-in `rock`. */
export function paintGrain(rock: PaintedSoil): Uint8Array {
    const { size } = rock;
    const layerBytes = 4 * size * size;
    const layers = new Uint8ClampedArray(GRAIN_LAYER.count * layerBytes);
    paintFarGrain(rock, layers.subarray(GRAIN_LAYER.far * layerBytes));
    paintCloseGrain(size, layers.subarray(GRAIN_LAYER.close * layerBytes));
    return new Uint8Array(layers.buffer);
}

function paintCloseGrain(size: number, pixels: Uint8ClampedArray): void {
    const half = size >> 1;
    const detail = paintDetail(half);
    // Flattening the noise's peaks leaves beds with sharp edges.
    const noise = resize(fractalNoise(paintingSize(size), { columns: 4, rows: 32, gain: 0.8 }, 5), size);
    const beds = noise.map((value) => value / (0.35 + Math.abs(value)));
    for (let row = 0, texel = 0; row < size; row++) {
        const start = (row & (half - 1)) * half;
        for (let column = 0; column < size; column++, texel++) {
            // A hard bed stands out, so its top catches the light, and it shades the bed below.
            const ledge = beds.at(texel - 3 * size)! - beds[texel];
            pixels[4 * texel] = detail[start + (column & (half - 1))];
            pixels[4 * texel + 1] = 128 + BED_CONTRAST * beds[texel];
            pixels[4 * texel + 2] = 128 + BED_CONTRAST * ledge;
        }
    }
}

function paintFarGrain({ size, albedoHeight, normalRoughness }: PaintedSoil, pixels: Uint8ClampedArray): void {
    const mottling = resize(fractalNoise(paintingSize(size), { columns: 16, gain: 1.15 }, 21), size);
    let sum = 0;
    for (let at = 1; at < albedoHeight.length; at += 4) sum += albedoHeight[at];
    const gain = (128 * mottling.length) / sum;
    pixels.set(normalRoughness);
    for (let texel = 0; texel < mottling.length; texel++) {
        pixels[4 * texel + 2] = gain * albedoHeight[4 * texel + 1];
        pixels[4 * texel + 3] = 128 + mottling[texel] * MOTTLING_CONTRAST;
    }
}
