import { describe, expect, test } from "@jest/globals";
import { heightsOf, refusal, sequence } from "./support/load.js";
import { writeExr, writePng, writeTiff, type TiffSpec } from "./support/write.js";

const [SUBFILE_TYPE, EXTRA_SAMPLES, NO_DATA] = [254, 338, 42113];
const SIZE = { columns: 3, rows: 2 };
const LEVELS = [10, 20, 30, 40, 50, 60];
const ONE_HOLE = [10, NaN, 30, 40, 50, 60];
const AS_STORED = { maxHeight: 255 };
const withAlpha = (alpha, pixel = (level) => [level]) => LEVELS.flatMap((level, i) => [...pixel(level), alpha[i]]);
const terrarium = (level) => [128, level, 0];

describe("a TIFF's mask", () => {
    const size = { columns: 21, rows: 18 };
    const samples = sequence(21 * 18, (i) => i);
    const isKept = samples.map((i) => Number(i % 7 > 1));
    const expected = samples.map((height, i) => (isKept[i] ? height : NaN));
    const image: TiffSpec = { ...size, samples, cell: [5, 5] };
    const mask: TiffSpec = { ...size, samples: isKept, type: "Uint8", bits: 1, tags: { [SUBFILE_TYPE]: ["Uint32", [4]] } };
    const small = (flags, next): TiffSpec => ({ ...SIZE, samples: LEVELS, tags: { [SUBFILE_TYPE]: ["Uint32", [flags]] }, next });

    test.each<[string, Partial<TiffSpec>]>([
        ["in strips", { next: { ...mask, rowsPerStrip: 4 } }],
        ["in tiles, compressed otherwise", { compression: "lzw", next: { ...mask, tile: 16, compression: "deflate" } }],
        ["in a big-endian BigTIFF", { bigTiff: true, bigEndian: true, next: mask }],
        ["after an overview and its mask", { next: small(1, small(5, mask)) }],
        ["of 8 bits", { next: { ...mask, bits: 8 } }],
    ])("%s makes holes", async (_, spec) => {
        expect(await heightsOf(writeTiff({ ...image, ...spec }))).toEqual(expected);
    });

    test("turns with a file that is stored backwards", async () => {
        expect(await heightsOf(writeTiff({ ...image, cell: [-5, -5], next: mask }))).toEqual([...expected].reverse());
    });

    test("belongs to its own page", async () => {
        expect(await heightsOf(writeTiff({ ...image, next: { ...image, next: mask } }))).toEqual(samples);
    });

    test("is not lost silently when the file is cut or converted", async () => {
        expect(await refusal(writeTiff({ ...image, next: mask }).subarray(0, -30))).toMatch(/truncated/);
        const lzma = writeTiff({ ...image, tags: { 259: ["Uint16", [34925]] }, next: mask });
        expect(await refusal(lzma)).toMatch(/GDAL_TIFF_INTERNAL_MASK YES/);
    });
});

describe.each([false, true])("a TIFF's alpha band (planar: %s)", (planar) => {
    const write = (samples, kinds, spec = {}) =>
        writeTiff({ ...SIZE, samples, planar, cell: [5, 5], tags: { [EXTRA_SAMPLES]: ["Uint16", kinds] }, ...spec });

    test.each(["Uint8", "Int16", "Uint16", "Float32"])("of %s makes holes only where it is 0", async (type) => {
        expect(await heightsOf(write(withAlpha([255, 0, 255, 1, 128, 255]), [2], { type }))).toEqual(ONE_HOLE);
    });

    test("is found among other bands, which make no holes", async () => {
        const samples = withAlpha([9, 0, 9, 9, 9, 9], (level) => [level, 0]);
        expect(await heightsOf(write(samples, [0, 2]))).toEqual(ONE_HOLE);
        expect(await heightsOf(write(samples, [0, 0]))).toEqual(LEVELS);
    });

    test("is divided out if premultiplied", async () => {
        expect(await heightsOf(write(withAlpha([100, 0, 100, 100, 100, 50]), [1]))).toEqual([10, NaN, 30, 40, 50, 120]);
    });

    test("cuts Terrarium", async () => {
        const file = write(withAlpha([255, 0, 255, 255, 255, 255], terrarium), [2], { type: "Uint8" });
        expect(await heightsOf(file, "", { encoding: "terrarium" })).toEqual(ONE_HOLE);
    });

    test("leaves no ground in a blank tile", async () => {
        expect(await refusal(write(Array(12).fill(0), [2]))).toMatch(/no ground/);
    });
});

