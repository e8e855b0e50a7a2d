import { reverseRows } from "../reverseRows.js";
import { encodeLinear, LINEAR, type SoilTexels } from "./atlasTile.js";

/** RGBA bytes, top row first. */
export interface RgbaImage {
    data: Uint8Array;
    columns: number;
    rows: number;
}

/** A soil's images, each of any size. A missing one gets a neutral value, or keeps that of the built-in soil. */
export interface SoilImages {
    albedo: RgbaImage | SoilTexels;
    normal?: RgbaImage;
    height?: RgbaImage;
    roughness?: RgbaImage | number;
    invertNormalY: boolean;
}

/** How a channel's bytes become values that can be averaged, and back. */
interface Coding {
    decoded: Float32Array;
    encode(value: number): number;
}

const AS_STORED: Coding = { decoded: new Float32Array(256).map((_, byte) => byte), encode: Math.round };
const AS_LIGHT: Coding = { decoded: LINEAR, encode: encodeLinear };

/** Resizes and packs a soil's images. Rows are flipped to run upwards, so that pictures stand upright on cliffs. */
export function packSoil({ albedo, normal, height, roughness, invertNormalY }: SoilImages, size: number): SoilTexels {
    const plain = (): Uint8Array => new Uint8Array(size * size * 4).fill(128);
    const { albedoHeight, normalRoughness } = "data" in albedo ? { albedoHeight: plain(), normalRoughness: plain() } : albedo;
    if ("data" in albedo) {
        for (let channel = 0; channel < 3; channel++) copyChannel(albedo, channel, albedoHeight, channel, AS_LIGHT);
    }
    if (height) copyChannel(height, 0, albedoHeight, 3, AS_STORED);
    if (normal) {
        copyChannel(normal, 0, normalRoughness, 0, AS_STORED);
        copyChannel(normal, 1, normalRoughness, 1, AS_STORED);
        if (invertNormalY) mapChannel(normalRoughness, 1, (value) => Math.min(256 - value, 255));
    }
    if (typeof roughness === "number") mapChannel(normalRoughness, 3, () => Math.round(255 * roughness));
    else if (roughness) copyChannel(roughness, 0, normalRoughness, 3, AS_STORED);
    return { albedoHeight, normalRoughness };
}

/** A square RGBA texture at a larger size. */
export function enlarged(data: Uint8Array, size: number): Uint8Array {
    const side = Math.sqrt(data.length / 4);
    const result = new Uint8Array(size * size * 4);
    for (let channel = 0; channel < 4; channel++)
        copyChannel({ data, columns: side, rows: side }, channel, result, channel, AS_STORED);
    reverseRows(result, size);
    return result;
}

function mapChannel(pixels: Uint8Array, channel: number, change: (value: number) => number): void {
    const changed = new Uint8Array(256).map((_, value) => change(value));
    for (let at = channel; at < pixels.length; at += 4) pixels[at] = changed[pixels[at]];
}

/** Writes a channel of an image, upside down, into one of a square texture. */
function copyChannel(image: RgbaImage, channel: number, texture: Uint8Array, into: number, { decoded, encode }: Coding): void {
    const size = Math.sqrt(texture.length / 4);
    if (image.columns !== size || image.rows !== size) {
        const values = resized(image, channel, size, decoded);
        for (let texel = 0; texel < values.length; texel++) texture[4 * texel + into] = encode(values[texel]);
        return;
    }
    const { data } = image;
    const line = 4 * size;
    for (let to = into, start = data.length - line + channel; start >= 0; start -= line) {
        for (let from = start; from < start + line; from += 4, to += 4) texture[to] = data[from];
    }
}

function resized({ data, columns, rows }: RgbaImage, channel: number, size: number, decoded: Float32Array): Float32Array {
    const across = new Float32Array(size * rows);
    filterTaps(columns, size).forEach(({ indices, weights }, column) => {
        for (let row = 0; row < rows; row++) {
            let sum = 0;
            for (let tap = 0; tap < indices.length; tap++)
                sum += weights[tap] * decoded[data[4 * (row * columns + indices[tap]) + channel]];
            across[row * size + column] = sum;
        }
    });
    const result = new Float32Array(size * size);
    filterTaps(rows, size).forEach(({ indices, weights }, row) => {
        for (let tap = 0; tap < indices.length; tap++) {
            for (let column = 0; column < size; column++)
                result[(size - 1 - row) * size + column] += weights[tap] * across[indices[tap] * size + column];
        }
    });
    return result;
}

/** A filter that wraps round, as the tile does: bilinear when enlarging, and an average when shrinking. */
function filterTaps(from: number, to: number): { indices: number[]; weights: number[] }[] {
    const radius = Math.max(1, (0.5 * from) / to + 0.5);
    return Array.from({ length: to }, (_, index) => {
        const centre = ((index + 0.5) * from) / to - 0.5;
        const first = Math.floor(centre - radius) + 1;
        const sources = Array.from({ length: Math.ceil(centre + radius) - first }, (_, tap) => first + tap);
        const weights = sources.map((source) => Math.min(1, radius - Math.abs(source - centre)));
        const total = weights.reduce((sum, weight) => sum + weight);
        return { indices: sources.map((source) => (source + from) % from), weights: weights.map((weight) => weight / total) };
    });
}
