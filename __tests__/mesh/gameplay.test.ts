import "@babylonjs/core/Collisions/collisionCoordinator.js";
import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Material } from "@babylonjs/core/Materials/material.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { PhysicsShapeBox } from "@babylonjs/core/Physics/v2/physicsShape.js";
import { NodeIO } from "@gltf-transform/core";
import { expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { MeshSource, TerrainPickingInfo, TerrainSystem } from "../../src/index.js";
import { crate } from "../scatter/support.js";
import { startPhysics } from "../support/havok.js";
import { useNullScene } from "../support/nullScene.js";
import { hash } from "../support/terrains.js";
import { boulder, CAVE, flipped, level } from "./surfaceShapes.js";

const host = useNullScene();
const WASM = readFileSync("node_modules/@babylonjs/havok/lib/esm/HavokPhysics.wasm");
const CASES = [
    ["plain", false, () => {}],
    [
        "right-handed, moved, turned and scaled",
        true,
        (node) => (node.position.set(9, -40, 5), node.scaling.set(1.3, 2, 0.6), (node.rotation.y = 2.2)),
    ],
] as const;

/** `world` takes a point of the shape to where the terrain has put it. */
async function open(triangles, isRightHanded = false, place = (_) => {}) {
    host.scene.useRightHandedSystem = isRightHanded;
    const mesh = new Mesh("shape", host.scene);
    mesh.sideOrientation = isRightHanded ? Material.ClockWiseSideOrientation : Material.CounterClockWiseSideOrientation;
    mesh.setVerticesData("position", triangles.flat(2));
    mesh.setIndices(triangles.flat().map((_, at) => at));
    const terrain = await TerrainSystem.CreateAsync(
        "terrain",
        { source: new MeshSource(mesh, { occlusion: false }) },
        host.scene,
    );
    [terrain, mesh].forEach(place);
    const matrix = mesh.computeWorldMatrix(true);
    return { terrain, mesh, world: (x, y, z) => Vector3.TransformCoordinates(new Vector3(x, y, z), matrix) };
}

test.each(CASES)("rays, picks and heights agree with Babylon's pick of the original: %s", async (_, isRightHanded, place) => {
    const { terrain, mesh, world } = await open([...boulder(12, 20), ...CAVE], isRightHanded, place);
    mesh.material = new Material("needed for picking", host.scene);
    const pick = (ray) => host.scene.pickWithRay(ray, (each) => each === mesh);
    let hits = 0;
    for (let index = 0; index < 100; index++) {
        const [from, to] = [0, 3].map((k) =>
            world(60 * hash(index, k) - 30, 20 * hash(index, k + 1) - 5, 60 * hash(index, k + 2) - 30),
        );
        const ray = new Ray(from, to.subtract(from).normalize());
        const [expected, hit, picked] = [pick(ray), terrain.raycast(ray), host.scene.pickWithRay(ray)];
        expect([hit !== null, picked instanceof TerrainPickingInfo]).toEqual([expected.hit, expected.hit]);
        const top = pick(new Ray(new Vector3(from.x, 99, from.z), Vector3.Down()));
        expect(terrain.getHeightAtCoordinates(from.x, from.z)).toBeCloseTo(top.pickedPoint.y, 3);
        if (!hit) continue;
        hits++;
        expect([hit.distance, picked.distance]).toEqual(Array(2).fill(expect.closeTo(expected.distance, 3)));
    }
    expect(hits).toBeGreaterThan(50);
    const normals = [Vector3.Up(), Vector3.Down()].map((way) => terrain.raycast(new Ray(world(-17, 3, 0), way)).normal.y);
    expect(normals).toEqual([-1, 1]);
});

test.each(CASES)("bodies, colliders and objects are on cave floors as on roofs: %s", async (_, isRightHanded, place) => {
    const { terrain, world } = await open(CAVE, isRightHanded, place);
    const physics = await startPhysics(host.scene, WASM);
    const ground = terrain.enablePhysics();
    const [inside, onTop, thrown] = [world(0, 3, 0), world(0, 10, 0), world(-9, 3, 9)].map((at) => physics.ball(at.asArray()));
    thrown.body.setLinearVelocity(new Vector3(0, 80, 0));
    physics.step(240);
    const [floor, roof] = [world(0, 0, 0).y, world(0, 8, 0).y];
    expect([inside, onTop, thrown].map(({ node }) => node.position.y - 0.5)).toEqual(
        [floor, roof, floor].map((y) => expect.closeTo(y, 1)),
    );
    for (const { node } of [inside, onTop, thrown]) node.dispose();
    physics.step(80);
    expect(ground.colliderCount).toBe(0);

    await terrain.addFocus(world(0, 0, 0), 30).whenReadyAsync();
    physics.step();
    const centre = world(0, 0, 0);
    for (let index = 0; index < 300; index++) {
        const [x, z] = [centre.x + 29 * hash(index, 1) * Math.cos(index), centre.z + 29 * hash(index, 1) * Math.sin(index)];
        expect(physics.heightAt(x, z)).toBeCloseTo(terrain.getHeightAtCoordinates(x, z), 2);
    }

    const objects = await terrain.addScatter({ mesh: crate(host.scene), density: 1, range: 50 }).getObjectsAsync(centre, 5);
    const counts = [floor, roof].map((y) => objects.filter(({ position }) => Math.abs(position.y - y) < 1e-3).length);
    expect(counts).toEqual([objects.length / 2, objects.length / 2]);
    expect(objects.length).toBeGreaterThan(100);
});

test("raising a cave's floor lifts the body, the collider and the objects on it, and is exported", async () => {
    const { terrain } = await open(CAVE);
    const physics = await startPhysics(host.scene, WASM);
    terrain.enablePhysics();
    const layer = terrain.addScatter({ mesh: crate(host.scene), density: 4, range: 50 });
    const balls = [1, 9].map((y) => physics.ball([0, y, 0]));
    physics.step(60);
    const center = Vector3.Zero();
    await terrain.sculptAsync({ mode: "raise", center, radius: 5, amount: 2.5, hardness: 0.5 });
    physics.step(60);
    expect(balls.map(({ node }) => node.position.y - 0.5)).toEqual([2.5, 8].map((y) => expect.closeTo(y, 1)));
    expect(physics.heightAt(1, 0, 5)).toBeCloseTo(2.5, 2);
    const objects = await layer.getObjectsAsync(center, 1.5);
    expect(new Set(objects.map(({ position }) => position.y.toFixed(2)))).toEqual(new Set(["2.50", "8.00"]));
    const glb = await new NodeIO().readBinary(await terrain.exportGlbAsync({ minX: -5, minZ: -5, maxX: 5, maxZ: 5 }));
    const positions = glb.getRoot().listAccessors()[0].getArray()!;
    expect(positions.filter((value, at) => at % 3 === 1 && value === 2.5).length).toBeGreaterThan(20);
});

test.each([
    ["small triangles", level(0, 100, 100)],
    ["two huge ones", level(0, 8000)],
])("a box slides over the borders of tiles without snagging: %s", async (_, triangles) => {
    const { terrain } = await open(triangles);
    const physics = await startPhysics(host.scene, WASM);
    terrain.enablePhysics({ friction: 0 });
    const { node, body } = physics.ball([-90, 0.5, -33]);
    body.shape = new PhysicsShapeBox(Vector3.Zero(), node.absoluteRotationQuaternion, Vector3.One(), host.scene);
    body.shape.material = { friction: 0, restitution: 0 };
    body.setLinearVelocity(new Vector3(20, 0, 7));
    let worst = 0;
    for (let step = 0; step < 500; step++) {
        physics.step();
        worst = Math.max(worst, Math.abs(node.position.y - 0.5));
    }
    expect(worst).toBeLessThan(0.02);
    expect(node.position.x).toBeGreaterThan(70);
});

test.each(CASES)("built-in collisions stop at floors, walls and ceilings: %s", async (_, isRightHanded, place) => {
    const { terrain, world } = await open(CAVE, isRightHanded, place);
    terrain.checkCollisions = true;
    const box = CreateBox("box", {}, host.scene);
    box.ellipsoid.setAll(0.5);
    for (const [towards, stop] of [
        [world(0, -50, 0), world(0, 0, 0)],
        [world(0, 50, 0), world(0, 6, 0)],
        [world(40, 3, 0), world(10, 3, 0)],
    ]) {
        box.position = world(0, 3, 0);
        box.computeWorldMatrix(true);
        box.moveWithCollisions(towards.subtract(box.position));
        expect(Vector3.Distance(box.position, stop)).toBeCloseTo(0.5, 1);
    }
});

test("a region has every layer of the ground, and little beyond its sides", async () => {
    const { terrain } = await open([...level(0, 5000), ...flipped(level(4, 50, 50))]);
    const region = terrain.createRegionMesh({ minX: 0, minZ: 0, maxX: 20, maxZ: 20 });
    const { minimumWorld, maximumWorld } = region.getBoundingInfo().boundingBox;
    expect([minimumWorld.asArray(), maximumWorld.asArray()]).toEqual([
        [-5, 0, -5],
        [25, 4, 25],
    ]);
    const heights = region.getVerticesData("position").filter((_, at) => at % 3 === 1);
    const upward = region.getVerticesData("normal").filter((_, at) => at % 3 === 1);
    expect([...upward]).toEqual([...heights].map((y) => (y === 0 ? 1 : -1)));
    expect(() => terrain.createRegionMesh({ minX: 6000, minZ: 0, maxX: 6001, maxZ: 1 })).toThrow("no ground");
});
