import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, test } from "@jest/globals";
import { forEachCandidate } from "../../src/core/scatter/candidates.js";
import { placeOnHeightfield } from "../../src/core/heightfield/placeOnHeightfield.js";
import { endlessLattice } from "../../src/core/heightfield/lattice.js";
import { TerrainError } from "../../src/index.js";
import { planLayer } from "../../src/plugins/scatter/scatterOptions.js";
import { useNullScene } from "../support/nullScene.js";
import { grid, rough } from "../support/terrains.js";
import { crate, findAt, ORIGIN } from "./support.js";

const host = useNullScene();
const SOILS = {
    soils: ["loam", "scree", "moss"].map((name) => ({ name, albedo: Color3.Gray() })),
    rules: [
        { soil: "scree", slope: [22, 90], ragged: 2 },
        { soil: "moss", curvature: [0.01, Infinity] },
    ],
};
const scatter = (terrain, options) => terrain.addScatter({ mesh: crate(host.scene), range: 50, seed: 1, ...options });
const places = (objects) => objects.map(({ position }) => position.asArray());

describe("candidates", () => {
    const list = (area, tier, isTop) => {
        const found = [];
        const rule: any = { key: 5, density: 0.7 };
        forEachCandidate({ rule, area, tier, isTop }, ({ x, z, rank }) => found.push({ x, z, rank }));
        return found;
    };
    const sorted = (found) => found.toSorted((a, b) => a.x - b.x || a.z - b.z);
    const whole = list({ x: -60, z: -60, width: 120, depth: 120 }, 0, true);

    test.each([7.5, 24, 120])("the tiers, in tiles of %d m, are the whole set once over", (side) => {
        const pieces = [];
        for (let tier = 0; tier <= 3; tier++) {
            for (let x = -60; x < 60; x += side) {
                for (let z = -60; z < 60; z += side) pieces.push(...list({ x, z, width: side, depth: side }, tier, tier === 3));
            }
        }
        expect(sorted(pieces)).toEqual(sorted(whole));
    });

    test("the density is the one asked for, and ranks are evenly spread", () => {
        expect(whole.length / 120 ** 2).toBeCloseTo(0.7, 2);
        for (const share of [0.03, 0.2, 0.6]) {
            expect(whole.filter(({ rank }) => rank < share).length / whole.length / share).toBeCloseTo(1, 1);
        }
    });
});

const hills = (x, z) =>
    Math.hypot(x - 20, z) < 15 ? NaN : 12 * Math.sin(x / 17) * Math.cos(z / 23) + Math.sin(x / 2.3 + z / 3.1);

describe.each<[string, () => Promise<any>, number]>([
    [
        "a heightmap",
        () =>
            host.heightmap(
                grid(601, 401, (u, v) => hills((u - 300) / 2, (v - 200) / 2)),
                { width: 300 },
                SOILS,
            ),
        0,
    ],
    ["a finite generated world", () => host.procedural({ height: hills, width: 150, cellSize: 1.3 }, SOILS), 0],
    ["an endless world, far out", () => host.procedural({ height: hills, width: Infinity, viewDistance: 300 }, SOILS), -9000],
    [
        "an eroded world",
        () =>
            host.procedural({ width: 600, cellSize: 4, erosion: true }, { ...SOILS, rules: [{ soil: "scree", flow: [0.2, 1] }] }),
        0,
    ],
])("on %s", (_, create, x) => {
    // Generated ground is sampled in one way under sparse objects and in another under dense ones.
    test.each([0.02, 0.2])("objects at a density of %d are just those that the queries put on their soil", async (density) => {
        const terrain = await create();
        await terrain.addFocus(new Vector3(x, 0, 0), 130).whenReadyAsync();
        const ask = (options) => scatter(terrain, { density, ...options }).getObjectsAsync({ x, z: 0 }, 110);
        const [all, onScree] = await Promise.all([ask({}), ask({ soils: ["scree"] })]);
        const errors = all.map(({ position }) => Math.abs(terrain.getHeightAtCoordinates(position.x, position.z) - position.y));
        expect(Math.max(...errors)).toBeLessThan(0.002);
        const expected = all.filter(({ position }) => terrain.getSoilAtCoordinates(position.x, position.z) === "scree");
        expect(expected.length).toBeGreaterThan(10);
        expect(expected.length).toBeLessThan(0.95 * all.length);
        expect(places(onScree)).toEqual(places(expected));
    });
});

