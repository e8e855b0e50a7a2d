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

/** Resizes and packs a soil's images. Rows are flipped to run upwards, so that pictures stand upright on cliffs. */
export function packSoil({ albedo, normal, height, roughness, invertNormalY }: SoilImages, size: number): SoilTexels {
    const plain = (): Uint8Array => new Uint8Array(size * size * 4).fill(128);
    const { albedoHeight, normalRoughness } = "data" in albedo ? { albedoHeight: plain(), normalRoughness: plain() } : albedo;
    const put = (target: Uint8Array, channel: number, values: Float32Array, encode: (value: number) => number): void =>
        values.forEach((value, texel) => {
            target[4 * texel + channel] = encode(value);
        });
    if ("data" in albedo)
        for (let channel = 0; channel < 3; channel++)
            put(albedoHeight, channel, resized(albedo, channel, size, LINEAR), encodeLinear);
    if (height) put(albedoHeight, 3, resized(height, 0, size), Math.round);
    if (normal) put(normalRoughness, 0, resized(normal, 0, size), Math.round);
    if (normal)
        put(normalRoughness, 1, resized(normal, 1, size), (value) =>
            Math.round(invertNormalY ? Math.min(256 - value, 255) : value),
        );
    if (typeof roughness === "number") put(normalRoughness, 3, new Float32Array(size * size).fill(255 * roughness), Math.round);
    else if (roughness) put(normalRoughness, 3, resized(roughness, 0, size), Math.round);
    return { albedoHeight, normalRoughness };
}

/** A square RGBA texture at a larger size. */
export function enlarged(data: Uint8Array, size: number): Uint8Array {
    const side = Math.sqrt(data.length / 4);
    const result = new Uint8Array(size * size * 4);
    for (let channel = 0; channel < 4; channel++) {
        resized({ data, columns: side, rows: side }, channel, size).forEach((value, texel) => {
            result[4 * texel + channel] = value + 0.5;
        });
    }
    reverseRows(result, size);
    return result;
}

const AS_STORED = Float32Array.from({ length: 256 }, (_, byte) => byte);

function resized({ data, columns, rows }: RgbaImage, channel: number, size: number, decoded = AS_STORED): Float32Array {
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
