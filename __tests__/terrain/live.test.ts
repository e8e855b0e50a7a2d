// What the Inspector changes on a living terrain.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { expect, test } from "@jest/globals";
import { DEFAULT_SOILS, ProceduralSource, TerrainSystem, VoxelSource } from "../../src/index.js";
import { useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";
import { contextOf } from "../support/context.js";

const host = useNullScene();
const reopen = (terrain) => TerrainSystem.ParseAsync(JSON.parse(JSON.stringify(terrain.serialize())), host.scene, "");

async function heightsOf(terrain) {
    await terrain.addFocus(Vector3.Zero(), 12).whenReadyAsync();
    return [-9, -2, 3, 8].map((x) => terrain.getHeightAtCoordinates(x + 0.5, 0.5 - x));
}

test.each([
    ["an endless world", (seed) => new ProceduralSource({ seed, width: Infinity, viewDistance: 200, cellSize: 8 })],
    ["an eroded world", (seed) => new ProceduralSource({ seed, width: 512, cellSize: 8, erosion: true })],
    ["voxels", (seed) => new VoxelSource({ seed, viewDistance: 64, generate: (x, y, z, _, context) => +(y < context.seed) })],
])("%s with another seed is the world that the seed makes", async (title, make) => {
    const create = (seed) => TerrainSystem.CreateAsync("terrain", { source: make(seed) }, host.scene);
    const terrain = await create(3);
    const before = await heightsOf(terrain);
    await expect(terrain.regenerateAsync({ seed: NaN })).rejects.toThrow("seed");
    expect(await heightsOf(terrain)).toEqual(before);
    await terrain.regenerateAsync({ seed: 11 });
    const after = await heightsOf(terrain);
    expect(after).not.toEqual(before);
    expect(after).toEqual(await heightsOf(await create(11)));
    if (title !== "voxels") expect(await heightsOf(await reopen(terrain))).toEqual(after);
});

test("a tile size and a lighting model are saved, and the default soils stay as they were", async () => {
    const terrain = await host.heightmap(
        grid(9, 9, (u) => 200 * u),
        { width: 100 },
    );
    const { name, tileSize } = DEFAULT_SOILS[0];
    terrain.atlas.setTileSize(name, 17);
    await terrain.setLightingAsync("pbr");
    await expect(terrain.regenerateAsync({ seed: 2 })).rejects.toThrow("Only a ProceduralSource");
    const copy = await reopen(terrain);
    expect([copy.atlas.soils[0].tileSize, DEFAULT_SOILS[0].tileSize]).toEqual([17, tileSize]);
    expect(copy.rules).toEqual(terrain.rules);
    expect(copy.material.attachedBlocks.map((block) => block.getClassName())).toContain("TerrainPbrBlock");
});

test("a setting that is changed while a terrain loads takes effect, and is in its saves and clones", async () => {
    const terrain = await host.heightmap(grid(9, 9, () => 0));
    const onProgress = (_, stage) => stage === "Building ground" && (host.scene.transformNodes.at(-1).debugView = "soil");
    const parsed = await TerrainSystem.ParseAsync(terrain.serialize(), host.scene, "", { onProgress });
    expect(contextOf(parsed).ground.chunks["_plan"].looks[0].isFalseColor).toBe(true);

    const loading = terrain.clone("loading");
    loading.pixelError = 9;
    expect([loading.serialize().terrain.settings, loading.clone("copy").pixelError]).toEqual([{ pixelError: 9 }, 9]);
    terrain.dispose();
    await expect(terrain.setLightingAsync("pbr")).rejects.toThrow("has been disposed");
});

test("regenerating takes the params as they were at the call", async () => {
    const terrain = await host.procedural({ width: 64, height: (x, z, { level }) => level, params: { level: 1 } });
    const params = { level: 2 };
    const changes = [terrain.regenerateAsync({ seed: 2 }), terrain.regenerateAsync({ params })];
    params.level = 3;
    await Promise.all(changes);
    expect(await heightsOf(terrain)).toEqual([2, 2, 2, 2]);
});

test("params that are refused leave no trace in ground that loads meanwhile", async () => {
    const generate = (x, y, z, { level }) => (level > 4 && x === 5 && z === 5 ? 999 : +(y < level));
    const source = new VoxelSource({ generate, params: { level: 4 }, viewDistance: 32, minY: 0, maxY: 16 });
    const terrain = await TerrainSystem.CreateAsync("terrain", { source }, host.scene);
    const focus = terrain.addFocus(new Vector3(1000, 0, 0), 200);
    for (let tries = 0; tries < 5; tries++)
        await expect(terrain.regenerateAsync({ params: { level: 9 } })).rejects.toThrow("999");
    await focus.whenReadyAsync();
    for (let x = 870; x < 1130; x += 32)
        for (let z = -130; z < 130; z += 32) expect(terrain.getHeightAtCoordinates(x, z)).toBe(4);
});

test("rules are copied whole, from a proxy too", async () => {
    const terrain = await host.heightmap(grid(3, 3, () => 0));
    const rule = { soil: "sand", height: [-1, 1], blend: { height: 2 } };
    terrain.rules = [new Proxy(rule, {})];
    expect([terrain.rules, terrain.getSoilAtCoordinates(0, 0)]).toEqual([[rule], "sand"]);
    expect(() => (terrain.rules[0].height[0] = 5)).toThrow(TypeError);
});

test("ground beyond the reach of tiles is not taken for that at the origin", async () => {
    const terrain = await host.procedural({ width: Infinity, viewDistance: 100, height: () => 1 });
    await heightsOf(terrain);
    expect(terrain.getHeightAtCoordinates(2 ** 32, -60)).toBeUndefined();
});
