import "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { describe, expect, test } from "@jest/globals";
import { MeshSource, TerrainSystem, VoxelSource } from "../../src/index.js";
import { classifySoils } from "../../src/plugins/nature/soilKinds.js";
import { contextOf } from "../support/context.js";
import { census, pause, useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";

const host = useNullScene();
const ORIGIN = { x: 0, z: 0 };
const SMALL = { soilTextureSize: 32 };
const ONLY_TREES = { sky: false, rocks: false, grass: false };
const plain = (name, hex) => ({ name, albedo: Color3.FromHexString(hex) });
const GREEN = { ...SMALL, soils: [plain("a", "#507030")] };

/** A slope of 1.2 km that rises along x, with a cliff across its middle. */
const slope = (lowest, highest, options: object = SMALL) =>
    host.heightmap(
        grid(129, 129, (u) => lowest + (highest - lowest) * ((0.9 * u) / 128 + (u > 40 ? 0.1 : 0))),
        { width: 1200 },
        options,
    );
const feetOf = async (layers, radius = 900) =>
    (await Promise.all(layers.map((layer) => layer.getObjectsAsync(ORIGIN, radius)))).flat().map(({ position }) => position);
const heightsOf = async (layers) => (await feetOf(layers)).map(({ y }) => y).sort((a, b) => a - b);
const modelOf = (layer) => layer._options.mesh[0].name.split(" ")[0];
const reopen = async (terrain, options = {}) => {
    const copy = await TerrainSystem.ParseAsync(JSON.parse(JSON.stringify(terrain.serialize())), host.scene, "", options);
    await copy.whenSettledAsync();
    return copy;
};
const pluginNames = (terrain) => contextOf(terrain).plugins.inUse.map(({ type }) => type.name);

test("a coast gets every part, with woods in stands from the shore to a tree line, and dispose leaves nothing", async () => {
    const terrain = await slope(-40, 560);
    terrain.addScatter({ mesh: CreateBox("crate", {}, host.scene), density: 1e-4 });
    await terrain.whenSettledAsync();
    const before = census(host.scene).nodes;
    const nature = await terrain.addNatureAsync();
    expect([nature.sky, nature.sea, nature.sea.seaLevel]).toEqual([terrain.sky, terrain.water, 0]);
    expect(nature.grass.density).toBeGreaterThan(0);
    expect(terrain.weather.clouds * terrain.weather.wind.length()).toBeGreaterThan(0);

    const feet = await feetOf(nature.trees);
    expect(feet.length).toBeGreaterThan(1500);
    expect(Math.min(...feet.map(({ y }) => y))).toBeGreaterThan(2);
    expect(Math.max(...feet.map(({ y }) => y))).toBeLessThan(330);
    expect(Math.min(...feet.map(({ x, z }) => terrain.getNormalAtCoordinates(x, z).y))).toBeGreaterThan(Math.cos(0.8));
    expect(feet.filter(({ x, z }) => ["sand", "snow", "rock", "cliff"].includes(terrain.getSoilAtCoordinates(x, z)))).toEqual([]);
    const medianOf = async (species) => {
        const heights = await heightsOf(nature.trees.filter((layer) => modelOf(layer) === species));
        return heights[heights.length >> 1];
    };
    expect(await medianOf("spruce")).toBeGreaterThan((await medianOf("oak")) + 40);

    // Along a band of fertile ground, some squares of 30 m are thick with trees, and some are open.
    const counts = Array.from(
        { length: 39 },
        (_, at) => feet.filter(({ x, z }) => Math.abs(x + 330) < 15 && Math.floor(z / 30) === at - 19).length,
    );
    expect([Math.min(...counts) <= 1, Math.max(...counts) >= 8]).toEqual([true, true]);
    expect((await heightsOf(nature.rocks))[0]).toBeGreaterThan(0);

    nature.dispose();
    await pause();
    expect([terrain.sky, terrain.water, nature.grass, nature.trees, terrain.scatterLayers.length]).toEqual([
        undefined,
        undefined,
        undefined,
        [],
        1,
    ]);
    expect(census(host.scene).nodes).toEqual(before);
    expect(terrain.serialize().terrain.plugins).toBeUndefined();
});

test.each([
    ["a mountain map", 2200, 2700, undefined],
    ["a map whose lowest sample is 0", 0, 300, undefined],
    ["a map that dips a hand below 0", -0.1, 300, undefined],
    ["a map that is all below 0", -400, -100, undefined],
    ["a coast", -30, 300, 0],
])("%s, from %d to %d m, has a sea at %s", async (_, lowest, highest, level) => {
    const terrain = await slope(lowest, highest, GREEN);
    const { sea, trees } = await terrain.addNatureAsync({ ...ONLY_TREES, trees: { mesh: CreateBox("tree", {}, host.scene) } });
    expect(sea?.seaLevel).toBe(level);
    expect((await feetOf(trees)).length).toBeGreaterThan(100);
});

test("woods keep out of a sea that the user gives, follow it when it moves, and suit a terrain that has been moved", async () => {
    const terrain = await slope(-30, 300, GREEN);
    terrain.position.y = 1000;
    const mesh = CreateBox("tree", {}, host.scene);
    const nature = await terrain.addNatureAsync({ ...ONLY_TREES, trees: { mesh } });
    expect(nature.sea.seaLevel).toBe(1000);
    await terrain.addNatureAsync({ sea: { seaLevel: 1080 } });
    expect((await heightsOf(nature.trees))[0]).toBeGreaterThan(1082);
    nature.sea.seaLevel = 1020;
    await terrain.whenSettledAsync();
    const [lowest] = await heightsOf(nature.trees);
    expect([lowest > 1022, lowest < 1050, terrain.scatterLayers.length]).toEqual([true, true, 2]);

    await terrain.addNatureAsync({ trees: { height: [100, 160], density: 0.05 } });
    const heights = await heightsOf(nature.trees);
    expect([heights[0], heights.at(-1)]).toEqual([expect.closeTo(1102, -1), expect.closeTo(1158, -1)]);
});

test("soils are told by their names, and otherwise by their colours", async () => {
    const kindsOf = async (...soils) => [...classifySoils(contextOf(await slope(0, 10, { ...SMALL, soils }))).values()];
    const named = ["Ground_DryGrass02", "forestFloor", "mossy rock", "Sandstone", "gravel road", "beach"];
    expect(await kindsOf(...named.map((name) => plain(name, "#507030")))).toEqual([
        "dryGrass",
        "grass",
        "rock",
        "rock",
        "barren",
        "sand",
    ]);
    const colors = ["#507030", "#6d5c48", "#787878", "#d0bc90", "#f0f0f4", "#8a8050"];
    expect(await kindsOf(...colors.map((hex) => plain(hex, hex)))).toEqual([
        "grass",
        "earth",
        "rock",
        "sand",
        "barren",
        "dryGrass",
    ]);
    expect(await kindsOf(plain("sand", "#d0bc90"), plain("grey", "#b0b0b0"))).toEqual(["sand", "grass"]);
});

describe("other ground", () => {
    const addAsync = (terrain) => terrain.addNatureAsync({ ...ONLY_TREES, trees: { mesh: CreateBox("tree", {}, host.scene) } });

    test("a mesh gets woods and no sea", async () => {
        const source = new MeshSource(CreateGround("level", { width: 200, height: 200, subdivisions: 4 }, host.scene));
        const { sea, trees } = await addAsync(await TerrainSystem.CreateAsync("level", { source, ...GREEN }, host.scene));
        expect([sea, (await feetOf(trees, 150)).length > 50]).toEqual([undefined, true]);
    });

    test("blocks get a sea that is level with none of them, and no tree on their own trees", async () => {
        const generate = (x, y, z) => (y < (x < 0 ? -5 : 8) ? 3 : y === 12 && z > 0 ? 8 : 0);
        const source = new VoxelSource({ generate, minY: -16, maxY: 16, viewDistance: 64 });
        const { sea, trees } = await addAsync(await TerrainSystem.CreateAsync("blocks", { source, ...SMALL }, host.scene));
        expect(sea.seaLevel).toBeCloseTo(-0.3);
        expect(new Set(await heightsOf(trees))).toEqual(new Set([8]));
    });

    test("a map of 100 km stays within scatter's limits at any density, and a regenerated world is measured again", async () => {
        const height = (x, _z, params) => params.base + 20 * Math.sin(x / 300);
        const terrain = await host.procedural({ width: 100_000, cellSize: 50, height, params: { base: 100 } }, GREEN);
        const nature = await addAsync(terrain);
        await terrain.addNatureAsync({ trees: { density: 3 } });
        await terrain.addNatureAsync({ trees: { density: 0.01 } });
        await terrain.regenerateAsync({ params: { base: 3000 } });
        await terrain.whenSettledAsync();
        expect((await heightsOf(nature.trees))[0]).toBeGreaterThan(2900);
    });
});

test("bad options are named, and change nothing", async () => {
    const terrain = await slope(-30, 300, GREEN);
    const mesh = CreateBox("tree", {}, host.scene);
    const faults: [object, RegExp][] = [
        [{ tres: false }, /"tres".*"trees"/],
        [{ sea: 4 }, /sea must be false, true or an object/],
        [{ preset: "high" }, /preset must be one of/],
        [{ trees: { species: "palm" } }, /trees.species must be one of "oak"/],
        [{ trees: { density: -1 } }, /trees.density/],
        [{ trees: { mesh, soils: ["b"] } }, /unknown soil "b"/],
        [{ trees: { species: "bush" }, sky: { hour: 30 } }, /hour/],
        [{ trees: false, grass: { range: -1 } }, /range/],
    ];
    const before = census(host.scene).nodes;
    for (const [options, message] of faults) {
        await expect(terrain.addNatureAsync({ rocks: false, ...options })).rejects.toThrow(message);
        expect([terrain.scatterLayers, pluginNames(terrain).filter((name) => /nature|water|grass|sky/.test(name))]).toEqual([
            [],
            [],
        ]);
    }
    expect([census(host.scene).nodes, mesh.isEnabled()]).toEqual([before, true]);

    const nature = await terrain.addNatureAsync({ rocks: false, trees: { mesh } });
    const layers = nature.trees;
    await expect(terrain.addNatureAsync({ sea: { seaLevel: 50 }, trees: { scale: -1 } })).rejects.toThrow(/scale/);
    expect([nature.sea.seaLevel, terrain.scatterLayers.length, nature.trees[0] === layers[0]]).toEqual([0, 2, true]);
});

test("calls at once double nothing, a part of the user's stays, and disposing the terrain meanwhile leaves nothing", async () => {
    const empty = census(host.scene).nodes;
    const terrain = await slope(-30, 300, GREEN);
    const sky = await terrain.addSkyAsync({ haze: 3 });
    const options = { rocks: false, trees: { species: "bush" } };
    const [first, second] = await Promise.all([terrain.addNatureAsync(options), terrain.addNatureAsync({ grass: false })]);
    expect([first === second, first.sky === sky, first.grass, terrain.scatterLayers.length]).toEqual([true, true, undefined, 1]);
    first.dispose();
    expect([terrain.sky?.haze, terrain.water]).toEqual([3, undefined]);

    const adding = terrain.addNatureAsync(options);
    await pause(30);
    terrain.dispose();
    await expect(adding).rejects.toThrow(/disposed/);
    expect(census(host.scene).nodes).toEqual(empty);
});

test("saves and clones have the same trees, with what the Inspector changed, and nothing twice", async () => {
    const terrain = await slope(-30, 300, GREEN);
    const nature = await terrain.addNatureAsync({
        trees: { species: ["bush", "spruce"], seed: 3 },
        rocks: { mesh: CreateBox("stone", {}, host.scene) },
    });
    const rowOf = (label) =>
        contextOf(terrain)
            .plugins.inUse.find(({ type }) => type.name === "terrain.nature")
            .plugin.inspect()
            .find((row) => row.label === label) as any;
    rowOf("Trees a hectare").change(50);
    rowOf("Grass").change(false);
    await terrain.whenSettledAsync();
    expect([rowOf("Trees a hectare").value, rowOf("Grass").value]).toEqual([50, false]);
    nature.trees[0].sway = 4;
    nature.trees[2].dispose();

    const feet = await feetOf([...nature.trees, ...nature.rocks], 400);
    const clone = terrain.clone("copy");
    await clone.whenLoadedAsync();
    // A save that is taken before the models have been made again loses nothing.
    for (const copy of [await reopen(clone), clone]) {
        const again = await copy.addNatureAsync();
        expect(copy.scatterLayers).toHaveLength(terrain.scatterLayers.length);
        expect(await feetOf([...again.trees, ...again.rocks], 400)).toEqual(feet);
        expect([again.trees[0].sway, again.grass, again.sea.seaLevel]).toEqual([4, undefined, 0]);
        again.dispose();
        expect([copy.scatterLayers, copy.sky, copy.water]).toEqual([[], undefined, undefined]);
    }

    const save = JSON.parse(JSON.stringify(terrain.serialize()));
    save.terrain.plugins["terrain.nature"].data.site.survey.floor = "low";
    await expect(TerrainSystem.ParseAsync(save, host.scene)).rejects.toThrow(/saved nature's floor/);
});