test("slope and height choose as the queries do, and a blend thins out beyond them", async () => {
    const terrain = await host.heightmap(grid(257, 257, rough));
    const ask = (options) => scatter(terrain, { density: 0.2, ...options }).getObjectsAsync(ORIGIN, 120);
    const all = await ask({});
    const slopeAt = ({ x, z }) => (Math.acos(terrain.getNormalAtCoordinates(x, z).y) * 180) / Math.PI;
    const middle = all.map(({ position }) => position.y).sort((a, b) => a - b)[all.length >> 1] + 1e-3;
    const expected = all.filter(({ position }) => slopeAt(position) >= 10 && slopeAt(position) <= 25 && position.y <= middle);
    expect(expected.length).toBeGreaterThan(300);
    expect(places(await ask({ slope: [10, 25], height: [-Infinity, middle] }))).toEqual(places(expected));

    const blended = await ask({ height: [-Infinity, middle], blend: { height: 9 } });
    const count = (objects, from) => objects.filter(({ position: { y } }) => y > middle + from && y <= middle + from + 3).length;
    const shares = [-3, 0, 3, 6, 9].map((from) => count(blended, from) / count(all, from));
    [1, 0.91, 0.5, 0.09, 0].forEach((share, index) => expect(Math.abs(shares[index] - share)).toBeLessThan(0.07));
});

test("clumps leave clearings, which a second layer can fill", async () => {
    const terrain = await host.heightmap(grid(257, 257, () => 0));
    const ask = (clumps) => scatter(terrain, { density: 0.1, clumps }).getObjectsAsync(ORIGIN, 120);
    const all = await ask(undefined);
    const [woods, glades] = [await ask({ size: 40, blend: 0 }), await ask({ size: 40, blend: 0, noise: [0, 0.5] })];
    expect(woods.length + glades.length).toBe(all.length);
    expect(Math.min(woods.length, glades.length)).toBeGreaterThan(0.25 * all.length);
    const sample = woods.filter((_, index) => index % 10 === 0);
    const onEdge = sample.filter((tree) => glades.some(({ position }) => Vector3.Distance(position, tree.position) < 4));
    expect(onEdge.length / sample.length).toBeLessThan(0.3);
});

test("scale, yaw and tilt keep to their ranges", async () => {
    const terrain = await host.heightmap(grid(65, 65, (u, v) => 0.5 * u + 0.2 * v));
    const normal = terrain.getNormalAtCoordinates(0, 0);
    const ask = (options) => scatter(terrain, { density: 0.2, ...options }).getObjectsAsync(ORIGIN, 30);
    const extremes = (values) => [Math.min(...values), Math.max(...values)].map((value) => Number(value.toFixed(1)));
    const upright = await ask({ scale: [2, 3], yaw: [10, 12] });
    expect(extremes(upright.map(({ scaling }) => scaling.y))).toEqual([2, 3]);
    expect(extremes(upright.map(({ rotation }) => (rotation.toEulerAngles().y * 180) / Math.PI))).toEqual([10, 12]);
    for (const tilt of [0, 0.5, 1]) {
        const up = Vector3.Zero();
        Vector3.SlerpToRef(Vector3.Up(), normal, tilt, up);
        const errors = (await ask({ tilt })).map(({ rotation }) =>
            Vector3.Distance(Vector3.Up().applyRotationQuaternion(rotation), up),
        );
        expect(Math.max(...errors)).toBeLessThan(1e-3);
    }
});

