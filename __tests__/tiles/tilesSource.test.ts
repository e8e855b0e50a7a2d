import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LoadAssetContainerAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import "@babylonjs/loaders/glTF/2.0/glTFLoader.js";
import "@babylonjs/loaders/glTF/2.0/Extensions/KHR_mesh_quantization.js";
import { expect, test } from "@jest/globals";
import { encodeTileAsync } from "../../src/core/formats/tiles/encodeTile.js";
import { MeshSource, TerrainError, TerrainSystem, TilesSource } from "../../src/index.js";
import { useNullScene } from "../support/nullScene.js";
import { bakeAsync, encode, FAULTS, heightOf, until, useServer } from "./support.js";

const host = useNullScene();
const server = useServer();
const baked = await bakeAsync();
const TILE_TRIANGLES = 32;

function openAsync(url = server.url, files = baked.files) {
    server.files = files;
    return TerrainSystem.CreateAsync("terrain", { source: new TilesSource(url) }, host.scene);
}

const lookFromAbove = (x = -40, z = 16) => host.look([x, 130, z - 1], [x, 0, z]);

test.each([false, true])("stands where Babylon's glTF import does (right-handed: %s)", async (isRightHanded) => {
    host.scene.useRightHandedSystem = isRightHanded;
    lookFromAbove(isRightHanded ? 40 : -40);
    const terrain = await openAsync();
    terrain.addFocus(new Vector3(0, 0, 0), 200);
    expect((await host.settle(terrain)).triangles).toBe(16 * TILE_TRIANGLES);

    const glb = await encodeTileAsync(baked.root.children[1].children[2].part, baked.grid, { compress: false });
    const mesh = (await LoadAssetContainerAsync(glb, host.scene, { pluginExtension: ".glb" })).meshes[1];
    const positions = mesh.getVerticesData("position")!;
    expect(positions.length).toBe(75);
    for (let at = 0; at < positions.length; at += 3) {
        const { x, y, z } = Vector3.TransformCoordinates(Vector3.FromArray(positions, at), mesh.computeWorldMatrix(true));
        expect(terrain.getHeightAtCoordinates(x, z)).toBeCloseTo(y, 3);
        expect(terrain.getNormalAtCoordinates(x, z)!.y).toBeGreaterThan(0.5);
    }
});

test("a baked heightmap has z negated in a left-handed scene, and opens from a path", async () => {
    const folder = mkdtempSync(join(tmpdir(), "tiles #1 é%"));
    try {
        mkdirSync(join(folder, "tiles"));
        for (const [name, bytes] of (await bakeAsync(1, { isHeightmap: true })).files) writeFileSync(join(folder, name), bytes);
        const terrain = await openAsync(join(folder, "tileset.json"));
        await terrain.addFocus(new Vector3(24, 0, -32), 10).whenReadyAsync();
        expect(terrain.getHeightAtCoordinates(24, -32)).toBeCloseTo(heightOf(24, 32), 3);
    } finally {
        rmSync(folder, { recursive: true });
    }
});

test("through every fault at once, coarse ground stays and one error is reported; detail comes when the server recovers", async () => {
    const faults = ["404", "500", "drop", "cut", "truncated", "garbage", "page"];
    server.faultOf = (name) => (/r\w+\.glb/.test(name) ? FAULTS[faults[server.requests.length % faults.length]] : FAULTS.slow);
    lookFromAbove();
    const terrain = await openAsync();
    const errors: Error[] = [];
    terrain.onErrorObservable.add((error) => errors.push(error));
    expect((await host.settle(terrain)).triangles).toBe(TILE_TRIANGLES);
    expect(terrain.isExactAt(-40, 16)).toBe(false);

    server.faultOf = () => FAULTS.slow;
    await until(() => (host.scene.render(), terrain.stats.triangles === 16 * TILE_TRIANGLES && terrain.isExactAt(-40, 16)));
    expect(terrain.getHeightAtCoordinates(-40, 16)).toBeCloseTo(heightOf(40, 16), 3);
    expect(errors.map((error) => error.message)).toEqual([expect.stringMatching(/Could not load the tile/)]);
});

test("is shaded from its vertices, as a mesh is", () => {
    expect(new TilesSource(server.url)._layout).toBe(new MeshSource([])._layout);
});

test("dispose ends the requests under way, quietly", async () => {
    server.faultOf = (name) => /r\w+\.glb/.test(name) && FAULTS.hang;
    lookFromAbove();
    const terrain = await openAsync();
    const errors: Error[] = [];
    terrain.onErrorObservable.add((error) => errors.push(error));
    const settling = terrain.whenSettledAsync();
    await until(() => server.unanswered > 1);
    terrain.dispose();
    await settling;
    await until(() => server.unanswered === 0);
    expect(errors).toEqual([]);
});

test("a terrain that cannot start says why", async () => {
    server.files = new Map([...baked.files, ["foreign.json", encode({ ...baked.json, extras: {} })]]);
    server.files.delete("tiles/r.glb");
    const cases = [
        [server.url, /the tile ".*r\.glb": the server answered 404/],
        [server.url.replace("tileset", "absent"), /the tileset ".*absent\.json": the server answered 404/],
        [server.url.replace("tileset", "foreign"), /not written by `npx babylon-terrain-system bake`/],
        ["no/such/tileset.json", /the tileset ".*no\/such\/tileset\.json": ENOENT/],
        ["data:,{}", /cannot be a data or blob URL/],
        [null, /needs the URL of a tileset\.json; got null/],
    ];
    const errors = await Promise.all(cases.map(([url]) => openAsync(url, server.files).catch((error) => error)));
    errors.forEach((error, index) => {
        expect(error).toBeInstanceOf(TerrainError);
        expect(error.message).toMatch(cases[index][1]!);
    });
});
