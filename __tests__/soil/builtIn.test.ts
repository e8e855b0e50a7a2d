import { beforeAll, describe, expect, test } from "@jest/globals";
import { layOutAtlas } from "../../src/core/soil/atlasLayout.js";
import { BUILT_IN_SOILS, type BuiltInSoilName } from "../../src/core/soil/builtIn/catalog.js";
import { paintDetail } from "../../src/core/soil/builtIn/detail.js";
import { type PaintedSoil, paintSoil } from "../../src/core/soil/builtIn/paintSoil.js";
import { paintingApi } from "../../src/workers/paintSoils.js";

// Jest's sandbox makes each look-up of a global slow.
const { abs, hypot, sqrt } = Math;

const SIZE = 512;
const LINEAR = Array.from({ length: 256 }, (_, byte) =>
    byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
);

function mapValues(length: number, value: (i: number) => number): Float64Array {
    const values = new Float64Array(length);
    for (let i = 0; i < length; i++) values[i] = value(i);
    return values;
}

const channel = (rgba: Uint8Array, offset: number): Float64Array => mapValues(rgba.length / 4, (i) => rgba[4 * i + offset]);
const light = (rgba: Uint8Array, offset: number): Float64Array => mapValues(rgba.length / 4, (i) => LINEAR[rgba[4 * i + offset]]);

function mean(values: Float64Array): number {
    let sum = 0;
    for (let i = 0; i < values.length; i++) sum += values[i];
    return sum / values.length;
}

function correlation(a: Float64Array, b: Float64Array): number {
    const covariance = (p: Float64Array, q: Float64Array): number =>
        mean(mapValues(p.length, (i) => p[i] * q[i])) - mean(p) * mean(q);
    return covariance(a, b) / sqrt(covariance(a, a) * covariance(b, b));
}

/** The grid with each texel replaced by the one `columns` and `rows` further on, wrapping. */
function moved(values: Float64Array, columns: number, rows: number): Float64Array {
    const size = sqrt(values.length);
    return mapValues(
        values.length,
        (i) => values[((((i / size) | 0) + rows) & (size - 1)) * size + ((i + columns) & (size - 1))],
    );
}

function shrink(values: Float64Array, to: number): Float64Array {
    const size = sqrt(values.length);
    const step = size / to;
    const small = new Float64Array(to * to);
    for (let i = 0; i < values.length; i++)
        small[((i / size / step) | 0) * to + (((i % size) / step) | 0)] += values[i] / step / step;
    return small;
}

/** The mean step across the tile's edge over the largest across any other line, on the worse axis. */
function seamRatio(values: Float64Array): number {
    const size = sqrt(values.length);
    const ratios = [1, size].map((stride) => {
        const steps = mapValues(size, (line) => {
            let sum = 0;
            for (let k = 0; k < size; k++) {
                const start = (k * size) / stride;
                sum += abs(values[start + line * stride] - values[start + ((line + size - 1) % size) * stride]);
            }
            return sum;
        });
        return steps[0] / Math.max(...steps.subarray(1));
    });
    return Math.max(...ratios);
}

function expectCatalogColor(name: BuiltInSoilName, soil: PaintedSoil): void {
    BUILT_IN_SOILS[name].color.forEach((byte, offset) => {
        const found = mean(light(soil.albedoHeight, offset));
        expect(found).toBeGreaterThan((LINEAR[byte - 1] + LINEAR[byte]) / 2);
        expect(found).toBeLessThan((LINEAR[byte] + LINEAR[byte + 1]) / 2);
    });
}

