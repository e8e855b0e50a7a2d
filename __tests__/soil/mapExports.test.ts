import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { MeshBuilder } from "@babylonjs/core/Meshes/meshBuilder.js";
import { expect, test } from "@jest/globals";
import { decode, encode } from "fast-png";
import { MeshSource, TerrainError, TerrainSystem, TilesSource } from "../../src/index.js";
import { roofedGround } from "../support/meshes.js";
import { useNullScene } from "../support/nullScene.js";
import { grid, hash, rough } from "../support/terrains.js";
import { bakeAsync, useServer } from "../tiles/support.js";

const host = useNullScene();
const server = useServer();
const urlOf = (bytes) => `data:image/png;base64,${Buffer.from(bytes).toString("base64")}`;
const imageOf = (width, height, color) => {
    const data = new Uint8Array(4 * width * height).fill(255);
    for (let at = 0; at < width * height; at++) data.set(color(at % width, Math.floor(at / width)), 4 * at);
    return urlOf(encode({ width, height, data }));
};
const pixelOf = ({ data, width }, x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 4)];
const SOILS = [
    { name: "red", albedo: Color3.Red() },
    { name: "green", albedo: Color3.Green() },
    { name: "blue", albedo: Color3.Blue() },
];
const LEVEL = grid(33, 33, () => 0);
const meshTerrain = (meshes, options) =>
    TerrainSystem.CreateAsync("terrain", { source: new MeshSource(meshes), ...options }, host.scene);

function shareAgreeing(first, second, width, depth) {
    let agreeing = 0;
    for (let index = 0; index < 4000; index++) {
        const place = [(hash(index, 1) - 0.5) * width, (hash(index, 2) - 0.5) * depth];
        agreeing += Number(first.getSoilAtCoordinates(...place) === second.getSoilAtCoordinates(...place));
    }
    return agreeing / 4000;
}

test.each([false, true])("a tile map gives back the soils of rules and paint (right-handed: %s)", async (isRightHanded) => {
    host.scene.useRightHandedSystem = isRightHanded;
    const map = grid(200, 141, rough);
    const size = { width: 398, depth: 280 };
    const terrain = await host.heightmap(map, size);
    await terrain.paintAsync({ soil: "snow", center: { x: 90, y: 0, z: -60 }, radius: 30 });
    const { bytes } = await terrain.exportTileMapAsync({ size: 1000 });
    expect(decode(bytes)).toMatchObject({ width: 1000, height: 704, channels: 4 });
    const copy = await host.heightmap(map, size, { tileMap: urlOf(bytes), rules: [] });
    expect(copy.getSoilAtCoordinates(90, -60)).toBe("snow");
    expect(shareAgreeing(terrain, copy, 398, 280)).toBeGreaterThanOrEqual(0.99);
});

test("a mesh's tile map gives back its soils", async () => {
    const hills = () => {
        const mesh = MeshBuilder.CreateGround(
            "hills",
            { width: 100, height: 100, subdivisions: 100, updatable: true },
            host.scene,
        );
        mesh.updateMeshPositions((positions) => {
            for (let at = 0; at < positions.length; at += 3)
                positions[at + 1] = rough(4 * positions[at], 4 * positions[at + 2]) / 4;
        });
        return [mesh];
    };
    const rules = [
        { soil: "green", height: [16, Infinity] },
        { soil: "blue", slope: [35, 90] },
    ];
    const terrain = await meshTerrain(hills(), { soils: SOILS, rules });
    const { bytes } = await terrain.exportTileMapAsync({ size: 512 });
    expect(new Set(decode(bytes).data.filter((_, at) => at % 4 === 3))).toEqual(new Set([0, 1, 2]));
    const copy = await meshTerrain(hills(), { soils: SOILS, tileMap: urlOf(bytes) });
    expect(shareAgreeing(terrain, copy, 99, 99)).toBeGreaterThanOrEqual(0.99);
});

test("an offset map with a hole draws its colour map, and exports both maps with its sculpting", async () => {
    const map = grid(200, 141, (x, z) => (x > 127 && z < 90 ? NaN : rough(x, z) / 4));
    const size = { width: 398, depth: 280, offsets: true };
    const colorMap = imageOf(8, 8, () => [200, 100, 40]);
    const terrain = await host.heightmap(map, size, { soils: SOILS, rules: [{ soil: "blue", height: [30, 99] }], colorMap });
    host.look([0, 300, -300], [0, 0, 0]);
    expect((await host.settle(terrain)).streamedTextureBytes).toBeGreaterThan(0);
    const center = { x: -90, y: terrain.getHeightAtCoordinates(-90, 0), z: 0 };
    await terrain.sculptAsync({ mode: "raise", center, radius: 30, amount: 25 });
    expect(pixelOf(decode((await terrain.exportColorMapAsync({ size: 40 })).bytes), 5, 5)).toEqual([200, 100, 40, 255]);
    const { bytes } = await terrain.exportTileMapAsync({ size: 400 });
    const copy = await host.heightmap(map, size, { soils: SOILS, tileMap: urlOf(bytes) });
    expect(copy.getSoilAtCoordinates(-90, 0)).toBe("blue");
    expect(shareAgreeing(terrain, copy, 398, 280)).toBeGreaterThanOrEqual(0.99);
});

