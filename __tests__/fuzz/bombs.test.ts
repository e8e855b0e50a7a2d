// Small files that ask for a great deal of memory.
import { expect, test } from "@jest/globals";
import { writeExr as writeCompressedExr } from "hdrify/dist/exr/writeExr.js";
import jpeg from "jpeg-js";
import { constants, deflateRawSync, deflateSync } from "node:zlib";
import { inflateAtMost } from "../../src/core/formats/inflate.js";
import { load, sequence } from "../formats/support/load.js";
import { pack, writeExr, writePng, writeTiff } from "../formats/support/write.js";
import { outcomeOf } from "./support.js";

/** A zlib stream of 256 MiB of zeros, in a quarter of a megabyte. */
const megabyte = deflateRawSync(Buffer.alloc(2 ** 20), { finishFlush: constants.Z_FULL_FLUSH });
const BOMB = Buffer.concat([Buffer.of(0x78, 0x9c), ...Array(256).fill(megabyte), Buffer.of(3, 0, 0, 0, 0, 1)]);
const small = { columns: 4, rows: 4, samples: sequence(16, (i) => i) };
const long = (...values) => ["Uint32", values] as any;
const open = (file) => outcomeOf(() => load(file, "", { width: 10, maxHeight: 255, encoding: "red" }));

/** A TIFF whose one block is `block`. */
function tiffOf(compression, block, tags = {}, layout = {}) {
    const write = (start) => {
        const place =
            "tile" in layout ? { 324: long(start), 325: long(block.length) } : { 273: long(start), 279: long(block.length) };
        return writeTiff({ ...small, type: "Uint8", ...layout, tags: { 259: ["Uint16", [compression]], ...place, ...tags } });
    };
    return Buffer.concat([write(write(0).length), block]);
}

/** An EXR of one block, whose data is replaced. */
function exrOf(compression, change) {
    const image = { width: 64, height: 16, data: new Float32Array(4096), linearColorSpace: "linear-rec709" } as const;
    const file = Buffer.from(writeCompressedExr(image, { compression }));
    let table = 0;
    while (file.readUInt32LE(table) !== table + 8) table++;
    const data = change(file.subarray(table + 16));
    return Buffer.concat([file.subarray(0, table + 12), pack("Uint32", [data.length]), data]);
}
const withFields = (data, fields) => {
    for (const [index, value] of Object.entries<number>(fields)) data.writeBigUInt64LE(BigInt(value), 8 * Number(index));
    return data;
};

test.each([
    ["a PNG's pixels", () => writePng({ ...small, claims: [300, 300], pixels: BOMB })],
    ["an interlaced PNG's pixels", () => writePng({ ...small, depth: 4, interlaced: true, claims: [400, 400], pixels: BOMB })],
    ["a PNG's colour profile", () => writePng({ ...small, samples: Array(16).fill(0), chunks: { iCCP: [65, 0, 0, ...BOMB] } })],
    ["a TIFF's Deflate", () => tiffOf(8, BOMB)],
    ["a TIFF's PackBits", () => tiffOf(32773, Buffer.alloc(2 ** 20, Buffer.of(129, 0)))],
])("what follows the image in %s is left packed", async (_, write) => {
    expect((await open(write())).heights.every((height) => height === 0)).toBe(true);
});

const lerc = Buffer.concat([Buffer.from("Lerc2 "), pack("Uint32", [2, 30000, 30000, 0, 8, 58, 1]), Buffer.alloc(28)]);
/** 4 × 4 samples, of which 15 are valid, and no mask that says which. */
const maskedLerc = Buffer.concat([Buffer.from("Lerc2 "), pack("Uint32", [2, 4, 4, 15, 8, 58, 1]), Buffer.alloc(28)]);
const huge = { 256: long(16000), 257: long(16000), 278: long(16000) };
const hugeJpeg = () => {
    const file = jpeg.encode({ width: 4, height: 4, data: Buffer.alloc(64) }).data;
    const size = file.indexOf(Buffer.of(0xff, 0xc0)) + 5;
    return file.fill(0x70, size, size + 4);
};

test.each([
    [/cannot be 16000/, () => writePng({ ...small, claims: [16000, 16000] })],
    [/end early/, () => writePng({ ...small, pixels: deflateSync(Buffer.alloc(19)) })],
    [/incomplete/, () => tiffOf(1, Buffer.alloc(16), huge)],
    [/incomplete/, () => tiffOf(5, Buffer.alloc(16), huge)],
    [/incomplete/, () => tiffOf(50000, Buffer.alloc(16), huge)],
    [/far larger/, () => tiffOf(5, Buffer.alloc(2 ** 17), { 322: long(16384), 323: long(16384) }, { tile: 16, type: "Float32" })],
    [/block is larger/, () => tiffOf(7, hugeJpeg())],
    [/block is larger/, () => tiffOf(34887, lerc, { 50674: long(4, 0) })],
    [/TIFF data is truncated/, () => tiffOf(34887, maskedLerc, { 50674: long(4, 0) })],
    [/not LERC/, () => tiffOf(34887, BOMB, { 50674: long(4, 1) })],
    [/lists more/, () => ((file) => (file.writeUInt32LE(2 ** 29, file.readUInt32LE(4) + 6), file))(writeTiff(small))],
    [
        /missing|incomplete/,
        () => writeExr({ columns: 99, rows: 99, channels: { Y: Array(9801).fill(0) }, claims: [32000, 2000] }),
    ],
    [/block is larger/, () => exrOf(3, () => BOMB)],
    [/block is larger/, () => exrOf(5, () => BOMB)],
    [/block is larger/, () => exrOf(8, (data) => withFields(data, { 8: 2 ** 30, 10: 0 }))],
])("a file whose sizes lie is refused with %s (%#)", async (message, write) => {
    expect((await open(write())).message).toMatch(message);
});

test("PackBits skips the code that means nothing", async () => {
    const { heights } = await open(tiffOf(32773, Buffer.of(128, 1, 5, 6, 128, 243, 9)));
    expect([...heights]).toEqual([5, 6, ...Array(14).fill(9)]);
});

test.each([0, 1, 9])("data of level %i inflates to any length asked, whatever follows it", (level) => {
    const plain = Buffer.from(sequence(200_000, (i) => (i * i) % (i % 5000 < 2500 ? 251 : 3)));
    const data = Buffer.concat([deflateRawSync(plain, { level }), Buffer.alloc(2 ** 19, 7)]);
    for (const most of [0, 1, 70_000, 200_000, 300_000])
        expect(plain.subarray(0, most).equals(inflateAtMost(data, most))).toBe(true);
});
