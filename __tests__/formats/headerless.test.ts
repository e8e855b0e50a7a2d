import { describe, expect, test } from "@jest/globals";
import { heightsOf, load, refusal, sequence } from "./support/load.js";
import { pack } from "./support/write.js";

describe("RAW", () => {
    test.each([undefined, "little", "big", "big-endian"] as const)(
        "a 16-bit ramp in byte order %s is not terraced",
        async (byteOrder) => {
            const ramp = sequence(257 * 2, (i) => 30000 + (i % 257));
            const file = pack("Uint16", ramp, byteOrder?.startsWith("big"));
            expect(await heightsOf(file, "a.raw", { columns: 257, byteOrder, maxHeight: 65535 })).toEqual(ramp);
        },
    );

    test("the extension gives the format unless the option does, and a square is inferred", async () => {
        const file = pack("Float32", [5, 6, 7, 8]);
        expect(await heightsOf(file, "A.R32")).toEqual([5, 6, 7, 8]);
        expect(await load(file, "a.r32", { format: "r8" })).toMatchObject({ columns: 4, rows: 4 });
        expect(await load(file, "a.r16", { rows: 2 })).toMatchObject({ columns: 4, rows: 2 });
    });

    test("a size that does not fit says what would", async () => {
        expect(await refusal(new Uint8Array(24), "a.raw")).toMatch(/24 bytes.*columns and rows/);
        expect(await refusal(new Uint8Array(25), "a.raw")).toMatch(/format to "r8"/);
        expect(await refusal(new Uint8Array(24), "a.raw", { columns: 4, rows: 4 })).toMatch(/4 × 4.*truncated/);
    });

    test("a 0..1 float map asks for its range", async () => {
        const file = pack("Float32", [0, 0.25, 0.5, 1.004]);
        expect(await refusal(file, "a.r32")).toMatch(/minHeight and maxHeight/);
        expect((await heightsOf(file, "a.r32", { minHeight: 100, maxHeight: 500 })).slice(0, 3)).toEqual([100, 200, 300]);
    });

    test("big-endian floats are found", async () => {
        const file = pack("Float32", [682, 1200, 1300.5, 2543], true);
        for (const name of ["a.r32", "a.raw"]) expect(await heightsOf(file, name)).toEqual([682, 1200, 1300.5, 2543]);
        expect(await heightsOf(file, "a.r32", { byteOrder: "big" })).toEqual([682, 1200, 1300.5, 2543]);
    });
});

describe("what a RAW file does not say", () => {
    const hills = (side) => sequence(side * side, (i) => 0.5 + 0.49 * Math.sin((i % side) / 7) * Math.cos(i / side / 9));
    const levels = (top, factor = 1) => hills(33).map((share) => Math.round(share * top) * factor);
    const withCliff = (values) => values.map((value, i) => (i % 97 === 0 ? 0 : value));
    const noise = (i) => Math.floor(Math.abs(Math.sin(i * i) * 1e9)) % 65536;

    test.each([
        ["the whole range", levels(65535)],
        ["metres", levels(900)],
        ["holes", withCliff(levels(65535))],
        ["a ramp of 257 levels", sequence(257 * 257, (i) => 30000 + (i % 257))],
    ])("either byte order is found for %s", async (_, values) => {
        for (const isBig of [false, true]) {
            expect(await heightsOf(pack("Uint16", values, isBig), "a.raw", { maxHeight: 65535 })).toEqual(values);
        }
    });

    test.each([
        ["8 bits times 256", withCliff(levels(255, 256))],
        ["8 bits times 257", withCliff(levels(255, 257))],
        ["a flat map", sequence(1089, () => 0x4000)],
        ["a plateau", sequence(1089, (i) => (i % 33 > 9 ? 0xb010 : 0))],
        ["a ramp that is smoother the other way round", withCliff(sequence(1089, (i) => 2047 * (i % 33)))],
        ["noise", sequence(1089, noise)],
    ])("%s stays little-endian", async (_, values) => {
        expect(await heightsOf(pack("Uint16", values), "a.raw", { maxHeight: 65535 })).toEqual(values);
    });

    test("a map that is only a little smoother as big-endian asks for byteOrder", async () => {
        const rough = levels(65535).map((value, i) => (i < 650 ? noise(i) : value));
        expect(await refusal(pack("Uint16", rough, true), "a.raw")).toMatch(/Set byteOrder/);
    });

    test("floats named .raw are read, and are never taken for bytes or 16 bits", async () => {
        const values = hills(32).map((share) => Math.fround(900 * share));
        expect(await heightsOf(pack("Float32", values), "a.raw")).toEqual(values);
        expect(await refusal(pack("Float32", values), "a.r16")).toMatch(/format to "r32"/);
        const half = pack("Float32", values.slice(0, 512));
        expect(await refusal(half, "a.raw")).toMatch(/"r32" samples.*columns and rows to its size\.$/);
        expect(await heightsOf(half, "a.raw", { columns: 32 })).toEqual(values.slice(0, 512));
    });

    test("16-bit samples that could pass for floats are not taken for them", async () => {
        const values = hills(32).map((share) => 16000 + Math.round(900 * share));
        expect(await heightsOf(pack("Uint16", values), "a.raw", { columns: 32, maxHeight: 65535 })).toEqual(values);
    });
});

describe("HGT", () => {
    test("NASADEM's floats are read", async () => {
        expect(await heightsOf(pack("Float32", [1.5, 2, -32768, 4], true), "n27e086.hgts")).toEqual([1.5, 2, NaN, 4]);
    });

    const tile = pack("Int16", [1, 300, -20, 4, -32768, 6, 7, 8, 9], true);

    test("is big-endian metres, one degree square at the latitude in its name", async () => {
        const grid = await load(tile, "srtm/N59E010.SRTMGL1.hgt");
        expect([...grid.heights]).toEqual([1, 300, -20, 4, NaN, 6, 7, 8, 9]);
        expect(grid.width / 1000).toBeCloseTo(56.64, 1);
        expect(grid.depth / 1000).toBeCloseTo(111.4, 1);
        expect((await load(tile, "s60w010.hgt")).width).toBeCloseTo(grid.width);
    });

    test("without such a name it needs a latitude or a size", async () => {
        expect(await refusal(tile, "", { format: "hgt" })).toMatch(/file name.*latitude/);
        expect((await load(tile, "", { format: "hgt", latitude: 0 })).width).toBeCloseTo(111319.5, 0);
        expect(await load(tile, "tile.hgt", { width: 50 })).toMatchObject({ width: 50, depth: 50 });
    });

    test("a cut tile is refused", async () => {
        expect(await refusal(tile.subarray(2), "N59E010.hgt")).toMatch(/truncated/);
    });
});
