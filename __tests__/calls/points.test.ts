import { Ray } from "@babylonjs/core/Culling/ray.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { expect, test } from "@jest/globals";
import { describe } from "../../src/core/settings.js";
import { at, PLAIN } from "../editing/support.js";
import { crate } from "../scatter/support.js";
import { useNullScene } from "../support/nullScene.js";
import { createWorld, GOLD } from "../voxel/support.js";

const host = useNullScene();

test.each<[string, (point) => any]>([
    ["plain", ({ x, y, z }) => ({ x, y, z })],
    ["from JSON", (point) => JSON.parse(JSON.stringify(point))],
    ["cloned", (point) => structuredClone(point)],
])("foci, blocks, rays and scatter take a point that is %s", async (_name, convert) => {
    const { terrain, source } = await createWorld(host.scene, { viewDistance: 16 });
    await terrain.addFocus(convert(at(200, 0, 100)), 10).whenReadyAsync();
    await source.fillAsync(convert(at(200, 0, 100)), convert(at(201, 2, 101)), GOLD);
    await source.setBlocksAsync([{ ...convert(at(203, 5, 100)), id: GOLD }]);
    expect([source.getBlock(201, 2, 101), source.getBlock(203, 5, 100)]).toEqual([GOLD, GOLD]);

    const ray: any = { origin: convert(at(200.5, 10, 100.5)), direction: convert(at(0, -1, 0)) };
    const endless = JSON.parse(JSON.stringify(new Ray(at(203.5, 10, 100.5), at(0, -1, 0), Infinity)));
    expect(terrain.raycast(ray)?.distance).toBe(7);
    expect([...terrain.raycastManyToRef([endless, { ...ray, length: 5 }], new Float64Array(2))]).toEqual([4, Infinity]);

    const layer = terrain.addScatter({ mesh: crate(host.scene), density: 0.1, range: 20 });
    const objects = await layer.getObjectsAsync(convert(at(200, 0, 100)), 8);
    expect([objects.length > 5, objects]).toEqual([true, await layer.getObjectsAsync(at(200, 0, 100), 8)]);
});

test("a focus follows a plain point that moves", async () => {
    const { terrain } = await createWorld(host.scene, { viewDistance: 16 });
    const point = { x: 0, y: 0, z: 0 };
    const focus = terrain.addFocus(point, 4);
    point.x = 500;
    await focus.whenReadyAsync();
    expect(terrain.isExactAt(500, 0)).toBe(true);
});

test("a focus makes its whole disc exact under a parent that shears", async () => {
    const terrain = await host.procedural({ width: Infinity, viewDistance: 64, height: () => 1 }, PLAIN);
    terrain.parent = Object.assign(new TransformNode("level", host.scene), { scaling: at(0.1, 1, 2) });
    terrain.rotation.y = Math.PI / 4;
    await terrain.addFocus(at(0, 0, 0), 30).whenReadyAsync();
    expect([terrain.getHeightAtCoordinates(29, 0), terrain.getHeightAtCoordinates(0, -29)]).toEqual([1, 1]);
});

const circle: any = {};
circle.self = circle;

test.each<[string, unknown]>([
    ['{ x: 1, y: "2", z: null }', { x: 1, y: "2", z: null }],
    ["{ x: 1, y: NaN, z: 3 }", at(1, NaN, 3)],
    ["{}", Object.create(null)],
    ["{ toString: 1, constructor: 2 }", { toString: 1, constructor: 2 }],
    ["{ self: { self: ... } }", circle],
    ["[0, 0, 0, 0, 0, 0, 0, 0, ...]", new Array(99).fill(0)],
    ["an instance of Float32Array", new Float32Array(1e6)],
    ["an instance of Promise", Promise.resolve()],
    ["a function", () => 1],
    ['{ url: "/a.png?..." }', { url: "/a.png?key=secret" }],
    ['the URL object "http://127.0.0.1/a.png?..."', new URL("http://127.0.0.1/a.png?key=secret")],
])("a message shows %s", (text, value) => {
    expect(describe(value)).toBe(text);
});
