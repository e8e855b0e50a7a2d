import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { expect, test } from "@jest/globals";
import type { RawMesh } from "../../src/core/mesh/meshData.js";
import { packArray, unpackArray } from "../../src/plugins/saving/format/packedArrays.js";
import { TerrainError, TerrainSystem } from "../../src/index.js";
import { CopiedMeshSource } from "../../src/sources/copiedMeshSource.js";
import { useNullScene } from "../support/nullScene.js";
import { farthest, leavesUnder, nodesUnder, openEdges, seeded, sheet, signal, trianglesOf } from "./hierarchySupport.js";

const host = useNullScene();
const at = (x, y, z) => ({ x, y, z });

const create = (meshes: RawMesh[], options = {}, origin?): Promise<any> =>
    TerrainSystem.CreateAsync(
        "mesh",
        { source: new CopiedMeshSource(meshes, { occlusion: false, ...options }, origin) },
        host.scene,
    );

/** 64 m wide, in cells of 1 m unless told otherwise. */
const ground = (height = (_x, _z) => 0, cells = 64) =>
    sheet(cells, (u, v) => [64 * u - 32, height(64 * u - 32, 64 * v - 32), 64 * v - 32]);
const hills = (x, z) => 2 * Math.sin(x / 7) * Math.cos(z / 5);

function cave() {
    const roof = sheet(16, (u, v) => [8 - 16 * u, 6, 16 * v - 8]);
    return [ground(), roof];
}

const groundOf = (terrain) => terrain._runtime.ground;
const treeOf = (terrain) => groundOf(terrain).chunks._tree;
const partsOf = (terrain, nodes = leavesUnder(treeOf(terrain).root)): Promise<any[]> =>
    Promise.all(nodes.map((node) => treeOf(terrain).loadAsync(node, signal)));
/** Every number of every leaf, in a form that is quick to compare. */
const fingerprintOf = async (terrain) =>
    (await partsOf(terrain)).map((part) =>
        Object.values<any>(part)
            .map((values) => Buffer.from(values.buffer).toString("base64"))
            .join(" "),
    );
const hitY = (terrain, from, direction) =>
    terrain.raycast(new Ray(Vector3.FromArray(from), Vector3.FromArray(direction))).point.y;

test("a cave's floor moves and its roof does not, and observers hear of it once", async () => {
    const terrain = await create(cave());
    const events: any[] = [];
    terrain.onGroundChangedObservable.add((event) => events.push([event, hitY(terrain, [0, 5, 0], [0, -1, 0])]));
    await terrain.sculptAsync({ mode: "raise", center: at(0, 0, 0), radius: 4, amount: 2 });
    expect(hitY(terrain, [0, 5, 0], [0, 1, 0])).toBe(6);
    expect(hitY(terrain, [4.9, 5, 0], [0, -1, 0])).toBe(0);
    expect(events).toHaveLength(1);
    const [[{ kind, boxes }, floor]] = events;
    expect([kind, floor]).toEqual(["shape", 2]);
    expect(boxes[0].minX).toBeLessThan(-4);
    expect(boxes[0].maxX).toBeLessThan(7);
    expect(groundOf(terrain).surface.floorNear(0, 0, 0)).toBe(2);
    await terrain.sculptAsync({ mode: "lower", center: at(0, 6, 0), radius: 3, amount: 1 });
    expect([hitY(terrain, [0, 3, 0], [0, 1, 0]), hitY(terrain, [0, 3, 0], [0, -1, 0])]).toEqual([5, 2]);
});

test("a brush far smaller than the triangles has its own shape, in world metres on a turned, scaled and distant mesh", async () => {
    const terrain = await create([ground(undefined, 8)], {}, [500_000, 100, 4_000_000]);
    terrain.scaling.set(2, 3, 2);
    terrain.rotation.y = Math.PI / 2;
    const { m } = terrain.computeWorldMatrix(true);
    const center = at(500_000 * m[0] + 4_000_000 * m[8] + 3.3, 300, 500_000 * m[2] + 4_000_000 * m[10] + 1.7);
    await terrain.sculptAsync({ mode: "raise", center, radius: 0.25, amount: 0.1 });
    const rises = [0, 0.15, 0.32].map((x) => terrain.getHeightAtCoordinates(center.x + x, center.z) - 300);
    [0.1, 0.05, 0].forEach((rise, index) => expect(rises[index]).toBeCloseTo(rise, 2));
});

