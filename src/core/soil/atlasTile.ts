// One soil's place in the atlas. Its mips are made from it alone, so that no neighbour is ever mixed in (Pintér, GPU Pro 2).
import type { AtlasLayout } from "./atlasLayout.js";
import { createEncodingTable, decodeByte, LIGHT_STEPS } from "./builtIn/color.js";

/** Square RGBA images of one soil. */
export interface SoilTexels {
    /** sRGB albedo, and height in alpha. */
    albedoHeight: Uint8Array;
    /** The normal's x and y, along the columns and the rows, with 128 for 0. Alpha is roughness. */
    normalRoughness: Uint8Array;
}

/** Each level of a soil's two textures, gutters included. */
export interface AtlasTile {
    albedoHeight: Uint8Array[];
    /** Two channels for the normal; or four, with roughness in the third. */
    normal: Uint8Array[];
    /** Means over the tile: sRGB bytes, and 0 to 1. */
    color: [number, number, number];
    roughness: number;
}

export const LINEAR = Float32Array.from({ length: 256 }, (_, byte) => decodeByte(byte));
const ENCODED = createEncodingTable();
/** Every other byte of a word. */
const TWO_BYTES = 0x00ff00ff;

export function encodeLinear(light: number): number {
    return ENCODED[(light * (LIGHT_STEPS - 1) + 0.5) | 0];
}

export function buildAtlasTile(texels: SoilTexels, layout: AtlasLayout, withRoughness: boolean): AtlasTile {
    const albedo = mipChain(texels.albedoHeight, true);
    const normal = mipChain(texels.normalRoughness, false);
    const channels = withRoughness ? [0, 1, 3, 3] : [0, 1];
    const [red, green, blue] = albedo.at(-1)!;
    return {
        albedoHeight: albedo.slice(0, layout.levels).map((pixels, level) => addGutters(pixels, layout, level)),
        normal: normal.slice(0, layout.levels).map((pixels, level) => addGutters(pickChannels(pixels, channels), layout, level)),
        color: [red, green, blue],
        roughness: normal.at(-1)![3] / 255,
    };
}

/** Builds mip levels down to one texel. With `isColor`, the first three channels are averaged in linear light. */
function mipChain(pixels: Uint8Array, isColor: boolean): Uint8Array[] {
    const chain = [pixels];
    for (let size = Math.sqrt(pixels.length / 4) >> 1; size >= 1; size >>= 1) {
        const finer = chain.at(-1)!;
        const level = new Uint8Array(size * size * 4);
        const finerWords = new Int32Array(finer.buffer, finer.byteOffset, 4 * size * size);
        const words = new Int32Array(level.buffer);
        for (let row = 0; row < size; row++) {
            averageBytes(finerWords, words, size, row);
            if (isColor) averageLight(finer, level, size, row);
        }
        chain.push(level);
    }
    return chain;
}

/** Writes one row of a level. Each word is a texel, whose bytes are summed two at a time. */
function averageBytes(finer: Int32Array, level: Int32Array, size: number, row: number): void {
    for (let texel = row * size, end = texel + size, from = 4 * texel; texel < end; texel++, from += 2) {
        const a = finer[from];
        const b = finer[from + 1];
        const c = finer[from + 2 * size];
        const d = finer[from + 2 * size + 1];
        // Round halves up and down alternately, so that the mean does not drift.
        const rounding = 0x00010001 << (texel & 1);
        level[texel] = meanOfTwoBytes(a, b, c, d, rounding) | (meanOfTwoBytes(a >> 8, b >> 8, c >> 8, d >> 8, rounding) << 8);
    }
}

function meanOfTwoBytes(a: number, b: number, c: number, d: number, rounding: number): number {
    return (((a & TWO_BYTES) + (b & TWO_BYTES) + (c & TWO_BYTES) + (d & TWO_BYTES) + rounding) >> 2) & TWO_BYTES;
}

/** Writes the colours of one row of a level. */
function averageLight(finer: Uint8Array, level: Uint8Array, size: number, row: number): void {
    for (let at = 4 * row * size, end = at + 4 * size, from = 4 * at; at < end; at += 4, from += 8) {
        for (let channel = 0; channel < 3; channel++) {
            const a = from + channel;
            const c = a + 8 * size;
            level[at + channel] = encodeLinear(
                (LINEAR[finer[a]] + LINEAR[finer[a + 4]] + LINEAR[finer[c]] + LINEAR[finer[c + 4]]) / 4,
            );
        }
    }
}

/** A copy with only these channels, in this order. */
function pickChannels(pixels: Uint8Array, channels: number[]): Uint8Array {
    const step = channels.length;
    const result = new Uint8Array((pixels.length / 4) * step);
    channels.forEach((channel, first) => {
        for (let from = channel, to = first; to < result.length; from += 4, to += step) result[to] = pixels[from];
    });
    return result;
}

function addGutters(pixels: Uint8Array, layout: AtlasLayout, level: number): Uint8Array {
    const size = layout.tileSize >> level;
    const line = pixels.length / size;
    const side = (line / size) * (layout.gutterX >> level);
    const gutterY = layout.gutterY >> level;
    const result = new Uint8Array((line + 2 * side) * (size + 2 * gutterY));
    for (let row = -gutterY, at = side; row < size + gutterY; row++, at += line + 2 * side) {
        const start = (row & (size - 1)) * line;
        result.set(pixels.subarray(start, start + line), at);
        result.copyWithin(at - side, at + line - side, at + line);
        result.copyWithin(at + line, at, at + side);
    }
    return result;
}
