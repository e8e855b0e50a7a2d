import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { gzipSync, zipSync } from "fflate";
import { writeExr as writeCompressedExr } from "hdrify/dist/exr/writeExr.js";
import jpeg from "jpeg-js";
import { deflateSync } from "node:zlib";
import { unpack } from "../../src/core/formats/archives/unpack.js";
import { readProjection } from "../../src/core/formats/sidecars/projection.js";
import { writeDted, writeTerragen } from "../formats/support/surveyFiles.js";
import { load, sequence } from "../formats/support/load.js";
import { pack, writeExr, writePng, writeTiff } from "../formats/support/write.js";
import { damagedBytes, outcomeOf, runs } from "./support.js";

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
    "pxr24.exr": compressedExr(5),
    "dwa.exr": compressedExr(8),
    "grid.asc": Buffer.from(`ncols 18\nnrows 18\ncellsize 5\n${samples.join(" ")}`),
    "N10E010.hgt": pack("Int16", samples, true),
    "grid.xyz": Buffer.from(samples.map((z, i) => `${500 + (i % 18)},${900 + Math.floor(i / 18)},${z}\n`).join("")),
    "tile.dt0": writeDted(grid),
    "land.ter": writeTerragen(grid),
    "float.raw": pack("Float32", samples),
    "levels.r16": pack("Uint16", samples),
    "float.r32": pack("Float32", samples),
};

async function expectSound(bytes, fileName, options = {}, header = undefined) {
    const read = await outcomeOf(() => load(bytes, fileName, options, header));
    if (read instanceof Error) return;
    const { heights, columns, rows, width, depth } = read;
    const isSized = heights.length === columns * rows && width > 0 && depth > 0 && width + depth < Infinity;
    expect(isSized && !heights.some((height) => Math.abs(height) === Infinity)).toBe(true);
}

test.each(Object.entries(FILES))("a damaged %s gives a sound grid or a TerrainError", async (fileName, file) => {
    await load(file, fileName);
    await fc.assert(
        fc.asyncProperty(damagedBytes(file), (bytes) => expectSound(bytes, fileName)),
        runs(50),
    );
});

test("so does a PNG of any shape, with valid checksums", async () => {
    const side = fc.constantFrom(0, 1, 2, 3, 9, 17, 16385, 2 ** 31);
    const shape = fc.record({
        claims: fc.tuple(side, side),
        depth: fc.constantFrom(0, 1, 2, 3, 4, 8, 16, 32),
        colourType: fc.nat(7),
        interlaced: fc.boolean(),
        pixels: fc.array(fc.nat(4), { maxLength: 600, size: "max" }).map((bytes) => deflateSync(Buffer.from(bytes))),
    });
    const write = (spec) => writePng({ columns: 1, rows: 1, samples: [0], chunks: { PLTE: sequence(24, (i) => i) }, ...spec });
    await fc.assert(
        fc.asyncProperty(shape, (spec) => expectSound(write(spec), "", { encoding: "red" })),
        runs(150),
    );
});

test("so does an ASCII grid with odd words in it", async () => {
    const words = "ncols 2 nrows 2 xllcorner 10 yllcorner 50 cellsize 0.001 nodata_value -1 1 2 3 4".split(" ");
    const odd = ["", "0", "-1", "1.5", "32769", "1e999", "1e-999", "1e300", "nan", "-", ",", "1e", "dx", "\0", "9".repeat(400)];
    const changes = fc.array(fc.tuple(fc.nat(words.length - 1), fc.constantFrom(...odd)), { maxLength: 3 });
    const write = (list) => list.reduce((all, [at, word]) => all.with(at, word), words).join("\n");
    await fc.assert(
        fc.asyncProperty(changes, (list) => expectSound(write(list), "grid.asc")),
        runs(150),
    );
});

test.each([
    ["ESRI", "ncols 18\nnrows 9\nnbands 2\nnbits 16\nlayout bip\nskipbytes 0\ntotalrowbytes 72\nxdim 5\nydim 5\n"],
    ["ENVI", "ENVI\nsamples = 18\nlines = 18\nbands = 1\ndata type = 2\nmap info = {UTM, 1, 1, 500, 900, 5, 5}\n"],
])("so does a BIL with a damaged %s header", async (_, header) => {
    const file = pack("Int16", samples);
    await load(file, "a.bil", {}, header);
    await fc.assert(
        fc.asyncProperty(damagedBytes(Buffer.from(header)), (text) =>
            expectSound(file, "a.bil", {}, Buffer.from(text).toString()),
        ),
        runs(100),
    );
});

test.each([
    ["zip", zipSync({ "a.r16": FILES["levels.r16"] }, { mtime: "2020-01-01" })],
    ["gzip", gzipSync(FILES["levels.r16"], { mtime: 0 })],
])("a damaged %s archive gives the file unchanged or a TerrainError", async (_, file) => {
    await fc.assert(
        fc.asyncProperty(damagedBytes(file), async (bytes) => {
            const read = await outcomeOf(() => unpack({ bytes, fileName: "a" }).heightmap.bytes);
            // Bytes whose signature is damaged are no archive, and come back as they are.
            if (!(read instanceof Error) && read !== bytes) expect(Buffer.from(read)).toEqual(FILES["levels.r16"]);
        }),
        runs(200),
    );
});

test("a damaged .prj gives a usable unit or none", async () => {
    const file = Buffer.from(
        'PROJCS["a",GEOGCS["b",UNIT["Degree",0.01745]],UNIT["Foot",0.3048]],VERTCS["c",UNIT["Foot",0.3048]]',
    );
    await fc.assert(
        fc.asyncProperty(damagedBytes(file), async (bytes) => {
            const { horizontal = { metres: 1 }, vertical } = readProjection(Buffer.from(bytes).toString(), "a.prj");
            expect(Math.abs(vertical) * (horizontal.metres ?? horizontal.degrees)).toBeGreaterThan(0);
        }),
        runs(100),
    );
});
