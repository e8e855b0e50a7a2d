import { describe, expect, test } from "@jest/globals";
import { areaOf, buildLevels, groundOf, positionOf, trianglesOf, worstGap } from "../support/chunks.js";
import { grid, hash, rough } from "../support/terrains.js";

const sum = (values) => values.reduce((total, value) => total + value, 0);

describe("a chunk's error bounds its distance from the exact surface, between samples too", () => {
    test.each([
        ["creased hills", grid(129, 129, (u, v) => rough(4 * u, 4 * v)), 2, 0.4],
        ["pure noise", grid(129, 129, (u, v) => 20 * hash(u, v)), 2, 0.5],
        ["a diagonal cliff", grid(129, 129, (u, v) => (u - 0.7 * v > 20 ? 80 : 0)), 2, 0.4],
        ["a size that is no power of two", grid(300, 77, rough), 2, 0.5],
        ["strided windows that end in a short step", grid(1100, 531, rough), 1, 1],
        ["a spike between the root's samples", grid(1025, 1025, (u, v) => (u === 301 && v === 703 ? 50 : 0)), 1, 1],
    ])("%s", async (_, map, depth, spacing) => {
        const ground = groundOf(map);
        let checked = 0;
        for await (const { data } of buildLevels(ground, depth)) {
            const { minX, maxX, minZ, maxZ } = data.bounds;
            expect(worstGap(data, ground.surface, spacing)).toBeLessThanOrEqual(data.seamError + 1e-3);
            expect(data.error === 0 || data.error === data.seamError).toBe(true);
            expect(Math.min(...trianglesOf(data).map(areaOf))).toBeGreaterThan(0);
            expect(sum(trianglesOf(data).map(areaOf))).toBeCloseTo((maxX - minX) * (maxZ - minZ), 2);
            checked++;
        }
        expect(checked).toBeGreaterThan(2);
    });
});

test("tiles cut from one steep ramp meet, in position and in normal", async () => {
    const chunks = [];
    for await (const { node, data } of buildLevels(
        groundOf(
            grid(65, 65, (u, v) => 3 * u + 0.02 * v * v),
            16,
        ),
        1,
    )) {
        if (node.depth === 1) chunks.push(data);
    }
    const [west, east] = chunks;
    const seam = (data) =>
        Array.from({ length: data.firstHemVertex }, (_, vertex) => positionOf(data, vertex))
            .filter(([x]) => Math.abs(x) < 1e-6)
            .sort((a, b) => a[2] - b[2]);
    expect(seam(west)).toHaveLength(33);
    expect(seam(west)).toEqual(seam(east));
    const column = ({ surface }, x) => {
        const { color, normal } = surface.images;
        const size = normal.columns;
        const texel = Math.floor(((x - surface.x) / surface.width) * size);
        return Array.from({ length: size }, (_, row) => [
            color.pixels[4 * (row * size + texel) + 3],
            normal.pixels[row * size + texel],
        ]);
    };
    for (const x of [-3, -1, 1, 3]) expect(column(west, x)).toEqual(column(east, x));
});

test("noise that would need more than 65,535 vertices stays inside 16-bit indices, and splits", async () => {
    for await (const { node, data } of buildLevels(groundOf(grid(513, 513, (u, v) => 100 * hash(u, v))), 1)) {
        const count = data.vertices.length / 4;
        expect(count).toBeLessThan(65535);
        expect(data.indices.reduce((most, index) => Math.max(most, index))).toBe(count - 1);
        expect([node.isLeaf, data.error > 10]).toEqual([false, true]);
    }
});

test("skirts hang from inner seams only", async () => {
    for await (const { node, data } of buildLevels(groundOf(grid(129, 129, rough)), 1)) {
        const hem = Array.from({ length: data.vertices.length / 4 - data.firstHemVertex }, (_, at) =>
            positionOf(data, data.firstHemVertex + at),
        );
        expect(hem.length > 0).toBe(node.depth === 1);
        for (const [x, , z] of hem) expect(Math.min(Math.abs(x), Math.abs(z))).toBeLessThan(0.1);
    }
});

test("a hole has the same outline at every level that reads all its samples", async () => {
    const isHole = (u, v) => Math.hypot(u - 50, v - 70) < 14 || (u === 100 && v === 20) || u + v < 9;
    const ground = groundOf(grid(129, 129, (u, v) => (isHole(u, v) ? NaN : rough(u, v))));
    const areas = [0, 0, 0];
    for await (const { node, data } of buildLevels(ground, 2)) {
        areas[node.depth] += sum(trianglesOf(data).map(areaOf));
        const centres = trianglesOf(data).map(([a, b, c]) =>
            ground.surface.heightAt((a[0] + b[0] + c[0]) / 3, (a[2] + b[2] + c[2]) / 3),
        );
        expect(centres).not.toContain(NaN);
        expect(data.error).toBeLessThan(1);
    }
    expect(areas[2]).toBeLessThan(128 * 128 - 600);
    expect(areas[0]).toBeCloseTo(areas[2], 3);
    expect(areas[1]).toBeCloseTo(areas[2], 3);
});

test("an 8-bit slope is shaded without terraces, and keeps its heights", async () => {
    const map = () => grid(257, 257, (u) => 2 * Math.round(u / 20));
    const spread = async (step) => {
        const ground = groundOf(map(), 1, step);
        const { value } = await buildLevels(ground, 0).next();
        const { pixels, columns: size } = value.data.surface.images.color;
        const leans = Array.from({ length: 160 }, (_, column) => pixels[4 * (100 * size + 56 + column) + 3]);
        expect([-128 + 25, -128 + 35].map((x) => ground.surface.heightAt(x, 0))).toEqual([2, 4]);
        return Math.max(...leans) - Math.min(...leans);
    };
    expect(await spread(0)).toBeGreaterThan(100);
    expect(await spread(2)).toBeLessThan(8);
});
