import { expect, jest, test } from "@jest/globals";
import { CROWDED, LocalRay } from "../../src/core/exactSurface.js";
import { VERTEX_FLAG } from "../../src/core/mesh/meshData.js";
import { Leaves } from "../../src/core/mesh/surface/leaves.js";
import { MeshSurface } from "../../src/core/mesh/surface/meshSurface.js";
import { VertexSoils } from "../../src/core/mesh/vertexSoils.js";
import { RECORD } from "../../src/core/scatter/placement.js";
import { checkRules } from "../../src/core/soil/rules.js";
import { Box } from "../../src/core/box.js";
import { hash } from "../support/terrains.js";
import { block, boulder, CAVE, flipped, level, sheet } from "./surfaceShapes.js";

const NEVER = new AbortController().signal;

/** Halves the triangles until few are left. Every vertex is a crease. */
function nodeOf(triangles, flags = 0, axis = 0) {
    const bounds = new Box();
    for (const [x, y, z] of triangles.flat()) bounds.include(new Box(x, y, z, x, y, z));
    if (triangles.length > 500) {
        const sorted = [...triangles].sort((a, b) => a[0][axis] - b[0][axis]);
        const halves = [sorted.splice(0, sorted.length >> 1), sorted];
        return { bounds, error: 1, children: halves.map((half) => nodeOf(half, flags, 2 - axis)) };
    }
    const count = 3 * triangles.length;
    const part = {
        positions: Float32Array.from(triangles.flat(2)),
        normals: new Int8Array(4 * count).map((_, at) => (at % 4 === 3 ? VERTEX_FLAG.crease | flags : 0)),
        indices: new Uint16Array(count).map((_, at) => at),
    };
    return { bounds, error: 0, children: [], part };
}

function surfaceOf(root, loadAsync?, onError = (error) => expect(error).toBeUndefined()) {
    const surface = new MeshSurface(
        new Leaves({ root, doubleSided: "some", loadAsync }, loadAsync ? undefined : (node: any) => node.part, onError),
    );
    const rules = [
        { soil: "snow", height: [7, 99] },
        { soil: "rock", slope: [60, 90] },
    ];
    const plan: any = { looks: [{}, {}, {}], maps: [], rules: checkRules(rules as any, ["grass", "snow", "rock"]) };
    surface.setSoils(new VertexSoils(plan, { kind: "weights", soils: [0, 1, 2, -1] }));
    return surface;
}

function cast(surface, origin, direction, length = Infinity) {
    const ray = Object.assign(new LocalRay(), { length });
    ray.origin.set(origin);
    ray.direction.set(direction);
    if (!surface.raycast(ray)) return undefined;
    return { distance: ray.length, normal: [...ray.normal].map((value) => value / Math.hypot(...ray.normal) + 0) };
}

async function feetOn(surface, { slope = [0, 90], soilShares = undefined, half = 30 } = {}) {
    const any = { range: [-Infinity, Infinity], blend: 0 };
    const rule = {
        key: 7,
        density: 900 / half ** 2,
        soilShares,
        slope: { range: slope, blend: 0 },
        height: any,
        scale: [1, 1],
        yaw: [0, 0],
        tilt: 0,
    };
    const area = { x: -half, z: -half, width: 2 * half, depth: 2 * half };
    const { records } = await surface.placeAsync({ rule, area, tier: 0, isTop: true }, NEVER);
    return Array.from({ length: records.length / RECORD.size }, (_, index) => {
        const [x, y, z] = records.subarray(index * RECORD.size + RECORD.position);
        return { x: x - half, y, z: z - half };
    });
}

const countAt = (feet, height) => feet.filter(({ y }) => y === height).length;

test("heights are the topmost, and rays find floors, walls and ceilings from either side", () => {
    const cave = surfaceOf(nodeOf(CAVE));
    expect([0, 30, 50, 51, NaN].map((x) => cave.heightAt(x, 0))).toEqual([8, 0, 0, NaN, NaN]);
    expect(cave.hold).toBeUndefined();
    expect(cast(cave, [0, 2, 0], [0, -1, 0])).toEqual({ distance: 2, normal: [0, 1, 0] });
    expect(cast(cave, [0, 2, 0], [-0, 2, 0])).toEqual({ distance: 2, normal: [0, -1, 0] });
    expect(cast(cave, [0, 2, 0], [1, 0, 0])).toEqual({ distance: 10, normal: [-1, 0, 0] });
    expect(cast(cave, [0, -3, 0], [0, 1, 0])).toEqual({ distance: 3, normal: [0, 1, 0] });
    expect(cast(cave, [0, 2, 0], [1, 0, 0], 9.9)).toBeUndefined();
    for (const direction of [-1, 0, NaN]) expect(cast(cave, [0, 2, 0], [direction, 0, 0])).toBeUndefined();
});