test("an RGB TIFF's no-data value is a hole only in all three bands", async () => {
    const samples = LEVELS.flatMap((level) => (level === 20 ? [10, 10, 10] : terrarium(level)));
    const file = writeTiff({ ...SIZE, samples, type: "Uint8", tags: { [NO_DATA]: "10" } });
    expect(await heightsOf(file, "", { encoding: "terrarium" })).toEqual(ONE_HOLE);
});

describe("PNG", () => {
    const magentaHole = LEVELS.flatMap((level) => (level === 20 ? [255, 0, 255] : [level, level, level]));
    const cutOut = [255, 0, 255, 1, 128, 255];

    test.each([
        ["a grey key", { samples: LEVELS, chunks: { tRNS: [0, 20] } }],
        ["an RGB key", { colourType: 2, samples: magentaHole, chunks: { tRNS: [0, 255, 0, 0, 0, 255] } }],
        ["a palette", { colourType: 3, samples: [0, 1, 2, 3, 4, 5], chunks: { PLTE: magentaHole, tRNS: [255, 0] } }],
        ["grey and alpha", { colourType: 4, samples: withAlpha(cutOut) }],
        ["RGBA", { colourType: 6, samples: withAlpha(cutOut, (level) => [level, level, level === 20 ? 99 : level]) }],
    ])("%s makes holes", async (_, spec) => {
        expect(await heightsOf(writePng({ ...SIZE, ...spec }), "", AS_STORED)).toEqual(ONE_HOLE);
    });

    test("a 16-bit key is compared in full", async () => {
        const file = writePng({ columns: 2, rows: 2, depth: 16, samples: [0x0102, 0x0201, 2, 256], chunks: { tRNS: [1, 2] } });
        expect(await heightsOf(file, "", { maxHeight: 65535 })).toEqual([NaN, 0x0201, 2, 256]);
    });

    test.each([
        ["is empty", [0, 0, 0, 0, 0, 0]],
        ["holds other data", [0, 50, 100, 150, 200, 255]],
    ])("alpha that %s makes no holes", async (_, alpha) => {
        expect(await heightsOf(writePng({ ...SIZE, colourType: 4, samples: withAlpha(alpha) }), "", AS_STORED)).toEqual(LEVELS);
    });

    test("Terrarium has holes where it is transparent or white, and a blank tile has no ground", async () => {
        const read = (samples, colourType) => [writePng({ ...SIZE, colourType, samples }), "", { encoding: "terrarium" }];
        expect(await heightsOf(...read(withAlpha(cutOut, terrarium), 6))).toEqual(ONE_HOLE);
        const white = LEVELS.flatMap((level) => (level === 20 ? [255, 255, 255] : terrarium(level)));
        expect(await heightsOf(...read(white, 2))).toEqual(ONE_HOLE);
        expect(await refusal(...read(Array(6).fill([128, 0, 0, 0]).flat(), 6))).toMatch(/no ground/);
    });
});

test("an EXR's alpha makes holes, and is divided out of colour but not of other channels", async () => {
    const A = [1, 0, 1, 1, 1, 0.5];
    expect(await heightsOf(writeExr({ ...SIZE, channels: { A, Y: LEVELS } }))).toEqual([10, NaN, 30, 40, 50, 120]);
    expect(await heightsOf(writeExr({ ...SIZE, channels: { A, Z: LEVELS } }))).toEqual(ONE_HOLE);
    expect(await heightsOf(writeExr({ ...SIZE, channels: { A: A.map(() => 0), Y: LEVELS } }))).toEqual(LEVELS);
});

test.each([
    ["PNG", (samples) => writePng({ ...SIZE, samples, colourType: 6 })],
    ["TIFF", (samples) => writeTiff({ ...SIZE, samples, type: "Uint8", bands: 4, tags: { [EXTRA_SAMPLES]: ["Uint16", [2]] } })],
])('with encoding "red", the alpha of a %s is other data and cuts no holes', async (_, write) => {
    const file = write(withAlpha([255, 0, 255, 255, 255, 255], (level) => [level, 1, 200]));
    expect(await heightsOf(file, "", { ...AS_STORED, encoding: "red" })).toEqual(LEVELS);
});