test("pushing makes an overhang, flattening levels, smoothing evens, and restoring undoes them", async () => {
    const random = seeded(1);
    const terrain = await create([ground((x) => (x > 0 ? 2 * x : 0.4 * random()))]);
    const heightsAlong = (x) => Array.from({ length: 9 }, (_, z) => terrain.getHeightAtCoordinates(x, z - 4));
    const rangeAlong = (x) => Math.max(...heightsAlong(x)) - Math.min(...heightsAlong(x));
    const before = [heightsAlong(-20), heightsAlong(6)];
    await terrain.sculptAsync({ mode: "push", center: at(10, 20, 0), radius: 8, amount: 6, direction: at(-5, 0, 0) });
    expect(terrain.raycast(new Ray(new Vector3(6.2, 14, 0), Vector3.Up())).point.y).toBeGreaterThan(14);
    const roughness = rangeAlong(-20);
    await terrain.sculptAsync({ mode: "smooth", center: at(-20, 0, 0), radius: 10 });
    expect(rangeAlong(-20)).toBeLessThan(roughness / 2);
    await terrain.sculptAsync({ mode: "flatten", center: at(-20, 1, 0), radius: 12 });
    expect(heightsAlong(-20)).toEqual(new Array(9).fill(1));
    await terrain.sculptAsync({ mode: "restore", center: at(0, 0, 0), radius: 100, hardness: 1 });
    [heightsAlong(-20), heightsAlong(6)].flat().forEach((height, index) => expect(height).toBeCloseTo(before.flat()[index], 5));
    expect(terrain.serialize().terrain.edits).toEqual({});
});

test("erosion cuts a slope and slumps a cliff, within its ball, and leaves a roof alone", async () => {
    const roof = sheet(16, (u, v) => [8 - 16 * u, 7 + 6 * v, 16 * v - 8]);
    const terrain = await create([ground((x, z) => (z > 15 ? 8 * Math.min(Math.max(x, 0), 1) : 0.5 * x)), roof]);
    const heights = () => Array.from({ length: 11 }, (_, z) => hitY(terrain, [2, 5, z - 5], [0, -1, 0]));
    await terrain.erodeAsync({ center: at(0, 0, 0), radius: 14, thermal: 0 });
    expect(Math.min(...heights())).toBeLessThan(0.8);
    expect(Math.max(...heights()) - Math.min(...heights())).toBeGreaterThan(0.1);
    expect(hitY(terrain, [0, 5, 0], [0, 1, 0])).toBeCloseTo(10, 5);
    expect(terrain.getHeightAtCoordinates(15, 0)).toBe(7.5);
    await terrain.erodeAsync({ center: at(0.5, 4, 24), radius: 8, hydraulic: 0, thermal: 1 });
    expect(terrain.getHeightAtCoordinates(-0.3, 24)).toBeGreaterThan(0.3);
    expect(terrain.getHeightAtCoordinates(1.3, 24)).toBeLessThan(7.7);
});

test("erosion does not sink the top of a thin ledge through its underside", async () => {
    // A closed lens, 20 m wide and 1 m thick, that leans at 27°.
    const lens = sheet(48, (u, v) => {
        const x = 10 * Math.sin(Math.PI * v) * Math.cos(2 * Math.PI * u);
        return [x, 0.5 * x + 0.5 * Math.cos(Math.PI * v), -10 * Math.sin(Math.PI * v) * Math.sin(2 * Math.PI * u)];
    });
    const terrain = await create([lens]);
    await terrain.erodeAsync({ center: at(0, 0, 0), radius: 20, hydraulic: 4 });
    expect(terrain.getHeightAtCoordinates(4, 0)).toBeLessThan(2.4);
    const { surface } = groundOf(terrain);
    for (let x = -7; x <= 7; x++) for (const z of [-4, 0, 4]) expect(surface.floorNear(x, z, 0)).toBe(surface.heightAt(x, z));
});