test.each(["mesh", "offset map"])("ground that is pushed beyond the edge of a %s is part of it", async (kind) => {
    const mesh = MeshBuilder.CreateGround("ground", { width: 32, height: 32, subdivisions: 32 }, host.scene);
    const terrain = await (kind === "mesh"
        ? meshTerrain(mesh, { soils: SOILS })
        : host.heightmap(LEVEL, { width: 32, offsets: true }, { soils: SOILS }));
    const reported: number[] = [];
    terrain.onGroundChangedObservable.add(({ boxes }) => reported.push(Math.max(...boxes.map(({ maxX }) => maxX))));
    const direction = { x: 1, y: 0, z: 0 };
    await terrain.sculptAsync({ mode: "push", center: { x: 16, y: 0, z: 0 }, radius: 12, amount: 8, direction });
    await terrain.paintAsync({ soil: "green", center: { x: 22, y: 0, z: 0 }, radius: 4, hardness: 1 });
    expect(reported[0]).toBeCloseTo(24, 1);
    for (const each of [terrain, await TerrainSystem.ParseAsync(terrain.serialize(), host.scene)]) {
        expect(each.getBounds().max.x).toBe(24);
        expect(each.getSoilAtCoordinates(22, 0)).toBe("green");
    }
    const tiles = decode((await terrain.exportTileMapAsync({ size: 40 })).bytes);
    expect([tiles.height, pixelOf(tiles, 38, 16)[3]]).toEqual([32, 1]);
});

test("where a mesh lies over itself, the maps show the top", async () => {
    const terrain = await meshTerrain(roofedGround(host.scene), { soils: SOILS, rules: [{ soil: "blue", height: [5, 99] }] });
    const colors = decode((await terrain.exportColorMapAsync({ size: 50 })).bytes);
    expect([pixelOf(colors, 25, 25), pixelOf(colors, 2, 2)]).toEqual([
        [0, 0, 255, 255],
        [255, 0, 0, 255],
    ]);
});

test("a colour map lies over the soils by its alpha and strength, and under paint and its tint", async () => {
    const url = imageOf(32, 32, (x, y) => (x < 8 ? [9, 9, 9, 0] : [200, 100, y < 16 ? 40 : 240]));
    const terrain = await host.heightmap(LEVEL, { width: 32 }, { soils: SOILS, colorMap: url, debugView: "soil" });
    await terrain.paintAsync({ soil: "green", center: { x: 10, y: 0, z: 10 }, radius: 3, hardness: 1 });
    await terrain.paintAsync({ tint: new Color3(0.5, 1, 1), center: { x: 10, y: 0, z: -10 }, radius: 3, hardness: 1 });
    const colors = decode((await terrain.exportColorMapAsync({ size: 32 })).bytes);
    const places = [
        [2, 2],
        [16, 4],
        [16, 28],
        [26, 6],
        [26, 26],
    ];
    expect(places.map((place) => pixelOf(colors, ...place).join())).toEqual([
        "255,0,0,255",
        "200,100,40,255",
        "200,100,240,255",
        "0,255,0,255",
        "100,100,240,255",
    ]);

    const faint = await host.heightmap(LEVEL, { width: 32 }, { soils: SOILS, colorMap: { url, strength: 0.2 } });
    const saved = await TerrainSystem.ParseAsync(JSON.stringify(faint.serialize()), host.scene);
    expect(pixelOf(decode((await saved.exportColorMapAsync({ size: 32 })).bytes), 16, 4)).toEqual([244, 20, 8, 255]);
});

test("a fine pattern in a colour map is averaged from afar, whatever the image's size", async () => {
    const colorMap = imageOf(301, 203, (x, y) => ((x ^ y) & 1 ? [200, 200, 200] : [100, 100, 100]));
    const terrain = await host.heightmap(LEVEL, { width: 32 }, { soils: SOILS, colorMap });
    const { data } = decode((await terrain.exportColorMapAsync({ size: 16 })).bytes);
    expect(Math.max(...data.filter((_, at) => at % 4 < 3).map((value) => Math.abs(value - 150)))).toBeLessThanOrEqual(2);
});

test("baked tiles take a colour map, and export it", async () => {
    server.files = (await bakeAsync()).files;
    host.look([-40, 130, 15], [-40, 0, 16]);
    const colorMap = imageOf(64, 64, (x, y) => [4 * x, 4 * y, 77]);
    const terrain = await TerrainSystem.CreateAsync("terrain", { source: new TilesSource(server.url), colorMap }, host.scene);
    expect((await host.settle(terrain)).streamedTextureBytes).toBeGreaterThan(0);
    const colors = decode((await terrain.exportColorMapAsync({ size: 64 })).bytes);
    expect(pixelOf(colors, 10, 50)).toEqual([40, 200, 77, 255]);
});

test("bad maps and exports are refused with the reason", async () => {
    const url = imageOf(1, 1, () => [1, 2, 3]);
    const open = (colorMap) => host.heightmap(LEVEL, { width: 32 }, { colorMap });
    const terrain = await open(undefined);
    const endless = await host.procedural({ width: Infinity, viewDistance: 300 });
    const cases = [
        [() => open(7), /colorMap must be the URL/],
        [() => open({ url, strength: 2 }), /strength must be a number from 0 to 1/],
        [() => open({ url, opacity: 1 }), /opacity/],
        [() => open("data:text/html,<p>Not found</p>"), /decode the colour map/],
        [() => host.procedural({ width: Infinity }, { colorMap: url }), /needs a finite one/],
        [() => terrain.exportTileMapAsync({ size: 8193 }), /size must be a whole number from 1 to 8192/],
        [() => terrain.exportColorMapAsync({ size: NaN }), /size must be/],
        [() => terrain.exportColorMapAsync({ width: 4 }), /width/],
        [() => terrain.exportColorMapAsync(512), /takes \{ size \}/],
        [() => endless.exportTileMapAsync(), /endless world/],
    ] as const;
    for (const [call, reason] of cases) {
        const error = await call().catch((thrown) => thrown);
        expect(error).toBeInstanceOf(TerrainError);
        expect(error.message).toMatch(reason);
    }
});
