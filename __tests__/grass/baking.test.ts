// Bakes tiles in the real worker, reads them as the shader does, and compares them with the terrain's queries.
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { MeshBuilder } from "@babylonjs/core/Meshes/meshBuilder.js";
import { expect, test } from "@jest/globals";
import { heightInCell } from "../../src/core/heightfield/cell.js";
import { MeshSource, TerrainSystem, TilesSource, VoxelSource } from "../../src/index.js";
import { TileBaker } from "../../src/plugins/grass/baking/tileBaker.js";
import { LAYER, TILE_CELLS, TILE_COLUMNS, TILE_TEXELS } from "../../src/plugins/grass/baking/tileLayout.js";
import { TileGrid } from "../../src/plugins/grass/streaming/tileGrid.js";
import { contextOf } from "../support/context.js";
import { roofedGround } from "../support/meshes.js";
import { useNullScene } from "../support/nullScene.js";
import { grid, hash } from "../support/terrains.js";
import { bakeAsync, useServer } from "../tiles/support.js";

const host = useNullScene();
const server = useServer();
const soils = [
    { name: "lawn", albedo: Color3.FromInts(60, 120, 40) },
    { name: "clay", albedo: Color3.FromInts(180, 90, 60) },
];

/** Bakes the tile at a place, with grass on the first soil. Returns a reader for it, and 500 places in it. */
async function bakeAt(terrain, x, z) {
    const { ground, lifetime, soils, shading } = contextOf(terrain);
    const tiles = new TileGrid(ground, shading.space.scale);
    const area = tiles.areaOf(tiles.columnAt(x), tiles.rowAt(z));
    const request = {
        area,
        isGrassy: soils.names.map((_, index) => index === 0),
        heightScale: 1,
    };
    const baked = await new TileBaker(ground, { signal: lifetime }).bakeAsync(request, soils.createPlan(false));
    const read = (x, z) => {
        const u = ((x - area.x) / area.width) * TILE_CELLS;
        const v = ((z - area.z) / area.depth) * TILE_CELLS;
        const texel = (layer) => {
            const at = 4 * ((Math.floor(v) + 1) * TILE_COLUMNS + layer * TILE_TEXELS + Math.floor(u) + 1);
            return [...baked.pixels.subarray(at, at + 4)];
        };
        const corners = [texel(LAYER.nearCorners), texel(LAYER.farCorners)].flatMap(([a, b, c, d]) => [256 * a + b, 256 * c + d]);
        const stored = heightInCell(corners[0], corners[1], corners[2], corners[3], u % 1, v % 1);
        const color = texel(LAYER.color);
        return {
            height: stored > 0 ? baked.baseHeight + stored * baked.heightStep : NaN,
            color: color.slice(0, 3),
            cover: color[3],
        };
    };
    const places = Array.from({ length: 500 }, (_, at) => [area.x + hash(at, 1) * area.width, area.z + hash(at, 2) * area.depth]);
    return { baked, read, places };
}

/** How far above the ground each blade would stand. */
const gapsOf = (terrain, { read, places }) =>
    places.map(([x, z]) => read(x, z).height - terrain.getHeightAtCoordinates(x, z)).filter(Number.isFinite);

test.each([
    ["cells of 2 m", 128, 128],
    ["cells of 0.7 m", 44.8, 44.8],
    ["oblong cells", 1920, 1100],
])("on a jagged map with %s, blades stand on the exact surface", async (_, width, depth) => {
    const terrain = await host.heightmap(
        grid(65, 65, (u, v) => 4 * hash(u, v)),
        { width, depth },
        { soils },
    );
    const gaps = gapsOf(terrain, await bakeAt(terrain, 3, -5));
    expect(gaps).toHaveLength(500);
    expect(Math.max(...gaps.map(Math.abs))).toBeLessThan(0.001);
});

test("on a map finer than the tiles, no blade floats, and none grows on a step", async () => {
    const heights = grid(257, 257, (u, v) => 0.3 * Math.sin(u / 5) * Math.cos(v / 7) + (u > 150 ? 2 : 0));
    const terrain = await host.heightmap(heights, { width: 32 }, { soils });
    const tile = await bakeAt(terrain, 3, 3);
    const gaps = gapsOf(terrain, tile);
    expect(gaps.length).toBeGreaterThan(400);
    expect(Math.max(...gaps)).toBeLessThan(0.005);
    expect(Math.min(...gaps)).toBeGreaterThan(-0.125);
    expect(tile.read(2.8, 3).height).toBeNaN();
});

test("nothing grows in a hole or off the map", async () => {
    const heights = grid(12, 12, (u, v) => (u === 9 && v === 2 ? NaN : 1));
    const terrain = await host.heightmap(heights, { width: 22 }, { soils });
    const { read, places } = await bakeAt(terrain, 8, 8);
    const withGrass = places.filter(([x, z]) => !Number.isNaN(read(x, z).height));
    expect(withGrass.length).toBeGreaterThan(15);
    expect(withGrass.filter(([x, z]) => terrain.getHeightAtCoordinates(x, z) === undefined)).toEqual([]);
    expect(read(7, 7).height).toBeNaN();
});

