import { GRAIN_LAYER } from "../grainLayers.js";
import { paintDetail } from "./detail.js";
import { fractalNoise, resize } from "./field.js";
import { paintSoil } from "./paintSoil.js";
import { paintingSize } from "./size.js";

/** How many byte values one standard deviation of the noise spans. */
const MOTTLING_CONTRAST = 30;

/** The RGBA bytes of each `GRAIN_LAYER`, one layer after the other. */
export function paintGrain(size: number): Uint8Array {
    const layerBytes = 4 * size * size;
    const layers = new Uint8Array(GRAIN_LAYER.count * layerBytes);
    layers.set(paintFarGrain(size), GRAIN_LAYER.far * layerBytes);
    layers.set(paintCloseGrain(size), GRAIN_LAYER.close * layerBytes);
    return layers;
}

function paintCloseGrain(size: number): Uint8Array {
    const half = size / 2;
    const detail = paintDetail(half);
    const pixels = new Uint8Array(4 * size * size);
    for (let row = 0; row < size; row++) {
        for (let column = 0; column < size; column++)
            pixels[4 * (row * size + column)] = detail[(row % half) * half + (column % half)];
    }
    return pixels;
}

function paintFarGrain(size: number): Uint8Array {
    const { albedoHeight, normalRoughness: far } = paintSoil("rock", size);
    const mottling = resize(fractalNoise(paintingSize(size), { columns: 16, gain: 0.95 }, 21), size);
    const mean = albedoHeight.reduce((sum, value, at) => (at % 4 === 1 ? sum + value : sum), 0) / mottling.length;
    const clamped = new Uint8ClampedArray(far.buffer);
    for (let texel = 0; texel < mottling.length; texel++) {
        clamped[4 * texel + 2] = (128 * albedoHeight[4 * texel + 1]) / mean;
        clamped[4 * texel + 3] = 128 + mottling[texel] * MOTTLING_CONTRAST;
    }
    return far;
}
