import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { expect, test } from "@jest/globals";
import { encode } from "fast-png";
import { HeightmapSource, MeshSource, TerrainError, TerrainSystem, TilesSource } from "../../src/index.js";
import { roofedGround } from "../support/meshes.js";
import { useNullScene } from "../support/nullScene.js";
import { grid, hash } from "../support/terrains.js";
import { bakeAsync, useServer } from "../tiles/support.js";
import { createWorld, GOLD, shownChunks } from "../voxel/support.js";
import { at, drawn, hills, PLAIN, reopenAsync, survey } from "./support.js";

const host = useNullScene();
const server = useServer();
const open = (height: any = () => 100, options = {}) => host.heightmap(grid(129, 129, height), {}, { ...PLAIN, ...options });
const heightsOf = (terrain, ...places) => places.map(([x, z]) => terrain.getHeightAtCoordinates(x, z));
const near = (...values) => values.map((value) => value && expect.closeTo(value, 1));
const wedge = new HeightmapSource(
    grid(21, 21, (u, v) => 1 + u / 4 + v),
    { width: 20 },
);

test.each([false, true])("tools are measured in the world (moved, turned and scaled: %s)", async (isPlaced) => {
    const terrain = await open();
    if (isPlaced) Object.assign(terrain, { position: at(7, -100, -4), scaling: at(0.8, 2, 1.3), rotation: at(0, 2.2, 0) });
    const before = survey(terrain);
    const center = at(5, 90, 3);
    const check = async (edit, places, heights) => {
        await edit;
        expect(heightsOf(terrain, ...places)).toEqual(near(...heights));
        expect(await terrain.undoAsync()).toBe(true);
        expect(survey(terrain)).toEqual(before);
    };
    const places = [[5, 3], [7, 3], [27, 3], [5, -19]]; // prettier-ignore
    const sculpt = (options) => terrain.sculptAsync({ center, radius: 20, ...options });
    await check(sculpt({ mode: "raise", amount: 10 }), places, [110, 110, 100, 100]);
    await check(sculpt({ mode: "lower" }), places, [99, 99, 100, 100]);
    await check(sculpt({ mode: "flatten" }), places, [90, 90, 100, 100]);
    await check(sculpt({ mode: "flatten", amount: 3 }), places, [97, 97, 100, 100]);
    await check(sculpt({ mode: "hole" }), places, [undefined, undefined, 100, 100]);
    const stamp = (options) => terrain.stampAsync({ heightmap: wedge, center, ...options });
    await check(stamp({}), places, [113.5, 114, 100, 100]);
    await check(stamp({ mode: "set" }), places, [103.5, 104, 100, 100]);
    await check(stamp({ mode: "max" }), [[5, 3], [5, 8]], [103.5, 100]); // prettier-ignore
    await check(stamp({ mode: "min" }), [[5, 3], [5, 8]], [100, 98.5]); // prettier-ignore
    const road = { points: [at(-500, 50, 0), at(0, 100, 0), at(20, 104, 0), at(20, 104, 500)], width: 8, shoulder: 4 };
    await check(terrain.flattenPathAsync(road), [[-30, 2], [10, -2], [22, 25], [-20, 10]], [97, 102, 104, 100]); // prettier-ignore
    expect(await terrain.undoAsync()).toBe(false);
});

test.each([false, true])("a stamp lies as a terrain made from it would (right-handed: %s)", async (isRightHanded) => {
    host.scene.useRightHandedSystem = isRightHanded;
    const [terrain, model] = await Promise.all([open(() => 0), TerrainSystem.CreateAsync("model", { source: wedge, ...PLAIN })]);
    model.rotation.y = 0.7;
    await terrain.stampAsync({ heightmap: wedge, center: at(0, 0, 0), rotation: 0.7 });
    const places = [[4, 1], [-2, 3], [0, -4]]; // prettier-ignore
    expect(heightsOf(terrain, ...places)).toEqual(near(...heightsOf(model, ...places)));
});