test("the cover and the colour follow rules and paint", async () => {
    const rules = [{ soil: "clay", height: [12, Infinity], blend: { height: 0.5 } }];
    const terrain = await host.heightmap(
        grid(65, 65, (u) => Math.max(u - 32, 0)),
        { width: 64 },
        { soils, rules },
    );
    await terrain.paintAsync({ center: new Vector3(4, 4, 4), radius: 4, tint: new Color3(0.5, 0.5, 0.5) });
    const { read, places } = await bakeAt(terrain, 1, 1);
    expect(read(4, 13)).toMatchObject({ color: [60, 120, 40], cover: 255 });
    expect(read(4, 4)).toMatchObject({ color: [30, 60, 20], cover: 255 });
    expect(read(15, 8).height).toBeNaN();
    expect(places.filter(([x, z]) => read(x, z).cover > 200 && terrain.getSoilAtCoordinates(x, z) !== "lawn")).toEqual([]);
    expect((await bakeAt(terrain, 20, 1)).baked).toBeUndefined();
});

test("an endless world is baked far from its origin, where none of it has loaded", async () => {
    const height = (x, z) => Math.abs((x % 8) - 4) + 0.25 * (z % 1000);
    const terrain = await host.procedural({ width: Infinity, viewDistance: 256, height }, { soils });
    const { read, places } = await bakeAt(terrain, 500_010, 300_010);
    expect(Math.max(...places.map(([x, z]) => Math.abs(read(x, z).height - height(x, z))))).toBeLessThan(0.001);
});

test("on a mesh, grass stands on the top floor, and not in the air at its edge", async () => {
    const terrain = await TerrainSystem.CreateAsync(
        "mesh",
        { source: new MeshSource(roofedGround(host.scene)), soils },
        host.scene,
    );
    const { read } = await bakeAt(terrain, 1, 1);
    expect(read(5, 5)).toEqual({ height: expect.closeTo(12, 3), color: [60, 120, 40], cover: 255 });
    expect(read(15.7, 5).height).toBeCloseTo(0, 3);
    expect(read(15.2, 5).height).toBeNaN();
});

test("on a curved mesh, blades stand within centimetres of the surface", async () => {
    const dome = MeshBuilder.CreateSphere("dome", { diameter: 60, segments: 24 }, host.scene);
    const terrain = await TerrainSystem.CreateAsync("mesh", { source: new MeshSource([dome]), soils }, host.scene);
    const gaps = gapsOf(terrain, await bakeAt(terrain, 1, 1));
    expect(gaps).toHaveLength(500);
    expect(Math.max(...gaps)).toBeLessThan(0.01);
    expect(Math.min(...gaps)).toBeGreaterThan(-0.06);
});

test.each(["baked tiles", "an offset map"])("on %s, blades stand within centimetres of the surface", async (kind) => {
    server.files = (await bakeAsync()).files;
    const offsets = { values: Float32Array.from({ length: 12 }, (_, at) => 3 * hash(at, 3)), columns: 2, rows: 2 };
    const slope = grid(17, 17, (u, v) => u / 2 + v);
    const terrain = await (kind === "baked tiles"
        ? TerrainSystem.CreateAsync("tiles", { source: new TilesSource(server.url), soils }, host.scene)
        : host.heightmap(slope, { width: 128, offsets }, { soils }));
    await terrain.addFocus(new Vector3(-40, 0, 8), 30).whenReadyAsync();
    const gaps = gapsOf(terrain, await bakeAt(terrain, -40, 8));
    expect(gaps.length).toBeGreaterThan(450);
    expect(Math.max(...gaps)).toBeLessThan(0.01);
    expect(Math.min(...gaps)).toBeGreaterThan(-0.12);
});

test("on blocks, grass stands on each step, under leaves and not on them", async () => {
    const blocks = [{ soil: "lawn", tint: new Color3(1.5, 1, 1) }, { soil: "clay" }, { name: "oak leaves", soil: "lawn" }];
    const generate = (x, y, z) => (y < x ? 1 + Number(z >= 8) : 3 * Number(y === 20 && x < 4));
    const source = new VoxelSource({ generate, blocks, viewDistance: 64, minY: -16, maxY: 32 });
    const terrain = await TerrainSystem.CreateAsync("blocks", { source, soils }, host.scene);
    const { read, places } = await bakeAt(terrain, 1, 1);
    for (const [x, z] of places) {
        if (z < 8) expect(read(x, z)).toEqual({ height: expect.closeTo(Math.floor(x), 2), color: [90, 120, 40], cover: 255 });
        else expect(read(x, z).height).toBeNaN();
    }
});