test("every mix of levels stays closed and within its error, before the parents are simplified again and after", async () => {
    // Each quad has its own colour, so most positions have several vertices.
    const { positions, indices } = ground(hills, 100);
    const quilt: RawMesh = {
        name: "quilt",
        positions: new Float32Array(3 * indices.length).map((_, at) => positions[3 * indices[Math.floor(at / 3)] + (at % 3)]),
        indices: indices.map((_, at) => at),
        colors: new Uint8Array(4 * indices.length).map((_, at) => (Math.floor(at / 24) % 7 === 0 ? 100 : 200)),
        isDoubleSided: false,
    };
    const terrain = await create([quilt]);
    await terrain.sculptAsync({ mode: "raise", center: at(0, 0, 0), radius: 2, amount: 1 });
    await terrain.sculptAsync({ mode: "push", center: at(1, 0.5, 0), radius: 1, amount: 0.3, direction: at(1, 1, 0) });
    await terrain.sculptAsync({ mode: "smooth", center: at(0, 0, 3), radius: 3 });
    const { root } = treeOf(terrain);
    const [left, right] = root.children;
    const inspectAsync = async () => {
        const cuts = [[root], [left, right], [left, ...right.children], [...left.children, right], leavesUnder(root)];
        const parts = await Promise.all(cuts.map((cut) => partsOf(terrain, cut)));
        const errors = cuts.map((cut) => Math.max(...cut.map(({ error }) => error)));
        const isOnRim = ([x, , z]) => Math.max(Math.abs(x), Math.abs(z)) === 32;
        for (const cut of parts) expect(openEdges(cut).filter((edge) => !edge.every(isOnRim))).toEqual([]);
        const near = (cut, reach) => trianglesOf(cut).filter(([[x, , z]]) => Math.hypot(x, z) < reach);
        for (const level of [0, 1])
            expect(farthest(near(parts[4], 4), near(parts[level], 20), 2, 2, 1000)).toBeLessThan(1.2 * errors[level]);
        expect(new Set(parts[4].flatMap(({ colors }) => [...colors]))).toEqual(new Set([100, 200]));
    };
    await inspectAsync();
    await terrain.whenSettledAsync();
    expect(root.error).toBeLessThan(0.3);
    await inspectAsync();
    await terrain.sculptAsync({ mode: "lower", center: at(0, 0, -1), radius: 0.7, amount: 0.3 });
    await inspectAsync();
}, 60_000);

test("undo, redo and clearing are exact, and a save or a clone has the same triangles", async () => {
    const terrain = await create([ground(hills, 70)]);
    const states = [await fingerprintOf(terrain)];
    const bounds = { ...treeOf(terrain).root.bounds };
    const steps = [
        () => terrain.sculptAsync({ mode: "raise", center: at(0, 0, 0), radius: 3, amount: 30 }),
        async () => {
            terrain.beginStroke();
            for (const x of [10, 11, 12]) await terrain.sculptAsync({ mode: "lower", center: at(x, 1, 0), radius: 2 });
            terrain.endStroke();
        },
        () => terrain.clearEditsAsync(),
        () => terrain.erodeAsync({ center: at(0, 0, 8), radius: 5 }),
    ];
    for (const step of steps) {
        await step();
        states.push(await fingerprintOf(terrain));
    }
    expect(new Set(states.map(String)).size).toBe(4);
    expect(String(states[3]) === String(states[0])).toBe(true);
    const expectState = async (other, index) => expect(String(await fingerprintOf(other)) === String(states[index])).toBe(true);
    for (const index of [3, 2, 1, 0]) {
        await terrain.undoAsync();
        await expectState(terrain, index);
    }
    expect({ ...treeOf(terrain).root.bounds }).toEqual(bounds);
    expect(terrain.serialize().terrain.edits).toEqual({});
    for (const index of [1, 2]) {
        await terrain.redoAsync();
        await expectState(terrain, index);
    }
    const save = terrain.serialize();
    expect(JSON.stringify(save.terrain.edits).length).toBeLessThan(20_000);
    const opened: any = await TerrainSystem.ParseAsync(JSON.stringify(save), host.scene);
    const clone = terrain.clone("clone");
    await clone.whenLoadedAsync();
    for (const copy of [opened, clone]) {
        await expectState(copy, 2);
        expect(copy.getHeightAtCoordinates(0, 0)).toBeCloseTo(30, 1);
        expect(copy.canUndo).toBe(false);
    }
    await opened.whenSettledAsync();
    expect(opened.serialize().terrain.edits).toEqual(save.terrain.edits);
    const region = terrain.createRegionMesh({ minX: -5, minZ: -5, maxX: 5, maxZ: 5 });
    expect(region.getBoundingInfo().boundingBox.extendSize.y).toBeGreaterThan(15);
}, 60_000);

