import { CreateNavigationPluginAsync } from "@babylonjs/addons/navigation/factory/factory.single-thread.js";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import "@babylonjs/core/Meshes/thinInstanceMesh.js";
import { PhysicsCharacterController } from "@babylonjs/core/Physics/v2/characterController.js";
import { PhysicsMotionType, PhysicsPrestepType, PhysicsShapeType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { PhysicsAggregate } from "@babylonjs/core/Physics/v2/physicsAggregate.js";
import {
    PhysicsShapeBox,
    PhysicsShapeCapsule,
    PhysicsShapeContainer,
    PhysicsShapeSphere,
} from "@babylonjs/core/Physics/v2/physicsShape.js";
import { Scene } from "@babylonjs/core/scene.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { expect, jest, test } from "@jest/globals";
import * as recast from "@recast-navigation/core";
import * as generators from "@recast-navigation/generators";
import { readFileSync } from "node:fs";
import { TerrainError } from "../../src/index.js";
import { startPhysics } from "../support/havok.js";
import { census, flushDisposals, pause, useNullScene } from "../support/nullScene.js";
import { grid, hash, rough } from "../support/terrains.js";
import { createWorld, STONE } from "../voxel/support.js";

const host = useNullScene();
const WASM = readFileSync("node_modules/@babylonjs/havok/lib/esm/HavokPhysics.wasm");
const start = (options?) => startPhysics(host.scene, WASM, options);
const clearance = (terrain, { position }) => position.y - terrain.getHeightAtCoordinates(position.x, position.z);

function startLargeWorld() {
    host.engine.dispose();
    host.engine = new NullEngine({ ...host.engine._options, useHighPrecisionMatrix: true });
    host.scene = new Scene(host.engine, { useFloatingOrigin: true });
    return start({ floatingOriginWorldRadius: 100 });
}

test("without a physics engine the error says what to do", async () => {
    const terrain = await host.heightmap(grid(3, 3, () => 0));
    expect(() => terrain.enablePhysics()).toThrow(TerrainError);
    expect(() => terrain.enablePhysics()).toThrow(/scene\.enablePhysics/);
});

test.each([
    ["plain", false, () => {}],
    [
        "right-handed, moved, turned and scaled",
        true,
        (terrain) => (terrain.position.set(9, -40, 5), terrain.scaling.set(1.3, 2, 0.6), (terrain.rotation.y = 2.2)),
    ],
])("query, ray and collider agree within 1 cm, holes and borders included: %s", async (_, isRightHanded, place) => {
    host.scene.useRightHandedSystem = isRightHanded;
    const physics = await start();
    const map = grid(150, 75, (u, v) => (Math.hypot(u - 50, v - 40) < 11 ? NaN : rough(4 * u, 4 * v) + 3 * hash(u, v)));
    const terrain = await host.heightmap(map, { width: 298, depth: 222 });
    place(terrain);
    terrain.enablePhysics();
    await terrain.addFocus(Vector3.Zero(), 400).whenReadyAsync();
    physics.step();
    let [worst, misses] = [0, 0];
    for (let index = 0; index < 4000; index++) {
        const [x, z] = [340 * hash(index, 1) - 170, 260 * hash(index, 2) - 130];
        const [query, ray, collider] = [
            terrain.getHeightAtCoordinates(x, z),
            terrain.raycast(new Ray(new Vector3(x, 500, z), Vector3.Down()))?.point.y,
            physics.heightAt(x, z),
        ];
        if (query === undefined) misses++;
        if (query === undefined) expect([ray, collider]).toEqual([undefined, undefined]);
        else worst = Math.max(worst, Math.abs(ray - query), Math.abs(collider - query));
    }
    expect(worst).toBeLessThan(0.01);
    expect(misses).toBeGreaterThan(300);
    expect(misses).toBeLessThan(3000);
});

test.each([
    [[0, 1, 1, 0], 0],
    [[1, 0, 0, 1], 1],
])("one cell with corners %j has the same centre for all three", async (heights, centre) => {
    const physics = await start();
    const terrain = await host.heightmap({ heights, columns: 2, rows: 2 });
    terrain.addFocus(Vector3.Zero(), 5);
    terrain.enablePhysics();
    physics.step();
    const ray = terrain.raycast(new Ray(new Vector3(0, 5, 0), Vector3.Down()));
    expect([terrain.getHeightAtCoordinates(0, 0), ray.point.y, physics.heightAt(0.001, 0)]).toEqual(
        Array(3).fill(expect.closeTo(centre, 2)),
    );
});

test("bodies land at spawn and at speed, a hole lets one through, and colliders follow and go", async () => {
    const physics = await start();
    const terrain = await host.heightmap(
        grid(1025, 1025, (u, v) => (Math.hypot(u - 900, v - 512) < 6 ? NaN : 10 + 2 * Math.sin(u / 90) * Math.sin(v / 70))),
    );
    const ground = terrain.enablePhysics();
    expect(ground.colliderCount).toBe(0);
    const balls = Array.from({ length: 40 }, (_, index) => {
        const [x, z] = [300 * hash(index, 1) - 300, 300 * hash(index, 2) - 150];
        const ball = physics.ball([x, terrain.getHeightAtCoordinates(x, z) + (index % 2 ? 0.25 : 30), z], 0.2);
        if (index % 2 === 0) ball.body.setLinearVelocity(new Vector3(5 * index - 100, -170, 20));
        return ball;
    });
    const sinker = physics.ball([388, 14, 0]);
    for (let step = 0; step < 120; step++) {
        physics.step();
        for (const { node } of balls) expect(clearance(terrain, node)).toBeGreaterThan(0);
    }
    expect(sinker.node.position.y).toBeLessThan(0);
    expect(ground.colliderCount).toBeGreaterThan(20);
    expect(ground.colliderCount).toBeLessThan(400);
    for (const { node } of [...balls, sinker]) node.dispose();
    physics.step(120);
    expect(ground.colliderCount).toBe(0);
});

test("after a teleport into slow ground, queries say not exact, and the body waits and then lands", async () => {
    const physics = await start();
    const slow = (x, z) => {
        if (x === 5056 && z === 0) for (const until = Date.now() + 500; Date.now() < until;);
        return x / 500;
    };
    const terrain = await host.procedural({ width: Infinity, viewDistance: 300, height: slow });
    terrain.enablePhysics();
    const { node, body } = physics.ball([0, 1, 0]);
    body.disablePreStep = false;
    physics.step();
    node.position.set(5050, 12, 5);
    body.setLinearVelocity(new Vector3(0, -3, 2));
    physics.step(200);
    expect([terrain.isExactAt(5050, 5), node.position.asArray()]).toEqual([false, [5050, 12, 5]]);
    while (node.position.y === 12) {
        await pause(5);
        physics.step();
    }
    physics.step(60);
    expect(clearance(terrain, node)).toBeCloseTo(0.5, 1);
    expect(node.position.z).toBeGreaterThan(6);
    expect(body.getGravityFactor()).toBe(1);
});

test("friction, filters and ownership work, live; instances land; and a moved terrain takes its colliders along", async () => {
    const physics = await start();
    const terrain = await host.heightmap(grid(257, 257, () => 0));
    const ground = terrain.enablePhysics({ friction: 0, membershipMask: 2 });
    const [slider, ghost] = [physics.ball([0, 0.5, 0]), physics.ball([0, 0.5, 20])];
    ghost.body.shape.filterCollideMask = 1;
    slider.body.setLinearVelocity(new Vector3(10, 0, 0));
    const touched = [];
    slider.body.setCollisionCallbackEnabled(true);
    slider.body.getCollisionObservable().add(({ collidedAgainst }) => touched.push(ground.owns(collidedAgainst)));
    host.engine.getCaps().instancedArrays = true;
    const many = CreateSphere("many", {}, host.scene);
    many.thinInstanceAdd([-100, 100].map((x) => Matrix.Translation(x, 2, x)));
    const { body } = new PhysicsAggregate(many, PhysicsShapeType.SPHERE, { mass: 1, restitution: 0 }, host.scene);
    physics.step(60);
    expect(slider.body.getLinearVelocity().x).toBeGreaterThan(9.5);
    expect(ghost.node.position.y).toBeLessThan(-3);
    expect([touched.length > 0, touched.includes(false), ground.owns(slider.body)]).toEqual([true, false, false]);
    expect([0, 1].map((instance) => body.getObjectCenterWorld(instance).y)).toEqual(Array(2).fill(expect.closeTo(0.5, 1)));
    ground.friction = 1;
    physics.step(60);
    expect(slider.body.getLinearVelocity().x).toBeLessThan(8);
    terrain.position.y = -5;
    physics.step(180);
    expect(slider.node.position.y).toBeCloseTo(-4.5, 1);
});

test("a wide focus has all its colliders when it is ready, on a narrow strip too", async () => {
    const physics = await start();
    for (const [columns, rows, z] of [
        [1025, 1025, 390],
        [1000, 3, 0],
    ]) {
        const terrain = await host.heightmap(grid(columns, rows, () => 4));
        terrain.enablePhysics();
        await terrain.addFocus(Vector3.Zero(), 400).whenReadyAsync();
        physics.step();
        expect([physics.heightAt(390, 0), physics.heightAt(-1, z), physics.heightAt(-1, -z)]).toEqual(
            Array(3).fill(expect.closeTo(4, 2)),
        );
        terrain.dispose();
    }
});

test("no body waits for ever: over two terrains, or large or fast on fine ground, or after physics restarts", async () => {
    await start();
    const create = (cellSize) => host.procedural({ width: Infinity, viewDistance: 50, cellSize, height: () => 0 });
    const terrains = [await create(0.1), await create(1)];
    for (const terrain of terrains) terrain.enablePhysics();
    host.scene.disablePhysicsEngine();
    const physics = await start();
    for (const terrain of terrains) terrain.enablePhysics();
    const [large, fast] = [physics.ball([5000, 13, 0], 12), physics.ball([0, 1, 0])];
    fast.body.setLinearVelocity(new Vector3(150, 0, 0));
    for (let step = 0; step < 4000 && (large.node.position.y > 12.1 || fast.node.position.x < 30); step++) {
        physics.step();
        await pause(2);
    }
    expect(large.node.position.y).toBeCloseTo(12, 0);
    expect([fast.node.position.x >= 30, fast.node.position.y > 0, large.body.getGravityFactor()]).toEqual([true, true, 1]);
});

test("a character walks across tiles and stays on the ground", async () => {
    const physics = await start();
    const terrain = await host.heightmap(grid(257, 257, (u, v) => 2 * Math.sin(u / 15) + Math.cos(v / 11)));
    const controller = new PhysicsCharacterController(
        new Vector3(-60, 5, 0),
        { capsuleHeight: 1.8, capsuleRadius: 0.4 },
        host.scene,
    );
    terrain.enablePhysics();
    await terrain.addFocus(controller.getPosition(), 10).whenReadyAsync();
    for (let step = 0; step < 900; step++) {
        physics.step();
        const support = controller.checkSupport(1 / 60, Vector3.Down());
        controller.setVelocity(new Vector3(8, -4, 1));
        controller.integrate(1 / 60, support, new Vector3(0, -9.81, 0));
        if (step > 120) expect(clearance(terrain, { position: controller.getPosition() })).toBeCloseTo(0.95, 0);
    }
    expect(controller.getPosition().x).toBeGreaterThan(30);
});

test("disposing leaves no body, node or observer, before or after the host disables physics", async () => {
    const physics = await start();
    physics.ball([0, 3, 0]);
    physics.step();
    const before = census(host.scene);
    for (const isHostFirst of [false, true]) {
        const terrain = await host.heightmap(grid(65, 65, (u) => (u === 33 ? NaN : 0)));
        expect(terrain.enablePhysics().colliderCount).toBeGreaterThan(0);
        if (isHostFirst) host.scene.disablePhysicsEngine();
        terrain.dispose();
        if (!isHostFirst) expect(host.scene.getPhysicsEngine().getBodies()).toHaveLength(1);
        await flushDisposals(host.engine);
        expect(census(host.scene)).toEqual(before);
    }
});

test("Recast finds a path round a cliff on a region's mesh", async () => {
    const terrain = await host.heightmap(grid(129, 129, (u, v) => (Math.abs(u - 64) < 3 && v > 50 ? 20 : 0) + u / 20));
    terrain.position.set(300, 10, -200);
    await recast.init();
    const navigation = await CreateNavigationPluginAsync({ instance: { ...recast, ...generators } });
    const mesh = terrain.createRegionMesh({ minX: 270, minZ: -230, maxX: 330, maxZ: -170 });
    navigation.createNavMesh([mesh], {
        cs: 0.4,
        ch: 0.2,
        walkableSlopeAngle: 40,
        walkableHeight: 9,
        walkableClimb: 2,
        walkableRadius: 1,
    });
    const [from, to] = [280, 320].map((x) => new Vector3(x, terrain.getHeightAtCoordinates(x, -210), -210));
    const path = navigation.computePath(from, to);
    expect(Vector3.Distance(path.at(-1), to)).toBeLessThan(1);
    expect(Math.max(...path.map(({ z }) => z))).toBeGreaterThan(-187);
    for (const position of path) expect(Math.abs(clearance(terrain, { position }))).toBeLessThan(0.7);
});

// Last, because large-world mode turns every later matrix to doubles.
test("in large-world mode a body lands 5,000 km out, and rolls on from one of Havok's worlds into the next", async () => {
    const physics = await startLargeWorld();
    const terrain = await host.procedural({ width: Infinity, viewDistance: 300, height: (x) => 7 + Math.sin(x / 40) });
    terrain.enablePhysics();
    const { node, body } = physics.ball([5e6, 9, -4e6]);
    while (node.position.x < 5e6 + 400) {
        body.setLinearVelocity(new Vector3(30, Math.min(body.getLinearVelocity().y, 0), 0));
        physics.step();
        await pause();
        expect(node.position.y - 7 - Math.sin(node.position.x / 40)).toBeGreaterThan(0.3);
    }
    expect(host.scene.floatingOriginMode).toBe(true);
    expect(clearance(terrain, node)).toBeLessThan(1);
});

test.each([3, -1])("colliders are the ground under a parent that shears or mirrors it (scaled %i along x)", async (x) => {
    const physics = await start();
    const terrain = await host.heightmap(grid(65, 65, rough));
    terrain.parent = Object.assign(new TransformNode("level", host.scene), { scaling: new Vector3(x, 1, 1) });
    terrain.rotation.y = 0.8;
    terrain.enablePhysics();
    await terrain.addFocus(Vector3.Zero(), 60).whenReadyAsync();
    physics.step();
    for (const [u, v] of [
        [5, 7],
        [-9, 20],
        [0.1, 0.1],
    ])
        expect(physics.heightAt(u, v)).toBeCloseTo(terrain.getHeightAtCoordinates(u, v), 1);
});

test("a change of friction or of a filter reaches bodies that are at rest", async () => {
    const physics = await start();
    const terrain = await host.heightmap(grid(33, 33, (u) => 0.3 * (u - 16)));
    const ground = terrain.enablePhysics({ friction: 1 });
    const { node, body } = physics.ball([0, 0.53, 0]);
    body.setMassProperties({ mass: 1, inertia: Vector3.Zero() });
    physics.step(120);
    expect(node.position.x).toBeCloseTo(0, 0);
    ground.friction = 0;
    physics.step(60);
    expect(node.position.x).toBeLessThan(-1);
    ground.friction = 1;
    physics.step(180);
    ground.collideMask = 0;
    physics.step(60);
    expect(clearance(terrain, node)).toBeLessThan(-2);
});

test("one instance of a static body lands when it is set loose, and needs no ground once it is static again", async () => {
    const physics = await start();
    const terrain = await host.heightmap(grid(257, 257, () => 0));
    const ground = terrain.enablePhysics();
    host.engine.getCaps().instancedArrays = true;
    const rocks = CreateSphere("rocks", { segments: 2 }, host.scene);
    rocks.thinInstanceAdd([-80, 80].map((x) => Matrix.Translation(x, 2, x)));
    const { body } = new PhysicsAggregate(rocks, PhysicsShapeType.SPHERE, { mass: 0, restitution: 0 }, host.scene);
    body.setMassProperties({ mass: 1 });
    body.setMotionType(PhysicsMotionType.DYNAMIC, 1);
    physics.step(90);
    expect([body.getObjectCenterWorld(1).y, ground.colliderCount]).toEqual([expect.closeTo(0.5, 1), 1]);
    body.setMotionType(PhysicsMotionType.STATIC, 1);
    physics.step(90);
    expect(ground.colliderCount).toBe(0);
});

test("parts that join a compound body later have ground under them", async () => {
    const physics = await start();
    (await host.heightmap(grid(257, 257, () => 0))).enablePhysics();
    const { node, body } = physics.ball([16, 1, 16]);
    const frame = (body.shape = new PhysicsShapeContainer(host.scene));
    physics.step();
    for (const x of [-20, 20])
        for (const z of [-3, 3]) frame.addChild(new PhysicsShapeSphere(new Vector3(x, 0, z), 0.5, host.scene));
    body.shape = frame;
    physics.step(90);
    expect(node.position.y).toBeCloseTo(0.5, 1);
});

test("a gravity factor that is set while a body waits is kept", async () => {
    const physics = await start();
    const ground = (await host.procedural({ width: Infinity, viewDistance: 300, height: () => 0 })).enablePhysics();
    const { node, body } = physics.ball([5000, 20, 0]);
    physics.step();
    body.setGravityFactor(0.25);
    physics.step(10);
    ground.dispose();
    expect([node.position.y, body.getGravityFactor()]).toEqual([20, 0.25]);
});

test.each(["falling", "rolling", "teleported"])("a %s body is lifted from where it is when the ground rises", async (kind) => {
    const physics = await start();
    const terrain = await host.heightmap(grid(129, 129, () => 0));
    terrain.enablePhysics();
    const { node, body } = physics.ball([kind === "teleported" ? 40 : -6, kind === "falling" ? 4 : 0.1, 0], 0.1);
    body.disablePreStep = false;
    body.setLinearVelocity(new Vector3(kind === "rolling" ? 30 : 0, kind === "falling" ? -12 : 0, 0));
    physics.step(2);
    if (kind === "teleported") node.position.x = 0;
    await terrain.sculptAsync({ mode: "raise", center: Vector3.Zero(), radius: 10, amount: 12 });
    physics.step(20);
    expect(clearance(terrain, node)).toBeGreaterThan(0);
});

test("a hole that closes lifts a body that was sinking into it, and leaves one that is far below", async () => {
    const physics = await start();
    const terrain = await host.heightmap(grid(33, 33, () => 0));
    terrain.enablePhysics();
    await terrain.sculptAsync({ mode: "hole", center: Vector3.Zero(), radius: 6 });
    const [sinking, below] = [physics.ball([0, -0.3, 0]), physics.ball([0, -4, 0])];
    physics.step();
    await terrain.undoAsync();
    physics.step(60);
    expect([sinking.node.position.y, below.node.position.y < -4]).toEqual([expect.closeTo(0.5, 1), true]);
});

test("a velocity or an impulse acts on a waiting body as on any other, over two terrains too", async () => {
    const physics = await start();
    const create = async () => (await host.procedural({ width: Infinity, viewDistance: 50, height: () => 0 })).enablePhysics();
    const grounds = [await create(), await create()];
    const balls = [0, 10, 20].map((z) => physics.ball([5000, 20, z]));
    const [stopped, pushed, driven] = balls.map(({ body }) => body);
    for (const { body } of balls) body.setLinearVelocity(new Vector3(3, 0, 0));
    stopped.setAngularVelocity(new Vector3(0, 2, 0));
    host.scene.onBeforePhysicsObservable.add(() => driven.setLinearVelocity(new Vector3(4, 0, 0)));
    physics.step(2);
    stopped.setLinearVelocity(Vector3.Zero());
    stopped.setAngularVelocity(Vector3.Zero());
    stopped.setGravityFactor(0);
    pushed.applyImpulse(new Vector3(2, 0, 0), balls[1].node.position);
    physics.step(10);
    for (const ground of grounds) ground.dispose();
    expect(balls.map(({ body }) => body.getLinearVelocity().x)).toEqual([0, expect.closeTo(5, 1), expect.closeTo(4, 1)]);
    expect([stopped.getAngularVelocity().y, stopped.getGravityFactor(), pushed.getGravityFactor()]).toEqual([0, 0, 1]);
    expect(balls.map(({ node }) => node.position.asArray())).toEqual([0, 10, 20].map((z) => [5000, 20, z]));
});

test("an edit lifts a walking character that is a focus, by as much as the ground rises", async () => {
    const physics = await start();
    const terrain = await host.heightmap(grid(65, 65, (u) => 0.1 * u));
    const controller = new PhysicsCharacterController(new Vector3(0, 4.5, 0), { capsuleRadius: 0.4 }, host.scene);
    terrain.enablePhysics();
    await terrain.addFocus(controller, 10).whenReadyAsync();
    const walk = () => {
        for (let step = 0; step < 20; step++) {
            physics.step();
            controller.setVelocity(new Vector3(1, -4, 0));
            controller.integrate(1 / 60, controller.checkSupport(1 / 60, Vector3.Down()), new Vector3(0, -9.81, 0));
        }
        return clearance(terrain, { position: controller.getPosition() });
    };
    const before = walk();
    await terrain.sculptAsync({ mode: "raise", center: Vector3.Zero(), radius: 20, amount: 6 });
    expect(clearance(terrain, { position: controller.getPosition() })).toBeCloseTo(before, 3);
    expect(walk()).toBeCloseTo(0.95, 0);
    controller.dispose();
    physics.step(90);
    expect(terrain.enablePhysics().colliderCount).toBe(0);
});

// Havok never returns from a step that gets this wrong, so the trigger first passes high above, to see that the heightfields go.
test.each(["alone", "in a compound", "filtered out"])("a moving trigger passes over the ground: %s", async (kind) => {
    const physics = await start();
    const terrain = await host.heightmap(grid(81, 81, (u, v) => (u === 10 && v === 40 ? NaN : 0)));
    const ground = terrain.enablePhysics({ membershipMask: 2 });
    await terrain.addFocus(Vector3.Zero(), 60).whenReadyAsync();
    const { node, body } = physics.ball([-38, 50, 0]);
    const trigger = Object.assign(body.shape, { isTrigger: true, filterCollideMask: kind === "filtered out" ? ~2 : ~0 });
    if (kind === "in a compound") {
        const frame = new PhysicsShapeContainer(host.scene);
        for (const part of [new PhysicsShapeSphere(Vector3.Zero(), 0.1, host.scene), trigger]) frame.addChild(part);
        body.shape = frame;
    }
    body.setMotionType(PhysicsMotionType.ANIMATED);
    body.disablePreStep = false;
    const engine = host.scene.getPhysicsEngine();
    const touched = new Set();
    engine.getPhysicsPlugin().onTriggerCollisionObservable.add(({ collider, collidedAgainst }) => {
        touched.add(ground.owns(collider) || ground.owns(collidedAgainst));
    });
    const first = engine.getBodies().filter((each) => ground.owns(each));
    let place;
    host.scene.onBeforePhysicsObservable.add(() => node.position.fromArray(place));
    const replaced = [-38, 12, 38].map((x) => {
        place = [x, 50, 0];
        physics.step();
        return first.filter((each) => each.isDisposed).length;
    });
    // The last two tiles of a row overlap.
    expect(replaced).toEqual(kind === "filtered out" ? [0, 0, 0] : [2, 6, 6]);
    const meshes = engine.getBodies().filter((each) => ground.owns(each) && !first.includes(each));
    expect(meshes.filter(({ shape }) => shape.getNumChildren() === 1)).toEqual([]);
    for (let x = -38; x < 38; x += 2) {
        place = [x, 0.3, 0];
        physics.step();
    }
    expect([...touched]).toEqual(kind === "filtered out" ? [] : [true]);
});

test("a body that is steered to its node has ground on the way there", async () => {
    const physics = await start();
    (await host.heightmap(grid(513, 513, () => 0))).enablePhysics();
    const { node, body } = physics.ball([-200, 50, 0]);
    body.setPrestepType(PhysicsPrestepType.ACTION);
    node.position.x = 200;
    physics.step();
    expect([physics.heightAt(-185, 0), physics.heightAt(200, 0)]).toEqual([expect.closeTo(0, 2), undefined]);
});

test("a body that leaves its node behind has ground where it is, and is lifted", async () => {
    const physics = await start();
    const terrain = await host.heightmap(grid(257, 257, () => 0));
    terrain.enablePhysics({ friction: 0 });
    const { node, body } = physics.ball([-100, 0.5, 0]);
    body.disableSync = true;
    body.setLinearVelocity(new Vector3(80, 0, 0));
    physics.step(120);
    await terrain.sculptAsync({ mode: "raise", center: Vector3.Zero(), radius: 120, amount: 3, hardness: 1 });
    body.disableSync = false;
    physics.step();
    expect([node.position.x > 0, node.position.y]).toEqual([true, expect.closeTo(3.5, 1)]);
});

test("lifting instances moves each of them once, though their shape has been disposed", async () => {
    const physics = await start();
    const terrain = await host.heightmap(grid(65, 65, () => 0));
    terrain.enablePhysics();
    host.engine.getCaps().instancedArrays = true;
    const balls = CreateSphere("balls", { segments: 2 }, host.scene);
    balls.thinInstanceAdd([-4, 0, 4].map((x) => Matrix.Translation(x, 0.5, 0)));
    const { body, shape } = new PhysicsAggregate(balls, PhysicsShapeType.SPHERE, { mass: 1 }, host.scene);
    physics.step();
    shape.dispose();
    const moves = jest.spyOn(host.scene.getPhysicsEngine().getPhysicsPlugin()._hknp, "HP_Body_SetQTransform");
    await terrain.sculptAsync({ mode: "raise", center: Vector3.Zero(), radius: 30, amount: 3 });
    const { length } = moves.mock.calls;
    moves.mockRestore();
    physics.step(5);
    expect([length, body.getObjectCenterWorld(2).y]).toEqual([3, expect.closeTo(3.5, 1)]);
});

test("ground that rises under one end of a plank lifts it, and leaves one that floats clear", async () => {
    const physics = await start();
    const terrain = await host.heightmap(grid(65, 65, () => 0));
    terrain.enablePhysics();
    const [lying, floating] = [physics.ball([0, 0.2, 0]), physics.ball([5, 4, 0])];
    for (const { body } of [lying, floating]) {
        body.shape = new PhysicsShapeBox(Vector3.Zero(), Quaternion.Identity(), new Vector3(12, 0.4, 1), host.scene);
    }
    await terrain.sculptAsync({ mode: "raise", center: new Vector3(6, 0, 0), radius: 4, amount: 3 });
    expect([lying.node.position.y, floating.node.position.y]).toEqual([expect.closeTo(3.2, 2), 4]);
});

test("a tall body comes to stand on a block that is placed at its feet", async () => {
    const physics = await start();
    const { terrain, source, focusOn } = await createWorld(host.scene);
    terrain.enablePhysics();
    await focusOn(0, 0);
    const { node, body } = physics.ball([0.5, 1.1, 0.5]);
    body.shape = new PhysicsShapeCapsule(new Vector3(0, -0.75, 0), new Vector3(0, 0.75, 0), 0.35, host.scene);
    body.setMassProperties({ mass: 1, inertia: Vector3.Zero() });
    await source.setBlockAsync(0, 0, 0, STONE);
    physics.step(30);
    expect(node.position.y).toBeCloseTo(2.1, 1);
});

test("a body comes out on top of a world that is generated again", async () => {
    const physics = await start();
    const terrain = await host.procedural({ width: 128, cellSize: 1, params: { y: 0 }, height: (_x, _z, { y }) => y });
    terrain.enablePhysics();
    const { node, body } = physics.ball([0, 0.5, 0]);
    for (const y of [5, 9]) {
        // The second time, nothing has kept the ground exact.
        body.setMotionType(y === 5 ? PhysicsMotionType.DYNAMIC : PhysicsMotionType.STATIC);
        physics.step();
        body.setMotionType(PhysicsMotionType.DYNAMIC);
        await terrain.regenerateAsync({ params: { y } });
        const focus = terrain.addFocus(node, 5);
        await focus.whenReadyAsync();
        physics.step(40);
        focus.dispose();
        expect(node.position.y).toBeCloseTo(y + 0.5, 1);
    }
});

test("ground that stays clear of a body, or is generated again as it was, lifts nothing", async () => {
    const physics = await start();
    const terrain = await host.procedural({ width: 128, cellSize: 1, height: () => 0 });
    terrain.enablePhysics();
    const [resting, floating] = [physics.ball([30, 1, 0], 1), physics.ball([0, 2, 0], 1)];
    await terrain.addFocus(Vector3.Zero(), 60).whenReadyAsync();
    await terrain.sculptAsync({ mode: "raise", center: Vector3.Zero(), radius: 10, amount: 0.4, hardness: 1 });
    await terrain.regenerateAsync({});
    await terrain.addFocus(Vector3.Zero(), 60).whenReadyAsync();
    physics.step();
    expect([resting.node.position.y, floating.node.position.y]).toEqual([expect.closeTo(1, 1), expect.closeTo(2, 1)]);
});

test("enabling physics from an observer of the step does not call that observer twice", async () => {
    const physics = await start();
    const terrain = await host.heightmap(grid(3, 3, () => 0));
    const observer = jest.fn(() => terrain.enablePhysics());
    host.scene.onBeforePhysicsObservable.add(observer);
    physics.step();
    expect(observer).toHaveBeenCalledTimes(1);
});

test.each([0, 1])("a body that waits for two terrains keeps its motion when a collision disposes terrain %i", async (index) => {
    const physics = await start();
    const create = async () => (await host.procedural({ width: Infinity, viewDistance: 50, height: () => 0 })).enablePhysics();
    const grounds = [await create(), await create()];
    const [waiting, struck] = [5000, 0, 0.5].map((x) => physics.ball([x, 50, 0]).body);
    waiting.setLinearVelocity(new Vector3(3, 0, 0));
    struck.setCollisionCallbackEnabled(true);
    struck.getCollisionObservable().add(() => grounds[index].dispose());
    physics.step(3);
    expect([grounds[index].isActive, waiting.getGravityFactor(), waiting.getLinearVelocity().x]).toEqual([false, 1, 3]);
});

test("a body lands though its shape was disposed before the first step, or is a disposed compound", async () => {
    const physics = await start();
    (await host.heightmap(grid(33, 33, () => 0))).enablePhysics();
    const balls = [0, 5].map((x) => physics.ball([x, 1, 0]));
    const frame = new PhysicsShapeContainer(host.scene);
    frame.addChild(balls[1].body.shape);
    balls[1].body.shape = frame;
    for (const { body } of balls) body.shape.dispose();
    physics.step(60);
    expect(balls.map(({ node }) => node.position.y)).toEqual(Array(2).fill(expect.closeTo(0.5, 1)));
});

// These triggers stay high above the ground, where a heightfield cannot hang Havok.
test("heightfields go when a trigger takes the place of a compound's part", async () => {
    const physics = await start();
    const ground = (await host.heightmap(grid(33, 33, () => 0))).enablePhysics();
    const { body } = physics.ball([0, 50, 0]);
    const frame = new PhysicsShapeContainer(host.scene);
    for (const part of [body.shape, body.shape]) frame.addChild(part);
    body.shape = frame;
    physics.step();
    const first = host.scene
        .getPhysicsEngine()
        .getBodies()
        .find((each) => ground.owns(each));
    frame.removeChild(1);
    frame.addChild(Object.assign(new PhysicsShapeSphere(Vector3.Zero(), 1, host.scene), { isTrigger: true }));
    physics.step();
    expect(first.isDisposed).toBe(true);
});

test("in large-world mode, heightfields go from the world that a trigger is about to enter", async () => {
    const physics = await startLargeWorld();
    const terrain = await host.heightmap(grid(513, 33, () => 0));
    const ground = terrain.enablePhysics();
    await terrain.addFocus(new Vector3(208, 0, 0), 1).whenReadyAsync();
    const first = host.scene
        .getPhysicsEngine()
        .getBodies()
        .find((each) => ground.owns(each));
    const { node, body } = physics.ball([0, 50, 0]);
    body.shape.isTrigger = true;
    body.disablePreStep = false;
    node.position.x = 208;
    physics.step();
    expect(first.isDisposed).toBe(true);
});

test("exporting a region makes no colliders", async () => {
    await start();
    const terrain = await host.heightmap(grid(65, 65, rough));
    const ground = terrain.enablePhysics();
    await terrain.exportGlbAsync({ minX: -20, minZ: -20, maxX: 20, maxZ: 20 });
    expect(ground.colliderCount).toBe(0);
});