test("a double-sided triangle faces the ray, and a skirt is not there", () => {
    const root: any = nodeOf([...flipped(level(1, 5)), ...level(3, 5)], VERTEX_FLAG.doubleSided);
    root.part.firstSkirtIndex = 6;
    const surface = surfaceOf(root);
    expect(cast(surface, [1, 9, 0], [0, -1, 0])).toEqual({ distance: 8, normal: [0, 1, 0] });
    expect(cast(surface, [1, 0, 0], [0, 1, 0])).toEqual({ distance: 1, normal: [0, -1, 0] });
    const normal = Float64Array.of(1, 0, 0);
    expect([surface.heightAt(1, 0), surface.readNormal(normal), Math.sign(normal[1])]).toEqual([1, true, 1]);
});

test.each([0.001, 0.5, 8000])("no ray slips through a vertex or an edge of a ball of radius %d", (radius) => {
    const triangles = boulder(radius, 12);
    const surface = surfaceOf(nodeOf(triangles));
    const from = [0.11, -0.07, 0.23].map((value) => value * radius);
    const targets = triangles.flatMap(([a, b]) => [a, a.map((value, axis) => (value + b[axis]) / 2)]);
    const distances = targets.map(
        (to) =>
            cast(
                surface,
                from,
                to.map((value, axis) => value - from[axis]),
            )?.distance,
    );
    expect(distances.filter((distance) => !(Math.abs(distance - 1) < 1e-9))).toEqual([]);
    expect(targets.filter(([x, y, z]) => y > 0.3 * radius && !(Math.abs(surface.heightAt(x, z) - y) < 1e-9 * radius))).toEqual(
        [],
    );
});

test("soil is that of the surface at the point, blended between the corners", () => {
    const cave = surfaceOf(nodeOf(CAVE));
    expect([0, 6, 8, 100].map((y) => cave.soilAt(1.3, 2.1, y))).toEqual([0, 2, 1, 1]);
    expect(cave.soilAt(10, 2.1, 3)).toBe(2);
    const root: any = nodeOf(level(0, 1));
    root.part.colors = Uint8Array.from(
        level(0, 1)
            .flat()
            .flatMap(([x]) => (x < 0 ? [0, 255, 0, 0] : [0, 0, 255, 0])),
    );
    expect([-0.9, -0.05, 0.05, 0.9].map((x) => surfaceOf(root).soilAt(x, 0.3, 0))).toEqual([1, 1, 2, 2]);
});

test.each([0, VERTEX_FLAG.doubleSided])(
    "objects stand on every floor, and on no ceiling or buried face (flags %d)",
    async (flags) => {
        const cave = surfaceOf(nodeOf(CAVE, flags));
        const feet = await feetOn(cave);
        expect([countAt(feet, 8), countAt(feet, 0), feet.length]).toEqual([1600, 3600 - 80, 5120]);
        expect(feet.filter(({ x, y, z }) => y === 0 && x > 10 && x < 12 && Math.abs(z) < 20)).toEqual([]);
        expect(await feetOn(cave, { soilShares: [0, 1, 0] })).toEqual(feet.filter(({ y }) => y === 8));
        expect(await feetOn(cave, { slope: [5, 90] })).toEqual([]);
    },
);

test("open sheets are all floors, as is the back of a double-sided one, and stacked blocks have one", async () => {
    expect(await feetOn(surfaceOf(nodeOf([...level(0, 30), ...level(5, 30)])))).toHaveLength(7200);
    expect(await feetOn(surfaceOf(nodeOf(flipped(level(0, 30)))))).toHaveLength(0);
    expect(await feetOn(surfaceOf(nodeOf(flipped(level(0, 30)), VERTEX_FLAG.doubleSided)))).toHaveLength(3600);
    const feet = await feetOn(surfaceOf(nodeOf([0, 1].flatMap((y) => block([-30, y, -30], [30, y + 1, 30])))));
    expect([countAt(feet, 2), feet.length]).toEqual([3600, 3600]);
});

