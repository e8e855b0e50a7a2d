// From a painted canvas to the bytes of two textures.
import { createEncodingTable, LIGHT_STEPS } from "./color.js";
import { blur, DESIGN_SIZE, type Field, mean, resize, sideOf } from "./field.js";

/** Brightness is evened out over a grid of this many cells a side, because large blotches show that a texture repeats. */
const EVEN_CELLS = 8;

/** Gains that remove blotches vary so slowly that a grid of this many a side needs no interpolation. */
const GAIN_CELLS = 64;

/** Writes one channel of sRGB albedo, evened out and scaled so that its mean in linear light is `target`. */
export function encodeAlbedo(channel: Field, target: number, bytes: Uint8Array, offset: number): void {
    const size = sideOf(channel);
    const cells = Math.min(size, GAIN_CELLS);
    const coarse = resize(channel, cells);
    const blotches = blur(coarse, EVEN_CELLS);
    const gain = (target * LIGHT_STEPS) / mean(coarse.map((light, i) => light / blotches[i]));
    const gains = blotches.map((light) => gain / light);
    applyGains(channel, gains, createEncodingTable(), bytes.subarray(offset));
}

function applyGains(channel: Field, gains: Field, table: Uint8Array, bytes: Uint8Array): void {
    const size = sideOf(channel);
    const cells = sideOf(gains);
    const shift = Math.log2(size / cells) | 0;
    const brightest = table.length - 1;
    for (let row = 0, i = 0; row < size; row++) {
        const start = (row >> shift) * cells;
        for (let column = 0; column < size; column++, i++) {
            const step = (channel[i] * gains[start + (column >> shift)]) | 0;
            bytes[i << 2] = table[step < 0 ? 0 : step < brightest ? step : brightest];
        }
    }
}

/** The mean distance of a field from `middle`. */
function spread(field: Field, middle: number): number {
    let sum = 0;
    for (let i = 0; i < field.length; i++) sum += Math.abs(field[i] - middle);
    return sum / field.length;
}

/**
 * Writes heights into alpha, with a mean near 128 and the same spread for every soil, so that no soil dominates height blending.
 */
export function encodeHeight(height: Field, bytes: Uint8Array): void {
    const middle = mean(height);
    const rate = 0.5 / spread(height, middle);
    for (let i = 0; i < height.length; i++) {
        const rise = (height[i] - middle) * rate;
        bytes[4 * i + 3] = (128 + (127 * rise) / Math.sqrt(0.6 + rise * rise)) | 0;
    }
}

/** Normals from the slope of `height` times `relief`, and in alpha a `roughness` (0 to 1) that falls a little on crests. */
export function encodeNormals(height: Field, relief: number, roughness: number, albedoHeight: Uint8Array): Uint8Array {
    const bytes = new Uint8Array(height.length * 4);
    const size = sideOf(height);
    const last = height.length - 1;
    const rate = (0.5 * relief * size) / DESIGN_SIZE;
    for (let i = 0; i <= last; i++) {
        const start = i & -size;
        const x = (height[start + ((i - 1) & (size - 1))] - height[start + ((i + 1) & (size - 1))]) * rate;
        const y = (height[(i - size) & last] - height[(i + size) & last]) * rate;
        const z = 127 / Math.sqrt(1 + x * x + y * y);
        bytes[4 * i] = 128.5 + x * z;
        bytes[4 * i + 1] = 128.5 + y * z;
        bytes[4 * i + 2] = 128.5 + z;
        bytes[4 * i + 3] = 255 * roughness + 16 - (albedoHeight[4 * i + 3] >> 3);
    }
    return bytes;
}
