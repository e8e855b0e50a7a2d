import "@babylonjs/core/Loading/Plugins/babylonFileLoader.js";
import { AppendSceneAsync, LoadAssetContainerAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { SceneSerializer } from "@babylonjs/core/Misc/sceneSerializer.js";
import { Scene } from "@babylonjs/core/scene.js";
import { afterAll, afterEach, expect, jest, test } from "@jest/globals";
import { encode } from "fast-png";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DEFAULT_SOILS, TerrainSystem } from "../../src/index.js";
import { at, hills, PLAIN, survey } from "../editing/support.js";
import { crate } from "../scatter/support.js";
import { useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";
import { plain, reportsOf } from "./support.js";

const host = useNullScene();
const map = grid(65, 65, hills);
const png = encode({ width: 65, height: 65, data: Uint16Array.from(map.heights, (y) => 1500 * y), depth: 16, channels: 1 });
const site = mkdtempSync(join(tmpdir(), "site-"));
mkdirSync(join(site, "maps"));
writeFileSync(join(site, "maps", "a b.png"), png);
writeFileSync(join(site, "maps", "clear.png"), encode({ width: 2, height: 2, data: new Uint8Array(16) }));
afterAll(() => rmSync(site, { recursive: true }));
afterEach(() => void jest.restoreAllMocks());

const parse = (save, options = {}, rootUrl = "") => TerrainSystem.ParseAsync(save, host.scene, rootUrl, options);

async function editedAsync(input: any = map, options: any = PLAIN) {
    const terrain = await host.heightmap(input, {}, options);
    await terrain.sculptAsync({ mode: "raise", center: at(0, 0, 0), radius: 12, amount: 5 });
    await terrain.paintAsync({ soil: "sand", center: at(9, 0, 0), radius: 12 });
    return terrain;
}

test.each(["a server's fault", "no generator", "a newer version"])("a scene keeps a terrain that fails by %s", async (fault) => {
    jest.spyOn(Logger, "Error").mockImplementation(() => {});
    let isDown = false;
    const server = createServer((_, response) => response.writeHead(isDown ? 500 : 200, { "retry-after": "0" }).end(png));
    await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve).unref());
    const terrain = await editedAsync(`http://127.0.0.1:${(server.address() as any).port}/a.png`);
    Object.assign(terrain, { position: at(1, 2, 3), layerMask: 5, parent: new TransformNode("level", host.scene) });
    terrain.setPivotPoint(at(4, 0, 0));
    new TransformNode("hut", host.scene).parent = terrain;
    const saveScene = () => JSON.parse(JSON.stringify(SceneSerializer.Serialize(host.scene)));
    const entryOf = (file) => file.transformNodes.find(({ name }) => name === "terrain");
    const file = saveScene();
    isDown = fault === "a server's fault";
    if (fault === "no generator") entryOf(file).terrain.source = { kind: "procedural", hasCode: true, options: {} };
    if (fault === "a newer version") Object.assign(entryOf(file), { version: 99, novelty: [1] });

    for (const load of [AppendSceneAsync, LoadAssetContainerAsync]) {
        host.scene = new Scene(host.engine);
        const container: any = await load(`data:${JSON.stringify(file)}`, host.scene, { pluginExtension: ".babylon" });
        const nodeOf = () => (container ?? host.scene).transformNodes.find(({ name }) => name === "terrain");
        await nodeOf()
            .whenLoadedAsync?.()
            .catch(() => {});
        expect(host.scene.transformNodes.length).toBe(container ? 0 : 3);
        container?.addAllToScene();
        const node = nodeOf();
        expect([node.getClassName(), node.parent.name, node.getChildren().map(({ name }) => name)]).toEqual([
            "TransformNode",
            "level",
            ["hut"],
        ]);
        const ids = { uniqueId: node.uniqueId, parentId: node.parent.uniqueId };
        expect(entryOf(saveScene())).toEqual({ ...entryOf(file), ...ids });
        expect(node.clone("copy").serialize().terrain).toEqual(entryOf(file).terrain);
    }
    server.close();
});

