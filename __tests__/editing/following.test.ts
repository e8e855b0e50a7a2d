import { Ray } from "@babylonjs/core/Culling/ray.js";
import "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import "@babylonjs/core/Meshes/thinInstanceMesh.js";
import { PhysicsShapeType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { PhysicsAggregate } from "@babylonjs/core/Physics/v2/physicsAggregate.js";
import { PhysicsShapeSphere } from "@babylonjs/core/Physics/v2/physicsShape.js";
import { expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { crate, drawnObjects, watchUploads } from "../scatter/support.js";
import { startPhysics } from "../support/havok.js";
import { pause, useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";
import { createWorld, shownChunks, STONE } from "../voxel/support.js";
import { at, drawn, hills, PLAIN, reopenAsync, skies } from "./support.js";
import { contextOf } from "../support/context.js";

const host = useNullScene();
const WASM = readFileSync("node_modules/@babylonjs/havok/lib/esm/HavokPhysics.wasm");
const RULED = { ...PLAIN, rules: [{ soil: "rock", slope: [30, 90] }], nearRange: 60, frameBudgetMs: 50 };
const flat = () => host.heightmap(grid(129, 129, () => 0), {}, PLAIN); // prettier-ignore
const SOURCES = {
    heightmap: () => host.heightmap(grid(300, 280, hills), { width: 598 }, RULED),
    generated: () => host.procedural({ height: hills, width: 600, cellSize: 2 }, RULED),
};

async function dabAsync(terrain) {
    await terrain.sculptAsync({ mode: "raise", center: at(-44, 0, -40), radius: 12, amount: 15 });
    await terrain.sculptAsync({ mode: "hole", center: at(-30, 0, -50), radius: 4 });
    await terrain.paintAsync({ soil: "sand", tint: new Color3(1, 0.5, 1), center: at(-55, 0, -44), radius: 8 });
}

test.each(Object.keys(SOURCES))("once settled, all that is drawn is as if it had been built afresh: %s", async (name) => {
    host.look([-50, 45, -90], [-44, 20, -40]);
    const terrain = await SOURCES[name]();
    await host.settle(terrain);
    const [before, oldSkies] = [drawn(terrain), skies(terrain)];
    await dabAsync(terrain);
    await host.settle(terrain);
    const after = drawn(terrain);
    const fresh = await reopenAsync(terrain, host.scene, "", { height: hills });
    await host.settle(fresh);
    // A node that has split merges only well below the threshold, so the two may differ in depth.
    const common = (ours, theirs) => Object.fromEntries(Object.entries(ours).filter(([place]) => place in theirs));
    const built = drawn(fresh);
    expect(common(after, built)).toEqual(built);
    const [ours, theirs, old] = [terrain, fresh].map(skies).concat(oldSkies);
    const worst = (a) =>
        Math.max(
            ...Object.keys(theirs).map(
                (key) => a[key]?.reduce((most, byte, index) => Math.max(most, Math.abs(byte - theirs[key][index])), 0) ?? 0,
            ),
        );
    // Occlusion is baked again only as far round an edit as it can be seen to change.
    expect(worst(ours)).toBeLessThanOrEqual(3);
    expect(worst(old)).toBeGreaterThan(20);
    expect(common(after, before)).not.toEqual(common(before, after));
    while (await terrain.undoAsync());
    await host.settle(terrain);
    expect(common(drawn(terrain), before)).toEqual(before);
});

test("a touch-up builds only what was touched, and matches the full bake", async () => {
    host.look([-50, 45, -90], [-44, 20, -40]);
    const terrain = await SOURCES.heightmap();
    await host.settle(terrain);
    const { ground, renderer } = contextOf(terrain);
    const [buildAsync, touchUps, full] = [ground.chunks.buildAsync.bind(ground.chunks), new Map(), new Set<any>()];
    ground.chunks.buildAsync = async (node, signal) => {
        const { isUrgent, chunk } = node;
        const data = await buildAsync(node, signal);
        if (isUrgent && !signal.aborted) touchUps.set(node, structuredClone(data));
        else if (chunk) full.add(node);
        return data;
    };
    await dabAsync(terrain);
    for (let round = 0; round < 2; round++) {
        do await pause(1).then(() => host.scene.render());
        while (renderer.tree.residency.isSwapping);
    }
    await host.settle(terrain);
    const gap = ({ bounds }) => Math.max(bounds.minX + 26, -63 - bounds.maxX, bounds.minZ + 28, -54 - bounds.maxZ);
    expect([...touchUps.keys(), ...full].filter((node) => gap(node) > (node.isFarOnly ? 130 : node.wantsSoil ? 30 : 4))).toEqual(
        [],
    );
    const layers = [...touchUps].flatMap(([node, data]) =>
        ["surface", "soil"].flatMap((kind) =>
            Object.entries<any>(data[kind]?.images ?? {}).flatMap(([layer, { pixels }]) => {
                const baked = node.chunk.data[kind].images[layer].pixels;
                return layer === "sky" ? [] : [[layer, pixels.filter((byte, index) => Math.abs(byte - baked[index]) > 1).length]];
            }),
        ),
    );
    expect(new Set(layers.map(([layer]) => layer))).toEqual(new Set(["normal", "color", "soils"]));
    expect(layers.filter(([, wrong]) => wrong > 0)).toEqual([]);
});

test("a shallow edit on a coarse mountainside bakes only the pages near it, and leaves none outdated", async () => {
    const mountainside = (x, z) => 100 * x + 40 * Math.sin(x / 2) * Math.cos(z / 3);
    const options = { ...PLAIN, rules: [{ soil: "rock", curvature: [0, 1] }], nearRange: 60, frameBudgetMs: 50 };
    const terrain = await host.heightmap(grid(33, 33, mountainside), { width: 3200 }, options);
    const center = at(130, terrain.getHeightAtCoordinates(130, 130), 130);
    host.look([130, center.y + 20, 100], center.asArray());
    await host.settle(terrain);
    const { chunks } = contextOf(terrain).ground;
    const buildAsync = chunks.buildAsync.bind(chunks);
    const gaps: number[] = [];
    chunks.buildAsync = (node, signal) => {
        const { minX, maxX, minZ, maxZ } = node.bounds;
        if (maxX - minX <= 800) gaps.push(Math.max(minX - 130, 130 - maxX, minZ - 130, 130 - maxZ));
        return buildAsync(node, signal);
    };
    await terrain.sculptAsync({ mode: "raise", center, radius: 200, amount: 3 });
    await host.settle(terrain);
    expect(gaps.length).toBeGreaterThan(0);
    // The brush, the cells that touch it, two cells that slopes and curvature read, and a page's gutter.
    expect(Math.max(...gaps)).toBeLessThan(600);

    const fresh = await reopenAsync(terrain, host.scene);
    await host.settle(fresh);
    expect(drawn(terrain)).toMatchObject(drawn(fresh));
    const ours = skies(terrain);
    for (const [place, sky] of Object.entries<any>(skies(fresh)))
        expect(sky.filter((byte, index) => Math.abs(byte - ours[place][index]) > 3)).toHaveLength(0);
});

test("the old ground does not come back when levels merge or split after an edit", async () => {
    const terrain = await SOURCES.heightmap();
    const moveAsync = async (y, check = () => {}) => {
        host.look([-44, y, -41], [-44, 0, -40]);
        do await pause(1).then(() => (host.scene.render(), check()));
        while (terrain.stats.pending > 0);
    };
    const top = () => Math.max(...shownChunks(terrain).map(({ bounds }) => bounds.maxY));
    const raiseAsync = async () => {
        await terrain.sculptAsync({ mode: "raise", center: at(-20, 0, -20), radius: 12, amount: 100 });
        const least = top() + 50;
        while (top() < least) await pause(1).then(() => host.scene.render());
        return () => expect(top()).toBeGreaterThan(least);
    };
    await moveAsync(60);
    await moveAsync(20000, await raiseAsync());
    await moveAsync(60, await raiseAsync());
});

test("rays, bounds and scatter follow", async () => {
    const uploads = watchUploads(host.engine);
    const terrain = await flat();
    host.look([0, 30, -40], [0, 0, 0]);
    terrain.addScatter({ mesh: crate(host.scene), density: 0.1, range: 120, soils: ["loam"] });
    await host.settle(terrain);
    const ray = new Ray(at(-60, 5, 0), Vector3.Right());
    const within = (x, radius) =>
        drawnObjects(host.scene, uploads).filter(({ position }) => Math.hypot(position.x - x, position.z) < radius);
    expect([terrain.raycast(ray), within(20, 5).length > 0]).toEqual([null, true]);
    await terrain.sculptAsync({ mode: "raise", center: at(0, 0, 0), radius: 14, amount: 10, hardness: 0.6 });
    await terrain.paintAsync({ soil: "sand", center: at(20, 0, 0), radius: 10 });
    expect(terrain.raycast(ray).point.x).toBeCloseTo(-11.2, 0);
    expect(terrain.getBounds().max.y).toBeCloseTo(10, 0);
    await host.settle(terrain);
    expect(new Set(within(0, 7).map(({ position }) => Math.round(position.y)))).toEqual(new Set([10]));
    expect(within(20, 5)).toEqual([]);
});

test("bodies ride on ground that is raised, wake and fall when it is lowered, and are left alone beneath it", async () => {
    const physics = await startPhysics(host.scene, WASM);
    const terrain = await flat();
    terrain.scaling.y = 2;
    const colliders = terrain.enablePhysics();
    const [resting, below] = [physics.ball([0, 0.5, 0]), physics.ball([3, -5, 0])];
    below.body.setGravityFactor(0);
    host.engine.getCaps().instancedArrays = true;
    const copies = CreateSphere("copies", { segments: 2 }, host.scene);
    copies.thinInstanceAdd([Matrix.Translation(0, 0.5, 3), Matrix.Translation(40, 0.5, 0)]);
    const { body } = new PhysicsAggregate(copies, PhysicsShapeType.SPHERE, { mass: 1, radius: 0.5 }, host.scene);
    const heights = () => [resting.node.position.y, below.node.position.y, ...[0, 1].map((n) => body.getObjectCenterWorld(n).y)];
    const brush = { center: at(0, 0, 0), radius: 20, hardness: 0.6 };
    physics.step(300);
    await terrain.sculptAsync({ ...brush, mode: "raise", amount: 10 });
    await terrain.sculptAsync({ ...brush, mode: "raise", amount: 2 });
    physics.step(300);
    expect([physics.heightAt(-3, 0), ...heights()]).toEqual([12, 12.5, -5, 12.5, 0.5].map((y) => expect.closeTo(y, 1)));
    await terrain.undoAsync();
    physics.step(300);
    expect(heights()).toEqual([10.5, -5, 10.5, 0.5].map((y) => expect.closeTo(y, 1)));
    const count = colliders.colliderCount;
    await terrain.paintAsync({ ...brush, soil: "sand" });
    expect(colliders.colliderCount).toBe(count);
});

test("a body that blocks are placed round comes out on top of them", async () => {
    const physics = await startPhysics(host.scene, WASM);
    const { terrain, source, focusOn } = await createWorld(host.scene);
    terrain.enablePhysics();
    await focusOn(0, 0);
    const { node } = physics.ball([0.5, 0.5, 0.5], 0.4);
    physics.step(60);
    await source.fillAsync(at(-2, 6, -2), at(2, 6, 2), STONE);
    await source.fillAsync(at(-2, 0, -2), at(2, 2, 2), STONE);
    physics.step(120);
    expect(node.position.y).toBeCloseTo(3.4, 1);
});

test("a body whose position is under its feet rides on raised ground, and so does one that has not had a step", async () => {
    const physics = await startPhysics(host.scene, WASM);
    const terrain = await flat();
    terrain.enablePhysics();
    const { node, body } = physics.ball([0, 0, 0]);
    body.shape = new PhysicsShapeSphere(at(0, 0.55, 0), 0.5, host.scene);
    physics.step(60);
    const newcomer = physics.ball([4, 0.5, 0]).node;
    await terrain.sculptAsync({ mode: "flatten", center: at(0, 5, 0), radius: 20 });
    physics.step(60);
    expect([node.position.y, newcomer.position.y]).toEqual([expect.closeTo(4.95, 1), expect.closeTo(5.5, 1)]);
});
