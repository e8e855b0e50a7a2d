import { describe, expect, test } from "@jest/globals";
import { Drainage } from "../../src/core/generation/drainage.js";
import { ErosionLayer } from "../../src/core/generation/erosionLayer.js";
import { createLandscape, type LandscapeParams } from "../../src/core/generation/landscape.js";
import { LANDSCAPE_VERSION } from "../../src/core/generation/versions.js";
import { TerrainError } from "../../src/core/terrainError.js";
import { checksum, largest, mean } from "./measures.js";

type Landscape = ReturnType<typeof createLandscape>;
const WIDTH = 3162;
const SEEDS = [1, 2, 3, 0, -7, 0.5, 2 ** 40];

function survey(height: Landscape, width: number, step = 1, centre = 0, count = 64): Float64Array {
    const along = (k: number) => centre + (k / (count - 1) - 0.5) * width;
    return new Float64Array(count * count).map((_, at) => height(along(at % count), along(Math.floor(at / count)), step));
}
const share = (heights: Float64Array, holds: (height: number) => boolean) => heights.filter(holds).length / heights.length;

describe("repeatability", () => {
    test("the heights of each version are pinned", () => {
        const checksums = Array.from({ length: LANDSCAPE_VERSION }, (_, index) => {
            const island = survey(createLandscape(1, WIDTH, {}, index + 1), WIDTH);
            const endless = survey(createLandscape(1, Infinity, {}, index + 1), 30000, 16, 5e6);
            return checksum(island, endless);
        });
        expect(checksums).toEqual(["e35afcd9c5ef9e28", "cd787d07f4b1bc9c"]);
    });

    test("a height does not depend on what was sampled before", () => {
        const used = createLandscape(1, Infinity, {});
        survey(used, 200000, 64);
        expect(checksum(survey(used, 5000))).toBe(checksum(survey(createLandscape(1, Infinity, {}), 5000)));
    });

    test.each([WIDTH, Infinity])("in a world %d m wide, a row has the heights of its points to the bit", (width) => {
        const height = createLandscape(1, width, {});
        const xs = new Float64Array(301).map((_, at) => 11 * at - 1650);
        const row = new Float32Array(xs.length);
        for (const step of [2, 16, 128, 512]) {
            for (let z = -1600; z <= 1600; z += 200) {
                height.readRow(xs, z, step, row);
                expect(row).toEqual(Float32Array.from(xs, (x) => height(x, z, step)));
            }
        }
    });

    test("seeds differ, fractional and huge ones too", () => {
        expect(new Set(SEEDS.map((seed) => checksum(survey(createLandscape(seed, WIDTH, {}), WIDTH, 1, 0, 8)))).size).toBe(
            SEEDS.length,
        );
    });
});

describe("islands", () => {
    test.each([200, 1000, WIDTH, 12000, 50000])("one %d m wide fills its square, with level sea bed all round", (width) => {
        for (const seed of SEEDS.slice(0, 4)) {
            const height = createLandscape(seed, width, {});
            const edge = width / 2;
            const border = Array.from({ length: 101 }, (_, k) => (k / 100 - 0.5) * width).flatMap((t) => [
                height(t, edge, 1),
                height(t, -edge, 1),
                height(edge, t, 1),
                height(-edge, t, 1),
            ]);
            expect(new Set(border).size).toBe(1);
            expect(border[0]).toBeCloseTo(-30 * Math.sqrt(Math.min(1, width / WIDTH)));
            expect(share(survey(height, width, 1, 0, 40), (y) => y > 0)).toBeGreaterThan(0.5);
            expect(height(0, 0, 1)).toBeGreaterThan(5);
        }
    });

    test.each(SEEDS)("seed %d has high peaks, and low gentle ground at the origin", (seed) => {
        const height = createLandscape(seed, WIDTH, {});
        const peak = largest(survey(height, WIDTH));
        expect(peak).toBeGreaterThan(450);
        expect(peak).toBeLessThan(610);
        const home = survey(height, 60, 1, 0, 5);
        expect(Math.min(...home)).toBeGreaterThan(5);
        expect(Math.max(...home)).toBeLessThan(40);
        expect(Math.max(...home) - Math.min(...home)).toBeLessThan(6);
    });

    test("the ground is continuous: the worst jumps vanish when looked at closely", () => {
        const height = createLandscape(1, WIDTH, {});
        for (const z of [-900, 300, 850]) {
            const jump = (from: number, to: number) => Math.abs(height(from, z, 1) - height(to, z, 1));
            for (let x = -1580; x < 1580; x++) {
                let [from, to] = [x, x + 1];
                while (jump(from, to) > 0.05 && to - from > 1e-4) {
                    const middle = (from + to) / 2;
                    if (jump(from, middle) > jump(middle, to)) to = middle;
                    else from = middle;
                }
                expect(jump(from, to)).toBeLessThanOrEqual(0.05);
            }
        }
    });
});

