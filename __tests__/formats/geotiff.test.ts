import { describe, expect, test } from "@jest/globals";
import { heightsOf, load, refusal, sequence } from "./support/load.js";
import { writeTiff, type TiffSpec } from "./support/write.js";

const [MODEL, PROJECTION, LINEAR_UNIT, VERTICAL_SYSTEM, VERTICAL_UNIT] = [1024, 3072, 3076, 4096, 4099];
const [TRANSFORMATION, METADATA, NO_DATA] = [34264, 42112, 42113];
const SMALL: TiffSpec = { columns: 3, rows: 2, samples: [10, 20, 30, 40, 50, 60], cell: [30, 20] };

describe.each([false, true])("big-endian: %s", (bigEndian) => {
    test.each<Partial<TiffSpec>>([
        { rowsPerStrip: 4 },
        { type: "Uint16", compression: "deflate", predictor: true, rowsPerStrip: 7 },
        { type: "Int32", compression: "lzw" },
        { compression: "lzw", predictor: true, tile: 32 },
        { type: "Float32", compression: "deflate", predictor: true, tile: 16 },
        { compression: "zstd", predictor: true, rowsPerStrip: 16 },
        { type: "Float64", bigTiff: true, tile: 48 },
    ])("layout %j", async (layout) => {
        const samples = sequence(90 * 70, (i) => (i % 900 < 300 ? 7 : (i * i) % 8191));
        expect(await heightsOf(writeTiff({ columns: 90, rows: 70, samples, cell: [1, 1], bigEndian, ...layout }))).toEqual(
            samples,
        );
    });
});

test.each([
    ["Int16", "-5"],
    ["Float32", "nan"],
] as const)("blocks that a sparse %s file leaves out are holes", async (type, noData) => {
    const file = writeTiff({ ...SMALL, type, rowsPerStrip: 1, sparse: [0], tags: { [NO_DATA]: noData } });
    expect(await heightsOf(file)).toEqual([NaN, NaN, NaN, 40, 50, 60]);
});

test("no-data is compared as stored, then scale, offset and feet apply", async () => {
    const metadata = `<GDALMetadata><Item name="SCALE" sample="0">0.5</Item><Item name="OFFSET" sample="0">100</Item></GDALMetadata>`;
    const scaled = await load(writeTiff({ ...SMALL, tags: { [METADATA]: metadata, [NO_DATA]: "20" } }));
    expect([...scaled.heights, scaled.step]).toEqual([105, NaN, 115, 120, 125, 130, 0.5]);
    const feet = await load(writeTiff({ ...SMALL, geoKeys: { [MODEL]: 1, [LINEAR_UNIT]: 9002, [VERTICAL_UNIT]: 9002 } }));
    expect(feet.heights[0]).toBeCloseTo(3.048, 5);
    expect(feet.width).toBeCloseTo(18.288, 5);
});

test.each([
    ["New York Long Island in US feet", { [PROJECTION]: 2263, [VERTICAL_SYSTEM]: 6360 }, 0.3048006, 0.3048006],
    ["Oregon North in feet, over mean sea level", { [PROJECTION]: 6559, [VERTICAL_SYSTEM]: 8050 }, 0.3048, 0.3048],
    ["its twin in metres", { [PROJECTION]: 6558, [VERTICAL_SYSTEM]: 5703 }, 1, 1],
    ["Trinidad in links", { [PROJECTION]: 30200 }, 0.2011662, 1],
    ["UTM, with heights in feet", { [PROJECTION]: 26910, [VERTICAL_SYSTEM]: 8052 }, 1, 0.3048006],
    ["the British National Grid", { [PROJECTION]: 27700, [VERTICAL_SYSTEM]: 5701 }, 1, 1],
    [
        "a system in feet with metres stated",
        { [PROJECTION]: 2263, [LINEAR_UNIT]: 9001, [VERTICAL_SYSTEM]: 6360, [VERTICAL_UNIT]: 9001 },
        1,
        1,
    ],
])("units follow the EPSG codes of %s", async (_, keys, across, up) => {
    const { width, heights } = await load(writeTiff({ ...SMALL, geoKeys: { [MODEL]: 1, ...keys } }));
    expect(width).toBeCloseTo(60 * across, 5);
    expect(heights[0]).toBeCloseTo(10 * up, 5);
});

test("cells give the size, as metres on the ground", async () => {
    expect(await load(writeTiff(SMALL))).toMatchObject({ width: 60, depth: 20 });
    expect(await load(writeTiff(SMALL), "", { width: 600 })).toMatchObject({ width: 600, depth: 200 });
    const degrees = await load(writeTiff({ ...SMALL, cell: [1, 1], topLeft: [5, -59], geoKeys: { [MODEL]: 2 } }));
    expect([degrees.width, degrees.depth].map(Math.round)).toEqual([2 * 55800, 111412]);
    const at60North = writeTiff({ ...SMALL, topLeft: [0, 8399738], geoKeys: { [MODEL]: 1, [PROJECTION]: 3857 } });
    expect((await load(at60North)).width).toBeCloseTo(30, 2);
});

