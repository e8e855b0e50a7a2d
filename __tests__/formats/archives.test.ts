import { expect, test } from "@jest/globals";
import { gzipSync, zipSync } from "fflate";
import { unpack } from "../../src/core/formats/archives/unpack.js";
import { crcOf } from "../../src/core/formats/checksum.js";
import { heightsOf } from "./support/load.js";
import { pack, writePng, writeTiff } from "./support/write.js";

const GRID = { columns: 2, rows: 2, samples: [1, 2, 3, 4] };
const TIFF = writeTiff(GRID);
const PNG = writePng(GRID);
const HGT = pack("Int16", GRID.samples, true);
const text = (content) => Buffer.from(content);
const open = (bytes, fileName = "a.zip") => unpack({ bytes, fileName });

/** A zip of one file, with a 32-bit field of its entry in the list of files changed. */
function zipWithField(offset, value) {
    const bytes = Buffer.from(zipSync({ "a.tif": TIFF }));
    bytes.writeUInt32LE(value, bytes.indexOf("PK\x01\x02") + offset);
    return bytes;
}

test.each([
    ["n46e008.hgt", { "n46e008.num": HGT, "n46e008.hgt": HGT, "n46e008.swb": HGT }],
    ["a/N46_dem.tif", { "a/N46_num.tif": TIFF, "a/N46_dem.tif": TIFF, "a/N46_dem.tif.ovr": TIFF, "__MACOSX/a/._b.tif": TIFF }],
    ["dem.txt", { "map.png": PNG, "readme.txt": text("1 2 3\n4 5 6"), "dem.txt": text("ncols 2 nrows 2 1 2 3 4") }],
    ["height.png", { "height.png": PNG, "normal.png": PNG, "preview.png": PNG, "land.obj": text("v 1 2 3") }],
    ["dem.img", { "map.png": PNG, "dem.img": text("EHFA_HEADER_TAG") }],
    ["a.tif", { "a.tif.gz": gzipSync(TIFF), "map.png": PNG }],
])("%s is found in its zip", (name, files) => {
    expect(open(zipSync(files)).heightmap.fileName).toBe(name);
});

test("only the heightmap's own sidecars come with it", () => {
    const files = { "DEM.TIF": TIFF, "dem.tfw": text("1"), "dem.pgw": text("2"), "edge.shp": HGT, "edge.prj": text("3") };
    expect(open(zipSync(files)).sidecars).toEqual({ world: { fileName: "dem.tfw", bytes: Uint8Array.from(text("1")) } });
});

test("zip64 is read", () => {
    const long = (...values) => pack("Uint32", values);
    const short = (...values) => pack("Uint16", values);
    const wide = (...values) => pack("BigUint64", values);
    const local = Buffer.concat([long(0x04034b50), Buffer.alloc(22), short(5, 0), text("a.hgt"), HGT]);
    const sizes = long(crcOf(HGT), 2 ** 32 - 1, 2 ** 32 - 1);
    const start = [long(0x02014b50, 0, 0, 0), sizes, short(5, 28, 0, 0, 0), long(0, 2 ** 32 - 1), text("a.hgt")];
    const list = Buffer.concat([...start, short(1, 24), wide(8, 8, 0)]);
    const end64 = [long(0x06064b50), wide(44), long(0, 0, 0), wide(1, 1, list.length, local.length)];
    const locator = [long(0x07064b50, 0), wide(local.length + list.length), long(1)];
    const file = Buffer.concat([local, list, ...end64, ...locator, long(0x06054b50), Buffer.alloc(16, 255), short(0)]);
    expect([...open(file).heightmap.bytes]).toEqual([...HGT]);
});

test("a gzip may have several members, hold its own name, or have been unpacked by the server", async () => {
    const members = Buffer.concat([gzipSync(HGT.subarray(0, 3), { filename: "N46E008.hgt" }), gzipSync(HGT.subarray(3))]);
    expect(open(members, "download").heightmap).toEqual({ fileName: "N46E008.hgt", bytes: Uint8Array.from(HGT) });
    expect(await heightsOf(HGT, "N46E008.hgt.gz")).toEqual(GRID.samples);
});

test.each([8, 300, 70000])("a gzip of %d bytes may be padded with zeros, or end with an empty member", (length) => {
    const file = Uint8Array.from({ length }, (_, at) => at % 251);
    for (const tail of [...[1, 2, 3, 4, 512, 40000].map((count) => new Uint8Array(count)), gzipSync(new Uint8Array())]) {
        const { bytes } = open(Buffer.concat([gzipSync(file), tail]), "a.raw.gz").heightmap;
        expect(Buffer.compare(bytes, file)).toBe(0);
    }
});

test.each([
    [zipSync({ "a.tif": TIFF, "b.hgt": HGT }), /2 files.*"a.tif", "b.hgt"/],
    [zipSync({ "readme.txt": text("Hello") }), /no heightmap, only "readme.txt"/],
    [zipSync({ "a.tif": TIFF }).subarray(0, -30), /zip data is truncated/],
    [gzipSync(TIFF).subarray(0, -30), /gzip data is truncated/],
    [zipWithField(8, 0x80001), /encrypted/],
    [zipWithField(8, 0xc0000), /another method/],
    [zipWithField(16, 1), /checksum/],
    [zipWithField(24, 9), /checksum/],
    [zipWithField(24, 2 ** 30), /too large once unpacked/],
    [gzipSync(gzipSync(gzipSync(gzipSync(TIFF)))), /archives within archives/],
])("a faulty archive is refused with its cause (%#)", (bytes, message) => {
    expect(() => open(bytes)).toThrow(message);
});

test("a gzip bomb is refused before it is unpacked", () => {
    const member = Buffer.from(gzipSync(new Uint8Array(2 ** 22)));
    const bomb = Buffer.concat(Array(500).fill(member));
    bomb.writeUInt32LE(2 ** 31, bomb.length - 4);
    const before = process.memoryUsage().arrayBuffers;
    expect(() => open(bomb)).toThrow(/too large once unpacked/);
    expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(2 ** 28);
});
