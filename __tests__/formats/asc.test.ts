import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { heightsOf, load, refusal } from "./support/load.js";

const PLAIN = "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 4100000\ncellsize 2.5\nNODATA_value -1\n1.5 -2.25 300\n4 -1 6\n";

test.each([
    ["as specified", PLAIN],
    ["with CRLF", PLAIN.replaceAll("\n", "\r\n")],
    ["with CR", PLAIN.replaceAll("\n", "\r")],
    ["with a byte-order mark", `\ufeff${PLAIN}`],
    ["in UTF-16", Buffer.from(`\ufeff${PLAIN}`, "utf16le")],
    ["as GRASS writes it", "north: 4100005\nsouth: 4100000\neast: 7.5\nwest: 0\nrows: 2\ncols: 3\n1.5 -2.25 300\n4 * 6\n"],
    ["in capitals", PLAIN.toUpperCase()],
    ["with a centre origin", PLAIN.replaceAll("corner", "center")],
    ["with blank lines, tabs and indents", `\n${PLAIN.replaceAll(" ", "\t").replaceAll("\n", " \n\n  ")}`],
    ["without a last line break", PLAIN.trimEnd()],
    ["with rows wrapped", PLAIN.replace(" 300\n", "\n300 ")],
    ["with the header reordered", `cellsize 2.5\n${PLAIN.replace("cellsize 2.5\n", "")}`],
    ["with decimal commas", PLAIN.replaceAll(".", ",")],
    ["with exponents", PLAIN.replace("300", "+3.000E+02").replace("1.5", "15e-1")],
    ["with nan for no data", PLAIN.replaceAll("-1", "nan")],
    ["with the lowest float for no data", PLAIN.replaceAll("-1", "-3.4028234663852885981e+38")],
    ["with no data undeclared", PLAIN.replace("NODATA_value -1\n", "").replace("-1", "-9999")],
])("a grid %s reads alike", async (_, text) => {
    const { heights, ...size } = await load(text);
    expect([...heights]).toEqual([1.5, -2.25, 300, 4, NaN, 6]);
    expect(size).toEqual({ columns: 3, rows: 2, width: 5, depth: 2.5, step: 0 });
});

test("numbers are parsed as JavaScript parses them", async () => {
    const number = fc.float({ min: -9000, max: 9000, noNaN: true }).filter((value) => value !== 0);
    await fc.assert(
        fc.asyncProperty(number, async (value) => {
            const words = [String(value), value.toExponential(18), value.toFixed(3), value.toFixed(30)];
            expect(await heightsOf(`ncols 2 nrows 2 ${words.join(" ")}`)).toEqual(words.map((word) => Math.fround(Number(word))));
        }),
        { seed: 1 },
    );
});

test("cells need not be square, and whole numbers have a step", async () => {
    expect(await load("ncols 2\nnrows 2\ndx 10\ndy 30\n0 1 1 0")).toMatchObject({ width: 10, depth: 30, step: 1 });
});

const placed = (x: number, y: number, cell: number): string =>
    `ncols 2 nrows 2 xllcorner ${x} yllcorner ${y} cellsize ${cell} 1 2 3 4`;

test("the cell's unit is inferred where it is plain", async () => {
    const degrees = await load(placed(10, 60, 0.001));
    expect(degrees.width).toBeCloseTo(55.8, 1);
    expect(degrees.depth).toBeCloseTo(111.4, 1);
    expect((await load(placed(400000, 5000000, 0.005))).width).toBe(0.005);
    expect((await load(placed(0, 0, 0.5))).width).toBe(0.5);
    expect((await load(placed(10, 20, 10))).width).toBe(10);
});

test("and asked for where it is not", async () => {
    const text = placed(10, 59.75, 0.25);
    expect(await refusal(text)).toMatch(/degrees or metres.*cellUnit/);
    expect((await load(text, "", { cellUnit: "metre" })).width).toBe(0.25);
    expect((await load(text, "", { cellUnit: "degree" })).width).toBeCloseTo(55800 / 4, 0);
    expect((await load(text, "", { width: 9 })).depth).toBe(9);
    expect(await refusal(placed(4e5, 5e6, 30), "", { cellUnit: "degree" })).toMatch(/latitude/);
});

test.each([
    [PLAIN.replace(" 6\n", ""), /6 values.*only 5/],
    [`${PLAIN}7\n`, /"7" follows them on line 9/],
    [PLAIN.replace("300", "3o0"), /"3o0" on line 7/],
    [PLAIN.replace("4 -1 6", "4, -1, 6"), /line 8.*spaces or tabs/],
    [PLAIN.replace("nrows 2\n", ""), /ncols and nrows/],
    [PLAIN.replace("2.5", "0"), /cell size.*width and depth/],
    ["ncols 90000 nrows 90000 1", /too large/],
    ["ncols 16000 nrows 16000 1", /truncated/],
])("a faulty grid is refused with its cause (%#)", async (text, message) => {
    expect(await refusal(text)).toMatch(message);
});
