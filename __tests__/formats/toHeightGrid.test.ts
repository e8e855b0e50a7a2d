import { describe, expect, test } from "@jest/globals";
import { validateHeightmapOptions, type HeightmapOptions } from "../../src/core/formats/options.js";
import { checkGridSize, rasterFromArray } from "../../src/core/formats/raster.js";
import { toHeightGrid } from "../../src/core/formats/toHeightGrid.js";
import { TerrainError } from "../../src/core/terrainError.js";
import { heightsOf, load } from "./support/load.js";

function fromArray(values: number[], options: HeightmapOptions = {}, columns = 2): number[] {
    const raster = rasterFromArray({ heights: Float32Array.from(values), columns, rows: values.length / columns });
    return [...toHeightGrid(raster, options).heights];
}

describe("arrays", () => {
    test("are metres with no range, even within 0..1, and are mapped with one", () => {
        expect(fromArray([0, 0, 0, 0])).toEqual([0, 0, 0, 0]);
        expect(fromArray([0, 1, 1, 0])).toEqual([0, 1, 1, 0]);
        expect(fromArray([0, 1, 0.5, NaN], { minHeight: -10, maxHeight: 30 })).toEqual([-10, 30, 10, NaN]);
    });

    test("are converted in place", () => {
        const heights = new Float32Array(4);
        expect(toHeightGrid(rasterFromArray({ heights, columns: 2, rows: 2 }), { maxHeight: 2 }).heights).toBe(heights);
    });

    test("are refused with the cause", () => {
        expect(() => fromArray([0, 0, -Infinity, 0])).toThrow(/column 0, row 1.*-Infinity/);
        expect(() => fromArray([NaN, NaN, NaN, -9999])).toThrow(/no ground/);
        expect(() => fromArray([0, 1, 2, 3], { minHeight: 5 })).toThrow(/maxHeight/);
        expect(() => fromArray([0, 1, 2, 3], { maxHeight: 1e300 })).toThrow(/overflow/);
    });
});

describe("voids", () => {
    test.each([-32768, -32767, -9999, -99999, -3.4028235e38, -3.4e38])("an undeclared %d is a hole", (value) => {
        expect(fromArray([value, value, value, -9200, 5, value])).toEqual([NaN, NaN, NaN, -9200, 5, NaN]);
    });

    test("sea floor that passes -9999 is kept, along a row or a column", () => {
        const slope = [-9990, -9999, -9999, -10020];
        expect(fromArray([...slope, ...slope], {}, 4)).toEqual([...slope, ...slope]);
        const terraces = slope.flatMap((value) => [value, value]);
        expect(fromArray(terraces)).toEqual(terraces);
    });

    test("a void far from the trench is still a hole", () => {
        expect(fromArray([-9999, -9980, -4000, -9999, -10050, -9000, -3000, -200], {}, 4).slice(0, 4)).toEqual([
            -9999,
            -9980,
            -4000,
            NaN,
        ]);
    });

    test("noData makes holes in levels too, before they are mapped", async () => {
        expect(await heightsOf(Uint8Array.of(0, 51, 255, 0), "a.r8", { noData: 0, maxHeight: 5 })).toEqual([NaN, 1, 5, NaN]);
    });
});

describe("size", () => {
    const white = new Uint8Array(5 * 11).fill(255);

    test.each([
        [{}, 4, 10],
        [{ width: 100 }, 100, 250],
        [{ depth: 100 }, 40, 100],
        [{ width: 60, depth: 7 }, 60, 7],
    ])("%j gives %d × %d m, and a range of 15%% of the longer side", async (size, width, depth) => {
        const grid = await load(white, "a.r8", { columns: 5, minHeight: 2, ...size });
        const range = 0.15 * Math.max(width, depth);
        expect(grid).toMatchObject({ width, depth, step: range / 255 });
        expect(grid.heights[0]).toBeCloseTo(2 + range, 4);
    });

    test.each([
        [2, 2],
        [16385, 16385],
        [16385, 17],
        [2, 32769],
    ])("%d × %d is allowed", (columns, rows) => {
        expect(() => checkGridSize(columns, rows)).not.toThrow();
    });

    test.each([
        [1, 9],
        [16386, 16385],
        [32770, 2],
        [2.5, 4],
        [NaN, 4],
        [-4, -4],
    ])("%d × %d is not", (columns, rows) => {
        expect(() => checkGridSize(columns, rows)).toThrow(TerrainError);
    });
});

test.each<any>([
    { width: 0 },
    { depth: Infinity },
    { width: "100" },
    { minHeight: NaN },
    { maxHeight: 1, minHeight: 2 },
    { encoding: "rgb" },
    { format: "r24" },
    { columns: 2.5 },
    { byteOrder: "BE" },
    { cellUnit: "mile" },
    { latitude: 90 },
])("the options %j are refused by name", (options) => {
    expect(() => validateHeightmapOptions(options)).toThrow(TerrainError);
    expect(() => validateHeightmapOptions(options)).toThrow(Object.keys(options)[0]);
});
