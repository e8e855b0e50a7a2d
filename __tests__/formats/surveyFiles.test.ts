import { describe, expect, test } from "@jest/globals";
import { heightsOf, load, refusal, sequence } from "./support/load.js";
import { writeDted, writeTerragen } from "./support/surveyFiles.js";
import { pack } from "./support/write.js";

describe("XYZ", () => {
    const HEIGHTS = sequence(20, (i) => 100.5 + i);
    const POINTS = HEIGHTS.map((z, i) => [32512000.25 + (i % 5) / 4, 5213000.25 - Math.floor(i / 5) / 2, z]);
    const write = (points, separator = " ") => points.map((point) => `${point.join(separator)}\n`).join("");

    test.each([
        ["from the north", write(POINTS)],
        ["from the south-east", write(POINTS.toReversed())],
        ["column by column", write(POINTS.toSorted((a, b) => a[0] - b[0]))],
        ["with a title and CRLF", `Tile 7 of 12\n\n${write(POINTS, "\t")}`.replaceAll("\n", "\r\n")],
        ["with decimal commas", write(POINTS).replaceAll(".", ",")],
        ["with semicolons, in UTF-16", Buffer.from(`\ufeffX;Y;Z\n${write(POINTS, ";").replaceAll(".", ",")}`, "utf16le")],
        [
            "with quotes",
            write(
                POINTS.map((point) => point.map((value) => `"${value}"`)),
                ",",
            ),
        ],
        [
            "with its own order of fields",
            `\ufeff,north,east,Band1\n${write(
                POINTS.map(([x, y, z], i) => [i, y, x, z]),
                ",",
            )}`,
        ],
        ["with an edge repeated", write([...POINTS, ...POINTS.slice(0, 5)])],
    ])("a grid %s reads alike", async (_, text) => {
        const { heights, ...size } = await load(text, "grid.txt");
        expect([...heights]).toEqual(HEIGHTS);
        expect(size).toMatchObject({ columns: 5, rows: 4, width: 1, depth: 1.5 });
    });

    test("missing points and missing heights are holes", async () => {
        const holed = HEIGHTS.map((z, i) => (i % 5 === 2 || i === 0 ? NaN : z));
        expect(await heightsOf(write(POINTS.filter((_, i) => holed[i])))).toEqual(holed);
        expect(
            await heightsOf(
                write(
                    POINTS.map(([x, y], i) => [x, y, holed[i] || ""]),
                    ",",
                ),
            ),
        ).toEqual(holed);
    });

    test("rounded degrees still make a grid, and a heading gives the unit of height", async () => {
        const points = sequence(37 * 2, (i) => i).map((i) => [(8 + (i % 37) / 3600).toFixed(5), i < 37 ? 60 : 60.0003, 1000]);
        const grid = await load(`lon,lat,height (ft)\n${write(points, ",")}`);
        expect([grid.columns, Math.round(grid.width), Math.round(grid.heights[0])]).toEqual([37, 558, 305]);
    });

    test.each([
        [write(sequence(99, (i) => i).map((i) => [(i * i * 37) % 101, (i * 53) % 103, i])), /scattered.*gdal_grid/],
        [write([...POINTS, [POINTS[0][0], POINTS[0][1], 7]]), /two different heights/],
        [`#N/A 1 2\n${write(POINTS)}`, /"#N\/A" on line 1/],
        [`x${write(POINTS)}`, /on line 1 is not a number/],
        [`${write(POINTS)}32512000.25 52`, /line 21 lacks/],
        [write([HEIGHTS, HEIGHTS], ","), /table of numbers/],
    ])("a faulty list is refused with its cause (%#)", async (text, message) => {
        expect(await refusal(text, "a.xyz")).toMatch(message);
    });
});

