import { expect, test } from "@jest/globals";
import { writeExr as writeCompressedExr } from "hdrify/dist/exr/writeExr.js";
import { deflateSync } from "node:zlib";
import { heightsOf, load, refusal, sequence } from "./support/load.js";
import { pack, writeExr, type ExrSpec } from "./support/write.js";

const METRES = sequence(35, (i) => 12.5 * i - 100);
const SIZE = { columns: 7, rows: 5 };

test.each<[string, Partial<ExrSpec>]>([
    ["a Y channel", {}],
    ["an R channel alone", { channels: { R: METRES } }],
    ["one channel of any name", { channels: { elevation: METRES } }],
    ["grey as RGBA", { channels: { A: METRES.map(() => 1), B: METRES, G: METRES, R: METRES } }],
    ["red with empty green and blue", { channels: { B: METRES.map(() => 0), G: METRES.map(() => 0), R: METRES } }],
    ["rows stored bottom up", { bottomUp: true }],
    ["a data window off the origin", { origin: [-3, 40] }],
    ["tiles that overhang", { tile: 4 }],
])("%s reads top row first, below sea level too", async (_, spec) => {
    expect(await heightsOf(writeExr({ ...SIZE, channels: { Y: METRES }, ...spec }))).toEqual(METRES);
});

test.each([1, 2, 3, 4, 5, 6, 7, 8, 9])("compression %i, with a short last block", async (compression) => {
    const levels = sequence(40 * 37, (i) => 0.25 + (i % 40) / 256 + Math.floor(i / 40) / 128);
    const data = Float32Array.from(levels.flatMap((level) => [level, level, level, 1]));
    const file = writeCompressedExr({ width: 40, height: 37, data, linearColorSpace: "linear-rec709" }, { compression });
    const { heights } = await load(file, "", { maxHeight: 100 });
    const isLossy = compression >= 6;
    expect(Math.max(...heights.map((height, i) => Math.abs(height - 100 * levels[i])))).toBeLessThanOrEqual(isLossy ? 1 : 0);
});

test("PXR24 with an odd number of halves in a block", async () => {
    const [one, two] = [0x3c, 0x40];
    const differences = [one, 0, two - one, 0, 0, 0];
    const header = writeExr({ columns: 3, rows: 3, channels: { Y: sequence(9, () => 0) } }).subarray(0, -3 * (8 + 8 + 12));
    header[header.indexOf("chlist") + 13] = 1;
    header[header.lastIndexOf("compression") + 16] = 5;
    const block = deflateSync(Buffer.from([...differences, ...differences, ...differences]), { level: 0 });
    const file = Buffer.concat([header, pack("BigUint64", [header.length + 8]), pack("Int32", [0, block.length]), block]);
    expect(await heightsOf(file)).toEqual([1, 1, 2, 1, 1, 2, 1, 1, 2]);
});

test("a 0..1 map asks for its range", async () => {
    expect(await refusal(writeExr({ ...SIZE, channels: { Y: sequence(35, (i) => i / 34) } }))).toMatch(/minHeight and maxHeight/);
});

test("colour needs red, and unknown channels are named", async () => {
    const colour = writeExr({ ...SIZE, channels: { B: METRES, G: METRES.map(() => 3), R: METRES } });
    expect(await refusal(colour)).toMatch(/colour.*encoding/);
    expect(await heightsOf(colour, "", { encoding: "red" })).toEqual(METRES);
    expect(await refusal(writeExr({ ...SIZE, channels: { flow: METRES, wear: METRES } }))).toMatch(/flow, wear/);
});

test("a cut file and a huge header are refused", async () => {
    expect(await refusal(writeExr({ ...SIZE, channels: { Y: METRES } }).subarray(0, -40))).toMatch(/truncated/);
    expect(await refusal(writeExr({ ...SIZE, channels: { Y: METRES }, claims: [20000, 20000] }))).toMatch(/too large/);
});
