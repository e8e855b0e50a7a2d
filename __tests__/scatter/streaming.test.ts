import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import "@babylonjs/core/Culling/Octrees/octreeSceneComponent.js";
import { MultiMaterial } from "@babylonjs/core/Materials/multiMaterial.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Frustum } from "@babylonjs/core/Maths/math.frustum.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { Scene } from "@babylonjs/core/scene.js";
import { beforeEach, expect, test } from "@jest/globals";
import { TerrainError } from "../../src/index.js";
import { census, pause, useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";
import { activeBatches, crate, drawnObjects, findAt, ORIGIN, watchUploads } from "./support.js";

const host = useNullScene();
const PLAIN = {
    soils: ["loam", "scree"].map((name) => ({ name, albedo: Color3.Gray() })),
    soilTextureSize: 32,
    nearRange: 0,
    texelPixels: 64,
};
let uploads;
beforeEach(() => void (uploads = watchUploads(host.engine)));

const plain = () =>
    host.heightmap(
        grid(65, 65, () => 0),
        { width: 1024 },
        PLAIN,
    );
const endless = (height: (x) => number = () => 0) =>
    host.procedural({ height, width: Infinity, cellSize: 8, viewDistance: 300 }, PLAIN);
const scatter = (terrain, options: any = {}) =>
    terrain.addScatter({ mesh: options.mesh ?? crate(host.scene), density: 0.1, range: 120, thinFrom: 25, ...options });
const drawn = () => drawnObjects(host.scene, uploads);
const visit = async (terrain, x, z) => (host.look([x, 2, z], [x, 2, z + 10]), await host.settle(terrain), drawn());
const inView = (objects) => {
    const planes = Frustum.GetPlanes(host.scene.getTransformMatrix());
    return objects.filter(({ position }) => Frustum.IsPointInFrustum(position, planes));
};

test.each([false, true])(
    "near objects are all drawn once, far ones thin out, and those behind are culled (right-handed: %s)",
    async (isRightHanded) => {
        host.scene.useRightHandedSystem = isRightHanded;
        const terrain = await plain();
        const layer = scatter(terrain, { density: 0.5 });
        const objects = await visit(terrain, 0, 0);
        const all = await layer.getObjectsAsync(ORIGIN, 130);
        const within = (list, from, to) =>
            inView(list).filter(({ position }) => position.length() >= from && position.length() < to);
        expect(within(objects, 0, 24).length).toBe(within(all, 0, 24).length);
        expect(within(objects, 0, 18).map(({ size }) => size.toFixed(3))).toEqual(within(all, 0, 18).map(() => "1.000"));
        expect(objects.filter(({ position }) => !findAt(all, position))).toEqual([]);
        expect(within(objects, 45, 55).length / within(all, 45, 55).length).toBeCloseTo(1 / 4, 1);
        expect((16 * within(objects, 90, 110).length) / within(all, 90, 110).length).toBeCloseTo(1, 0);
        expect(within(objects, 120, Infinity)).toEqual([]);
        expect(objects.filter(({ position }) => position.z < -3)).toEqual([]);
        expect(layer.stats).toMatchObject({ drawn: objects.length, triangles: 12 * objects.length, drawCalls: 1, pending: 0 });
    },
);

test("on a walk, nothing appears, vanishes or changes size with a jump", async () => {
    const terrain = await plain();
    scatter(terrain, { density: 0.03 });
    let last = await visit(terrain, 0, 0);
    let [worst, newcomers] = [0, 0];
    for (let z = 0.2; z < 50; z += 0.2) {
        host.look([0, 2, z], [0, 2, z + 10]);
        host.scene.render();
        const now = drawn();
        for (const [these, those] of [
            [now, last],
            [last, now],
        ]) {
            for (const { position, size } of inView(these)) {
                const other = findAt(those, position);
                worst = Math.max(worst, Math.abs(size - (other?.size ?? 0)));
                if (!other) newcomers++;
            }
        }
        last = now;
        if (terrain.stats.pending > 0) await terrain.whenSettledAsync();
    }
    expect(newcomers).toBeGreaterThan(20);
    expect(worst).toBeLessThan(0.1);
});

test("an endless world gives the same objects by any path, and memory does not grow on the way", async () => {
    const terrain = await endless();
    const layer = scatter(terrain);
    const first = await visit(terrain, 0, 0);
    const { objects, bytes } = layer.stats;
    for (const x of [300, -7000, 2e5, 90]) expect((await visit(terrain, x, x / 2)).length).toBeGreaterThan(100);
    const again = await visit(terrain, 0, 0);
    expect(again.length).toBe(first.length);
    for (const { position, size } of first) expect(findAt(again, position).size).toBeCloseTo(size, 4);
    expect(layer.stats.objects).toBeLessThan(1.3 * objects);
    expect(layer.stats.bytes).toBeLessThan(1.5 * bytes);
});

test("a still camera uploads nothing, and a slow one only a little", async () => {
    const terrain = await plain();
    scatter(terrain);
    expect((await visit(terrain, 0, 0)).length).toBeGreaterThan(100);
    uploads.count = 0;
    for (let frame = 0; frame < 5; frame++) host.scene.render();
    expect(uploads.count).toBe(0);
    for (let frame = 1; frame <= 40; frame++) {
        host.look([0, 2, frame / 20], [0, 2, 100]);
        host.scene.render();
    }
    const share = uploads.count / (40 * 16 * drawn().length);
    expect(share).toBeGreaterThan(0);
    expect(share).toBeLessThan(0.35);
});

test("far objects take the simpler mesh, each at a distance of its own", async () => {
    const terrain = await plain();
    const mesh = CreateSphere("ball", { segments: 4 }, host.scene);
    scatter(terrain, { mesh, density: 0.5, thinFrom: 120, lods: [{ distance: 50, mesh: crate(host.scene) }] });
    const objects = await visit(terrain, 0, 0);
    const distances = (isCrate) =>
        objects
            .filter((object) => (object.mesh.getTotalVertices() === 24) === isCrate)
            .map(({ position }) => Vector3.Distance(position, host.camera.position));
    expect(Math.round(Math.min(...distances(true)) / 5) * 5).toBe(40);
    expect(Math.round(Math.max(...distances(false)) / 5) * 5).toBe(50);
    expect(Math.max(...distances(false))).toBeLessThanOrEqual(50);
});

test("each camera draws the objects round itself, unless its mask hides the terrain", async () => {
    const terrain = await plain();
    scatter(terrain);
    host.look([-300, 2, 0], [-300, 2, 10]);
    const others = [300, -300].map((x) => new FreeCamera("other", new Vector3(x, 2, 0), host.scene));
    others[1].layerMask = 0x10000000;
    host.scene.activeCameras = [host.camera, ...others];
    await host.settle(terrain);
    const sides = [];
    host.scene.onAfterCameraRenderObservable.add(() =>
        sides.push([...new Set(drawn().map(({ position }) => Math.sign(position.x)))]),
    );
    host.scene.render();
    expect(sides).toEqual([[-1], [1], []]);
});

test("new soil rules move the objects, and the old ones stay until then", async () => {
    const terrain = await plain();
    const layer = scatter(terrain, { soils: ["loam"] });
    const { length } = await visit(terrain, 0, 0);
    expect(length).toBeGreaterThan(100);
    terrain.rules = [{ soil: "scree" }];
    host.scene.render();
    expect(drawn().length).toBe(length);
    expect(await visit(terrain, 0, 0)).toEqual([]);
    expect(layer.stats.objects).toBe(0);
    // Jobs that are under way with these rules must not outlive them.
    terrain.rules = [{ soil: "scree" }];
    host.scene.render();
    await pause();
    terrain.rules = [];
    expect((await visit(terrain, 0, 0)).length).toBe(length);
});

test("a hidden layer or a disabled terrain draws nothing, and a selection octree hides nothing", async () => {
    const terrain = await plain();
    host.scene.createOrUpdateSelectionOctree();
    const layer = scatter(terrain);
    const { length } = await visit(terrain, 0, 0);
    expect(length).toBeGreaterThan(100);
    layer.isVisible = false;
    expect(await visit(terrain, 0, 0)).toEqual([]);
    layer.isVisible = true;
    terrain.setEnabled(false);
    host.scene.render();
    expect(drawn()).toEqual([]);
    terrain.setEnabled(true);
    expect((await visit(terrain, 0, 0)).length).toBe(length);
});

test("objects stream, and hide, while the scene's active meshes are frozen", async () => {
    const terrain = await plain();
    const layer = scatter(terrain);
    const { length } = await visit(terrain, 300, 0);
    await visit(terrain, 0, 0);
    await new Promise((resolve) => host.scene.freezeActiveMeshes(false, resolve));
    const later = await visit(terrain, 300, 0);
    expect([later.length, later.every(({ position }) => position.x > 150)]).toEqual([length, true]);
    layer.isVisible = false;
    expect(await visit(terrain, 300, 0)).toEqual([]);
});

test("objects follow a terrain that is moved just before it is drawn", async () => {
    const terrain = await plain();
    scatter(terrain);
    const heights = (objects) => [...new Set(objects.map(({ position }) => position.y))];
    expect(heights(await visit(terrain, 0, 0))).toEqual([0]);
    host.scene.onBeforeCameraRenderObservable.addOnce(() => (terrain.position.y = -1));
    host.scene.render();
    expect(heights(drawn())).toEqual([-1]);
});

test("an imported tree of nodes keeps its transforms, instances and materials", async () => {
    const terrain = await plain();
    const root = new Mesh("__root__", host.scene);
    root.scaling.set(1, 2, -1);
    const trunk = Object.assign(crate(host.scene), { parent: root, material: new MultiMaterial("both", host.scene) });
    trunk.material.subMaterials = ["bark", "leaf"].map((name) => new StandardMaterial(name, host.scene));
    trunk.subMeshes = [];
    for (const index of [0, 1]) new SubMesh(index, 0, 24, 18 * index, 18, trunk);
    Object.assign(trunk.createInstance("bough"), { parent: trunk }).position.set(0, 3, 1);
    const layer = scatter(terrain, { mesh: root });
    await visit(terrain, 0, 0);
    const parts = activeBatches(host.scene).map((mesh) => {
        const along = (axis) => mesh.getVerticesData("position").filter((_, at) => at % 3 === axis);
        const span = (axis) => [Math.min(...along(axis)), Math.max(...along(axis))];
        return { y: span(1), z: span(2), materials: mesh.subMeshes.map((section) => section.getMaterial().name) };
    });
    expect(parts).toEqual([
        { y: [0, 2], z: [-0.5, 0.5], materials: ["bark", "leaf"] },
        { y: [6, 8], z: [-1.5, -0.5], materials: ["bark", "leaf"] },
    ]);
    expect(layer.stats.drawCalls).toBe(4);
});

test("dispose, even in mid-stream, leaves the scene and the user's mesh as they were", async () => {
    const mesh = Object.assign(crate(host.scene), { material: new StandardMaterial("wood", host.scene) });
    host.look([0, 2, 0], [0, 2, 10]);
    host.scene.render();
    (await plain()).dispose();
    await pause();
    // The engine keeps compiled shaders, which observe it, for whoever needs them next.
    const count = () => ({
        ...census(host.scene),
        observers: census(host.scene).observers.filter((name) => !/EndFrame|ReleaseEffects/.test(name)),
    });
    const before = count();
    const terrain = await plain();
    const errors = [];
    terrain.onErrorObservable.add((error) => errors.push(error));
    const layers = [scatter(terrain, { mesh }), scatter(terrain, { mesh })];
    await visit(terrain, 0, 0);
    layers[0].dispose();
    layers[0].dispose();
    expect([terrain.scatterLayers.length, mesh.isEnabled()]).toEqual([1, false]);
    host.look([300, 2, 0], [0, 2, 10]);
    host.scene.render();
    expect(layers[1].stats.pending).toBeGreaterThan(0);
    terrain.dispose(false, true);
    await pause(20);
    expect([errors, mesh.isEnabled(), mesh.hasThinInstances, mesh.material?.name]).toEqual([[], true, false, "wood"]);
    expect(count()).toEqual(before);
    expect(() => scatter(terrain, { mesh })).toThrow(/disposed/);
    await expect(layers[1].getObjectsAsync(ORIGIN, 5)).rejects.toThrow(/disposed/);
});

test("a height function that throws under the objects is reported once, and the terrain still settles", async () => {
    // Only placement reads exact samples so far from the camera.
    const terrain = await endless((x) => (x > 3000 && x % 64 === 8 ? (null as any).height : 0));
    const errors = [];
    terrain.onErrorObservable.add((error) => errors.push(error.message));
    scatter(terrain, { density: 0.0002, range: 4000, thinFrom: 4000 });
    expect((await visit(terrain, 0, 0)).length).toBeGreaterThan(100);
    expect(errors).toEqual([expect.stringMatching(/height function threw/)]);
});

test("bad options are refused by name, and change nothing", async () => {
    const terrain = await endless();
    const mesh = crate(host.scene);
    const gone = crate(host.scene);
    gone.dispose();
    const cases: [object, RegExp][] = [
        [{ mesh: undefined }, /mesh must be a mesh/],
        [{ mesh: [] }, /mesh has no vertices/],
        [{ mesh: gone }, /has been disposed/],
        [{ mesh: terrain }, /terrain itself/],
        [{ mesh: crate(new Scene(host.engine)) }, /another scene/],
        [{ density: NaN }, /density must be/],
        [{ density: 100 }, /objects would be in range.*500000/],
        [{ range: Infinity }, /range must be/],
        [{ soils: ["peat"] }, /unknown soil "peat"/],
        [{ soils: "loam" }, /soils must be/],
        [{ soils: { loam: 2 } }, /soils\["loam"\] must be/],
        [{ slope: [30, 10] }, /slope must be \[from, to\]/],
        [{ scale: [0, 1] }, /scale must be/],
        [{ seed: "oak" }, /seed must be/],
        [{ tint: [Color3.Red()] }, /tint must be/],
        [{ clumps: {} }, /clumps.size must be/],
        [
            {
                lods: [
                    { distance: 9, mesh },
                    { distance: 3, mesh },
                ],
            },
            /lods\[1\].distance must be/,
        ],
        [{ lods: [{ distance: 9 }] }, /lods\[0\].mesh must be/],
        [{ castShadow: true }, /unknown option "castShadow".*"castShadows"/],
    ];
    const { length } = host.scene.meshes;
    for (const [options, message] of cases) {
        const add = () => terrain.addScatter({ mesh, density: 0.1, ...options });
        expect(add).toThrow(message);
        expect(add).toThrow(TerrainError);
    }
    expect([terrain.scatterLayers, host.scene.meshes.length, mesh.isEnabled()]).toEqual([[], length, true]);
    await expect(scatter(terrain).getObjectsAsync(ORIGIN, 1e5)).rejects.toThrow(/smaller/);
    await expect(scatter(terrain).getObjectsAsync({ x: NaN, z: 0 }, 1)).rejects.toThrow(/center must be/);
});

test("while the code that draws is loading, a layer is pending, and it or its terrain can be disposed", async () => {
    const terrain = await plain();
    await visit(terrain, 0, 0);
    const [gone, kept] = [scatter(terrain), scatter(terrain)];
    expect([kept.stats.pending, terrain.stats.pending]).toEqual([1, 1]);
    gone.dispose();
    expect((await visit(terrain, 0, 0)).length).toBe(kept.stats.drawn);
    expect([gone.stats.objects, kept.stats.drawn > 0]).toEqual([0, true]);

    const mesh = crate(host.scene);
    const before = census(host.scene).nodes;
    const other = await plain();
    scatter(other, { mesh });
    other.dispose();
    await pause(50);
    expect([census(host.scene).nodes, mesh.isEnabled()]).toEqual([before, true]);
});
