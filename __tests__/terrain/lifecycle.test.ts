import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { SceneSerializer } from "@babylonjs/core/Misc/sceneSerializer.js";
import { Scene } from "@babylonjs/core/scene.js";
import { expect, test } from "@jest/globals";
import { encode } from "fast-png";
import { readFileSync } from "node:fs";
import { serveFolders } from "../../scripts/pages.js";
import { TerrainError, TerrainSystem } from "../../src/index.js";
import { TERRAIN_SETTINGS } from "../../src/core/terrainSettings.js";
import { census, countThreads, flushDisposals, pause, useNullScene } from "../support/nullScene.js";
import { grid, hash, rough } from "../support/terrains.js";
import { contextOf } from "../support/context.js";

const host = useNullScene();
const MAP = grid(513, 513, rough);
const PNG = encode({
    width: 64,
    height: 64,
    data: new Uint16Array(4096).map((_, at) => 65535 * hash(at, 0)),
    depth: 16,
    channels: 1,
});

async function expectNothingLeft(before) {
    for (let tries = 0; tries < 200 && countThreads() > 0; tries++) await pause(10);
    await flushDisposals(host.engine);
    expect(countThreads()).toBe(0);
    expect(census(host.scene)).toEqual(before);
}

test.each([
    ["a missing file", () => host.heightmap("no-such-map.png"), /no-such-map\.png.*ENOENT/],
    ["a truncated file", () => host.heightmap(PNG.slice(0, 900)), /truncated|damaged/],
    [
        "an array of the wrong length",
        () => host.heightmap({ heights: new Float32Array(8), columns: 3, rows: 3 }),
        /length.* 8.* 9 /,
    ],
    ["something that is no heightmap", () => host.heightmap(42), /got 42/],
    ["a width of zero", () => host.heightmap(MAP, { width: 0 }), /width/],
    ["a negative depth", () => host.heightmap(MAP, { depth: -1 }), /depth/],
    ["a pixel error of zero", () => host.heightmap(MAP, {}, { pixelError: 0 }), /pixelError must be a positive number.*got 0/],
    ["a budget that is no number", () => host.heightmap(MAP, {}, { memoryBudgetMB: "lots" }), /memoryBudgetMB.*"lots"/],
    [
        "a URL in place of a source",
        () => TerrainSystem.CreateAsync("t", { source: "a.png" as any }, host.scene),
        /HeightmapSource/,
    ],
    ["a generated world of no width", () => host.procedural({ width: -5 }), /width must be a positive/],
    ["an aborted signal", () => host.heightmap(MAP, {}, { signal: AbortSignal.abort() }), /aborted/],
    [
        "a float file of 0 to 1 with no range",
        () => host.heightmap(new Float32Array([0, 0.2, 0.7, 1]), { format: "r32" }),
        /maxHeight/,
    ],
])("%s rejects with the cause, and leaves nothing", async (_, create, cause) => {
    const before = census(host.scene);
    const error = await create().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(TerrainError);
    expect(error.message).toMatch(cause);
    await expectNothingLeft(before);
});