test.each([
    ["PCS Name = WGS_1984_Web_Mercator_Auxiliary_Sphere", 30],
    ["WGS 84 / Pseudo-Mercator", 30],
    ["WGS_1984_Transverse_Mercator", 60],
])("a system with no code is known by its name, %s", async (name, width) => {
    const [DIRECTORY, TEXTS, CITATION] = [34735, 34737, 1026];
    const keys = [1, 1, 0, 2, CITATION, TEXTS, name.length + 1, 0, LINEAR_UNIT, 0, 1, 9001];
    const file = writeTiff({ ...SMALL, topLeft: [0, 8399738], tags: { [DIRECTORY]: ["Uint16", keys], [TEXTS]: `${name}|` } });
    expect((await load(file)).width).toBeCloseTo(width, 2);
});

test("a file stored from the south is turned north up", async () => {
    const matrix = [30, 0, 0, 5e5, 0, 20, 0, 4e6, 0, 0, 0, 0, 0, 0, 0, 1];
    const grid = await load(writeTiff({ ...SMALL, cell: undefined, tags: { [TRANSFORMATION]: ["Float64", matrix] } }));
    expect([...grid.heights, grid.width, grid.depth]).toEqual([40, 50, 60, 10, 20, 30, 60, 20]);
});

test.each([
    [-30, -20, [30, 20, 10, 60, 50, 40]],
    [-30, 20, [60, 50, 40, 30, 20, 10]],
])("a file stored from the east is not mirrored (steps %i, %i)", async (east, north, heights) => {
    expect(await heightsOf(writeTiff({ ...SMALL, cell: [east, -north] }))).toEqual(heights);
});

test("angles in other units than degrees are converted", async () => {
    const inSeconds = { cell: [3600, 3600], topLeft: [18000, -212400], geoKeys: { [MODEL]: 2, 2054: 9104 } } as Partial<TiffSpec>;
    expect(Math.round((await load(writeTiff({ ...SMALL, ...inSeconds }))).width)).toBe(2 * 55800);
});

test("the pixel scale's z applies only with a vertical system", async () => {
    const tags: TiffSpec["tags"] = { 33550: ["Float64", [30, 20, 0.5]], 33922: ["Float64", [0, 0, 10, 5e5, 4e6, 100]] };
    expect(await heightsOf(writeTiff({ ...SMALL, tags }))).toEqual(SMALL.samples);
    expect(await heightsOf(writeTiff({ ...SMALL, tags, geoKeys: { 4096: 5703 } }))).toEqual([100, 105, 110, 115, 120, 125]);
});

test("a survey in metres ignores the range, and one in 0..1 needs it", async () => {
    expect(await heightsOf(writeTiff({ ...SMALL, type: "Float32" }), "", { maxHeight: 5 })).toEqual(SMALL.samples);
    const normalised = writeTiff({ ...SMALL, type: "Float32", samples: [0, 0.5, 1, 0, 0, -9999] });
    expect(await refusal(normalised)).toMatch(/minHeight and maxHeight/);
    expect(await heightsOf(normalised, "", { maxHeight: 8 })).toEqual([0, 4, 8, 0, 0, NaN]);
});

test("an unsigned TIFF with no place on Earth is an image", async () => {
    const file = writeTiff({ columns: 2, rows: 2, type: "Uint16", samples: [0, 65535, 13107, 0] });
    expect(await heightsOf(file, "", { minHeight: 10, maxHeight: 20 })).toEqual([10, 20, 12, 10]);
});

test.each([false, true])("colour needs an encoding (planar: %s)", async (planar) => {
    const samples = sequence(4, (i) => i).flatMap((i) => [128, i, 128, 255]);
    const file = writeTiff({ columns: 2, rows: 2, type: "Uint8", samples, planar, cell: [5, 5] });
    expect(await refusal(file)).toMatch(/encoding/);
    expect(await heightsOf(file, "", { encoding: "terrarium" })).toEqual([0.5, 1.5, 2.5, 3.5]);
});

test.each<[TiffSpec["tags"], RegExp]>([
    [{ 256: ["Uint32", [100000]], 257: ["Uint32", [100000]] }, /too large/],
    [{ 256: ["Uint32", [16000]], 257: ["Uint32", [16000]] }, /too few blocks/],
    [{ 279: ["Uint32", [9000]] }, /truncated.*ends before row 2/],
    [{ 279: ["Uint32", [6]] }, /incomplete/],
    [{ 259: ["Uint16", [34925]] }, /TIFF with LZMA compression.*`gdal_translate -co COMPRESS=DEFLATE /],
    [{ 259: ["Uint16", [777]] }, /TIFF with compression 777.*`gdal_translate /],
    [{ 258: ["Uint16", [12]] }, /TIFF with 12-bit signed integers.*`gdal_translate -ot Float32 /],
])("a faulty file is refused with its cause (%#)", async (tags, message) => {
    expect(await refusal(writeTiff({ ...SMALL, tags }))).toMatch(message);
});
