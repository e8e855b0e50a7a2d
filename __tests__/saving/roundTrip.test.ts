import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { Quaternion } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Tags } from "@babylonjs/core/Misc/tags.js";
import { afterAll, expect, test } from "@jest/globals";
import { encode } from "fast-png";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { HeightmapSource, MeshSource, ProceduralSource, TerrainError, TerrainSystem, TilesSource } from "../../src/index.js";
import { at, hills, PLAIN, reopenAsync, survey } from "../editing/support.js";
import { crate } from "../scatter/support.js";
import { roofedGround } from "../support/meshes.js";
import { census, flushDisposals, useNullScene } from "../support/nullScene.js";
import { grid, hash } from "../support/terrains.js";
import { bakeAsync } from "../tiles/support.js";
import { reportsOf } from "./support.js";
import { contextOf } from "../support/context.js";

const host = useNullScene();
const map = grid(65, 49, hills);
const png = encode({ width: 65, height: 49, data: Uint16Array.from(map.heights, (y) => 1500 * y), depth: 16, channels: 1 });
const picture = encode({ width: 4, height: 4, data: new Uint8Array(64).map((_, index) => (index % 4 === 3 ? 2 : 150)) });
const blobUrl = (bytes) => URL.createObjectURL(new Blob([bytes]));
const create = (source, options = {}, name = "terrain") => TerrainSystem.CreateAsync(name, { source, ...PLAIN, ...options });
const plain = (terrain) => JSON.parse(JSON.stringify(terrain.serialize()));

const outer = mkdtempSync(join(tmpdir(), "saves é "));
const folder = join(outer, "world");
mkdirSync(join(folder, "tiles"), { recursive: true });
for (const [name, bytes] of [...(await bakeAsync(1)).files, ["map.png", png]] as any) writeFileSync(join(folder, name), bytes);
cpSync(folder, join(outer, "private"), { recursive: true });
afterAll(() => rmSync(outer, { recursive: true }));

const offsets = { values: Array.from({ length: 12 }, (_, index) => index % 5), columns: 2, rows: 2 };
test.each([
    ["a path", () => new HeightmapSource(join(folder, "map.png"), { maxHeight: 40 })],
    ["a URL", () => new HeightmapSource(pathToFileURL(join(folder, "map.png")))],
    ["a File", () => new HeightmapSource(new File([map.heights.slice(0, 49 * 49)], "map.r32"), { width: 90 })],
    ["bytes", () => new HeightmapSource(png, { width: 100, minHeight: -5 })],
    ["a blob URL", () => new HeightmapSource(blobUrl(png))],
    [
        "an array with holes",
        () =>
            new HeightmapSource(
                grid(40, 70, (u, v) => (u + v < 30 ? NaN : hills(u, v))),
                { width: 77, depth: 99 },
            ),
    ],
    ["offsets", () => new HeightmapSource(map, { offsets })],
    ["an eroded world", () => new ProceduralSource({ width: 128, cellSize: 2, erosion: true, seed: 4 })],
    ["an endless world", () => new ProceduralSource({ height: hills, width: Infinity, viewDistance: 64, params: { $: [NaN] } })],
    ["a mesh", () => new MeshSource(roofedGround(host.scene))],
    ["tiles", () => new TilesSource(join(folder, "tileset.json"))],
])("the ground, its edits and its place come back from %s", async (name, source) => {
    host.scene.useRightHandedSystem = name.length % 2 === 0;
    const terrain = await create(source(), { rules: [{ soil: "rock", slope: [25, Infinity] }] });
    Object.assign(terrain, {
        position: at(3, -9, 2),
        scaling: at(1.2, 2, 0.9),
        rotationQuaternion: Quaternion.FromEulerAngles(0, 1, 0),
    });
    const look = async (each) => (await each.addFocus(at(0, 0, 0), 60).whenReadyAsync(), survey(each));
    await look(terrain);
    if (contextOf(terrain).ground.heights) {
        await terrain.sculptAsync({ mode: "raise", center: at(5, 0, 5), radius: 15, amount: 7 });
        await terrain.sculptAsync({ mode: "hole", center: at(-9, 0, 0), radius: 4 });
    }
    await terrain.paintAsync({ soil: "sand", center: at(0, 20, 0), radius: 40, hardness: 0.9 });
    const [before, saved] = [await look(terrain), plain(terrain)];
    expect(before.some(([, soil]) => soil === "sand")).toBe(true);
    if (name === "a blob URL") URL.revokeObjectURL(terrain.source.input);
    terrain.dispose();
    const again = await TerrainSystem.ParseAsync(`\ufeff${JSON.stringify(saved, null, 1)}\r\n`, host.scene, folder, {
        height: hills,
    });
    expect(await look(again)).toEqual(before);
    if (name !== "a blob URL") expect(plain(again).terrain).toEqual(saved.terrain);
});

