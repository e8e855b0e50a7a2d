import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { expect, test } from "@jest/globals";
import { encode } from "fast-png";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { TerrainError } from "../../src/index.js";
import { useNullScene } from "../support/nullScene.js";
import { grid, hash } from "../support/terrains.js";

const host = useNullScene();

test("heights are smooth between samples, and exact without a frame", async () => {
    const terrain = await host.heightmap(grid(5, 5, (u) => u - 2));
    expect([0.5, -2, 2].map((x) => terrain.getHeightAtCoordinates(x, 0.3))).toEqual([0.5, -2, 2]);
    expect(terrain.getNormalAtCoordinates(0.5, 0.3).asArray()).toEqual(
        [-Math.SQRT1_2, Math.SQRT1_2, 0].map((value) => expect.closeTo(value, 6)),
    );
    for (const x of [2.01, NaN, Infinity])
        expect([terrain.getHeightAtCoordinates(x, 0), terrain.getNormalAtCoordinates(x, 0)]).toEqual([undefined, undefined]);
    expect(terrain.isExactAt(0, 0)).toBe(true);
});

test("a cell is split from (x, z + 1) to (x + 1, z), as Havok splits it", async () => {
    const terrain = await host.heightmap({ heights: [1, 0, 0, 1], columns: 2, rows: 2 });
    expect(terrain.getHeightAtCoordinates(-0.5, 0.5)).toBe(1);
    expect(terrain.getHeightAtCoordinates(0, 0)).toBe(1);
});

test.each([
    [false, 1],
    [true, -1],
])("with right-handedness %s the first row is at z times %i, and the first column at -x", async (isRightHanded, side) => {
    host.scene.useRightHandedSystem = isRightHanded;
    const terrain = await host.heightmap(
        grid(3, 5, (u, v) => 10 * u + v),
        { width: 20 },
    );
    expect([terrain.getHeightAtCoordinates(-10, 20 * side), terrain.getHeightAtCoordinates(10, -20 * side)]).toEqual([0, 24]);
});

test("queries follow a moved, turned and unevenly scaled parent at once", async () => {
    const terrain = await host.heightmap(grid(33, 33, (u, v) => 0.5 * (u - 16) + 0.25 * (16 - v)));
    terrain.getHeightAtCoordinates(0, 0);
    terrain.scaling.set(2, 3, 0.5);
    terrain.parent = new TransformNode("parent", host.scene);
    terrain.getHeightAtCoordinates(0, 0);
    terrain.parent.position.set(100, 7, -40);
    terrain.parent.rotation.y = 0.7;
    const heights = [0, 1, 2].map((point) => {
        const [x, z] = [20 * hash(point, 1) - 10, 20 * hash(point, 2) - 10];
        const [cos, sin] = [Math.cos(0.7), Math.sin(0.7)];
        const world = new Vector3(
            100 + 2 * x * cos + 0.5 * z * sin,
            7 + 3 * (0.5 * x + 0.25 * z),
            -40 - 2 * x * sin + 0.5 * z * cos,
        );
        expect(terrain.getHeightAtCoordinates(world.x, world.z)).toBeCloseTo(world.y, 4);
        return world;
    });
    const normal = terrain.getNormalAtCoordinates(100, -40);
    expect(normal.y).toBeGreaterThan(0);
    for (const other of heights.slice(1)) expect(normal.dot(other.subtract(heights[0]))).toBeCloseTo(0, 4);
});

test("a tilted terrain refuses queries, where it would answer wrongly", async () => {
    const terrain = await host.heightmap(grid(3, 3, () => 0));
    terrain.rotation.x = 0.2;
    expect(() => terrain.getHeightAtCoordinates(0, 0)).toThrow(TerrainError);
});

test("there is no height inside a hole, and every stored sample round it has its own", async () => {
    const terrain = await host.heightmap(
        grid(5, 5, (u, v) => (u === 2 && v === 2 ? NaN : u + v)),
        { width: 0.4 },
    );
    expect([terrain.getHeightAtCoordinates(0, 0), terrain.getHeightAtCoordinates(0.03, 0.02)]).toEqual([undefined, undefined]);
    expect(terrain.isExactAt(0, 0)).toBe(true);
    for (const [u, v] of [
        [1, 2],
        [3, 2],
        [2, 1],
        [2, 3],
        [1, 1],
        [3, 3],
        [1, 3],
        [3, 1],
    ]) {
        expect(terrain.getHeightAtCoordinates((u - 2) / 10, (2 - v) / 10)).toBeCloseTo(u + v, 5);
    }
});

test.each([
    [2, 2],
    [3, 3],
    [16385, 17],
    [2, 700],
])("a map of %i by %i loads, settles and answers", async (columns, rows) => {
    host.look([0, 30, -5], [0, 0, 0]);
    const terrain = await host.heightmap(grid(columns, rows, (u, v) => Math.sin(u / 9) + v / 100));
    expect((await host.settle(terrain)).triangles).toBeGreaterThan(0);
    expect(terrain.getHeightAtCoordinates((columns - 1) / 2, -(rows - 1) / 2)).toBeCloseTo(
        Math.sin((columns - 1) / 9) + (rows - 1) / 100,
        5,
    );
});

test("a 16-bit ramp keeps its 257 levels as PNG, as RAW in both byte orders, and as a File", async () => {
    const values = new Uint16Array(257 * 2).map((_, at) => 30000 + (at % 257));
    const png = encode({ width: 257, height: 2, data: values, depth: 16, channels: 1 });
    const swapped = values.map((value) => (value >> 8) | (value << 8));
    const raw = { format: "r16", columns: 257, rows: 2 };
    for (const [input, options] of [
        [png],
        [new File([png], "ramp.png")],
        [values.buffer, raw],
        [swapped, { ...raw, byteOrder: "big" }],
    ]) {
        const terrain = await host.heightmap(input, { maxHeight: 65535, ...options });
        const heights = Array.from({ length: 257 }, (_, column) => terrain.getHeightAtCoordinates(column - 128, 0));
        expect(heights).toEqual([...values.subarray(0, 257)]);
    }
});

test("a path on disk keeps its extension behind a #", async () => {
    const folder = mkdtempSync(join(tmpdir(), "C#"));
    try {
        writeFileSync(join(folder, "map #2.r32"), new Float32Array(4).fill(7));
        expect((await host.heightmap(join(folder, "map #2.r32"))).getHeightAtCoordinates(0, 0)).toBe(7);
    } finally {
        rmSync(folder, { recursive: true });
    }
});

test("a hole that has been through JSON is still a hole", async () => {
    const heights = JSON.parse(JSON.stringify([NaN, 7, 7, 7, 7, 7, 7, 7, NaN]));
    const terrain = await host.heightmap({ heights, columns: 3, rows: 3 });
    expect([-0.9, 0, 0.9].map((x) => terrain.getHeightAtCoordinates(x, -x))).toEqual([undefined, 7, undefined]);
});

test("the caller's array is neither changed nor detached, nor read again", async () => {
    const map = grid(65, 65, (_, v) => v / 64);
    const before = map.heights.slice();
    const terrain = await host.heightmap(map, { minHeight: 10, maxHeight: 20 });
    expect(map.heights).toEqual(before);
    map.heights.fill(0);
    expect(terrain.getHeightAtCoordinates(0, 0)).toBeCloseTo(15, 5);
});
