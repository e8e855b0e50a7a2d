// From a painted canvas to the bytes of two textures.
import { createEncodingTable, LIGHT_STEPS } from "./color.js";
import { blur, DESIGN_SIZE, type Field, mean, resize, sideOf } from "./field.js";

/** Brightness is evened out over a grid of this many cells a side, because large blotches show that a texture repeats. */
const EVEN_CELLS = 8;

/** Gains that remove blotches vary so slowly that a grid of this many a side needs no interpolation. */
const GAIN_CELLS = 64;

/** Writes sRGB albedo, with each channel evened out and scaled so that its mean in linear light is its entry in `targets`. */
export function encodeAlbedo(channels: Field[], targets: number[], bytes: Uint8Array): void {
    const size = sideOf(channels[0]);
    const cells = Math.min(size, GAIN_CELLS);
    const gains = channels.map((channel, index) => {
        const coarse = resize(channel, cells);
        const blotches = blur(coarse, EVEN_CELLS);
        const gain = (targets[index] * LIGHT_STEPS) / mean(coarse.map((light, i) => light / blotches[i]));
        return blotches.map((light) => gain / light);
    });
    const words = new Int32Array(bytes.buffer);
    for (let row = 0; row < size; row++) encodeRow(channels, gains, size, cells, row, words);
}

const ENCODED = createEncodingTable();

const byteOf = (light: number): number => ENCODED[Math.min(Math.max(light | 0, 0), LIGHT_STEPS - 1)];

function encodeRow(
    [red, green, blue]: Field[],
    gains: Field[],
    size: number,
    cells: number,
    row: number,
    words: Int32Array,
): void {
    const span = (size / cells) | 0;
    for (let cell = ((row / span) | 0) * cells, i = row * size; i < (row + 1) * size; cell++) {
        const redGain = gains[0][cell];
        const greenGain = gains[1][cell];
        const blueGain = gains[2][cell];
        for (const end = i + span; i < end; i++)
            words[i] = byteOf(red[i] * redGain) | (byteOf(green[i] * greenGain) << 8) | (byteOf(blue[i] * blueGain) << 16);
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
    const words = new Int32Array(height.length);
    const size = sideOf(height);
    const last = height.length - 1;
    const rate = (0.5 * relief * size) / DESIGN_SIZE;
    const roughest = (255 * roughness + 16) | 0;
    for (let i = 0; i <= last; i++) {
        const start = i & -size;
        const x = (height[start + ((i - 1) & (size - 1))] - height[start + ((i + 1) & (size - 1))]) * rate;
        const y = (height[(i - size) & last] - height[(i + size) & last]) * rate;
        const z = 127 / Math.sqrt(1 + x * x + y * y);
        const alpha = roughest - (albedoHeight[4 * i + 3] >> 3);
        words[i] = (128.5 + x * z) | ((128.5 + y * z) << 8) | ((128.5 + z) << 16) | (alpha << 24);
    }
    return new Uint8Array(words.buffer);
}
