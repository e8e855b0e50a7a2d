// The files read here are 20 × 6 samples of `HEIGHTS`, written by GDAL 3.6.
import { expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { defaultRulesFor } from "../../src/core/soil/defaultRules.js";
import { readHeightmapAsync } from "../../src/sources/readHeightmap.js";
import { heightsOf, refusal, sequence } from "./support/load.js";
import { writeExr, writePng, writeTiff } from "./support/write.js";

const HEIGHTS = sequence(120, (i) => (i % 20 < 16 && ((i % 20) + Math.floor(i / 20)) % 5 !== 0 ? 100 + i : NaN));
const picture = (name) => readFileSync(`__tests__/formats/pictures/${name}`);

test.each(["lerc", "lercDeflate", "lercZstd", "lercAlpha", "halfFloats", "doublesPredictor2"])("%s.tif", async (name) => {
    expect(await heightsOf(picture(`${name}.tif`))).toEqual(HEIGHTS);
});

test.each([{ rowsPerStrip: 2 }, { tile: 16, compression: "lzw", bigEndian: true }])("a 12-bit TIFF, %j", async (layout) => {
    const samples = sequence(19 * 5, (i) => 43 * i);
    const file = writeTiff({ columns: 19, rows: 5, samples, type: "Uint16", bits: 12, ...layout });
    expect(await heightsOf(file, "", { maxHeight: 4095 })).toEqual(samples);
});

/** WebP's decoder runs only in its worker, into which its WebAssembly is bundled. */
async function readWebp(bytes, options) {
    const lifetime = new AbortController();
    const context = { signal: lifetime.signal, onProgress() {}, isRightHanded: true };
    const { grid } = await readHeightmapAsync(bytes, options, context).finally(() => lifetime.abort());
    return [...grid.samples.heights];
}

test("lossless WebP holds Terrarium exactly, with its holes", async () => {
    expect(await readWebp(picture("terrarium.webp"), { encoding: "terrarium" })).toEqual(HEIGHTS);
    await expect(readWebp(picture("terrarium.webp").subarray(0, -20), {})).rejects.toThrow(/WebP data is truncated/);
});

test("lossy WebP is read as grey, and refused as Terrarium", async () => {
    const heights = await readWebp(picture("lossyGrey.webp"), { maxHeight: 255 });
    expect(heights).toEqual(HEIGHTS.map((height) => (Number.isNaN(height) ? NaN : expect.closeTo(height, -1))));
    await expect(readWebp(picture("lossyGrey.webp"), { encoding: "terrarium" })).rejects.toThrow(/lossy WebP.*lossless/);
});

test("a PNG whose red and blue stray by a level is grey", async () => {
    const write = (stray) =>
        writePng({ columns: 2, rows: 2, colourType: 2, samples: [9, 9, 9, 5 + stray, 5, 4, 7, 7, 8, 0, 0, 0] });
    expect(await heightsOf(write(1), "", { maxHeight: 255 })).toEqual([9, 5, 7, 0]);
    expect(await refusal(write(3))).toMatch(/colour image/);
});

test.each([
    [16, /a multi-part EXR.*`oiiotool "a.exr" --subimage 0 /],
    [8, /a deep EXR.*`oiiotool "a.exr" --ch 0,A=1 --flatten /],
])("an EXR with flag %i is refused as what it is", async (flag, message) => {
    const file = writeExr({ columns: 2, rows: 2, channels: { Y: [1, 2, 3, 4] } });
    file[5] = flag;
    expect(await refusal(file, "a.exr")).toMatch(message);
});

test("the default soil rules stay within their limits for any range of heights", () => {
    const blends = defaultRulesFor([1, 1e10, 1e10]).map((rule) => rule.blend?.height ?? 0);
    expect(Math.max(...blends)).toBeLessThanOrEqual(1e6);
});