test("smoothing leaves no mark on level or evenly sloping ground, at chunk corners or the edge, and evens out noise", async () => {
    const terrain = await open((u, v) => (v < 100 ? 100 + Math.max(u - 100, 0) / 2 : 100 + hash(u, v)));
    const before = [survey(terrain, 20), survey(terrain, 8, [56, 56])];
    for (const center of [at(0, 0, 0), at(64, 0, 64)]) await terrain.sculptAsync({ mode: "smooth", center, radius: 18 });
    expect([survey(terrain, 20), survey(terrain, 8, [56, 56])]).toEqual(before);
    const spread = () => Math.max(...survey(terrain, 3, [0, -50]).map(([height]) => Math.abs(height - 100.5)));
    expect(spread()).toBeGreaterThan(0.35);
    await terrain.sculptAsync({ mode: "smooth", center: at(0, 0, -50), radius: 12 });
    expect(spread()).toBeLessThan(0.15);
});

test("filling gives a cut hole its heights back, and spans one in the source", async () => {
    const terrain = await open((u, v) => (Math.hypot(u - 110, v - 64) < 5 ? NaN : u < 100 ? hills(u, v) : 30));
    const before = survey(terrain);
    const ray = new Ray(at(0, 200, 0), Vector3.Down());
    await terrain.sculptAsync({ mode: "hole", center: at(0, 0, 0), radius: 9 });
    expect(terrain.raycast(ray)).toBeNull();
    const reopened = await reopenAsync(terrain, host.scene);
    for (const each of [terrain, reopened]) {
        for (const x of [0, 46]) await each.sculptAsync({ mode: "fill", center: at(x, 0, 0), radius: 9 });
        expect(survey(each)).toEqual(before);
        expect(heightsOf(each, [46, 0])).toEqual(near(30));
    }
    await terrain.undoAsync();
    expect(heightsOf(terrain, [46, 0])).toEqual([undefined]);
});

test("erosion changes its disc alone, the same each time, and edits behind it keep their order", async () => {
    const terrain = await open(hills);
    const [inside, outside] = [survey(terrain, 10), survey(terrain, 10, [40, 0])];
    const disc = { center: at(0, 50, 0), radius: 25 };
    await terrain.erodeAsync(disc);
    const eroded = survey(terrain, 10);
    expect(eroded).not.toEqual(inside);
    expect(survey(terrain, 10, [40, 0])).toEqual(outside);
    await Promise.all([terrain.undoAsync(), terrain.erodeAsync(disc), terrain.sculptAsync({ ...disc, mode: "flatten" })]);
    expect(heightsOf(terrain, [0, 0])).toEqual([50]);
    await terrain.undoAsync();
    expect(survey(terrain, 10)).toEqual(eroded);
});

const everyTool = (terrain, center) => [
    () => terrain.sculptAsync({ mode: "raise", center, radius: 10 }),
    () => terrain.stampAsync({ heightmap: wedge, center }),
    () => terrain.erodeAsync({ center, radius: 10 }),
    () => terrain.flattenPathAsync({ points: [center, center.add(at(5, 0, 5))], width: 4 }),
    () => terrain.paintAsync({ soil: "rock", center, radius: 10 }),
];

test("tools are harmless off the terrain, and work on the part of it that they touch", async () => {
    const terrain = await open();
    for (const x of [200, -1e30]) for (const tool of everyTool(terrain, at(x, 0, 0))) await tool();
    expect(terrain.canUndo).toBe(false);
    for (const tool of everyTool(terrain, at(-64, 0, 64))) await tool();
    expect(heightsOf(terrain, [-64, 64], [-65, 64], [64, 64], [64, 63], [-64, -64])).toEqual([0, undefined, 100, 100, 100]);
});

