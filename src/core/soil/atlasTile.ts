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

export function encodeLinear(light: number): number {
    return ENCODED[Math.round(light * (LIGHT_STEPS - 1))];
}

export function buildAtlasTile(texels: SoilTexels, layout: AtlasLayout, withRoughness: boolean): AtlasTile {
    const albedo = mipChain(texels.albedoHeight, true);
    const normal = mipChain(texels.normalRoughness, false);
    const withGutters = (chain: Uint8Array[], channels: number[]): Uint8Array[] =>
        chain.slice(0, layout.levels).map((pixels, level) => addGutters(pixels, layout, level, channels));
    const [red, green, blue] = albedo.at(-1)!;
    return {
        albedoHeight: withGutters(albedo, [0, 1, 2, 3]),
        normal: withGutters(normal, withRoughness ? [0, 1, 3, 3] : [0, 1]),
        color: [red, green, blue],
        roughness: normal.at(-1)![3] / 255,
    };
}

/** Builds mip levels down to one texel. With `isColor`, the first three channels are averaged in linear light. */
function mipChain(pixels: Uint8Array, isColor: boolean): Uint8Array[] {
    const chain = [pixels];
    for (let size = Math.sqrt(pixels.length / 4) / 2; size >= 1; size /= 2) {
        const finer = chain.at(-1)!;
        const level = new Uint8Array(size * size * 4);
        for (let at = 0; at < level.length; at++) {
            const texel = at >> 2;
            const a = 8 * (texel + size * Math.floor(texel / size)) + (at & 3);
            const c = a + 8 * size;
            if (isColor && (at & 3) < 3) {
                level[at] = encodeLinear((LINEAR[finer[a]] + LINEAR[finer[a + 4]] + LINEAR[finer[c]] + LINEAR[finer[c + 4]]) / 4);
            } else {
                // Round halves up and down alternately, so that the mean does not drift.
                level[at] = (finer[a] + finer[a + 4] + finer[c] + finer[c + 4] + 1 + (texel & 1)) >> 2;
            }
        }
        chain.push(level);
    }
    return chain;
}

function addGutters(pixels: Uint8Array, layout: AtlasLayout, level: number, channels: number[]): Uint8Array {
    const size = layout.tileSize >> level;
    const gutterX = layout.gutterX >> level;
    const gutterY = layout.gutterY >> level;
    const result = new Uint8Array((size + 2 * gutterX) * (size + 2 * gutterY) * channels.length);
    for (let row = -gutterY, at = 0; row < size + gutterY; row++) {
        for (let column = -gutterX; column < size + gutterX; column++) {
            const from = 4 * ((row & (size - 1)) * size + (column & (size - 1)));
            for (let channel = 0; channel < channels.length; channel++) result[at++] = pixels[from + channels[channel]];
        }
    }
    return result;
}