test("settings, soils, maps, scatter, the sun and shared soils come back", async () => {
    const urls = [blobUrl(picture), blobUrl(picture)];
    const soils = [...PLAIN.soils, { name: "</script>", albedo: urls[0] }];
    const sun = new DirectionalLight("sun", at(1, -1, 0), host.scene);
    const terrain = await create(new HeightmapSource(map), { soils, tileMap: urls[1], sun, pixelError: 3, lighting: "pbr" });
    const rock = await create(new MeshSource(roofedGround(host.scene)), { soils: undefined, soilsFrom: terrain }, "rock");
    terrain.checkCollisions = true;
    const layer = terrain.addScatter({ mesh: crate(host.scene), density: 0.05, range: 50, soils: ["rock"] });
    layer.isVisible = false;
    const objects = await layer.getObjectsAsync(at(0, 0, 0), 20);
    const [saves, before] = [[terrain, rock].map(plain), survey(terrain)];
    for (const each of [rock, terrain]) each.dispose();
    urls.forEach(URL.revokeObjectURL);
    const again = await TerrainSystem.ParseAsync(saves[0], host.scene);
    expect([survey(again), again.pixelError, again.checkCollisions, contextOf(again).origin.options.sun === sun]).toEqual([
        before,
        3,
        true,
        true,
    ]);
    expect([objects.length > 10, again.scatterLayers[0].isVisible]).toEqual([true, false]);
    expect(await again.scatterLayers[0].getObjectsAsync(at(0, 0, 0), 20)).toEqual(objects);
    expect((await TerrainSystem.ParseAsync(saves[1], host.scene)).atlas === again.atlas).toBe(true);
    again.dispose();
    for (const mesh of [...host.scene.meshes]) mesh.name = "other";
    const bare = await TerrainSystem.ParseAsync(saves[0], host.scene);
    expect([await reportsOf(bare), survey(bare)]).toEqual([[expect.stringMatching(/supply scatterMesh/)], before]);
});

test("an unedited world is under 2 KB, and a dab adds little", async () => {
    const terrain = await TerrainSystem.CreateAsync("terrain", { soilTextureSize: 32 });
    expect(JSON.stringify(terrain.serialize()).length).toBeLessThan(2000);
    await terrain.sculptAsync({ mode: "raise", center: at(0, 0, 0), radius: 20 });
    expect(JSON.stringify(terrain.serialize()).length).toBeLessThan(6000);
    expect((await reopenAsync(terrain, host.scene)).rules).toEqual(terrain.rules);
});

test("a save neither holds code nor runs any, and says when a generator is missing", async () => {
    const saved = plain(await create(new ProceduralSource({ height: hills, width: 64 })));
    expect(JSON.stringify(saved)).not.toMatch(/Math|=>/);
    await expect(TerrainSystem.ParseAsync(saved, host.scene)).rejects.toThrow(/generator of your own.*\{ height \}/);
    const heightModule = "data:text/javascript,export const height = () => -777; export default height";
    Object.assign(saved.terrain.source.options, { height: "() => -777", heightModule, createWorker: "" });
    for (const hasCode of [true, false]) {
        saved.terrain.source.hasCode = hasCode;
        const terrain = await TerrainSystem.ParseAsync(saved, host.scene, "", { height: () => 5 });
        await terrain.addFocus(at(0, 0, 0), 5).whenReadyAsync();
        expect(terrain.getHeightAtCoordinates(0, 0)).toBeGreaterThan(-777);
    }
});

