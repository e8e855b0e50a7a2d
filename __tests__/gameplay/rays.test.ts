import "@babylonjs/core/Collisions/collisionCoordinator.js";
import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { expect, test } from "@jest/globals";
import { TerrainError, TerrainHit, TerrainPickingInfo } from "../../src/index.js";
import { useNullScene } from "../support/nullScene.js";
import { grid, hash, rough } from "../support/terrains.js";

const host = useNullScene();
const down = (x, z) => new Ray(new Vector3(x, 1000, z), Vector3.Down());
const between = (from, to) =>
    new Ray(Vector3.FromArray(from), Vector3.FromArray(to).subtract(Vector3.FromArray(from)).normalize());
const HOLED = grid(101, 70, (u, v) => (Math.hypot(u - 30, v - 40) < 9 ? NaN : rough(5 * u, 5 * v) / 3 + 2 * hash(u, v)));

function place(terrain) {
    terrain.position.set(40, -12, 25);
    terrain.rotation.y = 0.9;
    terrain.scaling.set(1.5, 0.7, 0.8);
}

test.each([false, true])("rays agree with a test of every triangle, from any side (transformed: %s)", async (isPlaced) => {
    const terrain = await host.heightmap(HOLED, { width: 200, depth: 100 });
    if (isPlaced) place(terrain);
    const mesh = terrain.createRegionMesh({ minX: -999, minZ: -999, maxX: 999, maxZ: 999 });
    // Without a material, Babylon tests only the bounds.
    mesh.material = terrain.material;
    let hits = 0;
    for (let index = 0; index < 400; index++) {
        const point = (seed, height) => [
            300 * hash(index, seed) - 130,
            height * (hash(index, seed + 1) - 0.2),
            200 * hash(index, seed + 2) - 90,
        ];
        const ray = between(point(0, 60), point(3, 30));
        if (index % 4 === 0) ray.length = 80;
        const [ours, theirs] = [terrain.raycast(ray), ray.intersectsMesh(mesh)];
        // Babylon lets a ray pass a thousandth beyond a triangle's edge, which matters only at a rim.
        if (theirs.hit && Math.min(theirs.bu, theirs.bv, 1 - theirs.bu - theirs.bv) < 0) continue;
        expect(ours?.distance).toEqual(theirs.hit ? expect.closeTo(theirs.distance, 2) : undefined);
        if (!ours) continue;
        hits++;
        expect(ours.point.y).toBeCloseTo(terrain.getHeightAtCoordinates(ours.point.x, ours.point.z), 3);
        expect(ours.normal.dot(terrain.getNormalAtCoordinates(ours.point.x, ours.point.z))).toBeCloseTo(1, 5);
    }
    expect(hits).toBeGreaterThan(80);
    expect(hits).toBeLessThan(390);
});

test("vertical rays at every sample and border, rays along edges and diagonals, and very long and grazing rays all hit", async () => {
    const terrain = await host.heightmap(grid(257, 257, (u, v) => rough(u, v) / 10));
    for (let x = -128; x <= 128; x += 8) {
        for (const z of [-128, -64, 0, 0.5, 128]) {
            const height = terrain.getHeightAtCoordinates(x, z);
            expect(terrain.raycast(down(x, z)).point.y).toBeCloseTo(height, 6);
            for (const [dx, dz] of [
                [1, 0],
                [0, 1],
                [-1, 0],
                [1, 1],
                [1, -1],
                [-1, -1],
            ]) {
                const ray = between([x - dx, height + 5, z - dz], [x, height, z]);
                if (Math.max(Math.abs(x), Math.abs(z)) < 128)
                    expect(terrain.raycast(ray).distance).toBeCloseTo(Math.hypot(dx, 5, dz), 5);
            }
        }
    }
    const target = [3.3, terrain.getHeightAtCoordinates(3.3, 7.1), 7.1];
    expect(terrain.raycast(between([1e7, 2e7, -1e7], target)).point.asArray()).toEqual(
        target.map((value) => expect.closeTo(value, 4)),
    );

    const plain = await host.heightmap(grid(2049, 9, () => 5));
    expect(plain.raycast(between([-1000, 5.001, 0], [1000, 4.999, 0])).point.x).toBeCloseTo(0, 3);
    expect(plain.raycast(between([-1000, 5.001, 0], [1000, 5.001, 0]))).toBeNull();
    for (const direction of [Vector3.Zero(), new Vector3(NaN, -1, 0)])
        expect(plain.raycast(new Ray(new Vector3(0, 9, 0), direction))).toBeNull();
});