test("only the chunks that a dab touches are built again, and ground that leaves the grid is still drawn", async () => {
    const terrain = await create([ground(hills, 128)]);
    terrain.pixelError = 0.5;
    host.look([0, 8, 0], [10, 0, 10]);
    await host.settle(terrain);
    const drawn = () => terrain._runtime.renderer.tree.selection.chosen.toArray().map((node) => node.chunk.data);
    const top = () =>
        Math.max(
            ...drawn().map(
                ({ vertices, origin, span }) =>
                    origin[1] + (span[1] * vertices.filter((_, at) => at % 4 === 1).reduce((a, b) => Math.max(a, b))) / 65535,
            ),
        );
    const before = drawn();
    await terrain.sculptAsync({ mode: "raise", center: at(11, 2, 0), radius: 2, amount: 3 });
    await host.settle(terrain);
    expect(before.length).toBeGreaterThan(3);
    expect(drawn().filter((data) => !before.includes(data)).length).toBeLessThanOrEqual(2);
    expect(top()).toBeCloseTo(5, 1);
    await terrain.sculptAsync({ mode: "raise", center: at(11, 5, 0), radius: 1, amount: 200 });
    await host.settle(terrain);
    expect(top()).toBeCloseTo(205, 1);
    expect(new Set(drawn().map(({ origin }) => String(origin))).size).toBe(1);
}, 60_000);

test("a pit gets its occlusion when the brush pauses, and undoing gives the old one back", async () => {
    const terrain = await create([ground()], { occlusion: true });
    const before = await fingerprintOf(terrain);
    await terrain.sculptAsync({ mode: "lower", center: at(0, 0, 0), radius: 5, amount: 8 });
    await terrain.whenSettledAsync();
    const shares = (await partsOf(terrain)).flatMap(({ positions, sky }) =>
        [...sky].filter((_, at) => at % 4 === 3 && positions[3 * (at >> 2) + 1] < -7.9),
    );
    expect(Math.max(...shares)).toBeLessThan(60);
    await terrain.undoAsync();
    await terrain.whenSettledAsync();
    expect(String(await fingerprintOf(terrain)) === String(before)).toBe(true);
}, 60_000);

test("a mesh can be sculpted while its levels are still being built", async () => {
    const terrain = await create([ground(hills, 128)], { occlusion: true });
    await terrain.sculptAsync({ mode: "raise", center: at(0, 0, 0), radius: 1, amount: 4 });
    expect(terrain.getHeightAtCoordinates(0, 0)).toBeCloseTo(4, 5);
    await terrain.whenSettledAsync();
    const { root } = treeOf(terrain);
    for (const { positions, sky } of await partsOf(terrain, nodesUnder(root))) expect(sky.length / 4).toBe(positions.length / 3);
    const [{ positions }] = await partsOf(terrain, [root]);
    expect(Math.max(...positions.filter((_, at) => at % 3 === 1))).toBeGreaterThan(3.8);
}, 60_000);

