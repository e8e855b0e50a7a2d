import "@babylonjs/core/Loading/Plugins/babylonFileLoader.js";
import { AppendSceneAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { TextureBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/textureBlock.js";
import { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { RegisterClass } from "@babylonjs/core/Misc/typeStore.js";
import { SceneSerializer } from "@babylonjs/core/Misc/sceneSerializer.js";
import { Scene } from "@babylonjs/core/scene.js";
import { afterEach, expect, jest, test } from "@jest/globals";
import { resolve } from "node:path";
import { TerrainSystem } from "../../src/index.js";
import { toPlaygroundSnippet } from "../../src/plugins/saving/inspector/snippet.js";
import { buildAsync } from "../../src/material/wiring.js";
import { hills, PLAIN, reopenAsync } from "../editing/support.js";
import { census, flushDisposals, useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";
import { plain, reportsOf } from "./support.js";

const host = useNullScene();
afterEach(() => void jest.restoreAllMocks());
const create = (options = {}) => host.heightmap(grid(9, 9, hills), {}, { ...PLAIN, ...options });
const parse = (save, options = {}, rootUrl = "") => TerrainSystem.ParseAsync(save, host.scene, rootUrl, options);
const lookOf = ({ material }) => [material.getBlockByName("Half").value, material.maxSimultaneousLights];

async function editedAsync() {
    const terrain = await create();
    terrain.material.getBlockByName("Half").value = 0.25;
    terrain.material.maxSimultaneousLights = 7;
    return terrain;
}

async function texturedAsync(url) {
    const terrain = await editedAsync();
    terrain.material.attachedBlocks.push(Object.assign(new TextureBlock("Moss"), { texture: new Texture(url, host.scene) }));
    return terrain;
}

test.each(["in place", "by setMaterialAsync"])(
    "a graph edited %s is kept by a save, a clone, a snippet and a scene file",
    async (way) => {
        const terrain = await editedAsync();
        if (way !== "in place") await terrain.setMaterialAsync(terrain.material.clone("mine"));
        const inSnippet = /^const saved = (.*);$/ms.exec(toPlaygroundSnippet(terrain))![1];
        const copies = [
            await reopenAsync(terrain, host.scene),
            await parse(inSnippet),
            await terrain.clone("copy").whenLoadedAsync(),
        ];
        expect(copies.map((copy) => [...lookOf(copy), copy.material === terrain.material])).toEqual(
            Array(3).fill([0.25, 7, false]),
        );
        host.scene.imageProcessingConfiguration.exposure = 2;
        expect(copies[0].material.imageProcessingConfiguration.exposure).toBe(2);
        for (const copy of copies) copy.dispose();
        const file = JSON.stringify(SceneSerializer.Serialize(host.scene));
        host.scene = new Scene(host.engine);
        await AppendSceneAsync(`data:${file}`, host.scene, { pluginExtension: ".babylon" });
        expect(lookOf(await host.scene.getTransformNodeByName("terrain").whenLoadedAsync())).toEqual([0.25, 7]);
    },
);

test.each(["lambert", "pbr"])("a %s graph that nobody edited is not written", async (lighting) => {
    const terrain = await create({ lighting });
    const { material } = terrain;
    host.look([0, 60, -20], [0, 0, 0]);
    await host.settle(terrain);
    host.scene.imageProcessingConfiguration.exposure = 2;
    terrain.mipMethod = "computed";
    // As the editor does when it lays the graph out, and when it undoes.
    material.editorData = { locations: [] };
    material.parseSerializedObject({ ...material.serialize(), _imageProcessingConfiguration: undefined });
    await buildAsync(material);
    material.freeze();
    expect(plain(terrain).terrain.material).toBeUndefined();
    material.maxSimultaneousLights = 6;
    expect(plain(terrain).terrain.material).toEqual({ maxSimultaneousLights: 6 });
    const again = await reopenAsync(terrain, host.scene);
    expect([again.material.maxSimultaneousLights, plain(again).terrain.material]).toEqual([6, { maxSimultaneousLights: 6 }]);
});

test("a server hands on the material unchanged, until it edits it", async () => {
    // Babylon warns that NullEngine has no logarithmic depth.
    jest.spyOn(Logger, "Warn").mockImplementation(() => {});
    const save = plain(await texturedAsync("/textures/moss.png"));
    save.terrain.material.useLogarithmicDepth = true;
    const server = await parse(save, {}, "site");
    expect(server.material.getBlockByName("Moss").texture.url).toBe(resolve("site/textures/moss.png"));
    expect(plain(server).terrain).toEqual(save.terrain);
    expect(plain(await server.clone("copy").whenLoadedAsync()).terrain.material).toEqual(save.terrain.material);
    server.material.getBlockByName("Half").value = 0.75;
    const { blocks } = plain(server).terrain.material.graph;
    expect(blocks.find(({ name }) => name === "Half").value).toBe(0.75);
    expect(blocks.find(({ name }) => name === "Moss").texture.url).toBe("/textures/moss.png");
});

test("a graph that is refused is not built, by a clone either, and stays in the next save", async () => {
    const save = plain(await texturedAsync("moss.png"));
    const textures = host.scene.textures.filter(({ name }) => /moss/.test(name));
    const terrain = await parse(save, { allowGraph: false });
    expect(await reportsOf(terrain)).toEqual([]);
    expect(toPlaygroundSnippet(terrain)).toContain("allowGraph: false");
    for (const each of [terrain, await terrain.clone("copy").whenLoadedAsync()])
        expect([lookOf(each), plain(each).terrain.material]).toEqual([[0.5, 7], save.terrain.material]);
    expect(host.scene.textures.filter(({ name }) => /moss/.test(name))).toEqual(textures);

    TerrainSystem.OnParseObservable.addOnce(({ options }) => void (options.allowGraph = false));
    const file = JSON.stringify({ transformNodes: [{ ...save, name: "filed" }] });
    await AppendSceneAsync(`data:${file}`, host.scene, { pluginExtension: ".babylon" });
    expect(lookOf(await host.scene.getTransformNodeByName("filed").whenLoadedAsync())).toEqual([0.5, 7]);
});

test("a graph can name only blocks, values and images under the root, and one that does not costs nothing else", async () => {
    const calls: string[] = [];
    class Other {
        constructor() {
            calls.push("new");
        }
        static Parse = () => calls.push("Parse");
        static FromArray = () => calls.push("FromArray");
    }
    RegisterClass("TEST.Other", Other);
    const original = await texturedAsync("moss.png");
    const text = JSON.stringify(original.serialize());
    original.dispose();
    await flushDisposals(host.engine);
    const empty = census(host.scene);
    for (const [message, change] of [
        [/block "TEST.Other" is unknown/, (moss) => (moss.customType = "TEST.Other")],
        [/value of the type/, (_, half) => (half.valueType = "TEST.Other")],
        [/is no image/, (moss) => (moss.texture.customType = "TEST.Other")],
        [/outside its folder/, (moss) => (moss.texture.url = "../moss.png")],
        [/outside its folder/, (moss) => Object.assign(moss.texture, { isCube: true, files: ["../moss.png"] })],
        [/could not be built/, (_moss, _half, graph) => (graph.outputNodes = [])],
    ] as any) {
        const save = JSON.parse(text);
        const { graph } = save.terrain.material;
        change(...["Moss", "Half"].map((name) => graph.blocks.find((block) => block.name === name)), graph);
        const terrain = await parse(save, {}, "site");
        expect([await reportsOf(terrain), lookOf(terrain)]).toEqual([[expect.stringMatching(message)], [0.5, 7]]);
        expect(plain(terrain).terrain).toEqual(save.terrain);
        terrain.dispose();
    }
    (await parse(text)).dispose();
    await flushDisposals(host.engine);
    // NullEngine never takes a texture out of its cache. The scene's textures are counted.
    expect([calls, census(host.scene)]).toEqual([[], { ...empty, gpuTextures: expect.any(Number) }]);
});

test("the present lighting leaves an edit alone, and calls off a change to the other", async () => {
    const terrain = await editedAsync();
    const { material } = terrain;
    const change = terrain.setLightingAsync("pbr").catch(({ message }) => message);
    await terrain.setLightingAsync("lambert");
    expect(await change).toMatch(/Another material/);
    expect([terrain.material === material, lookOf(terrain)]).toEqual([true, [0.25, 7]]);
    await terrain.setLightingAsync("pbr");
    expect(plain(terrain).terrain.material).toBeUndefined();
});
