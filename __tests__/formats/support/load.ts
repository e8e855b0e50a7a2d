import { expect } from "@jest/globals";
import { decodeAsc } from "../../../src/core/formats/asc.js";
import { decodeBil } from "../../../src/core/formats/bil.js";
import { detectFormat } from "../../../src/core/formats/detect.js";
import { decodeDted } from "../../../src/core/formats/dted.js";
import { decodeExr } from "../../../src/core/formats/exr.js";
import { decodeGeoTiff } from "../../../src/core/formats/geotiff.js";
import { decodeHgt } from "../../../src/core/formats/hgt.js";
import { decodeJpeg } from "../../../src/core/formats/jpeg.js";
import { validateHeightmapOptions, type HeightmapOptions } from "../../../src/core/formats/options.js";
import { decodePng } from "../../../src/core/formats/png.js";
import { decodeRaw } from "../../../src/core/formats/raw.js";
import { decodeTerragen } from "../../../src/core/formats/terragen.js";
import { toHeightGrid } from "../../../src/core/formats/toHeightGrid.js";
import { decodeXyz } from "../../../src/core/formats/xyz.js";
import type { HeightGrid } from "../../../src/core/heightGrid.js";
import { TerrainError } from "../../../src/core/terrainError.js";

const DECODERS = {
    png: decodePng,
    jpeg: decodeJpeg,
    geotiff: decodeGeoTiff,
    exr: decodeExr,
    asc: decodeAsc,
    hgt: decodeHgt,
    raw: decodeRaw,
    xyz: decodeXyz,
    bil: decodeBil,
    dted: decodeDted,
    terragen: decodeTerragen,
};

/** Reads a file from an odd offset in a larger buffer, as Node hands bytes over, and checks that they stay unchanged. `header` is a .hdr file's text. */
export async function load(
    file: Uint8Array | string,
    fileName = "",
    options: HeightmapOptions = {},
    header?: string,
): Promise<HeightGrid> {
    const original = Buffer.from(file);
    const bytes = new Uint8Array(original.length + 8).subarray(3, 3 + original.length);
    bytes.set(original);
    validateHeightmapOptions(options);
    const decode = DECODERS[detectFormat(bytes, fileName, options, header !== undefined)];
    const grid = toHeightGrid(await decode(bytes, fileName, options, header), options);
    expect(original.equals(bytes)).toBe(true);
    return grid;
}

export async function heightsOf(...input: Parameters<typeof load>): Promise<number[]> {
    return [...(await load(...input)).heights];
}

/** The message of the `TerrainError` with which the file is refused. */
export async function refusal(...input: Parameters<typeof load>): Promise<string> {
    const error: unknown = await load(...input).then(
        () => "it loaded",
        (reason: unknown) => reason,
    );
    expect(error).toBeInstanceOf(TerrainError);
    return (error as TerrainError).message;
}

export function sequence(length: number, value: (index: number) => number): number[] {
    return Array.from({ length }, (_, index) => value(index));
}