test("bad input, and an edit that the source cannot take, are refused with the reason and change nothing", async () => {
    const [terrain, endless, mesh, { terrain: blocks }] = await Promise.all([
        open(),
        host.procedural({ height: () => 0, width: Infinity, viewDistance: 64 }, PLAIN),
        TerrainSystem.CreateAsync("mesh", { source: new MeshSource(roofedGround(host.scene)), ...PLAIN }),
        createWorld(host.scene),
    ]);
    const disc = { center: at(0, 0, 0), radius: 5 };
    for (const [edit, reason] of [
        // Stamps and paths need a heightfield.
        ...everyTool(mesh, disc.center).map((tool, index) => index % 2 === 1 && [tool, /A mesh or an offset map cannot be/]),
        ...everyTool(blocks, disc.center).map((tool) => [tool, /voxel world/]),
        [() => terrain.sculptAsync(), /an object of options/],
        [() => terrain.sculptAsync({ ...disc, mode: "raise", radius: -1 }), /radius/],
        [() => terrain.sculptAsync({ ...disc, mode: "raise", amount: NaN }), /amount/],
        [() => terrain.sculptAsync({ ...disc, mode: "raise", center: at(NaN, 0, 0) }), /center/],
        [() => terrain.sculptAsync({ ...disc, mode: "flatten", center: at(0, 1e300, 0) }), /10,000 km/],
        [() => endless.sculptAsync({ ...disc, mode: "raise", radius: 1e6 }), /at most/],
        [() => endless.flattenPathAsync({ points: [at(0, 0, 0), at(1e9, 0, 0)], width: 4 }), /at most/],
        [() => terrain.flattenPathAsync({ points: [at(-60, 0, 0), at(30, 0, 0), at(60, 1e9, 0)], width: 4 }), /10,000 km/],
        [() => terrain.stampAsync({ center: disc.center, heightmap: "hill.png" }), /HeightmapSource/],
        [() => terrain.paintAsync({ ...disc, soil: "lava" }), /lava/],
        [() => terrain.paintAsync(disc), /needs a soil/],
    ].filter(Boolean)) {
        const error = await edit().catch((error) => error);
        expect(error).toBeInstanceOf(TerrainError);
        expect(error.message).toMatch(reason);
    }
    expect([terrain, endless, mesh, blocks].map((each) => [each.canUndo, each.serialize().terrain.edits])).toEqual(
        Array(4).fill([false, {}]),
    );
    const cutShort = endless.sculptAsync({ ...disc, mode: "raise" });
    endless.dispose();
    await expect(cutShort).rejects.toThrow(/disposed/);
});

test("blocks that wait their turn are those that were asked for", async () => {
    const { terrain, source, focusOn } = await createWorld(host.scene);
    await focusOn(0, 0);
    const [corner, change] = [at(1, 3, 1), { x: 2, y: 3, z: 2, id: GOLD }];
    const waiting = [
        terrain.exportGlbAsync({ minX: 0, minZ: 0, maxX: 1, maxZ: 1 }),
        source.fillAsync(corner, corner, GOLD),
        source.setBlocksAsync([change]),
    ];
    corner.y = change.y = 9;
    await Promise.all(waiting);
    expect([source.getBlock(1, 3, 1), source.getBlock(2, 3, 2)]).toEqual([GOLD, GOLD]);
});

test("history keeps to its cap, oldest first", async () => {
    const terrain = await open(() => 0, { historyMB: 1 });
    const raise = () => terrain.sculptAsync({ mode: "raise", center: at(0, 0, 0), radius: 60 });
    for (let step = 0; step < 30; step++) await raise();
    while (await terrain.undoAsync());
    // Sixteen tiles of 6 KB a step.
    expect(heightsOf(terrain, [0, 0])).toEqual([30 - 10]);
    while (await terrain.redoAsync());
    expect(heightsOf(terrain, [0, 0])).toEqual([30]);
    terrain.historyMB = 0;
    await raise();
    expect([terrain.canUndo, terrain.canRedo, ...heightsOf(terrain, [0, 0])]).toEqual([true, false, 31]);
    expect([await terrain.undoAsync(), await terrain.undoAsync(), ...heightsOf(terrain, [0, 0])]).toEqual([true, false, 30]);
    expect([await terrain.redoAsync(), ...heightsOf(terrain, [0, 0])]).toEqual([true, 31]);
});