test("a layer without its mesh is reported, and keeps its place and its seed in later saves", async () => {
    const terrain = await editedAsync();
    const meshes = ["tree1", "tree2", "bush"].map((name) => Object.assign(crate(host.scene), { name }));
    for (const mesh of meshes) terrain.addScatter({ mesh, density: 0.01 });
    meshes[0].dispose();
    meshes[1].dispose();
    const save = plain(terrain);
    for (const open of [() => parse(save), () => terrain.clone("copy").whenLoadedAsync()]) {
        const again = await open();
        expect(await reportsOf(again)).toEqual([expect.stringMatching(/"tree1"/), expect.stringMatching(/"tree2"/)]);
        expect([survey(again), again.scatterLayers.length, plain(again).terrain]).toEqual([survey(terrain), 1, save.terrain]);
        const copy = await again.clone("second").whenLoadedAsync();
        expect([(await reportsOf(copy)).length, copy.scatterLayers[0]._options.mesh[0].name]).toEqual([2, "bush"]);
        expect(again.addScatter({ mesh: meshes[2], density: 0.01 }).seed).toBe(3);
    }
});

test("scatter finds its own mesh among those of its name, and never takes another for it", async () => {
    const terrain = await host.heightmap(map, {}, PLAIN);
    const tall = () => Object.assign(crate(host.scene), { scaling: at(1, 5, 1) });
    const [small, twin, own] = [crate(host.scene), tall(), tall()];
    terrain.addScatter({ mesh: own, density: 0.01 });
    const save = plain(terrain);
    const foundAsync = async () => {
        const again = await parse(save);
        await reportsOf(again);
        return again.scatterLayers[0]?._options.mesh[0].uniqueId;
    };
    expect(await foundAsync()).toBe(own.uniqueId);
    twin.dispose();
    expect(await foundAsync()).toBe(own.uniqueId);
    own.scaling.y = 6;
    expect(await foundAsync()).toBe(own.uniqueId);
    own.dispose();
    expect([await foundAsync(), small.isEnabled()]).toEqual([undefined, true]);
});

test("Node opens a browser's save from the web root, needs no soil image, and reports a missing map", async () => {
    const terrain = await editedAsync(png);
    const save = plain(terrain);
    save.terrain.source = { kind: "heightmap", input: "/maps/a%20b.png?v=2", options: {} };
    Object.assign(save.terrain.soils[0], { albedo: "/textures/loam.png", normal: "textures/normal.png" });
    save.terrain.tileMap = "/maps/tiles.png";
    const again = await parse(save, {}, site);
    expect(await reportsOf(again)).toEqual([expect.stringMatching(/tile map.*tiles\.png/)]);
    expect([survey(again), plain(again).terrain]).toEqual([survey(terrain), save.terrain]);
    for (const input of ["/../a.png", "/%2e%2e/a.png"]) {
        save.terrain.source.input = input;
        await expect(parse(save, {}, join(site, "maps"))).rejects.toThrow(/outside its folder/);
    }
});

test("a save gains and replaces soils, and its paint, default rules and splat map show as before", async () => {
    const soils = [
        { name: "lava", albedo: Color3.Red() },
        { name: "sand", albedo: Color3.Blue() },
    ];
    const splat = { maps: join(site, "maps", "clear.png") };
    for (const [options, own] of [
        [{}, DEFAULT_SOILS],
        [{ ...PLAIN, splat }, PLAIN.soils],
    ] as any) {
        const terrain = await editedAsync(map, options);
        const again = await parse(plain(terrain), { soils }, site);
        expect(again.atlas.soils.map(({ name }) => name)).toEqual([...own.map(({ name }) => name), "lava"]);
        expect(again.atlas.soils.find(({ name }) => name === "sand")!.albedo).toEqual(Color3.Blue());
        expect([survey(again), again.rules]).toEqual([survey(terrain), terrain.rules]);
        await again.paintAsync({ soil: "lava", center: at(-20, 0, 0), radius: 5 });
        const last = await parse(plain(again), {}, site);
        expect([survey(last), last.getSoilAtCoordinates(-20, 0)]).toEqual([survey(again), "lava"]);
    }
    await expect(parse({}, { soil: soils })).rejects.toThrow(/unknown option "soil".*"soils"/);
});