test("bad brushes are refused and change nothing, and one that moves nothing adds no undo step", async () => {
    const terrain = await create([ground()]);
    const before = await fingerprintOf(terrain);
    const brush = { mode: "raise", center: at(0, 0, 0), radius: 4 };
    const mistakes: [object, RegExp][] = [
        [{ center: at(NaN, 0, 0) }, /center must be/],
        [{ radius: Infinity }, /radius must be/],
        [{ radius: 1e-6 }, /too small for this mesh/],
        [{ amount: 1e8 }, /amount must be/],
        [{ mode: "push" }, /direction must be/],
        [{ mode: "push", direction: at(0, 0, 0) }, /direction must have/],
        [{ direction: at(1, 0, 0) }, /Only the mode "push"/],
        [{ mode: "hole" }, /no "hole" brush/],
        [{ mode: "flatten", center: at(0, 2e7, 0), radius: 1e9 }, /beyond 10,000 km/],
    ];
    for (const [mistake, message] of mistakes) {
        const error = await terrain.sculptAsync({ ...brush, ...mistake }).catch((reason) => reason);
        expect(error).toBeInstanceOf(TerrainError);
        expect(error.message).toMatch(message);
    }
    await expect(terrain.erodeAsync({ center: brush.center, radius: 4, thermal: 2 })).rejects.toThrow(/"thermal" must be/);
    await expect(terrain.flattenPathAsync({ points: [at(0, 0, 0), at(9, 0, 0)], width: 2 })).rejects.toThrow(/Only heightmaps/);
    for (const idle of [{ amount: 0 }, { mode: "smooth" }, { mode: "flatten" }, { mode: "restore" }, { center: at(0, 9, 0) }])
        await terrain.sculptAsync({ ...brush, ...idle });
    expect(terrain.canUndo).toBe(false);
    expect(String(await fingerprintOf(terrain)) === String(before)).toBe(true);

    await terrain.sculptAsync({ ...brush, amount: 1e4, hardness: 1 });
    let error;
    let spike;
    for (let y = 1; !error && y < 200; y += 8) {
        spike = await fingerprintOf(terrain);
        error = await terrain.sculptAsync({ ...brush, center: at(4, y, 0), hardness: 1 }).catch((reason) => reason);
    }
    expect(error.message).toMatch(/too many triangles/);
    expect(String(await fingerprintOf(terrain)) === String(spike)).toBe(true);

    const plain = await host.heightmap({ heights: new Float32Array(9), columns: 3, rows: 3 }, { width: 8 });
    await expect(plain.sculptAsync({ ...brush, mode: "push", direction: at(1, 0, 0) })).rejects.toThrow(/cannot be pushed/);
}, 60_000);

test("damaged sculpting in a save is refused with a clear error", async () => {
    const terrain = await create([ground(undefined, 32)]);
    await terrain.sculptAsync({ mode: "raise", center: at(0, 0, 0), radius: 2 });
    const save = terrain.serialize();
    const { surface } = save.terrain.edits;
    // Saves refer to the welded vertices by number. If this changes, the sculpting that users have saved no longer opens.
    expect(surface.checksum).toBe(2562258770);
    const spoilt = (name, change) => ({ ...surface, [name]: packArray(change(unpackArray(surface[name], { bytes: 1e9 }))) });
    const openAsync = (other) =>
        TerrainSystem.ParseAsync({ ...save, terrain: { ...save.terrain, edits: { surface: other } } }, host.scene);
    for (const damaged of [
        null,
        { ...surface, ids: [1] },
        spoilt("splits", (ends) => ends.fill(1e6, 0, 1)),
        spoilt("splits", (ends) => ends.fill(0, 0, 1)),
        spoilt("splits", (ends) => ends.subarray(1)),
        spoilt("ids", (ids) => ids.reverse()),
        spoilt("positions", (positions) => positions.fill(NaN, 0, 1)),
    ])
        await expect(openAsync(damaged)).rejects.toThrow("The save is damaged: its sculpted vertices are not valid.");
    await expect(openAsync({ ...surface, checksum: 1 })).rejects.toThrow(/made on other vertices/);
}, 60_000);