test("an open stroke counts against the cap, and one that outgrows it is still undone whole", async () => {
    const terrain = await open(() => 0, { historyMB: 0.03 });
    const places = [-48, -16, 16, 48].flatMap((x) => [-48, -16, 16].map((z) => [x, z]));
    // One tile of 5 KB.
    const raise = ([x, z]) => terrain.sculptAsync({ mode: "raise", center: at(x, 0, z), radius: 3 });
    await raise(places[0]);
    terrain.beginStroke();
    for (const place of places.slice(1)) await raise(place);
    terrain.endStroke();
    expect([await terrain.undoAsync(), await terrain.undoAsync()]).toEqual([true, false]);
    expect(heightsOf(terrain, ...places)).toEqual(places.map((_, index) => (index === 0 ? 1 : 0)));
});

test("paint covers its inner half, lies over maps and rules, outlives them, and can be erased", async () => {
    const data = new Uint8Array(4 * 4 * 4).map((_, index) => [255, 0, 0, 255][index % 4]);
    const map = `data:image/png;base64,${Buffer.from(encode({ width: 4, height: 4, data })).toString("base64")}`;
    const terrains = await Promise.all([open(undefined, { splat: { maps: [map], soils: ["rock", "loam", "loam"] } }), open()]);
    const soils = (terrain) => [0, 9.5, 21].map((x) => terrain.getSoilAtCoordinates(0.6 * x, 0.8 * x));
    for (const terrain of terrains) await terrain.paintAsync({ soil: "sand", center: at(0, 0, 0), radius: 20 });
    expect(terrains.map(soils)).toEqual([["sand", "sand", "rock"], ["sand", "sand", "loam"]]); // prettier-ignore
    terrains[1].rules = [{ soil: "rock", height: [0, 200] }];
    for (const terrain of terrains) {
        expect(soils(terrain)).toEqual(["sand", "sand", "rock"]);
        await terrain.paintAsync({ erase: true, center: at(0, 0, 0), radius: 5 });
        expect(soils(terrain)).toEqual(["rock", "sand", "rock"]);
        await terrain.undoAsync();
        expect(soils(terrain)).toEqual(["sand", "sand", "rock"]);
    }
});

test("tint multiplies the far colour, and leaves the soil", async () => {
    const terrain = await open(undefined, { nearRange: 0 });
    host.look([0, 3000, -1], [0, 0, 0]);
    const color = async () => {
        await host.settle(terrain);
        const { x, z, width, depth, images } = shownChunks(terrain)[0].surface;
        const { pixels, columns } = images.color;
        const start = 4 * (Math.floor((-z / depth) * columns) * columns + Math.floor((-x / width) * columns));
        return [...pixels.subarray(start, start + 3)];
    };
    const before = await color();
    await terrain.paintAsync({ tint: new Color3(2, 1, 0), center: at(0, 0, 0), radius: 20 });
    const [red, green, blue] = await color();
    expect([red > 1.3 * before[0], green, blue, terrain.getSoilAtCoordinates(0, 0)]).toEqual([true, before[1], 0, "loam"]);
});

