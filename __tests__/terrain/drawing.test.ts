import "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { expect, test } from "@jest/globals";
import { useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";

const host = useNullScene();
const rough = () => host.heightmap(grid(129, 129, (u, v) => 9 * Math.sin(u / 5) * Math.sin(v / 4))); // prettier-ignore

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
