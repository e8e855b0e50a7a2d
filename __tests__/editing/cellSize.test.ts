import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { expect, test } from "@jest/globals";
import { heightInCell } from "../../src/core/heightfield/cell.js";
import { windowOver } from "../../src/core/heightfield/lattice.js";
import { HeightmapSource, MeshSource, TerrainSystem } from "../../src/index.js";
import { roofedGround } from "../support/meshes.js";
import { useNullScene } from "../support/nullScene.js";
import { grid, hash } from "../support/terrains.js";
import { at, PLAIN, reopenAsync, survey } from "./support.js";
import { contextOf } from "../support/context.js";

const host = useNullScene();
const mountain = (u, v) => 900 + 200 * Math.sin(u / 7) * Math.cos(v / 5) + 12 * hash(u, v);
/** 41 × 31 samples, 30 m apart. */
const open = (cellSize, height: any = mountain) => host.heightmap(grid(41, 31, height), { width: 1200, cellSize }, PLAIN);
const scattered = (count, seed = 0) =>
    Array.from({ length: count }, (_, index) => [1160 * hash(index, seed) - 580, 860 * hash(index, seed + 1) - 430]);

test("the refined surface passes through the map's samples, keeps planes and lakes flat, and never overshoots", async () => {
    const shore = (u, v) => (u < 10 ? 5 : u < 20 ? mountain(u, v) : 3 * u - 2 * v);
    const [coarse, fine] = [await open(undefined, shore), await open(1, shore)];
    expect([coarse.cellSize, fine.cellSize]).toEqual([30, 30 / 32]);
    expect(fine.getBounds()).toEqual(coarse.getBounds());
    for (let x = -600; x <= 600; x += 30) {
        for (let z = -450; z <= 450; z += 30) expect(fine.getHeightAtCoordinates(x, z)).toBe(coarse.getHeightAtCoordinates(x, z));
    }
    for (const [x, z] of scattered(300)) {
        const height = fine.getHeightAtCoordinates(x, z);
        const [left, near] = [30 * Math.floor(x / 30), 30 * Math.floor(z / 30)];
        const corners = [0, 1, 2, 3].map((at) => coarse.getHeightAtCoordinates(left + 30 * (at & 1), near + 30 * (at >> 1)));
        expect(height >= Math.min(...corners) && height <= Math.max(...corners)).toBe(true);
        if (x > 30) expect(height).toBeCloseTo(coarse.getHeightAtCoordinates(x, z), 4);
    }
    // The map's own creases are gone.
    const bendOf = (terrain) =>
        Math.abs([-1, 0, 0, 1].reduce((sum, step) => sum + (step ? 1 : -1) * terrain.getHeightAtCoordinates(-150 + step, 0), 0));
    expect(bendOf(fine)).toBeLessThan(bendOf(coarse) / 4);
});

test("a hole in the map keeps its outline", async () => {
    const pitted = (u, v) => (hash(u, v, 5) < 0.1 ? NaN : mountain(u, v));
    const [coarse, fine] = [await open(undefined, pitted), await open(0.1, pitted)];
    // Two points in each cell, one in each of its triangles, close to the diagonal between them.
    const points = Array.from({ length: 40 * 30 }, (_, cell) => [
        30 * (cell % 40) - 600,
        30 * Math.floor(cell / 40) - 450,
    ]).flatMap(([x, z]) => [14.8, 15.2].map((offset) => [x + offset, z + offset]));
    const holes = (terrain) => points.map(([x, z]) => terrain.getHeightAtCoordinates(x, z) === undefined);
    expect(holes(coarse).filter(Boolean).length).toBeGreaterThan(50);
    expect(holes(fine)).toEqual(holes(coarse));
});

test("craters, holes and roads come out at their own size, for queries and rays, and survive a save and undo", async () => {
    const terrain = await open(1);
    const bare = survey(terrain, 400);
    terrain.beginStroke();
    const craters = scattered(12, 7).map(([x, z]) => [x, terrain.getHeightAtCoordinates(x, z), z]);
    for (const [x, y, z] of craters)
        await terrain.sculptAsync({ mode: "lower", center: at(x, y, z), radius: 6, amount: 2, hardness: 0.3 });
    const road = terrain.getHeightAtCoordinates(100, 100);
    await terrain.flattenPathAsync({ points: [at(60, road, 90), at(140, road, 110)], width: 6 });
    await terrain.sculptAsync({ mode: "hole", center: at(7, 0, 11), radius: 3 });
    await terrain.sculptAsync({ mode: "raise", center: at(-200, 0, -200), radius: 4, amount: 900 });
    terrain.endStroke();

    for (const each of [terrain, await reopenAsync(terrain, host.scene)]) {
        for (const [x, y, z] of craters) expect(each.getHeightAtCoordinates(x, z)).toBeCloseTo(y - 2, 1);
        expect(each.getHeightAtCoordinates(100, 101.5)).toBeCloseTo(road, 3);
        const missing = Array.from({ length: 900 }, (_, at) =>
            each.getHeightAtCoordinates(-0.4 + (at % 30) / 2, 3.6 + Math.floor(at / 30) / 2),
        );
        const area = missing.filter((height) => height === undefined).length / 4;
        expect(area > 28 && area < 42).toBe(true);
        for (const [x, z] of [...scattered(60, 3), ...craters.map(([x, , z]) => [x, z])]) {
            const hit = each.raycast(
                new Ray(at(x - 100, 2500, z), at(100, each.getHeightAtCoordinates(x, z) - 2500, 0).normalize()),
            );
            expect(hit.point.y).toBeCloseTo(each.getHeightAtCoordinates(hit.point.x, hit.point.z), 2);
            expect(Math.abs(hit.point.x - x)).toBeLessThan(0.01);
        }
        expect(each.raycast(new Ray(at(-590, 1500, -200), Vector3.Right())).point.x).toBeCloseTo(-202, -1);
        expect(each.getBounds().max.y).toBeGreaterThan(1550);
    }
    await terrain.undoAsync();
    expect(survey(terrain, 400)).toEqual(bare);
});

