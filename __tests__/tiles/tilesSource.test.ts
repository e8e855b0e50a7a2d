import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Ray } from "@babylonjs/core/Culling/ray.js";
import { LoadAssetContainerAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import "@babylonjs/loaders/glTF/2.0/glTFLoader.js";
import "@babylonjs/loaders/glTF/2.0/Extensions/KHR_mesh_quantization.js";
import { expect, test } from "@jest/globals";
import { encodeTileAsync } from "../../src/core/formats/tiles/encodeTile.js";
import { MeshSource, TerrainError, TerrainSystem, TilesSource } from "../../src/index.js";
import { crate } from "../scatter/support.js";
import { startPhysics } from "../support/havok.js";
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

test("baked tiles refuse to be sculpted or eroded, and say why", async () => {
    const terrain = await openAsync();
    const brush = { center: new Vector3(-40, 0, 16), radius: 20 };
    const edits = [
        () => terrain.sculptAsync({ ...brush, mode: "raise" }),
        () => terrain.sculptAsync({ ...brush, mode: "push", direction: Vector3.Right() }),
        () => terrain.erodeAsync(brush),
    ];
    for (const edit of edits) {
        const error = await edit().catch((reason) => reason);
        expect(error).toBeInstanceOf(TerrainError);
        expect(error.message).toMatch(/^Baked tiles keep the shape that they were baked with/);
    }
    expect(terrain.canUndo).toBe(false);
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

test.each([false, true])(
    "a focus brings exact rays and colliders to a moved terrain, and takes them away (right-handed: %s)",
    async (isRightHanded) => {
        host.scene.useRightHandedSystem = isRightHanded;
        host.look([0, 9000, 5000], [0, 0, 0]);
        const terrain = await openAsync();
        terrain.position.set(100, -20, 7);
        terrain.scaling.set(2, 0.5, 2);
        const world = (x, z) => new Vector3(100 + 2 * (isRightHanded ? x : -x), heightOf(x, z) / 2 - 20, 7 + 2 * z);
        const [near, far] = [world(12, -12), world(68, 44)];
        const isExact = ({ x, z }) => terrain.isExactAt(x, z);
        await host.settle(terrain);
        expect([near, far].map(isExact)).toEqual([false, false]);

        const focus = terrain.addFocus(near, 6);
        await focus.whenReadyAsync();
        expect([near, far].map(isExact)).toEqual([true, false]);
        const way = new Vector3(1, -8, 2).normalize();
        expect(terrain.raycast(new Ray(near.subtract(way.scale(10)), way))!.distance).toBeCloseTo(10, 3);

        const physics = await startPhysics(host.scene, readFileSync("node_modules/@babylonjs/havok/lib/esm/HavokPhysics.wasm"));
        const ground = terrain.enablePhysics();
        await focus.whenReadyAsync();
        physics.step();
        expect(physics.heightAt(near.x, near.z)).toBeCloseTo(near.y, 2);

        // A body holds the ground round itself, and must not fall through while that is on its way.
        server.faultOf = () => FAULTS.slow;
        const { node } = physics.ball([far.x, far.y + 2, far.z]);
        await until(() => (physics.step(2), isExact(far)));
        await until(() => (physics.step(2), node.position.y < far.y + 1));
        physics.step(20);
        expect(node.position.y).toBeGreaterThan(terrain.getHeightAtCoordinates(node.position.x, node.position.z)! + 0.4);

        node.dispose();
        focus.dispose();
        physics.step(80);
        await host.settle(terrain);
        expect([ground.colliderCount, isExact(near), isExact(far)]).toEqual([0, false, false]);
    },
);

test("objects whose ground did not come are scattered when the server recovers", async () => {
    server.files = (await bakeAsync(1)).files;
    server.faultOf = (name) => /r\w+\.glb/.test(name) && FAULTS[500];
    host.look([-40, 30, -20], [-40, 10, 16]);
    const terrain = await openAsync(server.url, server.files);
    const errors: Error[] = [];
    terrain.onErrorObservable.add((error) => errors.push(error));
    const layer = terrain.addScatter({ mesh: crate(host.scene), density: 0.05, range: 400, thinFrom: 400 });
    await host.settle(terrain);
    expect(layer.stats.objects).toBe(0);

    server.faultOf = () => undefined;
    await until(() => (host.scene.render(), layer.stats.objects > 150));
    expect(errors.length).toBe(1);
});

test("soils and scatter keep to an area, and follow it", async () => {
    server.files = baked.files;
    host.look([-40, 30, -20], [-40, 10, 16]);
    const soils = ["turf", "moss"].map((name) => ({ name, albedo: Color3.Gray() }));
    const options = {
        source: new TilesSource(server.url, { vertexColors: "ignore" }),
        soils,
        rules: [{ soil: "moss", area: "wood" }],
    };
    const terrain = await TerrainSystem.CreateAsync("terrain", options, host.scene);
    terrain.addFocus(new Vector3(-40, 0, 16), 60);
    const layer = terrain.addScatter({ mesh: crate(host.scene), density: 0.2, range: 400, thinFrom: 400, area: "wood" });
    const strip = (x) => [0, 20, 20, 0].map((offset, corner) => ({ x: x + offset, z: corner < 2 ? 0 : 30 }));
    const look = async () => {
        await host.settle(terrain);
        return [
            terrain.getSoilAtCoordinates(-60, 16),
            terrain.getSoilAtCoordinates(-20, 16),
            Math.round(layer.stats.objects / 120),
        ];
    };
    expect(await look()).toEqual(["turf", "turf", 0]);
    const area = await terrain.addFeatureAsync({ kind: "area", name: "wood", edge: 0, points: strip(-70) });
    expect(await look()).toEqual(["moss", "turf", 1]);
    await area.updateAsync({ points: strip(-30) });
    expect(await look()).toEqual(["turf", "moss", 1]);
    await expect(terrain.addFeatureAsync({ kind: "site", points: strip(-30) })).rejects.toThrow(/areas/);
});

test("is shaded from its vertices, as a mesh is", () => {
    expect(new TilesSource(server.url)._layout).toBe(new MeshSource([])._layout);
});

test("options are read at the call", async () => {
    server.files = baked.files;
    const options = { colorSoils: ["rock"] };
    const creating = TerrainSystem.CreateAsync("tiles", { source: new TilesSource(server.url, options) }, host.scene);
    options.colorSoils[0] = "sand";
    expect((await creating).serialize().terrain).toMatchObject({ source: { options: { colorSoils: ["rock"] } } });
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

test("ancestors are skipped, load when their descendants are slow to come, and are freed when those have", async () => {
    const { files } = await bakeAsync(3);
    const isLeaf = (name) => /r\w{3}\.glb/.test(name);
    const waiting = [];
    // Fewer leaves are held back than the server has connections, or nothing else could be fetched.
    const isHeld = (name) => /r\waa\.glb/.test(name);
    server.faultOf = (name) => (isHeld(name) ? (response, bytes) => waiting.push(() => response.end(bytes)) : undefined);
    lookFromAbove();
    const source = new TilesSource(server.url);
    server.files = files;
    const terrain = await TerrainSystem.CreateAsync("terrain", { source, pixelError: 0.1 }, host.scene);
    await until(() => (host.scene.render(), terrain.stats.triangles > TILE_TRIANGLES));
    const firstAncestor = server.requests.findIndex((name) => /r\w{1,2}\.glb/.test(name));
    expect(firstAncestor).toBeGreaterThan(server.requests.findIndex(isLeaf));

    server.faultOf = () => undefined;
    for (const answer of waiting) answer();
    expect((await host.settle(terrain)).triangles).toBe(64 * TILE_TRIANGLES);
    const countMeshes = () => host.scene.meshes.filter((mesh) => mesh.name === "terrain chunk").length;
    expect(countMeshes()).toBe(64 + 1);
});