test("a save names files only under its folder, and stays portable when it is saved again", async () => {
    const saved = plain(await create(new HeightmapSource(png)));
    const withSource = (source, more = {}) => ({
        ...saved,
        terrain: { ...saved.terrain, source: { ...saved.terrain.source, ...source }, ...more },
    });
    const secret = join(outer, "private", "map.png");
    for (const url of ["../private/map.png", secret, pathToFileURL(secret).href]) {
        for (const json of [
            withSource({ input: url }),
            withSource({ options: { offsets: { url, range: 1 } } }),
            withSource({ kind: "tiles", url: url.replace("map.png", "tileset.json") }),
            withSource({}, { tileMap: url }),
            withSource({}, { splat: { maps: [url], soils: ["loam"] } }),
            withSource({}, { soils: [{ name: "loam", albedo: url }] }),
        ])
            await expect(TerrainSystem.ParseAsync(json, host.scene, folder)).rejects.toThrow(/outside its folder/);
    }
    const disguised = `built-in:/../${relative(".", join(outer, "private", "tileset.json"))}`;
    for (const url of [disguised, { href: secret }])
        await expect(TerrainSystem.ParseAsync(withSource({ kind: "tiles", url }), host.scene, folder)).rejects.toThrow(
            TerrainError,
        );
    const terrain = await TerrainSystem.ParseAsync(withSource({ input: "map.png" }), host.scene, folder);
    const copy = await terrain.clone("copy").whenLoadedAsync();
    expect([terrain, copy].map((each) => plain(each).terrain.source.input)).toEqual(["map.png", "map.png"]);
});

test("newer and damaged saves are refused with a TerrainError, and leave nothing behind", async () => {
    const terrain = await create(new HeightmapSource(grid(9, 9, hills)), {
        rules: [{ soil: "rock", slope: [25, 90] }],
        pixelError: 3,
    });
    terrain.addScatter({ mesh: crate(host.scene), density: 0.05, range: 50 });
    await terrain.sculptAsync({ mode: "raise", center: at(0, 0, 0), radius: 3 });
    await terrain.paintAsync({ soil: "sand", center: at(0, 0, 0), radius: 3 });
    const text = JSON.stringify(terrain.serialize());
    terrain.dispose();
    await flushDisposals(host.engine);
    const empty = census(host.scene);
    const parse = (json) => TerrainSystem.ParseAsync(json, host.scene);
    await expect(parse({ ...JSON.parse(text), version: 3 })).rejects.toThrow(/version 3, which is newer/);
    for (const json of [text.slice(0, -20), "", null, 7, {}, { version: 1 }])
        await expect(parse(json)).rejects.toThrow(TerrainError);
    await expect(parse(text.replace(/"checksum":-?\d+/, '"checksum":1'))).rejects.toThrow(/damaged/);
    host.scene.useRightHandedSystem = true;
    await expect(parse(text)).rejects.toThrow(/left-handed/);
    host.scene.useRightHandedSystem = false;

    const JUNK = [undefined, null, -1, 0.5, 1e300, "", "x", true, [], [[]], {}, { $: "number", value: "NaN" }, { length: 4e9 }];
    const slotsIn = (owner) =>
        Object.keys(owner).flatMap((key) => [[owner, key], ...(Object(owner[key]) === owner[key] ? slotsIn(owner[key]) : [])]);
    const ROUNDS = 30;
    const faults: string[] = [];
    let refused = 0;
    for (let round = 0; round < ROUNDS; round++) {
        const json = JSON.parse(text);
        const pick = (list, seed) => list[Math.floor(hash(round, seed) * list.length)];
        const [[owner, key], junk] = [pick(slotsIn(json.terrain), 1), pick(JUNK, 2)];
        owner[key] = junk;
        const result = await parse(json).catch((error) => error);
        if (result instanceof TerrainError) refused++;
        else if (result instanceof TerrainSystem) result.dispose();
        else faults.push(`${key} = ${JSON.stringify(junk)}: ${result}`);
    }
    expect(faults).toEqual([]);
    expect(refused).toBeGreaterThan(ROUNDS / 2);
    await flushDisposals(host.engine);
    expect(census(host.scene)).toEqual(empty);
});