test("the error that chunks are given covers what their samples miss, of the map and of a small edit", async () => {
    const terrain = await open(0.25);
    await terrain.sculptAsync({ mode: "lower", center: at(-590, 0, -440), radius: 0.5, amount: 40 });
    const field = contextOf(terrain).ground.heights;
    for (const stride of [2, 8, 32, 128, 256]) {
        for (const column of [0, 256 * stride].filter((start) => start < field.lattice.lastColumn)) {
            const square = { column, row: 0, size: 256 * stride };
            const area = windowOver(field.lattice, square, stride, 0);
            const { heights } = field.readWindow(area);
            const across = area.columns.length;
            const corners = new Float64Array(4);
            let worst = 0;
            for (let index = 0; index < 20000; index++) {
                const reach = index % 2 ? [area.columns.at(-2) - column, area.rows.at(-2)] : [64, 64];
                const [u, v] = reach.map((cells, axis) => Math.floor(cells * hash(index, axis)));
                const first = Math.floor(v / stride) * across + Math.floor(u / stride);
                const [a, b, c, d] = [first, first + 1, first + across, first + across + 1].map((at) => heights[at]);
                field.readCell(column + u, v, corners);
                worst = Math.max(worst, Math.abs(corners[0] - heightInCell(a, b, c, d, (u / stride) % 1, (v / stride) % 1)));
            }
            expect(worst).toBeGreaterThan(0);
            expect(field.residual(square, stride)).toBeGreaterThanOrEqual(worst);
        }
    }
});

test("a lattice of four million cells a side opens, draws and takes an edit, since only the edit takes memory", async () => {
    const terrain = await open(0.0003);
    await terrain.sculptAsync({ mode: "flatten", center: at(0, 1000, 0), radius: 0.01 });
    host.look([0, 4000, -2000], [0, 900, 0]);
    expect((await host.settle(terrain)).triangles).toBeGreaterThan(100);
    expect(terrain.getHeightAtCoordinates(0, 0)).toBe(1000);
    expect(JSON.stringify(terrain.serialize()).length).toBeLessThan(40_000);
    await expect(open(1e-5)).rejects.toThrow("raise cellSize");
    await expect(open(0)).rejects.toThrow("cellSize must be a positive number");
});

test("an edit too small for the cells is refused, in the world's metres, and changes nothing", async () => {
    const terrain = await open(undefined);
    const center = at(15, 900, 15);
    const heightmap = new HeightmapSource(
        grid(3, 3, () => 5),
        { width: 12 },
    );
    for (const edit of [
        () => terrain.sculptAsync({ mode: "lower", center, radius: 6 }),
        () => terrain.sculptAsync({ mode: "hole", center, radius: 3 }),
        () => terrain.erodeAsync({ center, radius: 20 }),
        () => terrain.stampAsync({ heightmap, center }),
        () => terrain.flattenPathAsync({ points: [center, at(200, 900, 0)], width: 6 }),
    ])
        await expect(edit()).rejects.toThrow(/too small for this terrain's cells of 30 m.*cellSize/);
    await terrain.sculptAsync({ mode: "lower", center: at(5000, 0, 0), radius: 6 });
    expect(terrain.canUndo).toBe(false);

    terrain.scaling.setAll(0.1);
    expect(terrain.cellSize).toBeCloseTo(3);
    await terrain.sculptAsync({ mode: "lower", center, radius: 3 });
    expect(terrain.canUndo).toBe(true);
    const mesh = await TerrainSystem.CreateAsync("mesh", { source: new MeshSource(roofedGround(host.scene)), ...PLAIN });
    expect(mesh.cellSize).toBeUndefined();
});

test("an export has the fine samples, with their edits and holes, in every strip that it reads", async () => {
    const terrain = await open(1);
    await terrain.sculptAsync({ mode: "raise", center: at(300, 0, 400), radius: 6, amount: 500 });
    await terrain.sculptAsync({ mode: "hole", center: at(-300, 0, -400), radius: 3 });
    const { bytes, options } = await terrain.exportHeightmapAsync({ format: "raw" });
    expect(options).toMatchObject({ columns: 1281, rows: 961, noData: 0 });
    const copy = await host.heightmap(bytes, options, PLAIN);
    for (const [x, z] of [[300, 400], ...scattered(200)])
        expect(copy.getHeightAtCoordinates(x, z)).toBeCloseTo(terrain.getHeightAtCoordinates(x, z), 1);
    expect(copy.getHeightAtCoordinates(-300, -400)).toBeUndefined();
});
