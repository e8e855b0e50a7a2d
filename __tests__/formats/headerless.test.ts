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

    test("big-endian floats ask for byteOrder", async () => {
        const file = pack("Float32", [682, 1200, 1300.5, 2543], true);
        expect(await refusal(file, "a.r32")).toMatch(/byteOrder/);
        expect(await heightsOf(file, "a.r32", { byteOrder: "big" })).toEqual([682, 1200, 1300.5, 2543]);
    });
});

describe("HGT", () => {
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
