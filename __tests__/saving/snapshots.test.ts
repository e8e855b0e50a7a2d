import { expect, test } from "@jest/globals";
import { encode } from "fast-png";
import { LazyArray } from "../../src/plugins/saving/format/lazyArray.js";
import { HeightmapSource, MeshSource, TerrainSystem } from "../../src/index.js";
import { at, hills, PLAIN, survey } from "../editing/support.js";
import { crate } from "../scatter/support.js";
import { useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";
import { plain } from "./support.js";
import { contextOf } from "../support/context.js";

const host = useNullScene();
const raise = (terrain) => terrain.sculptAsync({ mode: "raise", center: at(0, 0, 0), radius: 12, amount: 5 });
const create = (options = {}) => host.heightmap(grid(65, 65, hills), {}, { ...PLAIN, ...options });

/** How many arrays the main thread packs during a call. */
async function packedHereAsync(call) {
    const own = Object.getOwnPropertyDescriptor(LazyArray.prototype, "packed")!;
    let count = 0;
    Object.defineProperty(LazyArray.prototype, "packed", {
        get() {
            count += Number(ArrayBuffer.isView(this._content));
            return own.get!.call(this);
        },
    });
    await Promise.resolve()
        .then(call)
        .finally(() => Object.defineProperty(LazyArray.prototype, "packed", own));
    return count;
}

test("a source is packed once, not at all after it was opened, and by serializeAsync in a worker", async () => {
    const terrain = await create();
    const save = () => terrain.serialize();
    expect([await packedHereAsync(save), await packedHereAsync(save)]).toEqual([1, 0]);
    save().terrain.source.input.heights.data = "changed by the caller";
    const again = await TerrainSystem.ParseAsync(save(), host.scene);
    expect(await packedHereAsync(() => again.serialize())).toBe(0);
    const fresh = await create();
    await raise(fresh);
    expect(await packedHereAsync(() => fresh.serializeAsync())).toBe(0);
});

test("serializeAsync holds the edits asked for before it and none after, even if the terrain is then disposed", async () => {
    const [terrain, twin] = [await create(), await create()];
    const paint = (each, soil) => each.paintAsync({ soil, center: at(0, 0, 0), radius: 9 });
    await Promise.all([twin.serializeAsync(), raise(twin), paint(twin, "sand")]);
    const expected = twin.serialize().terrain;
    const calls = [
        terrain.serializeAsync(),
        raise(terrain),
        paint(terrain, "sand"),
        terrain.serializeAsync(),
        paint(terrain, "rock"),
        raise(terrain),
    ];
    expect(JSON.stringify((await Promise.all(calls))[3].terrain)).toBe(JSON.stringify(expected));
    const [last, saving] = [terrain.serialize(), terrain.serializeAsync()];
    terrain.dispose();
    expect(await saving).toEqual(last);
});

test("rules, splat maps, soils and a large array may be changed as soon as CreateAsync has returned", async () => {
    const picture = encode({ width: 2, height: 1, data: Uint8Array.of(0, 0, 0, 0, 0, 255, 0, 255) });
    const inputs = () => ({
        map: grid(1025, 513, hills),
        rules: [{ soil: "rock", slope: [25, 90] }],
        splat: { maps: [`data:;base64,${Buffer.from(picture).toString("base64")}`], soils: [null, "sand"], mode: "weights" },
        soils: PLAIN.soils.map(({ name, albedo }) => ({ name, albedo: albedo.clone() })),
    });
    const start = ({ map, ...options }) => host.heightmap(map, {}, options);
    const given = inputs();
    const creating = start(given);
    given.map.heights.fill(0);
    given.rules[0].soil = given.splat.soils[1] = "loam";
    given.soils[0].albedo.r = 1;
    const [terrain, twin] = [await creating, await start(inputs())];
    expect([survey(terrain), plain(terrain).terrain]).toEqual([survey(twin), plain(twin).terrain]);
});

test("so may a file's bytes, while the lender of soils is still loading too", async () => {
    const file = () => Buffer.from(grid(33, 33, hills).heights.buffer);
    const start = (bytes, soilsFrom) => host.heightmap(bytes, { format: "r32" }, { soilsFrom });
    const lender = await create();
    const twin = await start(file(), lender);
    for (const soilsFrom of [lender, lender.clone("terrain")]) {
        const bytes = file();
        const creating = start(bytes, soilsFrom);
        bytes.fill(0);
        const terrain = await creating;
        expect([survey(terrain), plain(terrain).terrain]).toEqual([survey(twin), plain(twin).terrain]);
    }
});

test("so may a mesh's vertices", async () => {
    const meshes = Array.from({ length: 300 }, () => crate(host.scene));
    const creating = TerrainSystem.CreateAsync("terrain", { source: new MeshSource(meshes, { occlusion: false }), ...PLAIN });
    const before = meshes[0].getVerticesData("position")![0];
    for (const mesh of meshes) mesh.getVerticesData("position")![0] = 99;
    const { meshes: copies } = contextOf(await creating).origin.describeSource() as any;
    expect(new Set(copies.map(({ positions }) => positions[0]))).toEqual(new Set([before]));
});

test("so may the JSON that is parsed", async () => {
    const save = plain(await create({ rules: [{ soil: "rock" }] }));
    save.metadata = { level: 1 };
    const expected = structuredClone(save);
    const opening = TerrainSystem.ParseAsync(save, host.scene);
    save.terrain.rules[0].soil = "sand";
    save.terrain.source.input.heights.data = "";
    save.metadata.level = 2;
    const { terrain, metadata } = plain(await opening);
    expect([terrain, metadata]).toEqual([expected.terrain, expected.metadata]);
});

test("each stamp presses its heightmap as it was at the call", async () => {
    const terrain = await host.heightmap(
        grid(65, 65, () => 0),
        {},
        PLAIN,
    );
    const shape = grid(9, 9, () => 1);
    const heightmap = new HeightmapSource(shape);
    const stamps = [-20, 0, 20].map((x) => {
        const stamping = terrain.stampAsync({ heightmap, center: at(x, 0, 0) });
        shape.heights.fill(shape.heights[0] + 1);
        return stamping;
    });
    await Promise.all(stamps);
    expect([-20, 0, 20].map((x) => terrain.getHeightAtCoordinates(x, 0))).toEqual([1, 2, 3]);
});