describe("BIL", () => {
    const BAND = [1, -2, 3, 4, -9, 6];
    const OTHER = [7, 7, 7];
    const SIZE = "NCOLS 3\r\nNROWS 2\r\nNODATA -9\r\nULXMAP 500000\r\nULYMAP 5200000\r\nXDIM 10\r\nYDIM 20\r\n";
    const ENVI = "ENVI\nsamples = 3\nlines = 2\ndata ignore value = -9\nmap info = {UTM, 1, 1, 5e5, 52e5, 10, 20,\n 33, North}\n";

    test.each([
        ["a.bil", pack("Int16", BAND, true), `${SIZE}NBITS 16\nBYTEORDER M`],
        ["a.dem", pack("Int32", [0, ...BAND]), `${SIZE}NBITS 32\nPIXELTYPE SIGNEDINT\nBYTEORDER I\nSKIPBYTES 4`],
        ["a.bil", pack("Int16", [1, -2, 3, ...OTHER, 4, -9, 6, ...OTHER]), `${SIZE}NBITS 16\nNBANDS 2`],
        ["a.bil", pack("Int16", [1, -2, 3, 0, 4, -9, 6, 0]), `${SIZE}NBITS 16\nTOTALROWBYTES 8`],
        [
            "a.bip",
            pack(
                "Int16",
                BAND.flatMap((value) => [value, 7]),
            ),
            `${SIZE}NBITS 16\nNBANDS 2\nLAYOUT BIP`,
        ],
        ["a.bsq", pack("Int16", [...BAND, ...OTHER, ...OTHER]), `${SIZE}NBITS 16\nNBANDS 2\nLAYOUT BSQ`],
        ["a.flt", pack("Float32", BAND, true), `${SIZE}byteorder MSBFIRST`],
        ["a.raw", pack("Float64", BAND, true), `${ENVI}data type = 5\nbyte order = 1`],
    ])("%s reads alike (%#)", async (name, bytes, header) => {
        const { heights, ...size } = await load(bytes, name, {}, header);
        expect([...heights]).toEqual([1, -2, 3, 4, NaN, 6]);
        expect(size).toMatchObject({ width: 20, depth: 20 });
    });

    test("values that no sea reaches show that samples have no sign", async () => {
        const values = [1, 2, 40000, 4];
        expect(await heightsOf(pack("Uint16", values), "a.bil", {}, "ncols 2\nnrows 2\nnbits 16")).toEqual(values);
    });

    test.each([
        [pack("Int16", BAND.slice(1)), `${SIZE}NBITS 16`, /truncated/],
        [pack("Int32", BAND), `${SIZE}NBITS 16`, /another file's/],
        [pack("Int16", BAND), `${SIZE}NBITS 4`, /4 bits.*gdal_translate/],
        [pack("Int16", BAND), "ncols 90000\nnrows 90000", /too large/],
    ])("a header that does not fit is refused (%#)", async (bytes, header, message) => {
        expect(await refusal(bytes, "a.bil", {}, header)).toMatch(message);
    });
});

test("DTED has a sign bit, voids, and columns that lie further apart near the poles", async () => {
    const tile = writeDted({ columns: 2, rows: 3, samples: [1, -2, 300, -32767, 5, 6], south: "0600000S", eastStep: "0600" });
    const grid = await load(tile);
    expect([...grid.heights]).toEqual([1, -2, 300, NaN, 5, 6]);
    expect([Math.round(grid.width), Math.round(grid.depth)]).toEqual([930, 1857]);
    expect(await refusal(tile.subarray(0, -1))).toMatch(/DTED.*truncated/);
});

test("Terragen is stored from the south at its own scale, and its lowest level is ground", async () => {
    const file = writeTerragen({ columns: 3, rows: 2, samples: [-32768, 0, 4, 8, 12, 16], scale: [5, 5, 1], base: 100 });
    const grid = await load(file);
    expect([...grid.heights]).toEqual([102, 103, 104, -8092, 100, 101]);
    expect(grid).toMatchObject({ width: 10, depth: 5 });
    expect(await refusal(file.subarray(0, -6))).toMatch(/Terragen.*truncated/);
});
