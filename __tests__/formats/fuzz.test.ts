import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { writeExr as writeCompressedExr } from "hdrify/dist/exr/writeExr.js";
import jpeg from "jpeg-js";
import { TerrainError } from "../../src/core/terrainError.js";
import { load, sequence } from "./support/load.js";
import { pack, writeExr, writePng, writeTiff } from "./support/write.js";

const samples = sequence(18 * 18, (i) => (i * 7) % 16);
const grid = { columns: 18, rows: 18, samples };
const rgba = { width: 18, height: 18, data: samples.flatMap((value) => [value, value, value, 1]) };
const compressedExr = (compression: number): Uint8Array =>
    writeCompressedExr({ ...rgba, data: Float32Array.from(rgba.data), linearColorSpace: "linear-rec709" }, { compression });

const FILES: Record<string, Uint8Array> = {
    "grey.png": writePng({ ...grid, depth: 16 }),
    "packed.png": writePng({ ...grid, depth: 4, interlaced: true }),
    "grey.jpg": jpeg.encode(rgba, 90).data,
    "lzw.tif": writeTiff({ ...grid, compression: "lzw", predictor: true, tile: 16, cell: [1, 1], geoKeys: { 1024: 1 } }),
    "deflate.tif": writeTiff({ ...grid, type: "Float32", compression: "deflate", bigTiff: true, rowsPerStrip: 5 }),
    "zstd.tif": writeTiff({ ...grid, compression: "zstd", rowsPerStrip: 1 }),
    "tiled.exr": writeExr({ ...grid, channels: { Y: samples }, tile: 8 }),
    "zip.exr": compressedExr(3),
    "piz.exr": compressedExr(4),
    "grid.asc": Buffer.from(`ncols 18\nnrows 18\ncellsize 5\n${samples.join(" ")}`),
    "N10E010.hgt": pack("Int16", samples, true),
    "float.r32": pack("Float32", samples),
};

test.each(Object.entries(FILES))("a damaged %s gives a sound grid or a TerrainError", async (fileName, file) => {
    await load(file, fileName);
    const place = fc.integer({ min: 0, max: file.length - 1 });
    const edits = fc.array(fc.tuple(place, fc.nat(255)), { maxLength: 4 });
    await fc.assert(
        fc.asyncProperty(edits, fc.option(place, { freq: 2, nil: undefined }), async (changes, cut) => {
            const bytes = Uint8Array.from(file);
            for (const [at, value] of changes) bytes[at] = value;
            await load(bytes.subarray(0, cut), fileName).then(
                ({ heights, columns, rows, width, depth }) => {
                    expect(heights.length).toBe(columns * rows);
                    expect(heights.some((height) => Math.abs(height) === Infinity)).toBe(false);
                    expect(width > 0 && depth > 0 && width + depth < Infinity).toBe(true);
                },
                (error: unknown) => expect(error).toBeInstanceOf(TerrainError),
            );
        }),
        { seed: 7, numRuns: 200 },
    );
});