test("a server's 404 is named, and the URL's token is not", async () => {
    const server = await serveFolders({ "/": "__tests__" });
    await expect(host.heightmap(`${server.origin}/gone.png?token=7`).finally(server.close)).rejects.toThrow(/gone\.png": .*404/);
});

test("aborting or disposing at any moment leaves nothing", async () => {
    host.look([0, 110, 0], [100, 100, 100]);
    host.scene.render();
    const before = census(host.scene);
    const outcomes = new Set();
    for (const delay of [0, 1, 5, 20, 50, 100, 200, 400, "loaded"]) {
        for (const way of ["abort", "dispose"]) {
            const controller = new AbortController();
            const creating = host.heightmap(MAP, {}, { signal: controller.signal }).catch((error) => error);
            await (delay === "loaded" ? creating : pause(delay as number));
            host.scene.render();
            if (way === "abort") controller.abort();
            else host.scene.getTransformNodeByName("terrain").dispose();
            const result = await creating;
            outcomes.add(result.constructor);
            const settling = result.whenSettledAsync?.();
            result.dispose?.();
            await settling;
            host.scene.render();
            await expectNothingLeft(before);
        }
    }
    expect(outcomes).toEqual(new Set([TerrainError, TerrainSystem]));
});

test("disposing the scene stops the workers", async () => {
    const terrain = await host.heightmap(MAP);
    expect(countThreads()).toBeGreaterThan(0);
    host.scene.dispose();
    expect(terrain.isDisposed()).toBe(true);
    await expectNothingLeft(census(host.scene));
});

test("progress rises to 1, and the scene is not ready before it", async () => {
    const fractions = [];
    const creating = host.heightmap(PNG, {}, { onProgress: (fraction) => fractions.push(fraction) });
    expect(host.scene.isReady()).toBe(false);
    await creating;
    expect(fractions.length).toBeGreaterThan(2);
    expect(fractions).toEqual(fractions.toSorted());
    expect(fractions.at(-1)).toBe(1);
});

test("every setting is a checked property with a row in the Inspector", async () => {
    const terrain = await host.heightmap(MAP, {}, { pixelError: 3 });
    expect(terrain).toMatchObject({ pixelError: 3, memoryBudgetMB: 256, frameBudgetMs: 2 });
    expect(terrain.inspectableCustomProperties.map((row) => row.propertyName)).toEqual(Object.keys(TERRAIN_SETTINGS));
    expect(terrain.inspectableCustomProperties[0]).toMatchObject({ label: "Pixel error", min: 0.5, max: 16 });
    for (const name of Object.keys(TERRAIN_SETTINGS)) {
        const value = terrain[name];
        expect(() => (terrain[name] = -1)).toThrow(name);
        expect(terrain[name]).toBe(value);
    }
});

test("chunks stay out of a serialized scene", async () => {
    await host.heightmap(MAP);
    const saved = SceneSerializer.Serialize(host.scene);
    expect([saved.meshes, saved.materials, saved.geometries.vertexData]).toEqual([[], [], []]);
});

test("a camera that is not finite is ignored until it recovers", async () => {
    host.look([0, 110, 0], [100, 100, 100]);
    const terrain = await host.heightmap(MAP);
    const { drawCalls } = await host.settle(terrain);
    host.camera.position.x = NaN;
    await host.settle(terrain);
    host.look([0, 110, 0], [100, 100, 100]);
    expect((await host.settle(terrain)).drawCalls).toBe(drawCalls);
});

test("the manual lists every setting with its default", () => {
    const rows = [...readFileSync("docs/settings.md", "utf8").matchAll(/^\| `(\w+)` +\| `(.+?)` +\|/gm)];
    const declared = Object.entries(TERRAIN_SETTINGS).map(([name, setting]) => [name, JSON.stringify(setting.default)]);
    expect(rows.map(([, name, value]) => [name, value])).toEqual(declared);
});

test("what is no scene is refused", async () => {
    await expect(TerrainSystem.CreateAsync("terrain", {}, {} as never)).rejects.toThrow(/needs a scene/);
});

test("the focus of a disposed node goes, on ground that is exact everywhere too", async () => {
    const terrain = await host.heightmap(grid(9, 9, rough));
    const player = new TransformNode("player", host.scene);
    terrain.addFocus(player, 5);
    player.dispose();
    host.look([0, 50, -50], [0, 0, 0]);
    host.scene.render();
    expect(contextOf(terrain).foci["_foci"].length).toBe(0);
});

test("a sun of another scene is refused", async () => {
    const sun = new DirectionalLight("sun", Vector3.Down(), new Scene(host.engine));
    await expect(TerrainSystem.CreateAsync("terrain", { sun }, host.scene)).rejects.toThrow(/own scene/);
});

test("the host's observers all run when a terrain goes in the middle of them, and none seems to be left", async () => {
    const { scene } = host;
    const calls = [];
    host.look([0, 50, -50], [0, 0, 0]);
    const [first] = [await host.heightmap(grid(9, 9, rough)), await host.heightmap(grid(9, 9, rough))];
    scene.onAfterActiveMeshesEvaluationObservable.addOnce(() => first.dispose());
    scene.onAfterActiveMeshesEvaluationObservable.addOnce(() => calls.push("frame"));
    scene.onDisposeObservable.add(() => calls.push("dispose"));
    scene.render();
    const { onContextLostObservable } = host.engine;
    scene.dispose();
    expect(calls).toEqual(["frame", "dispose"]);
    expect(onContextLostObservable.hasObservers()).toBe(false);
});

test("a graph that two terrains share asks for no prepass until the last has gone", async () => {
    const terrains = [];
    for (let count = 0; count < 3; count++) terrains.push(await host.heightmap(grid(9, 9, rough)));
    const graph = terrains.pop().material.clone("shared");
    for (const terrain of terrains) await terrain.setMaterialAsync(graph);
    const asks = () => graph.setPrePassRenderer(null);
    terrains[0].dispose();
    expect(asks()).toBe(false);
    terrains[1].dispose();
    expect(asks()).toBe(true);
});
