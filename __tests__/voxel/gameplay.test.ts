import "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { crate, ORIGIN } from "../scatter/support.js";
import { startPhysics } from "../support/havok.js";
import { useNullScene } from "../support/nullScene.js";
import { hash } from "../support/terrains.js";
import { createWorld, GOLD } from "./support.js";

const host = useNullScene();
const start = () => startPhysics(host.scene, readFileSync("node_modules/@babylonjs/havok/lib/esm/HavokPhysics.wasm"));

test("colliders are the exact blocks, and a preview has none", async () => {
    host.look([300, 20, 0], [0, 0, 0]);
    const physics = await start();
    const generate = (x, y, z) => Number(y < 6 * Math.sin(x / 5) * Math.cos(z / 7) || (y === 12 && x % 3 === 0));
    const { terrain, focusOn } = await createWorld(host.scene, { generate, viewDistance: 512 }, { blockPixels: 60 });
    terrain.enablePhysics();
    await host.settle(terrain);
    physics.step();
    expect(physics.heightAt(0.5, 0.5)).toBeUndefined();
    await focusOn(0, 0, 30);
    physics.step();
    for (let index = 0; index < 300; index++) {
        const [x, z] = [1, 2].map((key) => Math.floor(40 * hash(index, key)) - 19.6);
        expect(physics.heightAt(x, z)).toBeCloseTo(terrain.getHeightAtCoordinates(x, z), 2);
    }
});

test.each([
    ["within a tile", 5.5],
    ["where four tiles meet", 0],
])("a body rests on blocks %s, and falls when they are dug though it sleeps", async (_, at) => {
    const physics = await start();
    const { source, terrain, focusOn } = await createWorld(host.scene);
    terrain.enablePhysics();
    await focusOn(0, 0);
    const { node, body } = physics.ball([at, 2, at], 0.4);
    physics.step(600);
    expect(node.position.y).toBeCloseTo(0.4, 1);
    const { _hknp: havok } = host.scene.getPhysicsEngine().getPhysicsPlugin();
    expect(havok.HP_Body_GetActivationState(body._pluginData.hpBodyId)[1]).toBe(havok.ActivationState.INACTIVE);
    await source.fillAsync({ x: at - 1, y: -4, z: at - 1 }, { x: at + 0.9, y: -1, z: at + 0.9 }, 0);
    physics.step(120);
    expect(node.position.y).toBeCloseTo(-3.6, 1);
});

test("digging a whole tile gives the colliders beside it their walls", async () => {
    const physics = await start();
    const { source, terrain, focusOn } = await createWorld(host.scene);
    terrain.enablePhysics();
    const focus = await focusOn(8, 8);
    physics.step();
    await source.fillAsync({ x: 0, y: -3, z: 0 }, { x: 15, y: -1, z: 15 }, 0);
    await focus.whenReadyAsync();
    physics.step();
    const from = new Vector3(8, -1.5, 8);
    const walls = [Vector3.Left(), Vector3.Right(), Vector3.Forward(), Vector3.Backward()].map(
        (way) => host.scene.getPhysicsEngine().raycast(from, from.add(way.scale(12))).hitDistance,
    );
    expect(walls).toEqual(Array(4).fill(expect.closeTo(8, 2)));
});

test("scatter stands on the topmost block, by its soil, and follows edits", async () => {
    host.look([0, 9, 0], [9, 0, 9]);
    const { source, terrain } = await createWorld(host.scene, {}, { blockPixels: 60 });
    const layer = terrain.addScatter({ mesh: crate(host.scene), density: 1, range: 30, soils: ["grass"] });
    const feet = async () => {
        await host.settle(terrain);
        return (await layer.getObjectsAsync(ORIGIN, 20)).map(({ position }) => position.asArray()).sort();
    };
    const before = await feet();
    expect(new Set(before.map(([, y]) => y))).toEqual(new Set([0]));
    await source.fillAsync({ x: -8, y: 17, z: -8 }, { x: -1, y: 17, z: 7 }, 2);
    await source.fillAsync({ x: 0, y: 0, z: -8 }, { x: 7, y: 0, z: -1 }, GOLD);
    await source.fillAsync({ x: 0, y: -1, z: 0 }, { x: 7, y: -1, z: 7 }, 0);
    const isEdited = ([x, , z]) => Math.max(Math.abs(x), Math.abs(z)) < 8;
    const expected = before
        .filter((foot) => !isEdited(foot) || foot[0] < 0)
        .map((foot) => (isEdited(foot) ? foot.with(1, 18) : foot));
    expect(before.length - expected.length).toBeGreaterThan(50);
    expect(await feet()).toEqual(expected.sort());
    expect(layer.stats.drawn).toBeGreaterThan(0);
});
