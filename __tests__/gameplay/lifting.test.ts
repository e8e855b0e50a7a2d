import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { PhysicsCharacterController } from "@babylonjs/core/Physics/v2/characterController.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { PhysicsShapeBox } from "@babylonjs/core/Physics/v2/physicsShape.js";
import { expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { at, PLAIN } from "../editing/support.js";
import { startPhysics } from "../support/havok.js";
import { useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";
import { createWorld, STONE } from "../voxel/support.js";

const host = useNullScene();
const WASM = readFileSync("node_modules/@babylonjs/havok/lib/esm/HavokPhysics.wasm");
const openFlat = () => host.heightmap(grid(65, 65, () => 0), {}, PLAIN); // prettier-ignore
const raise = (terrain, amount = 3) => terrain.sculptAsync({ mode: "raise", center: at(0, 0, 0), radius: 20, amount });
/** From a character's middle down to the ground that it stands on. */
const STANDING = 0.95;

/** A controller comes to rest anywhere within its own contact tolerance of 0.1 m. */
const expectToStand = (feet, floor) => expect(Math.abs(feet - floor)).toBeLessThan(0.1);

async function startWith(terrain, y = STANDING) {
    const physics = await startPhysics(host.scene, WASM);
    const ground = terrain.enablePhysics();
    const controller = new PhysicsCharacterController(at(0.5, y, 0.5), { capsuleRadius: 0.4 }, host.scene);
    const mesh = new TransformNode("player", host.scene);
    const move = () => {
        controller.setVelocity(at(0, -4, 0));
        controller.integrate(1 / 60, controller.checkSupport(1 / 60, Vector3.Down()), at(0, -9.81, 0));
        mesh.position.copyFrom(controller.getPosition());
    };
    /** Returns the height of its feet. */
    const play = (steps = 30) => {
        for (let step = 0; step < steps; step++) {
            physics.step();
            move();
        }
        return controller.getPosition().y - STANDING;
    };
    return { physics, ground, controller, mesh, move, play };
}

function addSlab(physics, y) {
    const { body } = physics.ball([0, y - 0.5, 0]);
    body.shape = new PhysicsShapeBox(Vector3.Zero(), Quaternion.Identity(), at(6, 1, 6), host.scene);
    body.setMotionType(PhysicsMotionType.STATIC);
}

test.each(["controller", "mesh", "none"])(
    "a character ends on top after a raise, an undo and a redo (focus: %s)",
    async (kind) => {
        const terrain = await openFlat();
        const game = await startWith(terrain);
        if (kind !== "none") await terrain.addFocus(game[kind], 10).whenReadyAsync();
        game.play();
        await raise(terrain);
        expect([game.play(0), game.play()]).toEqual([expect.closeTo(3, 1), expect.closeTo(3, 1)]);
        await terrain.undoAsync();
        expectToStand(game.play(60), 0);
        await terrain.redoAsync();
        expectToStand(game.play(), 3);
        await raise(terrain, -3);
        game.play(60);
        await terrain.undoAsync();
        expectToStand(game.play(), 3);
    },
);

test.each([false, true])(
    "a character that has never moved is lifted, unless it is teleported first: %s",
    async (isTeleported) => {
        const terrain = await openFlat();
        const { controller, play } = await startWith(terrain);
        await raise(terrain);
        await raise(terrain);
        if (isTeleported) controller.setPosition(at(25, STANDING, 0));
        expectToStand(play(), isTeleported ? 0 : 6);
    },
);

test("a character that moves between each edit and the next step does not sink", async () => {
    const terrain = await openFlat();
    const { physics, move, play } = await startWith(terrain);
    play();
    for (let dab = 0; dab < 30; dab++) {
        await raise(terrain, 0.1);
        move();
        physics.step();
    }
    expectToStand(play(0), 3);
});

test.each([
    ["on the ground is lifted", 0, 3],
    ["in a tunnel is left", -10, -10],
])("a character %s by a new seed, and likewise by a raise", async (_, floor, expected) => {
    const terrain = await host.procedural({ width: 256, params: { y: 0 }, height: (x, z, params) => params.y }, PLAIN);
    await terrain.addFocus(at(0, 0, 0), 80).whenReadyAsync();
    const { physics, play } = await startWith(terrain, floor + STANDING);
    addSlab(physics, -10);
    play();
    await terrain.regenerateAsync({ params: { y: 3 } });
    expectToStand(play(), expected);
    await raise(terrain);
    expectToStand(play(), floor < 0 ? floor : 6);
});

test("blocks over a character's head leave it, and blocks in its place lift it", async () => {
    const { terrain, source, focusOn } = await createWorld(host.scene);
    await focusOn(0, 0);
    const floor = terrain.getHeightAtCoordinates(0.5, 0.5);
    const { play } = await startWith(terrain, floor + STANDING);
    play();
    await source.fillAsync(at(-2, floor + 2, -2), at(2, floor + 3, 2), STONE);
    expectToStand(play(), floor);
    await source.fillAsync(at(-2, floor, -2), at(2, floor + 1, 2), STONE);
    expectToStand(play(), floor + 4);
});

test("two terrains share a character, and leave it as they found it", async () => {
    const [first, second] = [await openFlat(), await openFlat()];
    const { ground, controller, play } = await startWith(first);
    const { position } = controller["_transformNode"];
    second.enablePhysics();
    play();
    ground.dispose();
    await raise(second);
    expectToStand(play(), 3);
    second.dispose();
    expect(Object.hasOwn(position, "copyFrom")).toBe(false);
});

test("a narrow spike lifts a long plank wherever it rises under it, and not a ball beside it", async () => {
    const terrain = await openFlat();
    const physics = await startPhysics(host.scene, WASM);
    terrain.enablePhysics();
    const [plank, ball] = [physics.ball([0.3, 0.1, 0]), physics.ball([7.9, 1, 2.9], 1)];
    plank.body.shape = new PhysicsShapeBox(Vector3.Zero(), Quaternion.Identity(), at(16, 0.2, 0.6), host.scene);
    physics.step(5);
    const spike = (x, z) => terrain.sculptAsync({ mode: "raise", center: at(x, 0, z), radius: 1, amount: 3 });
    await spike(4, 0);
    await spike(9, 4);
    expect(plank.node.position.y).toBeGreaterThan(2.7);
    expect(ball.node.position.y).toBeCloseTo(1, 1);
});

test("a velocity that a collision callback gives a waiting body is kept", async () => {
    const physics = await startPhysics(host.scene, WASM);
    const ground = (await host.procedural({ width: Infinity, viewDistance: 50, height: () => 0 }, PLAIN)).enablePhysics();
    const [{ body }] = [physics.ball([5000, 20, 0]), physics.ball([5000.9, 20, 0])];
    body.setLinearVelocity(at(0, 0, 3));
    body.setCollisionCallbackEnabled(true);
    const seen: number[] = [];
    body.getCollisionObservable().addOnce(() => {
        seen.push(body.getLinearVelocity().z);
        body.setLinearVelocity(at(0, 7, 0));
    });
    physics.step(3);
    ground.dispose();
    expect(seen).toEqual([expect.closeTo(3, 1)]);
    expect(body.getLinearVelocity().asArray()).toEqual([0, expect.closeTo(7, 1), 0]);
});
