import "@babylonjs/core/Loading/Plugins/babylonFileLoader.js";
import { AppendSceneAsync, LoadAssetContainerAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import "@babylonjs/core/Materials/colorCurves.js";
import "@babylonjs/core/Materials/standardMaterial.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { SceneSerializer } from "@babylonjs/core/Misc/sceneSerializer.js";
import { Scene } from "@babylonjs/core/scene.js";
import { expect, jest, test } from "@jest/globals";
import { TerrainSystem } from "../../src/index.js";
import { at, hills, PLAIN, survey } from "../editing/support.js";
import { crate } from "../scatter/support.js";
import { census, flushDisposals, useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";
import { createWorld, flat, GOLD } from "../voxel/support.js";

const host = useNullScene();
const ownChildren = (terrain) => terrain.getChildren((node) => !node.doNotSerialize).map(({ name }) => name);
const lookDown = () => host.look([0, 90, -30], [0, 0, 0]);
const drawnMeshes = () => (host.scene.render(), host.scene.getActiveMeshes().length);

async function furnishAsync() {
    const terrain = await host.heightmap(grid(65, 65, hills), {}, PLAIN);
    terrain.parent = Object.assign(new TransformNode("level", host.scene), { position: at(2, 5, 0) });
    Object.assign(crate(host.scene), { name: "hut", id: "hut", parent: terrain });
    terrain.addScatter({ mesh: crate(host.scene), density: 0.02, range: 200 });
    await terrain.sculptAsync({ mode: "raise", center: at(0, 0, 0), radius: 12, amount: 5 });
    lookDown();
    await host.settle(terrain);
    return terrain;
}

/** Saves the scene, and puts an empty one in its place. */
function saveScene() {
    const file = SceneSerializer.Serialize(host.scene);
    host.scene.dispose();
    Object.assign(host, { scene: new Scene(host.engine), camera: undefined });
    return { file, url: `data:${JSON.stringify(file)}` };
}

test("a scene file holds the terrain and the user's nodes, and no chunks", async () => {
    const before = survey(await furnishAsync());
    const { file, url } = saveScene();
    expect(file.meshes.map(({ name }) => name)).toEqual(["hut", "crate"]);
    expect(file.transformNodes.map(({ name }) => name).sort()).toEqual(["level", "terrain"]);
    expect(JSON.stringify(file).length).toBeLessThan(40_000);
    expect(file.geometries.vertexData.length).toBe(2);
    await AppendSceneAsync(url, host.scene, { pluginExtension: ".babylon" });
    const terrain = await host.scene.getTransformNodeByName("terrain").whenLoadedAsync();
    expect([survey(terrain), terrain.parent.name, ownChildren(terrain), terrain.scatterLayers.length]).toEqual([
        before,
        "level",
        ["hut"],
        1,
    ]);
    expect((await host.settle(terrain)).triangles).toBeGreaterThan(0);
});

test("a generator is supplied through OnParseObservable", async () => {
    const { source, focusOn } = await createWorld(host.scene, { viewDistance: 16 });
    await focusOn(0, 0);
    await source.setBlockAsync(1, 2, 3, GOLD);
    const { url } = saveScene();
    TerrainSystem.OnParseObservable.addOnce(({ options }) => void (options.generate = flat));
    await AppendSceneAsync(url, host.scene, { pluginExtension: ".babylon" });
    const terrain = await host.scene.getTransformNodeByName("world").whenLoadedAsync();
    await terrain.addFocus(at(0, 0, 0), 9).whenReadyAsync();
    expect(terrain.source.getBlock(1, 2, 3)).toBe(GOLD);
});

test("a terrain that cannot be read is logged, and the rest of the file loads", async () => {
    const old = { ...new TransformNode("old", host.scene).serialize(), type: "TerrainSystem" };
    host.scene.getTransformNodeByName("old").dispose();
    await createWorld(host.scene, { viewDistance: 16 });
    await host.heightmap(grid(9, 9, hills), {}, PLAIN);
    const { file } = saveScene();
    file.transformNodes.unshift(old);
    const log = jest.spyOn(Logger, "Error").mockImplementation(() => {});
    await AppendSceneAsync(`data:${JSON.stringify(file)}`, host.scene, { pluginExtension: ".babylon" });
    const logged = log.mock.calls.flat();
    log.mockRestore();
    expect(logged).toEqual([
        expect.stringMatching(/"old" stays an empty node.*no version/),
        expect.stringMatching(/"world" stays an empty node.*a save holds no code/),
    ]);
    const nodes = ["old", "world", "terrain"].map((name) => host.scene.getTransformNodeByName(name));
    expect(nodes.map((node) => node.getClassName())).toEqual(["TransformNode", "TransformNode", "TerrainSystem"]);
    await nodes[2].whenLoadedAsync();
});

test("an asset container adds, removes, copies and disposes its terrain", async () => {
    const before = survey(await furnishAsync());
    const { url } = saveScene();
    lookDown();
    const container = await LoadAssetContainerAsync(url, host.scene, { pluginExtension: ".babylon" });
    const early = container.instantiateModelsToScene();
    const earlyCopy = await host.scene.transformNodes.find((node) => node instanceof TerrainSystem).whenLoadedAsync();
    expect(survey(earlyCopy)).toEqual(before);
    early.dispose();
    const terrain = await (container.transformNodes.find(({ name }) => name === "terrain") as any).whenLoadedAsync();
    expect(drawnMeshes()).toBe(0);
    for (let round = 0; round < 2; round++) {
        container.addAllToScene();
        expect([(await host.settle(terrain)).triangles > 0, drawnMeshes() > 2, survey(terrain)]).toEqual([true, true, before]);
        container.removeAllFromScene();
        expect(drawnMeshes()).toBe(0);
    }
    const copies = container.instantiateModelsToScene();
    const copy = await host.scene.transformNodes.find((node) => node instanceof TerrainSystem).whenLoadedAsync();
    expect([copy !== terrain, survey(copy), ownChildren(copy)]).toEqual([true, before, ["Clone of hut"]]);
    expect((await host.settle(copy)).triangles).toBeGreaterThan(0);
    copies.dispose();
    container.dispose();
    await flushDisposals(host.engine);
    expect([terrain.isDisposed(), census(host.scene).nodes.slice(0, 2), census(host.scene).pending]).toEqual([true, [0, 0], 0]);
});

test("a clone has the edits and the user's children, and then goes its own way", async () => {
    const terrain = await furnishAsync();
    const before = survey(terrain);
    const copy = await terrain.clone("copy").whenLoadedAsync();
    expect([survey(copy), ownChildren(copy), copy.parent === terrain.parent]).toEqual([before, ["copy.hut"], true]);
    await copy.sculptAsync({ mode: "lower", center: at(0, 0, 0), radius: 12 });
    copy.dispose();
    expect(survey(terrain)).toEqual(before);
});
