import "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { expect, test } from "@jest/globals";
import { CreateRockAsync, TerrainSystem, VoxelSource } from "../../src/index.js";
import { contextOf } from "../support/context.js";
import { useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";

const host = useNullScene();
const GREEN = { soilTextureSize: 32, soils: [{ name: "grass", albedo: Color3.FromHexString("#507030") }] };

const slope = (lowest = -30) =>
    host.heightmap(
        grid(33, 33, (u) => lowest + 4 * u),
        { width: 400 },
        GREEN,
    );
const addWoodsAsync = (terrain, trees = {}) =>
    terrain.addNatureAsync({
        sky: false,
        rocks: false,
        grass: false,
        trees: { mesh: CreateBox("tree", {}, host.scene), ...trees },
    });
const heightsOf = async (layers) =>
    (await Promise.all(layers.map((layer) => layer.getObjectsAsync({ x: 0, z: 0 }, 300))))
        .flat()
        .map(({ position }) => position.y)
        .sort((a, b) => a - b);
const saveOf = (terrain) => JSON.parse(JSON.stringify(terrain.serialize()));
const openNatureAsync = async (save, options = {}) =>
    (await TerrainSystem.ParseAsync(save, host.scene, "", options)).addNatureAsync();
const rowOf = (terrain, label): any =>
    contextOf(terrain)
        .plugins.inUse.find(({ type }) => type.name === "terrain.nature")
        .plugin.inspect()
        .find((row) => row.label === label);

test("a blend of the user's puts no tree or rock in the sea", async () => {
    const terrain = await slope();
    const { trees } = await addWoodsAsync(terrain, { blend: { height: 30 } });
    expect((await heightsOf(trees))[0]).toBeGreaterThan(2.5);
    const { rocks } = await terrain.addNatureAsync({
        rocks: { mesh: CreateBox("rock", {}, host.scene), blend: { height: 30 }, density: 1 },
    });
    expect((await heightsOf(rocks))[0]).toBeGreaterThan(0);
    await expect(terrain.addNatureAsync({ trees: { blend: 5 } })).rejects.toThrow(/trees.blend/);
});

test("a save keeps what was changed on the layers of a user's model", async () => {
    const terrain = await slope();
    const nature = await addWoodsAsync(terrain);
    Object.assign(nature.trees[0], { sway: 4, isVisible: false });
    nature.trees[1].dispose();
    const { trees } = await openNatureAsync(saveOf(terrain));
    expect(trees.map(({ sway, isVisible }) => [sway, isVisible])).toEqual([[4, false]]);

    nature.trees[0].dispose();
    const copy = await TerrainSystem.ParseAsync(saveOf(terrain), host.scene);
    expect((await copy.addNatureAsync()).trees).toEqual([]);
    expect((await copy.addNatureAsync({ trees: true, preset: "low" })).trees).toHaveLength(3);
});

test("a save made straight after regenerating has the woods of the new ground", async () => {
    const height = (x, _z, params) => params.base + 20 * Math.sin(x / 300);
    const terrain = await host.procedural({ width: 400, cellSize: 10, height, params: { base: 100 } }, GREEN);
    const nature = await addWoodsAsync(terrain);
    await terrain.regenerateAsync({ params: { base: 3000 } });
    const again = await openNatureAsync(saveOf(terrain), { height });
    await terrain.whenSettledAsync();
    const heights = await heightsOf(nature.trees);
    expect(heights.length).toBeGreaterThan(100);
    expect(await heightsOf(again.trees)).toEqual(heights);
});

test("a tide leaves the woods standing, in a save too", async () => {
    const terrain = await slope();
    const nature = await addWoodsAsync(terrain);
    const [layer] = nature.trees;
    nature.sea.seaLevel = 0.8;
    await terrain.whenSettledAsync();
    expect(layer.isDisposed).toBe(false);
    expect(await heightsOf((await openNatureAsync(saveOf(terrain))).trees)).toEqual(await heightsOf(nature.trees));
});

test("trees keep off the leaves of a voxel world after their sway has changed", async () => {
    const generate = (_x, y, z) => (y < 8 ? 3 : y === 12 && z > 0 ? 8 : 0);
    const source = new VoxelSource({ generate, minY: 0, maxY: 16, viewDistance: 64 });
    const terrain = await TerrainSystem.CreateAsync("blocks", { source, soilTextureSize: 32 }, host.scene);
    const { trees } = await addWoodsAsync(terrain);
    trees[0].sway = 2;
    expect(new Set(await heightsOf(trees))).toEqual(new Set([8]));
});

test("a model of nature's that another terrain has found stays until that is done with it", async () => {
    const other = await slope();
    const rock = await CreateRockAsync({ seed: 1 }, host.scene);
    other.addScatter({ ...rock, density: 0.001 });
    const save = saveOf(other);
    other.dispose();
    rock.mesh.dispose(false, true);

    const terrain = await slope();
    await terrain.addNatureAsync({ sky: false, trees: false, grass: false, preset: "low" });
    const opened = await TerrainSystem.ParseAsync(save, host.scene);
    terrain.dispose();
    expect(host.scene.getMaterialByName("rock 1")).not.toBeNull();
    opened.dispose();
    expect(host.scene.getMaterialByName("rock 1")).toBeNull();
});

test("the Inspector's switches bring a sea to a map with no seabed, and bring back disposed woods", async () => {
    const terrain = await slope(500);
    const nature = await addWoodsAsync(terrain);
    for (const layer of nature.trees) layer.dispose();
    rowOf(terrain, "Sea").change(true);
    rowOf(terrain, "Trees").change(true);
    await terrain.whenSettledAsync();
    expect([nature.sea?.seaLevel, nature.trees.length]).toEqual([expect.closeTo(513, -1), 2]);
});

test("a save keeps the kinds of the soils, which a browser may have told from their images", async () => {
    const terrain = await slope();
    await addWoodsAsync(terrain);
    await terrain.addNatureAsync({ trees: false });
    const save = saveOf(terrain);
    const { site } = save.terrain.plugins["terrain.nature"].data;
    expect(site.soilKinds).toEqual([["grass", "grass"]]);
    site.soilKinds = [["grass", "barren"]];
    expect((await addWoodsAsync(await TerrainSystem.ParseAsync(save, host.scene))).trees).toEqual([]);
    site.soilKinds = [["grass", "moon"]];
    await expect(TerrainSystem.ParseAsync(save, host.scene)).rejects.toThrow(/soil's kind/);
});