test("a hit names its soil, and the batch and ToRef forms give the same answers", async () => {
    const soils = ["low", "high"].map((name) => ({ name, albedo: Color3.Gray() }));
    const terrain = await host.heightmap(
        grid(65, 65, (u) => u),
        {},
        { soils, rules: [{ soil: "high", height: [32, 99] }] },
    );
    expect({ ...terrain.raycast(down(10, 0)) }).toMatchObject({ soil: "high", distance: 958 });
    const hit = new TerrainHit();
    expect([terrain.raycastToRef(down(-10, 0), hit), terrain.raycastToRef(down(99, 0), hit), hit.soil, hit.point.y]).toEqual([
        true,
        false,
        "low",
        22,
    ]);
    expect([...terrain.raycastManyToRef([down(0, 0), down(99, 0)], new Float64Array(2))]).toEqual([968, Infinity]);
    expect([...terrain.getHeightsAtCoordinatesToRef([0.5, 3, 99, 0], new Float32Array(2))]).toEqual([32.5, NaN]);
    expect(() => terrain.getHeightsAtCoordinatesToRef([0, 0, 1, 1], new Float32Array(1))).toThrow(/room for 1/);
});

test("on generated ground, rays and regions see only what is exact", async () => {
    const terrain = await host.procedural({ width: Infinity, height: (x) => x / 1000 });
    const region = { minX: -90010, minZ: 4990, maxX: -89990, maxZ: 5010 };
    expect(terrain.raycast(down(-90000, 5000))).toBeNull();
    expect(() => terrain.createRegionMesh(region)).toThrow(/not exact yet/);
    await Promise.all(
        [
            [-90000, 5000],
            [40000, 0],
        ].map(([x, z]) => terrain.addFocus(new Vector3(x, 0, z), 30).whenReadyAsync()),
    );
    expect(terrain.raycast(down(-90000, 5000)).point.y).toBeCloseTo(-90, 4);
    expect(terrain.raycast(between([0, 40, 0], [1, 40, 0])).point.x).toBeCloseTo(40000, 1);
    expect(terrain.raycast(down(0, 0))).toBeNull();
    expect(terrain.createRegionMesh(region).getTotalIndices()).toBe(20 * 20 * 6);
    expect(() => terrain.createRegionMesh({ minX: 0, minZ: 0, maxX: 1e5, maxZ: 1e5 })).toThrow(/limit/);
});

test("picks hit the exact ground whatever is drawn, and say that it was the terrain", async () => {
    const { scene } = host;
    host.look([40, 150, -60], [40, 0, 25]);
    const terrain = await host.heightmap(grid(513, 513, rough), {}, { pixelError: 500 });
    place(terrain);
    await host.settle(terrain);
    const pick = scene.pick(320, 180);
    const exact = terrain.raycast(scene.createPickingRay(320, 180, null, host.camera));
    expect([
        pick instanceof TerrainPickingInfo,
        pick.pickedMesh === terrain.groundMesh,
        pick.pickedMesh.parent === terrain,
    ]).toEqual([true, true, true]);
    expect(pick.distance).toBeCloseTo(exact.distance, 1);
    expect(pick.pickedPoint.y).toBeCloseTo(terrain.getHeightAtCoordinates(pick.pickedPoint.x, pick.pickedPoint.z), 3);
    expect(pick.getNormal(true).equals(pick.terrainHit.normal)).toBe(true);
    expect(pick.terrainHit.soil).toBe(terrain.getSoilAtCoordinates(pick.pickedPoint.x, pick.pickedPoint.z));

    // Behind the camera, and with a predicate that lets chunks through.
    expect(scene.multiPickWithRay(down(-40, -120), () => true).map(({ pickedMesh }) => pickedMesh)).toEqual([terrain.groundMesh]);
    expect(scene.geometries.every((geometry) => !geometry._positions)).toBe(true);
    expect(scene.pickWithRay(new Ray(new Vector3(40, 1000, 25), Vector3.Down(), 500)).hit).toBe(false);

    const box = CreateBox("box", { size: 10 }, scene);
    box.position.set(40, 300, 25);
    box.computeWorldMatrix(true);
    expect(scene.pickWithRay(down(40, 25)).pickedMesh).toBe(box);
    box.dispose();
    terrain.setEnabled(false);
    expect(scene.pickWithRay(down(40, 25)).hit).toBe(false);
});