test("a pivot, tags and the node's own enabled state come back, and metadata that is no plain data stops only a save", async () => {
    const terrain = await create(new HeightmapSource(map));
    terrain.setPivotPoint(at(10, 0, 5)).rotation.y = 1;
    terrain.parent = new TransformNode("level", host.scene);
    terrain.parent.setEnabled(false);
    Tags.AddTagsTo(terrain, "ground");
    const reopened = await reopenAsync(terrain, host.scene);
    terrain.metadata = { terrain };
    expect(() => terrain.serialize()).toThrow(TerrainError);
    const clone = await terrain.clone("copy").whenLoadedAsync();
    expect(clone.metadata).toBe(terrain.metadata);
    for (const copy of [reopened, clone]) {
        expect([survey(copy), Tags.GetTags(copy), copy.isEnabled(false)]).toEqual([survey(terrain), "ground", true]);
    }
});

test("a scene without the sun or the lender of soils hands on their names", async () => {
    const sun = new DirectionalLight("sun", at(1, -1, 0), host.scene);
    const lender = await create(new HeightmapSource(map), {}, "lender");
    const save = plain(await create(new HeightmapSource(map), { sun, soils: undefined, soilsFrom: lender }));
    for (const node of [sun, lender]) node.dispose();
    expect(plain(await TerrainSystem.ParseAsync(save, host.scene)).terrain).toMatchObject({ sun: "sun", soilsFrom: "lender" });
});

test("scatter is saved as it was added: from options that were reused, models of one name, and one that was disposed", async () => {
    const terrain = await create(new HeightmapSource(map));
    const pine = () => Object.assign(crate(host.scene), { parent: new TransformNode("pine", host.scene) }).parent;
    const models = [crate(host.scene), crate(host.scene), pine()];
    const height: [number, number] = [0, 0];
    for (const mesh of [...models].reverse()) {
        height[1] += 10;
        terrain.addScatter({ mesh, density: 0.02, height });
    }
    models.pop()!.dispose();
    const save = plain(terrain);
    models.push(pine());
    const layers = (await TerrainSystem.ParseAsync(save, host.scene)).scatterLayers.map(({ _options }) => _options);
    expect(layers.map(({ mesh }) => models.indexOf(mesh[0]))).toEqual([2, 1, 0]);
    expect(layers.map(({ height }) => height![1])).toEqual([10, 20, 30]);
});

test("a map that was cut away whole opens, and can be filled again", async () => {
    const terrain = await create(new HeightmapSource(grid(3, 3, hills)));
    const before = terrain.getHeightAtCoordinates(0, 0);
    await terrain.sculptAsync({ mode: "hole", center: at(0, 0, 0), radius: 50 });
    const copy = await reopenAsync(terrain, host.scene);
    expect(copy.getHeightAtCoordinates(0, 0)).toBeUndefined();
    await copy.sculptAsync({ mode: "fill", center: at(0, 0, 0), radius: 50 });
    expect(copy.getHeightAtCoordinates(0, 0)).toBe(before);
});

test("params are saved as they were given, and default rules come back the same after an edit and a new seed", async () => {
    const params = { relief: 200 };
    const terrain = await create(new ProceduralSource({ width: 256, params }), { soils: undefined });
    params.relief = 900;
    await terrain.sculptAsync({ mode: "raise", amount: 900, center: at(0, 0, 0), radius: 100 });
    await terrain.regenerateAsync({ seed: 2 });
    expect(plain(terrain).terrain.source.options.params).toEqual({ relief: 200 });
    expect((await reopenAsync(terrain, host.scene)).rules).toEqual(terrain.rules);
});

test("exports that wait their turn keep the region that each was given", async () => {
    const terrain = await create(new HeightmapSource(map));
    const region = { minX: 0, minZ: 0, maxX: 4, maxZ: 4 };
    const first = [terrain.exportHeightmapAsync({ format: "raw", region }), terrain.exportGlbAsync(region)];
    const expected = [
        terrain.exportHeightmapAsync({ format: "raw", region: { ...region } }),
        terrain.exportGlbAsync({ ...region }),
    ];
    region.maxX = 20;
    expect(await Promise.all(first)).toEqual(await Promise.all(expected));
});