test("on a mesh paint is a ball, and on tiles it reaches the vertices and a save", async () => {
    const mesh = await TerrainSystem.CreateAsync("mesh", { source: new MeshSource(roofedGround(host.scene)), ...PLAIN });
    await mesh.paintAsync({ soil: "sand", center: at(0, 0, 0), radius: 9 });
    const soilFrom = (y) => mesh.raycast(new Ray(at(0, y, 0), Vector3.Down()))!.soil;
    expect([soilFrom(5), soilFrom(50)]).toEqual(["sand", "loam"]);
    mesh.dispose();

    server.files = (await bakeAsync(1)).files;
    host.look([-40, 60, 15], [-40, 0, 16]);
    const tiles = await TerrainSystem.CreateAsync("tiles", { source: new TilesSource(server.url), ...PLAIN });
    await host.settle(tiles);
    const shown = (terrain) => drawn(terrain, shownChunks(terrain));
    const before = shown(tiles);
    await tiles.paintAsync({ soil: "sand", center: at(-40, 12, 16), radius: 20 });
    const reopened = await reopenAsync(tiles, host.scene);
    for (const each of [tiles, reopened])
        await each
            .addFocus(at(-40, 0, 16), 20)
            .whenReadyAsync()
            .then(() => host.settle(each));
    expect([tiles, reopened].map((each) => each.getSoilAtCoordinates(-40, 16))).toEqual(["sand", "sand"]);
    expect(shown(tiles)).not.toEqual(before);
    expect(shown(tiles)).toEqual(shown(reopened));
});

test.each([32, 1000])(
    "smoothing with a radius of %i cells evens out the finest noise, and leaves no copies of a spike",
    async (radius) => {
        const terrain = await open((u, v) => (u === 64 && v === 64 ? 25 : 5 + ((u + v) % 2)));
        await terrain.sculptAsync({ mode: "smooth", center: at(0, 0, 0), radius });
        const heights = heightsOf(terrain, ...[0, 1, 2, 3, 4].map((x) => [x, 0]));
        expect(Math.max(...heights) - Math.min(...heights)).toBeLessThan(0.2);
    },
);

test("a stamp stays with a terrain that moves while it is read, and a brush is round under a parent that shears", async () => {
    const terrain = await open();
    const stamping = terrain.stampAsync({ heightmap: wedge, center: at(0, 0, 0) });
    terrain.position.x = 40;
    expect(heightsOf(terrain, [40, 0])).toEqual([100]);
    await stamping;
    expect(heightsOf(terrain, [40, 0])).toEqual([113.5]);

    terrain.parent = Object.assign(new TransformNode("level", host.scene), { scaling: at(3, 1, 1) });
    terrain.rotation.y = 0.8;
    await terrain.sculptAsync({ mode: "flatten", center: at(120, 50, 0), radius: 30, hardness: 1 });
    expect(heightsOf(terrain, [120, 27], [120, -27], [146, 0])).toEqual([50, 50, 50]);
});

test("a stamp is limited by the samples that it covers, and a road that fails on its way changes nothing", async () => {
    const height = (x) => {
        if (x > 5000) throw new Error("no land");
        return 5;
    };
    const terrain = await host.procedural({ height, width: Infinity, viewDistance: 64 }, PLAIN);
    terrain.onErrorObservable.add(() => {});
    await terrain.addFocus(at(4800, 0, 0), 8).whenReadyAsync();
    await expect(terrain.flattenPathAsync({ points: [at(4800, 9, 0), at(5100, 9, 0)], width: 4 })).rejects.toThrow("no land");
    expect([terrain.getHeightAtCoordinates(4800, 0), terrain.canUndo]).toEqual([5, false]);

    const dyke = (width) => ({
        heightmap: new HeightmapSource(
            grid(3, 3, () => 2),
            { width, depth: 4 },
        ),
        center: at(0, 0, 0),
    });
    await expect(terrain.stampAsync(dyke(9000))).rejects.toThrow("at most 4097 samples long");
    const map = await host.heightmap(
        grid(2100, 2100, () => 5),
        {},
        PLAIN,
    );
    await map.stampAsync(dyke(2090));
    expect(heightsOf(map, [800, 0])).toEqual([7]);
});