describe("the island's drainage and coast", () => {
    const SIDE = 300;
    const cell = WIDTH / (SIDE - 1);
    const gridOf = (seed: number) => Float32Array.from(survey(createLandscape(seed), WIDTH, 4, 0, SIDE));

    test.each([1, 2, 3])("seed %d: rain runs to the sea from nearly all the land, without first filling a lake", (seed) => {
        const heights = gridOf(seed);
        const layer = new ErosionLayer({ heights, columns: SIDE, rows: SIDE, cellX: cell, cellZ: cell }, SIDE, SIDE);
        const drainage = new Drainage(layer);
        drainage.route(0);
        const land = [...drainage.order].filter((at) => layer.heights[at] > 0);
        const flooded = land.filter((at) => drainage.waterLevel[at] > layer.heights[at] + 2);
        expect(flooded.length / land.length).toBeLessThan(0.02);
    });

    test.each([1, 2, 3])("seed %d has beaches, cliffs, shallows, and much gentle land", (seed) => {
        const heights = gridOf(seed);
        const risesInland: number[] = [];
        let gentle = 0;
        for (let at = SIDE * 4; at < heights.length - SIDE * 4; at++) {
            const rise = Math.hypot(heights[at + 1] - heights[at], heights[at + SIDE] - heights[at]) / cell;
            if (heights[at] > 3 && rise < 0.4) gentle++;
            for (const step of [1, -1, SIDE, -SIDE]) {
                if (heights[at] < 0 && heights[at + step] >= 0) risesInland.push(heights[at + 4 * step]);
            }
        }
        const coast = Float64Array.from(risesInland);
        expect(share(coast, (y) => y < 4)).toBeGreaterThan(0.3);
        expect(share(coast, (y) => y > 15)).toBeGreaterThan(0.1);
        expect(share(Float64Array.from(heights), (y) => y < 0 && y > -5)).toBeGreaterThan(0.05);
        expect(gentle / heights.length).toBeGreaterThan(0.2);
    });

    test("valleys are the same whether they are looked up in small cells or in large ones", () => {
        // The cells change at a step of 12, where no detail begins or ends.
        const height = createLandscape(1, Infinity);
        const below = survey(height, 9000, 12 - 1e-9);
        const errors = survey(height, 9000, 12).map((y, at) => Math.abs(y - below[at]));
        expect(largest(errors)).toBeLessThan(1e-5);
    });
});

test.each([0, 5e6])("an endless world has seas, plains and ranges %d m from the origin", (centre) => {
    const heights = survey(createLandscape(1, Infinity, {}), 60000, 1, centre);
    expect(share(heights, (y) => y < 0)).toBeGreaterThan(0.1);
    expect(share(heights, (y) => y > 4 && y < 50)).toBeGreaterThan(0.15);
    expect(share(heights, (y) => y > 300)).toBeGreaterThan(0.03);
});

test("coarse ground strays gradually from the exact, and to neither side", () => {
    const height = createLandscape(1, WIDTH, {});
    const exact = survey(height, WIDTH);
    let previous = 0;
    for (const step of [2, 4, 8, 16, 32, 64, 128]) {
        const errors = survey(height, WIDTH, step).map((y, at) => y - exact[at]);
        const spread = Math.sqrt(mean(errors.map((error) => error * error)));
        expect(spread).toBeGreaterThan(previous);
        expect(spread).toBeLessThan(0.12 * step);
        expect(Math.abs(mean(errors))).toBeLessThan(0.015 * step);
        previous = spread;
    }
});

describe("parameters", () => {
    const island = (params: LandscapeParams) => survey(createLandscape(1, WIDTH, params), WIDTH);

    test("relief sets the height of the peaks", () => {
        expect(largest(island({ relief: 1500 })) / 1500).toBeCloseTo(1, 0.7);
        expect(largest(island({ relief: 0 }))).toBeLessThan(21);
    });

    test("featureSize stretches the land", () => {
        const wide = survey(createLandscape(1, Infinity, { featureSize: 2800 }), 8000, 2);
        expect(checksum(wide)).toBe(checksum(survey(createLandscape(1, Infinity, {}), 4000, 1)));
    });

    test("mountains sets how much is high ground", () => {
        const high = (mountains: number) => share(survey(createLandscape(1, Infinity, { mountains }), 60000), (y) => y > 250);
        expect(high(0)).toBeLessThan(0.02);
        expect(high(1)).toBeGreaterThan(1.5 * high(0.5));
    });

    test("a ruggedness of 0 leaves mountains with no fine detail", () => {
        const height = createLandscape(1, WIDTH, { ruggedness: 0 });
        expect(height(-500, 700, 1)).toBeGreaterThan(200);
        expect(height(-500, 700, 32)).toBe(height(-500, 700, 1));
    });

    test.each<[number, number, any, RegExp]>([
        [NaN, WIDTH, {}, /seed/],
        [1, 0, {}, /width/],
        [1, NaN, {}, /width/],
        [1, WIDTH, null, /must be an object/],
        [1, WIDTH, { relief: -1 }, /"relief".*0 to 9000.*-1/],
        [1, WIDTH, { featureSize: "900" }, /"featureSize".*"900"/],
        [1, WIDTH, { mountains: NaN }, /"mountains"/],
        [1, WIDTH, { releif: 1 }, /"releif".*relief/],
    ])("seed %d, width %d and %j are refused", (seed, width, params, message) => {
        expect(() => createLandscape(seed, width, params)).toThrow(TerrainError);
        expect(() => createLandscape(seed, width, params)).toThrow(message);
    });
});
