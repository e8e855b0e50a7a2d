import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { expect, test } from "@jest/globals";
import { pause, useNullScene } from "../support/nullScene.js";
import { grid, hash, rough } from "../support/terrains.js";

const host = useNullScene();
const MAP = grid(1025, 1025, rough);
const selected = (terrain) => terrain.getChildMeshes().filter((mesh) => mesh.isEnabled() && mesh !== terrain.groundMesh);
const areaOf = (meshes) =>
    meshes.reduce((sum, mesh) => {
        const size = mesh.computeWorldMatrix(true) && mesh.getBoundingInfo().boundingBox.extendSizeWorld;
        return sum + 4 * size.x * size.z;
    }, 0);
const bytesOf = ({ geometryBytes, streamedTextureBytes }) => geometryBytes + streamedTextureBytes;

test("coarse ground comes first, and the ground is covered exactly once in every frame of a wild flight", async () => {
    host.look([0, 120, 0], [100, 100, 100]);
    const terrain = await host.heightmap(MAP, { width: 2048 });
    expect(selected(terrain)).toHaveLength(1);
    const counts = new Set();
    for (let frame = 0; frame < 300; frame++) {
        const stop = Math.floor(frame / 40);
        host.look([2000 * hash(stop, 1) - 1000, 105, 2000 * hash(stop, 2) - 1000], [0, 0, 0]);
        host.scene.render();
        expect(areaOf(selected(terrain)) / 2048 ** 2).toBeCloseTo(1, 4);
        counts.add(selected(terrain).length);
        await pause(4);
    }
    await host.settle(terrain);
    expect(selected(terrain).length).toBeGreaterThan(8);
    expect(counts.size).toBeGreaterThan(2);
});

test("the settled error is within the setting, and a smaller one draws more", async () => {
    host.look([-300, 110, -400], [0, 60, 0]);
    const terrain = await host.heightmap(MAP, { width: 2048 }, { texelPixels: 1000 });
    const triangles = [];
    for (const pixelError of [8, 2, 0.5]) {
        terrain.pixelError = pixelError;
        const stats = await host.settle(terrain);
        expect(stats).toMatchObject({ pending: 0, overBudget: false });
        expect(stats.pixelError).toBeLessThanOrEqual(pixelError);
        triangles.push(stats.triangles);
    }
    expect(triangles[0]).toBeLessThan(triangles[1]);
    expect(triangles[1]).toBeLessThan(triangles[2]);
});

test("a camera that trembles at a threshold changes nothing", async () => {
    const terrain = await host.heightmap(MAP, { width: 2048 });
    const countAt = async (height) => (
        host.look([0, height, -1], [0, 0, 0]),
        await host.settle(terrain),
        selected(terrain).length
    );
    let height = 6000;
    while ((await countAt(height)) === 1) height *= 0.95;
    expect(height).toBeLessThan(6000);
    expect(await countAt(height * 1.1)).toBeGreaterThan(1);
    expect(await countAt(height * 1.6)).toBe(1);
});

test("each camera draws only the chunks in its frustum", async () => {
    host.look([0, 400, 0], [1000, 300, 0]);
    const terrain = await host.heightmap(MAP, { width: 2048 }, { pixelError: 0.5, occlusionCulling: false });
    const { drawCalls } = await host.settle(terrain);
    const drawn = host.scene.getActiveMeshes().data.slice(0, drawCalls);
    expect(drawCalls).toBeLessThan(selected(terrain).length * 0.6);
    expect(new Set(drawn)).toEqual(
        new Set(selected(terrain).filter((mesh) => mesh.getBoundingInfo().isInFrustum(host.scene.frustumPlanes))),
    );
    host.look([0, 400, 0], [0, 1000, 1]);
    expect((await host.settle(terrain)).drawCalls).toBe(0);
});

test("a tiny frame budget uploads one chunk a frame", async () => {
    host.look([0, 110, 0], [100, 100, 100]);
    const terrain = await host.heightmap(MAP, { width: 2048 }, { frameBudgetMs: 0.001 });
    let most = 0;
    for (let chunks = 1; chunks < 12; chunks = terrain.stats.chunks) {
        await pause(30);
        host.scene.render();
        most = Math.max(most, terrain.stats.chunks - chunks);
    }
    expect(most).toBe(1);
});

test("chunks that are left behind are freed", async () => {
    host.look([0, 110, 0], [100, 100, 100]);
    const terrain = await host.heightmap(MAP, { width: 2048 });
    expect((await host.settle(terrain)).chunks).toBeGreaterThan(20);
    host.look([0, 40000, 1], [0, 0, 0]);
    expect((await host.settle(terrain)).chunks).toBe(1);
    expect(host.scene.geometries).toHaveLength(1);
});

test("a camera that backs away frees what it merged, and one that turns round keeps it", async () => {
    host.look([0, 110, -900], [0, 100, 0]);
    const terrain = await host.heightmap(MAP, { width: 2048 }, { nearRange: 0, texelPixels: 1000, pixelError: 0.5 });
    await host.settle(terrain);
    const facing = selected(terrain);
    host.look([0, 110, -900], [0, 100, -2000]);
    await host.settle(terrain);
    expect(selected(terrain).length).toBeLessThan(facing.length);
    expect(facing.filter((mesh) => mesh.isDisposed())).toHaveLength(0);

    terrain.pixelError = 2;
    const settleAt = (height) => (host.look([0, height, -1], [0, 0, 0]), host.settle(terrain));
    let height = 20000;
    while ((await settleAt(height)).chunks === 1) height *= 0.9;
    expect((await settleAt(1.4 * height)).chunks).toBeGreaterThan(1);
    expect(selected(terrain)).toHaveLength(1);
    expect((await settleAt(2 * height)).chunks).toBe(1);
});

test("over budget the picture gets evenly coarser, says so, and stands still", async () => {
    host.look([-300, 110, -400], [0, 60, 0]);
    const terrain = await host.heightmap(MAP, { width: 2048 }, { pixelError: 0.25, texelPixels: 1000 });
    const full = await host.settle(terrain);
    const budget = bytesOf(full) * 0.6;
    terrain.memoryBudgetMB = budget / 1e6;
    for (const from of [
        [-300, 110, -400],
        [700, 120, 600],
    ]) {
        host.look(from, [0, 60, 0]);
        const stats = await host.settle(terrain);
        expect(stats.overBudget).toBe(true);
        expect(bytesOf(stats)).toBeLessThanOrEqual(budget);
        expect(bytesOf(stats)).toBeGreaterThan(budget * 0.5);
        expect(stats.pixelError).toBeGreaterThan(0.25);
        expect(stats.pixelError).toBeLessThan(4);
        expect(areaOf(selected(terrain)) / 2048 ** 2).toBeCloseTo(1, 4);

        const before = [...host.scene.meshes];
        for (let frame = 0; frame < 30; frame++) {
            host.camera.position.addInPlace(new Vector3(frame % 2 ? 0.2 : -0.2, 0, 0));
            host.scene.render();
            await pause(2);
        }
        expect(host.scene.meshes.filter((mesh) => !before.includes(mesh))).toHaveLength(0);
    }
    terrain.memoryBudgetMB = 256;
    expect(await host.settle(terrain)).toMatchObject({ overBudget: false });
});

test("a budget too small for anything keeps the coarsest ground", async () => {
    host.look([0, 110, 0], [100, 100, 100]);
    const terrain = await host.heightmap(MAP, { width: 2048 }, { memoryBudgetMB: 0.01 });
    expect(await host.settle(terrain)).toMatchObject({ chunks: 1, drawCalls: 1, overBudget: true });
});
