import { paintDetail } from "./detail.js";
import { fractalNoise, resize } from "./field.js";
import { paintSoil } from "./paintSoil.js";
import { paintingSize } from "./size.js";

/** Bytes for each unit of noise, which is about one deviation. */
const MOTTLING_CONTRAST = 30;

/** Tiling textures with a mean of 128 that stand in for detail which pages and soils are too coarse to hold. */
export interface Grain {
    size: number;
    /** RGBA, for tens of metres: the lean of crags along columns and rows, their shade, and the mottling of plants. */
    far: Uint8Array;
    /** Grey, of half the size, for half a metre. */
    close: Uint8Array;
}

export function paintGrain(size: number): Grain {
    const { albedoHeight, normalRoughness: far } = paintSoil("rock", size);
    const mottling = resize(fractalNoise(paintingSize(size), { columns: 16, gain: 0.95 }, 21), size);
    const mean = albedoHeight.reduce((sum, value, at) => (at % 4 === 1 ? sum + value : sum), 0) / mottling.length;
    const clamped = new Uint8ClampedArray(far.buffer);
    for (let texel = 0; texel < mottling.length; texel++) {
        clamped[4 * texel + 2] = (128 * albedoHeight[4 * texel + 1]) / mean;
        clamped[4 * texel + 3] = 128 + mottling[texel] * MOTTLING_CONTRAST;
    }
    return { size, far, close: paintDetail(size / 2) };
}
