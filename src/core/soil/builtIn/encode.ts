// From a painted canvas to the bytes of two textures.
import { createEncodingTable, LIGHT_STEPS } from "./color.js";
import { DESIGN_SIZE, type Field, mean, resize, sideOf } from "./field.js";

/** Blotches wider than a cell of this grid are removed: they are what shows that a texture repeats. */
const EVEN_CELLS = 4;

/** For each texel, the gain that brings its neighbourhood to a mean of 1. */
function evenOut(channel: Field): void {
    const gains = resize(resize(channel, EVEN_CELLS), sideOf(channel));
    for (let i = 0; i < channel.length; i++) channel[i] /= gains[i];
}

/** Writes one channel of sRGB albedo, scaled so that its mean in linear light is `target`. Changes `channel`. */
export function encodeAlbedo(channel: Field, target: number, bytes: Uint8Array, offset: number): void {
    const table = createEncodingTable();
    evenOut(channel);
    const gain = (target / mean(channel)) * LIGHT_STEPS;
    for (let i = 0; i < channel.length; i++) {
        const step = (channel[i] * gain) | 0;
        bytes[4 * i + offset] = table[step < 0 ? 0 : step < LIGHT_STEPS ? step : LIGHT_STEPS - 1];
    }
}

/** Writes heights into alpha with a mean near 128, and the same spread for every soil, so that none wins every blend. */
export function encodeHeight(height: Field, bytes: Uint8Array): void {
    const middle = mean(height);
    let spread = 0;
    for (let i = 0; i < height.length; i++) spread += Math.abs(height[i] - middle);
    const rate = (0.4 * height.length) / spread;
    for (let i = 0; i < height.length; i++) {
        const rise = (height[i] - middle) * rate;
        bytes[4 * i + 3] = 128 + (127 * rise) / Math.sqrt(0.6 + rise * rise);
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
