import { describe, expect, test } from "@jest/globals";
import jpeg from "jpeg-js";
import { heightsOf, load, refusal, sequence } from "./support/load.js";
import { writePng } from "./support/write.js";

describe("PNG", () => {
    test("a 16-bit ramp is not terraced", async () => {
        const ramp = sequence(257 * 2, (i) => 30000 + (i % 257));
        const { heights } = await load(writePng({ columns: 257, rows: 2, depth: 16, samples: ramp }), "", { maxHeight: 600 });
        expect(new Set(heights).size).toBe(257);
        expect(heights[256]).toBeCloseTo((30256 / 65535) * 600, 4);
    });

    describe.each([false, true])("interlaced: %s", (interlaced) => {
        test.each([1, 2, 4, 8, 16])("%i-bit grey, at sizes that leave passes empty and bytes part full", async (depth) => {
            for (const [columns, rows] of [
                [2, 2],
                [3, 5],
                [13, 11],
            ]) {
                const samples = sequence(columns * rows, (i) => ((i * i * 7919) >> 3) % 2 ** depth);
                const file = writePng({ columns, rows, depth, samples, interlaced });
                expect(await heightsOf(file, "", { maxHeight: 2 ** depth - 1 })).toEqual(samples);
            }
        });

        test.each([2, 4, 8])("a %i-bit palette gives its entries, not its indices", async (depth) => {
            const greys = [200, 10, 255, 77];
            const samples = sequence(63, (i) => i % 4);
            const chunks = { PLTE: greys.flatMap((grey) => [grey, grey, grey]) };
            const file = writePng({ columns: 9, rows: 7, depth, colourType: 3, samples, interlaced, chunks });
            expect(await heightsOf(file, "", { maxHeight: 255 })).toEqual(samples.map((index) => greys[index]));
        });
    });

    test.each([
        ["grey and alpha", 4, (v: number) => [v, 0]],
        ["RGB", 2, (v: number) => [v, v, v]],
        ["RGBA", 6, (v: number) => [v, v, v, 9]],
    ])("%s ignores gamma, and alpha that cuts nothing out", async (_, colourType, pixel) => {
        const levels = [0, 300, 40000, 65535];
        const chunks = { gAMA: [0, 0, 0xb1, 0x8f] };
        const file = writePng({ columns: 2, rows: 2, depth: 16, colourType, samples: levels.flatMap(pixel), chunks });
        expect(await heightsOf(file, "", { maxHeight: 65535 })).toEqual(levels);
    });

    const colour = writePng({ columns: 2, rows: 2, colourType: 2, samples: [1, 134, 160, 1, 150, 7, 128, 10, 64, 0, 0, 0] });

    test("colour needs an encoding", async () => {
        expect(await refusal(colour, "map.png")).toMatch(/"map.png".*colour.*encoding/);
        expect(await heightsOf(colour, "", { encoding: "red", maxHeight: 255 })).toEqual([1, 1, 128, 0]);
    });

    test("Terrain-RGB and Terrarium are metres whatever the range, and black is a hole", async () => {
        const mapbox = await heightsOf(colour, "", { encoding: "terrain-rgb", maxHeight: 5 });
        expect([mapbox[0], mapbox[1], mapbox[3]]).toEqual([0, Math.fround(394.3), NaN]);
        expect((await heightsOf(colour, "", { encoding: "terrarium" })).slice(2)).toEqual([10.25, NaN]);
    });

    const grey = { columns: 2, rows: 2, samples: [0, 1, 2, 3] };

    test("a grey image cannot be Terrain-RGB", async () => {
        expect(await refusal(writePng(grey), "", { encoding: "terrain-rgb" })).toMatch(/needs 8-bit colour/);
    });

    test("a header is refused if it is over the limit, or more than the data could fill", async () => {
        expect(await refusal(writePng({ ...grey, claims: [60000, 60000] }))).toMatch(/60000 × 60000.*16385/);
        expect(await refusal(writePng({ ...grey, claims: [16385, 16385] }))).toMatch(/truncated/);
    });

    test("a cut or a flipped bit is noticed", async () => {
        const file = writePng(grey);
        expect(await refusal(file.subarray(0, -20))).toMatch(/truncated/);
        file[45] ^= 1;
        expect(await refusal(file)).toMatch(/corrupt/);
    });
});

describe("JPEG", () => {
    const level = (i: number): number => 20 + 4 * (i % 24) + 6 * Math.floor(i / 24);
    const write = (tint: number): Buffer => {
        const data = Buffer.from(sequence(24 * 16, level).flatMap((grey) => [grey + tint, grey, grey - Math.min(tint, 5), 255]));
        return jpeg.encode({ width: 24, height: 16, data }, 95).data;
    };

    test.each([0, 4])("grey with a tint of %i loads", async (tint) => {
        const { heights, columns, rows } = await load(write(tint), "", { maxHeight: 255 });
        expect([columns, rows]).toEqual([24, 16]);
        expect(Math.max(...heights.map((height, i) => Math.abs(height - level(i))))).toBeLessThanOrEqual(2);
    });

    test("colour needs red, and packed encodings are refused", async () => {
        expect(await refusal(write(50))).toMatch(/colour.*encoding/);
        expect(Math.abs((await heightsOf(write(50), "", { encoding: "red", maxHeight: 255 }))[0] - 70)).toBeLessThanOrEqual(3);
        expect(await refusal(write(50), "", { encoding: "terrarium" })).toMatch(/PNG/);
    });

    test("a cut file and a huge header are refused", async () => {
        const file = write(0);
        expect(await refusal(file.subarray(0, -30))).toMatch(/truncated/);
        file.writeUInt32BE(0xf000f000, file.indexOf(Buffer.of(0xff, 0xc0)) + 5);
        expect(await refusal(file)).toMatch(/too large/);
    });
});