describe.each(Object.keys(BUILT_IN_SOILS) as BuiltInSoilName[])("%s", (name) => {
    let soil: PaintedSoil;
    beforeAll(() => {
        soil = paintSoil(name, SIZE);
    });

    test("has the catalog's mean colour in linear light", () => expectCatalogColor(name, soil));

    test("has a seam no worse than its interior", () => {
        expect(seamRatio(channel(soil.albedoHeight, 1))).toBeLessThan(1.05);
        expect(seamRatio(channel(soil.albedoHeight, 3))).toBeLessThan(1.05);
    });

    test("has no blotches a quarter of a tile wide", () => {
        const quarters = shrink(light(soil.albedoHeight, 1), 4);
        expect(Math.max(...quarters) / Math.min(...quarters)).toBeLessThan(1.15);
    });

    test("has heights that centre on 128 and use most of the range", () => {
        const height = channel(soil.albedoHeight, 3);
        expect(abs(mean(height) - 128)).toBeLessThan(10);
        expect(height.some((value) => value < 50) && height.some((value) => value > 205)).toBe(true);
    });

    test("has unit normals that lean downhill", () => {
        const height = channel(soil.albedoHeight, 3);
        const [x, y, z] = [0, 1, 2].map((offset) => channel(soil.normalRoughness, offset));
        const fall = (columns: number, rows: number): Float64Array => {
            const [behind, ahead] = [moved(height, -columns, -rows), moved(height, columns, rows)];
            return mapValues(height.length, (i) => behind[i] - ahead[i]);
        };
        // Heights are compressed towards their ends, so a slope keeps its sign and not its size.
        for (const [lean, drop] of [
            [x, fall(1, 0)],
            [y, fall(0, 1)],
        ]) {
            const agreement = mapValues(lean.length, (i) => (lean[i] - 128) * drop[i]);
            expect(agreement.some((product) => product < 0)).toBe(false);
            expect(agreement.filter((product) => product > 0).length).toBeGreaterThan(0.7 * lean.length);
        }
        expect(z.every((up, i) => up > 128 && abs(hypot(x[i] - 128, y[i] - 128, up - 128) - 127) < 1)).toBe(true);
    });
});

describe("paintSoil", () => {
    test.each(["grass", "cliff"] as const)("paints %s the same after other soils", (name) => {
        const first = paintSoil(name, 64);
        paintSoil("snow", 32);
        expect(paintSoil(name, 64)).toEqual(first);
    });

    test.each(["grass", "cliff", "sand"] as const)("paints the same %s at the smallest and largest size", (name) => {
        const [small, large] = [paintSoil(name, 32), paintSoil(name, 1024)];
        expect([small.size, small.albedoHeight.length, small.normalRoughness.length]).toEqual([32, 4096, 4096]);
        expectCatalogColor(name, small);
        expectCatalogColor(name, large);
        expect(correlation(light(small.albedoHeight, 1), shrink(light(large.albedoHeight, 1), 32))).toBeGreaterThan(0.85);
    });

    test.each([0, 16, 500, 2048, NaN])("refuses a size of %d", (size) => {
        expect(() => paintSoil("sand", size)).toThrow(`power of two from 32 to 1024, but is ${size}`);
    });

    test.each(["lava", "toString"])("names the unknown soil %s", (name) => {
        expect(() => paintSoil(name as BuiltInSoilName, 32)).toThrow(`no built-in soil "${name}"`);
    });
});

test("the detail grain is neutral, visible, seamless and repeatable", () => {
    const grain = Float64Array.from(paintDetail(256));
    expect(grain.length).toBe(256 * 256);
    expect(abs(mean(grain) - 128)).toBeLessThan(0.5);
    expect(mean(grain.map((value) => abs(value - 128)))).toBeGreaterThan(10);
    expect(seamRatio(grain)).toBeLessThan(1.05);
    expect(paintDetail(32)).toEqual(paintDetail(32));
});

test("the seam measure catches a ramp on either axis", () => {
    expect(seamRatio(mapValues(64, (i) => (i % 8) + ((i >> 3) & 1)))).toBe(7);
    expect(seamRatio(mapValues(64, (i) => (i >> 3) + (i & 1)))).toBe(7);
});

test("the rock's tile is the same after the grain, which shares its painting", () => {
    const tileAt = (size: number) => paintingApi.buildTile({ builtIn: "rock" }, layOutAtlas(1, size, 3, 4096), true);
    const alone = [tileAt(32), tileAt(64)];
    paintingApi.paintGrain(64);
    expect([tileAt(32), tileAt(64)]).toEqual(alone);
});
