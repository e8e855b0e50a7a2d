// The two textures that the dome shapes its clouds from. Each holds a height in red, and that height's slopes in green and blue,
// so that one read gives both a shape and its lighting.
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { ease } from "../../core/generation/arithmetic.js";
import { yieldAsync } from "../../core/yieldAsync.js";
import { cloudFieldAt } from "../weather/cloudField.js";

export const FIELD_TEXELS = 512;
const DETAIL_TEXELS = 256;
/** The span of the cloud field that a byte holds. */
export const FIELD_SPAN = 8;
/** Both textures, with their mips. */
export const CLOUD_TEXTURE_BYTES = Math.round((16 / 3) * (FIELD_TEXELS ** 2 + DETAIL_TEXELS ** 2));
/** Texels that one task computes, in a few milliseconds. */
const TEXELS_PER_TASK = 8192;

type Pattern = (x: number, y: number) => number;

/** A number from 0 to 1 for a corner of a grid that repeats after `cells`. */
function hash(column: number, row: number, cells: number): number {
    let bits = Math.imul((column + cells) % cells, 0x27d4eb2d) ^ Math.imul(((row + cells) % cells) + 131 * cells, 0x165667b1);
    bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** Worley's cellular noise, as round lumps with creases between them. */
function lumps(x: number, y: number, cells: number): number {
    const column = Math.floor(x * cells);
    const row = Math.floor(y * cells);
    let nearest = 1;
    for (let otherRow = row - 1; otherRow <= row + 1; otherRow++) {
        for (let otherColumn = column - 1; otherColumn <= column + 1; otherColumn++) {
            const random = hash(otherColumn, otherRow, cells);
            const across = otherColumn + random - x * cells;
            const along = otherRow + ((random * 1024) % 1) - y * cells;
            nearest = Math.min(nearest, across * across + along * along);
        }
    }
    return 0.22 - nearest;
}

/** Smooth value noise, from -0.5 to 0.5. */
function swell(x: number, y: number, cells: number): number {
    const column = Math.floor(x * cells);
    const row = Math.floor(y * cells);
    const across = ease(x * cells - column);
    const along = ease(y * cells - row);
    const first = hash(column, row, cells) * (1 - across) + hash(column + 1, row, cells) * across;
    const second = hash(column, row + 1, cells) * (1 - across) + hash(column + 1, row + 1, cells) * across;
    return first * (1 - along) + second * along - 0.5;
}

const field: Pattern = (x, y) => 0.5 + cloudFieldAt(x, y) / FIELD_SPAN;
const billows: Pattern = (x, y) =>
    0.5 + 0.6 * lumps(x, y, 6) + 0.36 * lumps(x, y, 13) + 0.2 * lumps(x, y, 29) + 0.1 * lumps(x, y, 59);
const wisps: Pattern = (x, y) =>
    0.5 +
    0.55 * swell(x, y, 5) +
    0.35 * swell(x, y, 11) +
    0.22 * swell(x, y, 23) +
    0.14 * swell(x, y, 47) +
    0.09 * swell(x, y, 97);

/** Samples a pattern at the centres of a texture's texels. */
async function sampleAsync(pattern: Pattern, size: number): Promise<Float32Array> {
    const values = new Float32Array(size * size);
    for (let texel = 0; texel < values.length; texel++) {
        if (texel % TEXELS_PER_TASK === 0) await yieldAsync();
        values[texel] = pattern(((texel % size) + 0.5) / size, (Math.floor(texel / size) + 0.5) / size);
    }
    return values;
}

function pack(heights: Float32Array, alphas: Float32Array, size: number, slopeScale: number): Uint8Array {
    const bytes = new Uint8ClampedArray(4 * size * size);
    const heightAt = (column: number, row: number): number => heights[(row & (size - 1)) * size + (column & (size - 1))];
    for (let row = 0; row < size; row++) {
        for (let column = 0; column < size; column++) {
            const texel = row * size + column;
            bytes[4 * texel] = 255 * heights[texel];
            bytes[4 * texel + 1] = 127.5 + 255 * slopeScale * (heightAt(column + 1, row) - heightAt(column - 1, row));
            bytes[4 * texel + 2] = 127.5 + 255 * slopeScale * (heightAt(column, row + 1) - heightAt(column, row - 1));
            bytes[4 * texel + 3] = 255 * alphas[texel];
        }
    }
    return new Uint8Array(bytes.buffer);
}

export interface CloudImages {
    /** Where the clouds are. */
    field: Uint8Array;
    /** The lumps on their sides, and in alpha the wisps of the high clouds. */
    detail: Uint8Array;
}

export async function paintCloudsAsync(): Promise<CloudImages> {
    const fieldHeights = await sampleAsync(field, FIELD_TEXELS);
    const billowHeights = await sampleAsync(billows, DETAIL_TEXELS);
    const wispHeights = await sampleAsync(wisps, DETAIL_TEXELS);
    return {
        field: pack(fieldHeights, fieldHeights, FIELD_TEXELS, 3),
        detail: pack(billowHeights, wispHeights, DETAIL_TEXELS, 2.5),
    };
}

export function createCloudTexture(name: string, bytes: Uint8Array, scene: Scene): RawTexture {
    const size = Math.sqrt(bytes.length / 4);
    const texture = RawTexture.CreateRGBATexture(bytes, size, size, scene, true, false, Constants.TEXTURE_TRILINEAR_SAMPLINGMODE);
    texture.name = name;
    texture.wrapU = Constants.TEXTURE_WRAP_ADDRESSMODE;
    texture.wrapV = Constants.TEXTURE_WRAP_ADDRESSMODE;
    return texture;
}
