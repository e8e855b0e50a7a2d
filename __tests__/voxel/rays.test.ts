import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { expect, test } from "@jest/globals";
import { useNullScene } from "../support/nullScene.js";
import { hash } from "../support/terrains.js";
import { createWorld, GOLD, STONE, TURF } from "./support.js";

const host = useNullScene();
const rubble = (x, y, z) => (y < -6 ? 1 : y < 6 && (((x * 73) ^ (y * 151) ^ (z * 199)) >> 3) % 5 === 0 ? 2 : 0);
const cast = (terrain, from, along, length?) =>
    terrain.raycast(new Ray(Vector3.FromArray(from), Vector3.FromArray(along), length));

/** The reference: tries every plane between blocks, and keeps the nearest that has solid on just one side. */
function bruteForce(origin, direction, length) {
    let best;
    for (let axis = 0; axis < 3; axis++) {
        for (let plane = Math.floor(origin[axis] - length); plane <= origin[axis] + length && direction[axis] !== 0; plane++) {
            const distance = (plane - origin[axis]) / direction[axis];
            if (distance < 0 || distance > (best?.distance ?? length) || (axis === 1 && plane <= -16)) continue;
            const [under, over] = [plane - 1, plane].map((place) => {
                const [x, y, z] = origin.map((start, each) =>
                    each === axis ? place : Math.floor(start + distance * direction[each]),
                );
                return y >= -16 && rubble(x, y, z) !== 0;
            });
            if (under !== over) best = { distance, normal: [0, 1, 2].map((each) => (each !== axis ? 0 : under ? 1 : -1)) };
        }
    }
    return best;
}

/** Some start on a face or in the ground, and some run along an axis or a plane, with zeros of both signs. */
function rayAt(index, [x, z]) {
    const origin = [x, 0, z].map((middle, axis) => middle + 24 * hash(index, axis) - 12);
    const direction = [3, 4, 5].map((key) => 2 * hash(index, key) - 1);
    const axis = index % 3;
    if (index % 4 === 0) origin[axis] = Math.round(origin[axis]);
    if (index % 5 < 2) direction[(axis + 1) % 3] = index & 1 ? 0 : -0;
    if (index % 5 === 0) direction[(axis + 2) % 3] = index & 2 ? 0 : -0;
    return [origin, direction.map((part) => part / Math.hypot(...direction))];
}

test.each([
    ["round the origin", [0, 0], () => {}],
    ["far from the origin", [-3_000_016, 5_000_000], () => {}],
    [
        "on a terrain that is moved, turned and scaled",
        [-40, -70],
        (terrain) => (terrain.position.set(9, -40, 5), terrain.scaling.set(1.5, 2, 0.75), (terrain.rotation.y = 2.2)),
    ],
])("rays agree with brute force %s", async (_, centre, place) => {
    const { terrain, focusOn } = await createWorld(host.scene, { generate: rubble });
    place(terrain);
    const world = terrain.computeWorldMatrix(true);
    const isMoved = !world.isIdentity();
    const middle = Vector3.TransformCoordinates(new Vector3(centre[0], 0, centre[1]), world);
    await focusOn(middle.x, middle.z, isMoved ? 60 : 40);
    const [wrong, hits] = [[], new Set()];
    for (let index = 0; index < 3000; index++) {
        // Rounding decides which side of a face a transformed origin is on.
        if (isMoved && index % 4 === 0) continue;
        const [origin, direction] = rayAt(index, centre);
        const along = isMoved ? Vector3.TransformNormal(Vector3.FromArray(direction), world) : Vector3.FromArray(direction);
        const from = Vector3.TransformCoordinates(Vector3.FromArray(origin), world);
        const hit = cast(terrain, from.asArray(), along.asArray(), 14 * along.length());
        const expected = bruteForce(origin, direction, 14);
        const normal = expected && Vector3.TransformNormal(Vector3.FromArray(expected.normal), world).normalize();
        const isRight = expected
            ? hit && Math.abs(hit.distance / along.length() - expected.distance) < 1e-3 && hit.normal.equalsWithEpsilon(normal)
            : hit === null;
        if (!isRight) wrong.push({ origin, direction, expected, hit });
        hits.add(expected?.normal.join());
    }
    expect(wrong.slice(0, 3)).toEqual([]);
    expect(hits.size).toBe(7);
});

test("a ray that dives through a preview finds no underside in the exact ground beyond", async () => {
    const { terrain, focusOn } = await createWorld(host.scene);
    await focusOn(0, 0);
    expect(cast(terrain, [-100.5, 5, 0.5], [100, -21, 0])).toBeNull();
    expect(cast(terrain, [0.5, -100, 0.5], [0, 1, 0]).point.y).toBe(0);
    expect(cast(terrain, [0.5, 5, 0.5], [1, 0, 0])).toBeNull();
});

test("a block has a soil for its top, its sides and its bottom", async () => {
    const { source, terrain, focusOn } = await createWorld(host.scene);
    await focusOn(0, 0);
    await source.setBlockAsync(-3, 5, -3, TURF);
    const soilsFrom = (point) =>
        [0, 1, 2].flatMap((axis) =>
            [-1, 1].map((sign) => {
                const away = [0, 0, 0].with(axis, sign);
                return cast(
                    terrain,
                    point.map((value, each) => value + 3 * away[each]),
                    away.map((part) => -part),
                ).soil;
            }),
        );
    expect(soilsFrom([-2.5, 5.5, -2.5])).toEqual(["dirt", "dirt", "clay", "grass", "dirt", "dirt"]);
    // Whole coordinates run along the block's least edges.
    expect(soilsFrom([-3, 5.5, -3])).toEqual(["dirt", "dirt", "clay", "grass", "dirt", "dirt"]);
    await source.setBlocksAsync([STONE, GOLD].map((id, x) => ({ x, y: 0, z: 0, id })));
    expect([0.99, 1, 2].map((x) => terrain.getSoilAtCoordinates(x, 0.5))).toEqual(["rock", "gold", "grass"]);
    expect(terrain.getNormalAtCoordinates(1, 0.5).asArray()).toEqual([0, 1, 0]);
});

test("a ray from too far away to count blocks ends, and misses", async () => {
    const { terrain } = await createWorld(host.scene, { generate: rubble });
    await terrain.addFocus(Vector3.Zero(), 8).whenReadyAsync();
    expect(cast(terrain, [0.5, 1e12, 0.5], [0, -1, 0])).not.toBeNull();
    for (const y of [1e17, Number.MAX_VALUE]) expect(cast(terrain, [0.5, y, 0.5], [0, -1, 0])).toBeNull();
});