test.each([false, true])(
    "moveWithCollisions lands on the ground and slides over it (right-handed: %s)",
    async (isRightHanded) => {
        host.scene.useRightHandedSystem = isRightHanded;
        const terrain = await host.heightmap(grid(257, 257, (u, v) => (u < 20 && v < 20 ? NaN : 3 * Math.sin(u / 20) + 20)));
        place(terrain);
        const box = CreateBox("box", {}, host.scene);
        const move = (x, y, z) => (box.computeWorldMatrix(true), box.moveWithCollisions(new Vector3(x, y, z)));
        const clearance = () => box.position.y - terrain.getHeightAtCoordinates(box.position.x, box.position.z);
        box.position.set(40, 10, 25);
        move(0, -30, 0);
        expect(clearance()).toBeLessThan(-10);

        terrain.checkCollisions = true;
        box.position.set(40, 10, 25);
        for (let step = 0; step < 200; step++) {
            move(0.2, -0.3, 0.1);
            if (step > 40) expect(clearance()).toBeCloseTo(1, 1);
        }
        expect(box.position.x).toBeGreaterThan(70);
        expect(box.collider.collidedMesh).toBe(terrain.groundMesh);
        box.position.set(0, 10, 0);
        box.computeWorldMatrix(true);
        box.moveWithCollisions(new Vector3(120, -20, 60), false);
        expect(clearance()).toBeCloseTo(1, 1);
    },
);

test("queries and picks follow a terrain that is moved between frames, however it is moved", async () => {
    host.scene.useRightHandedSystem = true;
    host.look([0, 50, -50], [0, 0, 0]);
    const terrain = await host.heightmap(grid(65, 65, () => 5));
    host.scene.render();
    const [a, b] = [new Vector3(10, 100, 0), new Vector3(0, 200, 3)];
    for (const position of [a, b, a]) {
        terrain.position = position;
        expect(host.scene.pickWithRay(down(1, 1)).pickedPoint.asArray()).toEqual([1, position.y + 5, 1]);
        expect(terrain.getHeightAtCoordinates(1, 1)).toBe(position.y + 5);
    }
    expect(terrain.createRegionMesh({ minX: 0, minZ: 0, maxX: 1, maxZ: 1 }).getVerticesData("normal")[1]).toBe(1);
});

test("a pick has the distance of the ray under a parent that shears, and tilted ground collides", async () => {
    const terrain = await host.heightmap(grid(65, 65, () => 5));
    terrain.parent = Object.assign(new TransformNode("level", host.scene), { scaling: new Vector3(3, 1, 1) });
    terrain.rotation.y = 0.8;
    expect(host.scene.pickWithRay(between([-12, 21, 0], [0, 5, 0])).distance).toBeCloseTo(20, 3);

    terrain.parent = null;
    terrain.rotation.x = Math.PI / 3;
    terrain.checkCollisions = true;
    const box = CreateBox("box", {}, host.scene);
    box.ellipsoid.setAll(1);
    box.position.y = 30;
    box.computeWorldMatrix(true);
    box.moveWithCollisions(new Vector3(0, -60, 0), false);
    expect(box.position.y).toBeCloseTo(12, 1);
});

test("what is no ray, hit or array is refused", async () => {
    const terrain = await host.heightmap(grid(9, 9, () => 5));
    for (const ask of [
        () => terrain.raycast(Vector3.Down()),
        () => terrain.raycastToRef(down(0, 0), {}),
        () => terrain.raycastManyToRef(down(0, 0).origin, new Float32Array(1)),
        () => terrain.getHeightsAtCoordinatesToRef([0, 0]),
    ])
        expect(ask).toThrow(TerrainError);
});
