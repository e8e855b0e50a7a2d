import "@babylonjs/core/Materials/standardMaterial.js";
import { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { MergeMeshesOptimization } from "@babylonjs/core/Misc/sceneOptimizer.js";
import { ScenePerformancePriority } from "@babylonjs/core/scene.js";
import { expect, test } from "@jest/globals";
import { PLAIN } from "../editing/support.js";
import { useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";
import { contextOf } from "../support/context.js";

const host = useNullScene();
const rough = (options = {}) => host.heightmap(grid(129, 129, (u, v) => 9 * Math.sin(u / 5) * Math.sin(v / 4)), {}, options); // prettier-ignore

function drawnMeshes() {
    const drawn = [];
    const observers = host.scene.meshes.map((mesh) => mesh.onBeforeDrawObservable.add(() => drawn.push(mesh)));
    host.scene.render();
    observers.forEach((observer) => observer.remove());
    return drawn;
}

test("chunks are drawn from near to far, from either side, and the host's meshes keep their order", async () => {
    const boxes = [-10, 0, 10].map((z) => Object.assign(CreateBox("box", {}, host.scene), { position: new Vector3(0, 20, z) }));
    const terrain = await rough();
    for (const z of [-70, 70]) {
        host.look([5, 40, z], [0, 0, 0]);
        await host.settle(terrain);
        await host.scene.whenReadyAsync();
        const drawn = drawnMeshes();
        const eye = host.camera.position;
        const distances = drawn
            .filter((mesh) => mesh.parent === terrain)
            .map((mesh) => mesh.getBoundingInfo().boundingBox)
            .map(({ minimumWorld, maximumWorld }) => Vector3.Distance(eye, Vector3.Clamp(eye, minimumWorld, maximumWorld)));
        expect(distances.length).toBeGreaterThan(5);
        expect(distances.filter((distance, index) => distance < distances[index - 1] - 0.01)).toEqual([]);
        expect(drawn.filter((mesh) => !mesh.parent).map((mesh) => boxes.indexOf(mesh))).toEqual([0, 1, 2]);
    }
});

test("a chunk that an edit reshapes keeps its shader, and still follows the scene's changes", async () => {
    host.look([5, 40, -70], [0, 0, 0]);
    const terrain = await rough();
    await host.settle(terrain);
    const before = drawnMeshes();
    let lookups = 0;
    terrain.material.onEffectCreatedObservable.add(() => lookups++);
    await terrain.sculptAsync({ mode: "raise", center: Vector3.Zero(), radius: 8, amount: 0.1 });
    await host.settle(terrain);
    const fresh = drawnMeshes().filter((mesh) => !before.includes(mesh));
    expect([fresh.length > 0, lookups]).toEqual([true, 0]);

    host.scene.fogMode = 1;
    await host.settle(terrain);
    expect(fresh.filter((mesh) => !mesh.subMeshes[0]._getDrawWrapper(host.camera.renderPassId).defines.FOG)).toEqual([]);
});

test("with a frozen material, a chunk that was loaded from afar takes the near shader when it gets its soils", async () => {
    host.look([0, 400, -1], [0, 0, 0]);
    const terrain = await host.heightmap(grid(65, 65, (u, v) => 9 * Math.sin(u / 2) * Math.sin(v / 2)), { width: 256 }); // prettier-ignore
    Object.assign(terrain, { pixelError: 0.5, nearRange: 100 });
    await host.settle(terrain);
    const far = drawnMeshes().map(({ node }) => node);
    const asked = new Set();
    const block = terrain.material.getBlockByName("Soil page");
    block.prepareDefines = (_defines, _material, mesh) => mesh.chunkShading.hasSoils && asked.add(mesh.node);
    terrain.material.freeze();
    host.scene.render();
    host.look([0, 60, -1], [0, 0, 0]);
    await host.settle(terrain);
    const upgraded = drawnMeshes().filter(({ node, chunkShading }) => far.includes(node) && chunkShading.hasSoils);
    expect([upgraded.length > 0, upgraded.filter(({ node }) => !asked.has(node)).length]).toEqual([true, 0]);
});

/** Comes down from afar to the ground, with a frame for each step of loading. Returns what the last frame drew. */
async function land(terrain) {
    host.look([0, 12, 0], [0, 10, 50]);
    const frames = setInterval(() => host.scene.render(), 5);
    const { drawCalls, triangles } = await host.settle(terrain).finally(() => clearInterval(frames));
    return { drawCalls, triangles };
}

async function seenFromAfar() {
    host.look([0, 3000, -1], [0, 0, 0]);
    const terrain = await rough(PLAIN);
    await host.settle(terrain);
    return terrain;
}

test("the same chunks are drawn under each performance priority, and with frozen active meshes", async () => {
    const box = Object.assign(CreateBox("box", {}, host.scene), { alwaysSelectAsActiveMesh: true });
    const results = [];
    for (const mode of ["BackwardCompatible", "Intermediate", "Aggressive", "frozen"]) {
        host.scene.performancePriority = ScenePerformancePriority[mode] ?? 0;
        const terrain = await seenFromAfar();
        if (mode === "frozen") await new Promise((resolve) => host.scene.freezeActiveMeshes(false, resolve));
        results.push({ ...(await land(terrain)), boxes: drawnMeshes().filter((mesh) => mesh === box).length });
        terrain.dispose();
        host.scene.render();
    }
    expect(results[0].drawCalls).toBeGreaterThan(1);
    expect(results).toEqual(Array(4).fill({ ...results[0], boxes: 1 }));
});

test("a material that the host disposes gives way to the built-in one, or to one that is on its way", async () => {
    const terrain = await seenFromAfar();
    const [first, own] = [terrain.material, terrain.material.clone("own")];
    const swapping = terrain.setMaterialAsync(own);
    first.dispose();
    host.scene.render();
    await swapping;
    expect(terrain.material).toBe(own);
    own.dispose();
    expect((await land(terrain)).drawCalls).toBeGreaterThan(1);
    expect(terrain.material).not.toBe(own);
    expect(drawnMeshes().filter((mesh) => mesh.material !== terrain.material)).toEqual([]);
});

test("a disposed mirror is let go, and disposing every mesh of the scene breaks no frame", async () => {
    const terrain = await seenFromAfar();
    const mirror = new RenderTargetTexture("mirror", 8, host.scene);
    terrain.addToRenderTargets(mirror);
    mirror.dispose();
    expect(contextOf(terrain).renderer._leaveTargets.size).toBe(0);
    await land(terrain);
    while (host.scene.meshes.length > 0) host.scene.meshes[0].dispose();
    await terrain.sculptAsync({ mode: "raise", center: Vector3.Zero(), radius: 8, amount: 1 });
    expect((await host.settle(terrain)).pending).toBe(0);
});

test("its layer mask and rendering group hold for the meshes that it has and will have, and for a copy", async () => {
    const terrain = await seenFromAfar();
    terrain.addScatter({ mesh: CreateBox("rock", {}, host.scene), density: 0.01 });
    const layers = { layerMask: 0x10000000, renderingGroupId: 2 };
    Object.assign(terrain, layers);
    const [{ chunks }, hidden] = [terrain.stats, await land(terrain)];
    expect([hidden.drawCalls, terrain.stats.chunks <= chunks]).toEqual([0, true]);
    host.camera.layerMask = layers.layerMask;
    expect((await land(terrain)).drawCalls).toBeGreaterThan(1);
    expect(terrain.getChildMeshes().map(({ name }) => name)).toContain("terrain scatter");
    for (const node of [...terrain.getChildMeshes(), terrain.clone("copy")])
        expect([node.layerMask, node.renderingGroupId]).toEqual(Object.values(layers));
    expect(() => (terrain.renderingGroupId = 0.5)).toThrow(/renderingGroupId must be/);
});

test("a scattered mesh that has a rendering group of its own keeps it", async () => {
    const terrain = await seenFromAfar();
    terrain.addScatter({ mesh: Object.assign(CreateBox("rock", {}, host.scene), { renderingGroupId: 1 }), density: 0.01 });
    await land(terrain);
    const batch = host.scene.getMeshByName("terrain scatter");
    expect(batch.renderingGroupId).toBe(1);
    terrain.renderingGroupId = 2;
    expect(batch.renderingGroupId).toBe(1);
});

test("Babylon's SceneOptimizer does not merge the chunks", async () => {
    host.look([0, 20, -60], [0, 0, 0]);
    await host.settle(await rough(PLAIN));
    const before = drawnMeshes();
    new MergeMeshesOptimization(0).apply(host.scene, null);
    expect(before.length).toBeGreaterThan(1);
    expect(drawnMeshes().map((mesh) => mesh.uniqueId)).toEqual(before.map((mesh) => mesh.uniqueId));
});
