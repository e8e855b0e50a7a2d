import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { loadMoves } from "../../src/core/offsets/savedMoves.js";
import { TerrainError, TerrainSystem } from "../../src/index.js";
import { crate } from "../scatter/support.js";
import { startPhysics } from "../support/havok.js";
import { useNullScene } from "../support/nullScene.js";
import { drawnChunksOf, gridOf, mapOf, rough, soils, wavesOf } from "./support.js";

const host = useNullScene();

/** A cliff of 30 m that rises between x = 0 and x = 6, on cells of one metre. */
const cliff = (side = 257) => mapOf(side, side, (column) => Math.min(Math.max(5 * (column - (side >> 1)), 0), 30));
const createCliff = (side = 257) => host.heightmap(cliff(side), { width: side - 1, offsets: true }, { soils });
const push = { mode: "push", center: new Vector3(6, 30, 0), radius: 20, amount: 14, direction: new Vector3(-1, 0, 0) } as const;

/** Heights from above, and the distance to the cliff at several heights. */
function survey(terrain) {
    const steps = Array.from({ length: 40 }, (_, step) => step);
    return steps.flatMap((step) => [
        terrain.getHeightAtCoordinates(step - 20.3, 1.7),
        terrain.raycast(new Ray(new Vector3(-40, 0.7 * step + 0.5, -2.2), Vector3.Right()))?.distance,
    ]);
}

test.each([false, true])("a push gives a plain heightmap an overhang (right-handed: %s)", async (isRightHanded) => {
    host.scene.useRightHandedSystem = isRightHanded;
    const terrain = await createCliff();
    expect(terrain.getHeightAtCoordinates(-4, 0)).toBe(0);
    await terrain.sculptAsync(push);
    expect(terrain.getHeightAtCoordinates(-4, 0)).toBeCloseTo(30);
    const under = new Vector3(-4, 1, 0);
    expect(terrain.raycast(new Ray(under, Vector3.Down())).point.y).toBeCloseTo(0);
    const roof = terrain.raycast(new Ray(under, Vector3.Up()));
    expect(roof.point.y).toBeLessThan(28);
    expect(roof.normal.y).toBeLessThan(0);

    // A ball on the floor leaves the roof alone.
    await terrain.sculptAsync({ mode: "lower", center: new Vector3(-4, 0, 0), radius: 3, amount: 2 });
    expect(terrain.raycast(new Ray(under, Vector3.Down())).point.y).toBeCloseTo(-2);
    expect(terrain.raycast(new Ray(under, Vector3.Up())).point.y).toBe(roof.point.y);
});

test("every brush changes the ground, and undo, redo, saves and clearing are exact", async () => {
    const terrain = await createCliff();
    const ball = { center: new Vector3(-3, 24, 0), radius: 14 };
    const states = [survey(terrain)];
    for (const mode of ["push", "raise", "lower", "smooth", "erode", "flatten", "restore"]) {
        if (mode === "erode") await terrain.erodeAsync(ball);
        else await terrain.sculptAsync(mode === "push" ? push : { ...ball, mode, amount: 2 });
        expect(survey(terrain)).not.toEqual(states.at(-1));
        states.push(survey(terrain));
    }
    const saved = terrain.serialize();
    expect(survey(await TerrainSystem.ParseAsync(saved, host.scene))).toEqual(states.at(-1));
    for (const state of states.slice(0, -1).reverse()) {
        await terrain.undoAsync();
        expect(survey(terrain)).toEqual(state);
    }
    const plain = JSON.stringify(terrain.serialize()).length;
    expect(JSON.stringify(saved).length - plain).toBeLessThan(16_000);
    for (const state of states.slice(1)) {
        await terrain.redoAsync();
        expect(survey(terrain)).toEqual(state);
    }
    await terrain.clearEditsAsync();
    expect(survey(terrain)).toEqual(states[0]);
    await terrain.undoAsync();
    expect(survey(terrain)).toEqual(states.at(-1));
});

test("a push rebuilds only the chunks near it, and shades the floor under it", async () => {
    const terrain = await createCliff(513);
    host.look([-30, 10, 0], [0, 10, 0]);
    await host.settle(terrain);
    const before = new Set(drawnChunksOf(terrain));
    const lightOnFloor = () => {
        const lights = drawnChunksOf(terrain).flatMap(({ chunkShading: { data } }) => {
            const count = data.vertices.length / 4;
            const isThere = (vertex) =>
                [-4, 0, 0].every(
                    (value, axis) =>
                        Math.abs(data.origin[axis] + (data.span[axis] / 65535) * data.vertices[4 * vertex + axis] - value) < 0.1,
                );
            const vertices = Array.from({ length: count }, (_, vertex) => vertex).filter(isThere);
            return vertices.map((vertex) => data.attributes[(vertex * data.attributes.length) / count + 3]);
        });
        expect(new Set(lights).size).toBe(1);
        return lights[0];
    };
    const open = lightOnFloor();
    await terrain.sculptAsync(push);
    await host.settle(terrain);
    expect(lightOnFloor()).toBeLessThan(open - 5);
    const rebuilt = drawnChunksOf(terrain).filter((mesh) => !before.has(mesh));
    expect(rebuilt.length).toBeGreaterThan(0);
    for (const { node } of rebuilt)
        expect(Math.max(node.bounds.minX, -node.bounds.maxX, node.bounds.minZ, -node.bounds.maxZ)).toBeLessThan(110);
});

