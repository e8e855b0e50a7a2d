// From a picture to the bytes of two textures, with mips that neither thin nor darken foliage.
import type { Cell } from "../atlasLayout.js";
import { TEXEL, type Picture } from "./picture.js";

/** RGBA bytes for each mip level, from the largest. */
export interface MipChain {
    width: number;
    height: number;
    levels: Uint8Array[];
}

export interface PaintedTextures {
    /** sRGB colour, and in alpha the cover, which is to be tested against a half. */
    albedo: MipChain;
    normals: MipChain;
}

/** A cell of fewer texels a side is mixed with its neighbours by the filter, and is left solid. */
const SMALLEST_CELL = 4;

/** `cutOuts` are the cells that have gaps. The normals leave out the first `skipped` levels, to save memory. */
export function encodeTextures(picture: Picture, cutOuts: readonly Cell[], skipped: number): PaintedTextures {
    const pictures = [picture];
    for (let last = picture; last.width * last.height > 1; last = pictures[pictures.length - 1]) pictures.push(last.halve());
    const colors: Uint8Array[] = [];
    for (let level = pictures.length - 1; level >= 0; level--) colors[level] = encodeColors(pictures[level], colors[level + 1]);
    for (const cell of cutOuts) keepCoverage(pictures, colors, cell);
    const { width, height } = picture;
    return {
        albedo: { width, height, levels: colors },
        normals: { width: width >> skipped, height: height >> skipped, levels: pictures.slice(skipped).map(encodeNormals) },
    };
}

/** An empty texel takes its colour from the `coarser` level, or the filter would give every leaf a dark edge. */
function encodeColors({ width, height, texels }: Picture, coarser: Uint8Array | undefined): Uint8Array {
    const bytes = new Uint8ClampedArray(4 * width * height);
    for (let y = 0; y < height; y++) {
        for (let x = 0; x < width; x++) {
            const index = y * width + x;
            const cover = texels[index * TEXEL.size + TEXEL.cover];
            const parent = 4 * ((y >> 1) * (width >> 1) + (x >> 1));
            for (let channel = 0; channel < 3; channel++)
                bytes[4 * index + channel] =
                    cover > 0.01 ? texels[index * TEXEL.size + channel] / cover : coarser![parent + channel];
            bytes[4 * index + 3] = 255 * cover;
        }
    }
    return new Uint8Array(bytes.buffer);
}

function encodeNormals({ width, height, texels }: Picture): Uint8Array {
    const bytes = new Uint8Array(4 * width * height);
    for (let index = 0; index < width * height; index++) {
        const at = index * TEXEL.size;
        const cover = Math.max(texels[at + TEXEL.cover], 0.01);
        const x = texels[at + TEXEL.leanX] / cover;
        const y = texels[at + TEXEL.leanY] / cover;
        const z = 127 / Math.sqrt(1 + x * x + y * y);
        bytes[4 * index] = 128 + x * z;
        bytes[4 * index + 1] = 128 + y * z;
        bytes[4 * index + 2] = 128 + z;
        bytes[4 * index + 3] = 255;
    }
    return bytes;
}

/**
 * Scales a cell's alpha at each level, so that the same share of it passes the test: Castaño, "Computing Alpha Mipmaps" (2010).
 */
function keepCoverage(pictures: Picture[], colors: Uint8Array[], cell: Cell): void {
    let share = 0;
    colors.forEach((bytes, level) => {
        const size = Math.max(cell.size >> level, 1);
        const first = (cell.top >> level) * pictures[level].width + (cell.left >> level);
        const alphaAt = (index: number): number =>
            4 * (first + Math.floor(index / size) * pictures[level].width + (index % size)) + 3;
        const counts = new Uint32Array(256);
        for (let index = 0; index < size * size; index++) counts[bytes[alphaAt(index)]]++;
        if (level === 0) share = counts.reduce((sum, count, alpha) => sum + (count * alpha) / 255, 0) / (size * size);
        let threshold = 255;
        for (let passed = counts[255]; threshold > 1 && passed < share * size * size; passed += counts[threshold]) threshold--;
        // The filter flattens peaks, so the smaller levels need a little more.
        const gain = (level === 0 ? 128 : 136) / threshold;
        for (let index = 0; index < size * size; index++)
            bytes[alphaAt(index)] = size < SMALLEST_CELL ? 255 : Math.min(bytes[alphaAt(index)] * gain, 255);
    });
}