test("collider tiles stay small over a dense spot, a fan and a huge triangle", () => {
    const spoke = (index) => [40 + 9 * Math.cos(index / 100), 1, 40 + 9 * Math.sin(index / 100)];
    const fan = Array.from({ length: 628 }, (_, index) => [[40, 1, 40], spoke(index), spoke(index + 1)]);
    const { patches } = surfaceOf(nodeOf([...level(0, 8000), ...level(1, 2, 100), ...fan]));
    const { originX, originZ, width } = patches.tiling;
    const under = (x, z, depth = 0) => {
        const solids = patches.solidsOf(
            ...([x - originX, z - originZ].map((at) => Math.floor((at * 2 ** depth) / width)) as [0, 0]),
            depth,
        );
        return solids === CROWDED ? under(x, z, depth + 1) : { ...solids[0], depth };
    };
    expect(under(0.3, 0.3).indices.length / 3).toBeLessThan(500);
    expect(under(40, 40).depth).toBeLessThan(5);
    expect(Math.max(...under(3000, 500).positions.map(Math.abs))).toBeLessThan(200);
});

test("streamed leaves are exact only while held, and scatter needs no hold", async () => {
    const root = nodeOf(CAVE);
    const loadAsync = jest.fn(async (node: any) => node.part);
    const cave = surfaceOf(root, loadAsync);
    const state = (x) => [cave.isExactAt(x, 0), cave.heightAt(x, 0), cast(cave, [x, 2, 0], [0, -1, 0])?.distance];
    expect([state(0), state(60)]).toEqual([
        [false, NaN, undefined],
        [true, NaN, undefined],
    ]);
    const hold = cave.hold();
    hold.moveTo(0, 0, 3);
    expect(hold.isReady).toBe(false);
    await hold.whenReadyAsync();
    expect([hold.isReady, state(0), state(45)[0]]).toEqual([true, [true, 8, 2], false]);
    expect(loadAsync.mock.calls.length).toBeLessThan(12);
    expect(cave.patches.trianglesIn(new Box(0, -9, 0, 45, 9, 1), false)).toBeUndefined();
    hold.moveTo(45, 0, 3);
    await hold.whenReadyAsync();
    expect([state(0)[0], state(45)]).toEqual([false, [true, 0, 2]]);
    hold.release();
    expect(await feetOn(cave)).toEqual(await feetOn(surfaceOf(root)));
    expect([state(0)[0], state(45)[0]]).toEqual([false, false]);
});

test("a failed load is reported once, rejects, and is tried again ever more slowly until it is released", async () => {
    jest.useFakeTimers();
    try {
        let isDown = true;
        const loadAsync = jest.fn(async (node: any) => (isDown ? Promise.reject(new Error("no answer")) : node.part));
        const onError = jest.fn();
        const ground = surfaceOf(nodeOf(sheet(30, 30, (u, v) => [u, hash(30 * u, 30 * v), v])), loadAsync, onError);
        const hold = ground.hold();
        hold.moveTo(0.5, 0.5, 1);
        await expect(hold.whenReadyAsync()).rejects.toThrow("Exact ground could not be loaded: no answer");
        await jest.advanceTimersByTimeAsync(20_000);
        expect(loadAsync.mock.calls.length / 4).toBeGreaterThan(2);
        expect(loadAsync.mock.calls.length / 4).toBeLessThan(7);
        expect([hold.isReady, onError.mock.calls.length]).toEqual([true, 1]);
        isDown = false;
        await jest.advanceTimersByTimeAsync(20_000);
        expect(ground.isExactAt(0.5, 0.5)).toBe(true);
        await hold.whenReadyAsync();

        isDown = true;
        for (const x of [99, 0.5]) hold.moveTo(x, 0.5, 1);
        await jest.advanceTimersByTimeAsync(10);
        isDown = false;
        await hold.whenReadyAsync();
        isDown = true;
        for (const x of [99, 0.5]) hold.moveTo(x, 0.5, 1);
        await jest.advanceTimersByTimeAsync(10);
        hold.release();
        expect(jest.getTimerCount()).toBe(0);
    } finally {
        jest.useRealTimers();
    }
});
