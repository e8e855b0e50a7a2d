import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { expect, test } from "@jest/globals";
import {
    HeightmapSource,
    MeshSource,
    ProceduralSource,
    SoilAtlas,
    TerrainError,
    TerrainShadowGenerator,
    TerrainSystem,
    TilesSource,
    VoxelSource,
} from "../../src/index.js";
import { at, hills, PLAIN } from "../editing/support.js";
import { crate } from "../scatter/support.js";
import { useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";

const host = useNullScene();
const map = grid(9, 9, hills);
const create = (options) => host.heightmap(map, {}, { ...PLAIN, ...options });
const open = (source) => create({ source });
const values = { values: new Array(12).fill(0), columns: 2, rows: 2 };

async function expectRefusalAsync(stray, nearest, call) {
    const error = await (async () => call())().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(TerrainError);
    expect(error.message).toMatch(new RegExp(`unknown option "${stray}".*nearest.* "${nearest}"`));
}

test.each<[string, string, () => unknown]>([
    ["pixelErrors", "pixelError", () => create({ pixelErrors: 3 })],
    ["mapsize", "mapSize", () => create({ shadows: { mapsize: 512 } })],
    ["normalMap", "normal", () => create({ soils: [{ ...PLAIN.soils[0], normalMap: "a.png" }] })],
    ["soils", "soil", () => create({ rules: [{ soils: "rock" }] })],
    ["slopes", "slope", () => create({ rules: [{ soil: "rock", blend: { slopes: 1 } }] })],
    ["map", "maps", () => create({ splat: { map: "a.png" } })],
    ["maxheight", "maxHeight", () => host.heightmap(map, { maxheight: 5 }, PLAIN)],
    ["offset", "offsets", () => host.heightmap(map, { offset: values }, PLAIN)],
    ["colums", "columns", () => host.heightmap(map, { offsets: { ...values, colums: 2 } }, PLAIN)],
    ["ranges", "range", () => host.heightmap(map, { offsets: { url: "a.png", ranges: 2 } }, PLAIN)],
    ["erode", "erosion", () => open(new ProceduralSource({ erode: true } as any))],
    ["talus", "talusAngle", () => open(new ProceduralSource({ erosion: { talus: 30 } } as any))],
    ["releif", "relief", () => open(new ProceduralSource({ width: 64, params: { releif: 9 } }))],
    ["generator", "generate", () => open(new VoxelSource({ generator: () => 0 } as any))],
    ["mountain", "mountains", () => open(new VoxelSource({ viewDistance: 16, params: { mountain: 1 } }))],
    ["sides", "side", () => open(new VoxelSource({ blocks: [{ soil: "rock", sides: "sand" }] } as any))],
    ["tilemap", "tileMap", () => open(new MeshSource(crate(host.scene), { tilemap: "a.png" } as any))],
    ["colourSoils", "colorSoils", () => open(new TilesSource("tileset.json", { colourSoils: [] } as any))],
    ["textureSize", "soilTextureSize", () => SoilAtlas.CreateAsync(PLAIN.soils, host.scene, { textureSize: 32 } as any)],
    ["soft", "softness", () => new TerrainShadowGenerator(64, new DirectionalLight("sun", at(1, -1, 0)), { soft: 1 } as any)],
])("creating with %s is refused, and names %s", expectRefusalAsync);

test("each call on a terrain refuses an option that it does not have", async () => {
    const terrain = await create({});
    const region = { minX: 0, minZ: 0, maxX: 2, maxZ: 2 };
    const scatter = (options) => terrain.addScatter({ mesh: crate(host.scene), density: 0.1, ...options });
    const heightmap = new HeightmapSource(map, { widht: 4 } as any);
    for (const [stray, nearest, call] of [
        ["frition", "friction", () => terrain.enablePhysics({ frition: 1 })],
        ["seeds", "seed", () => terrain.regenerateAsync({ seeds: 1 })],
        ["formats", "format", () => terrain.exportHeightmapAsync({ formats: "raw" })],
        ["maxY", "maxX", () => terrain.exportHeightmapAsync({ region: { ...region, maxY: 1 } })],
        ["minY", "minX", () => terrain.exportGlbAsync({ ...region, minY: 1 })],
        ["maxz", "maxZ", () => terrain.createRegionMesh({ ...region, maxz: 1 })],
        ["widht", "width", () => terrain.stampAsync({ heightmap, center: at(0, 0, 0) })],
        ["lod", "lods", () => scatter({ lod: [] })],
        ["sizes", "size", () => scatter({ clumps: { sizes: 3 } })],
        ["heights", "height", () => scatter({ blend: { heights: 3 } })],
        ["meshes", "mesh", () => scatter({ lods: [{ distance: 9, meshes: [] }] })],
    ])
        await expectRefusalAsync(stray, nearest, call);
});

test("an option that is undefined counts as left out, and a source in place of the options is refused", async () => {
    expect((await create({ other: undefined })).isLoaded).toBe(true);
    await expect(TerrainSystem.CreateAsync("terrain", new HeightmapSource(map) as any)).rejects.toThrow("{ source }");
});

test("options in the place of ParseAsync's rootUrl are refused", async () => {
    const save = (await create({})).serialize();
    await expect(TerrainSystem.ParseAsync(save, host.scene, { allowGraph: false } as any)).rejects.toThrow(
        "and then its options",
    );
});