test("a camera that backs away gets coarse levels that show the push", async () => {
    const terrain = await createCliff(513);
    host.look([-30, 10, 0], [0, 10, 0]);
    await host.settle(terrain);
    await terrain.sculptAsync({ ...push, amount: 40, direction: Vector3.Up() });
    host.look([-700, 300, 0], [0, 10, 0]);
    await host.settle(terrain);
    const drawn = drawnChunksOf(terrain);
    expect(drawn.reduce((cells, { node }) => cells + node.square.size ** 2, 0)).toBe(512 ** 2);
    expect(Math.max(...drawn.map(({ node }) => node.depth))).toBeLessThan(3);
    const tops = drawn.map(({ chunkShading: { data } }) => {
        const steps = data.vertices.filter((_, at) => at % 4 === 1);
        return data.origin[1] + (data.span[1] / 65535) * Math.max(...steps);
    });
    expect(Math.max(...tops)).toBeGreaterThan(68);
});

test("ground that is pushed far beyond the map is found and drawn there", async () => {
    const terrain = await createCliff();
    host.look([0, 100, -200], [0, 0, 0]);
    await host.settle(terrain);
    await terrain.sculptAsync({ ...push, center: new Vector3(-128, 0, 0), radius: 60, amount: 300 });
    await host.settle(terrain);
    expect(terrain.getHeightAtCoordinates(-420, 0)).toBe(0);
    const least = drawnChunksOf(terrain).map(({ chunkShading: { data } }) => {
        const steps = data.vertices.filter((_, at) => at % 4 === 0);
        return data.origin[0] + (data.span[0] / 65535) * Math.min(...steps);
    });
    expect(Math.min(...least)).toBeCloseTo(-428, 1);
});

test("a bad edit or a damaged save gets an error, and changes nothing", async () => {
    const terrain = await createCliff();
    const before = survey(terrain);
    for (const bad of [{ radius: 0.5 }, { direction: Vector3.Zero() }, { amount: NaN }, { mode: "hole", direction: undefined }])
        await expect(terrain.sculptAsync({ ...push, ...bad })).rejects.toThrow(TerrainError);
    await terrain.sculptAsync({ ...push, center: new Vector3(0, 500, 0) });
    expect([survey(terrain), terrain.canUndo]).toEqual([before, false]);

    const grid = gridOf(cliff(9), wavesOf(2, 2, 0));
    const saved = { columns: 9, rows: 9, samples: Uint32Array.of(80), moves: Float32Array.of(1, 2, 3) };
    expect(loadMoves(saved, grid).size).toBe(1);
    for (const change of [{ moves: undefined }, { samples: Uint32Array.of(81) }, { moves: Float32Array.of(1, NaN, 3) }])
        expect(() => loadMoves({ ...saved, ...change }, grid)).toThrow(/damaged/);
    expect(() => loadMoves({ ...saved, rows: 17 }, grid)).toThrow(/grid of 9 × 17 samples/);
    for (const offsets of [false, null, 3, "offsets.png", { values: [0, NaN, 0, ...Array(9).fill(0)], columns: 2, rows: 2 }])
        await expect(host.heightmap(cliff(9), { offsets })).rejects.toThrow(TerrainError);
});

test("offsets for every sample are kept to a millimetre, and lose nothing more in a save", async () => {
    const map = mapOf(301, 301, rough);
    const offsets = wavesOf(301, 301, 0.4);
    offsets.values[3 * (301 * 20 + 20)] = 30;
    const terrain = await host.heightmap(map, { width: 300, offsets }, { soils });
    for (let step = 100; step < 200; step += 7) {
        const [right, up, top] = offsets.values.subarray(3 * (301 * step + step));
        const height = terrain.getHeightAtCoordinates(step - 150 + right, 150 - step + top);
        expect(height).toBeCloseTo(rough(step, step) + up, 2);
    }
    expect(survey(await TerrainSystem.ParseAsync(terrain.serialize(), host.scene))).toEqual(survey(terrain));
});

test("colliders, scattered objects and paint follow a push, on the roof and under it", async () => {
    const terrain = await createCliff();
    const physics = await startPhysics(host.scene, readFileSync("node_modules/@babylonjs/havok/lib/esm/HavokPhysics.wasm"));
    terrain.enablePhysics();
    const under = physics.ball([-4, 2, 3]);
    physics.step(60);
    await terrain.sculptAsync(push);
    const onTop = physics.ball([-4, 33, 0]);
    physics.step(120);
    expect(under.node.position.y).toBeLessThan(1);
    expect(onTop.node.position.y).toBeGreaterThan(30);

    const objects = await terrain
        .addScatter({ mesh: crate(host.scene), density: 1, range: 50 })
        .getObjectsAsync(new Vector3(-3, 0, 0), 2);
    expect(new Set(objects.map(({ position }) => Math.round(position.y)))).toEqual(new Set([0, 30]));

    await terrain.paintAsync({ center: new Vector3(-4, 0, 0), radius: 4, soil: "b" });
    const soilUnder = (y) => terrain.raycast(new Ray(new Vector3(-4, y, 0), Vector3.Down())).soil;
    expect([soilUnder(40), soilUnder(3)]).toEqual(["a", "b"]);
});