test("a seed gives the same objects on every run, and layers without one differ", async () => {
    const terrain = await host.heightmap(grid(65, 65, () => 0));
    const ask = (options) => scatter(terrain, { density: 0.1, ...options }).getObjectsAsync(ORIGIN, 30);
    const first = await ask({ seed: 7 });
    expect(places(first.slice(0, 2)).map((place) => place.map((value) => value.toFixed(3)).join())).toEqual([
        "0.349,0.000,-1.437",
        "1.641,0.000,0.874",
    ]);
    expect(places(await ask({ seed: 7, range: 900, thinFrom: 3 }))).toEqual(places(first));
    const [second, third] = [await ask({ seed: undefined }), await ask({ seed: undefined })];
    expect(second.filter(({ position }) => findAt(third, position) ?? findAt(first, position))).toEqual([]);
});

test("objects follow a moved, turned and stretched terrain", async () => {
    const terrain = await host.heightmap(grid(65, 65, rough));
    const layer = scatter(terrain, { density: 0.1 });
    const before = await layer.getObjectsAsync(ORIGIN, 1e6);
    terrain.position.set(500, -20, 300);
    terrain.rotation.y = 1;
    terrain.scaling.set(2, 3, 0.5);
    const after = await layer.getObjectsAsync({ x: 500, z: 300 }, 80);
    expect(after.length).toBe(before.length);
    expect(after.length / 64 ** 2).toBeCloseTo(0.1, 2);
    for (const { position } of after) expect(terrain.getHeightAtCoordinates(position.x, position.z)).toBeCloseTo(position.y, 2);
});

test("sparse objects on generated ground ask for few of its samples", () => {
    const { rule } = planLayer({ mesh: [], density: 0.02, soils: ["loam"] }, ["loam"], undefined, 0);
    const area = { x: 0, z: 0, width: 400, depth: 400 };
    const job = { request: { rule, area, tier: 1, isTop: true }, part: area, lattice: endlessLattice(1), cellsPerTexel: 1 };
    let samples = 0;
    const records = placeOnHeightfield({ ...job, plan: { looks: [], rules: [], maps: [] } }, () => (samples++, 0));
    expect(records.length).toBeGreaterThan(0);
    expect(samples).toBeLessThan(0.5 * 400 ** 2);
});

test.each([
    [257, 33],
    [33, 257],
])("objects reach both ends of a map of %d × %d samples", async (columns, rows) => {
    const terrain = await host.heightmap(grid(columns, rows, rough), {}, SOILS);
    const layer = scatter(terrain, { density: 0.2 });
    for (const end of [-120, 120]) {
        const objects = await layer.getObjectsAsync(columns > rows ? { x: end, z: 0 } : { x: 0, z: end }, 8);
        expect(objects.length).toBeGreaterThan(20);
        for (const { position } of objects)
            expect(position.y).toBeCloseTo(terrain.getHeightAtCoordinates(position.x, position.z));
    }
});

test("a query fills its disc under a parent that shears, and fails with a TerrainError", async () => {
    const height = (x) => (x > 9e4 ? JSON.parse("{") : 0);
    const terrain = await host.procedural({ height, width: Infinity, viewDistance: 100 }, SOILS);
    const layer = scatter(terrain, { density: 1 });
    await expect(layer.getObjectsAsync({ x: 1e5, z: 0 }, 5)).rejects.toBeInstanceOf(TerrainError);
    terrain.parent = Object.assign(crate(host.scene), { scaling: new Vector3(3, 1, 1) });
    terrain.rotation.y = 0.8;
    const near = (await layer.getObjectsAsync(ORIGIN, 40)).filter(({ position }) => Math.hypot(position.x, position.z) <= 10);
    expect((await layer.getObjectsAsync(ORIGIN, 10)).length).toBe(near.length);
});
