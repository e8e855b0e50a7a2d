// Rivers and lakes, through the public calls.
import { expect, test } from "@jest/globals";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { TerrainSystem } from "../../src/index.js";
import { useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";
import { bodiesOf } from "../water/bodies.js";

const host = useNullScene();
const soils = ["grass", "gravel"].map((name) => ({ name, albedo: Color3.Gray() }));
const line = (...places) => places.map(([x, z, y]) => (y === undefined ? { x, z } : { x, y, z }));
const bowl = (x, z, radius, depth) => -depth * Math.max(1 - (x * x + z * z) / radius ** 2, 0) ** 2;
const bumps = (x, z) => 0.8 * Math.sin(x / 11) * Math.cos(z / 7);

/** Ground that is 128 cells wide, whose heights are given by world x and z. */
function open(height, cell = 2) {
    const heights = grid(129, 129, (column, row) => height((column - 64) * cell, (64 - row) * cell));
    return host.heightmap(heights, { width: 128 * cell }, { soils });
}

/** Walks down a river. Returns the worst rise of its water, and its least depth. */
function walk(terrain, river, steps = 800) {
    const waters = Array.from({ length: steps + 1 }, (_, step) => {
        const { x, z } = river.getPointAt(step / steps);
        return terrain.getWaterAtCoordinates(x, z) ?? { level: NaN, depth: 0 };
    });
    const rise = Math.max(...waters.slice(1).map(({ level }, step) => level - waters[step].level));
    const drop = Math.max(...waters.slice(1).map(({ level }, step) => waters[step].level - level));
    return { waters, rise, drop, leastDepth: Math.min(...waters.map(({ depth }) => depth)) };
}

/** The greatest depth of water that has dry ground right beside it. Where the banks hold the water, it is next to nothing. */
function deepestEdge(terrain, half = 120, step = 1.37) {
    let deepest = 0;
    for (let z = -half; z < half; z += step) {
        for (let x = -half; x < half; x += step) {
            if (!terrain.getWaterAtCoordinates(x, z)) continue;
            for (const [stepX, stepZ] of [
                [step, 0],
                [-step, 0],
                [0, step],
                [0, -step],
            ]) {
                const at = (share) => terrain.getWaterAtCoordinates(x + share * stepX, z + share * stepZ);
                if (at(1)) continue;
                let wet = 0;
                for (let part = 0.5; part > 0.001; part /= 2) if (at(wet + part)) wet += part;
                deepest = Math.max(deepest, at(wet).depth);
            }
        }
    }
    return deepest;
}

test.each([
    ["bumpy ground", 2, 10, (x, z) => 30 - 0.05 * x + bumps(x, z)],
    ["a side slope", 2, 8, (x, z) => 80 - 0.03 * x + 0.4 * z],
    ["a cliff", 2, 8, (x, z) => 40 - 0.02 * x - 10 * Math.tanh(x / 3) + bumps(x, z)],
    ["cells wider than itself", 8, 2, (x, z) => 200 - 0.08 * x + 0.2 * z - 10 * Math.tanh(x / 12) + bumps(x, z)],
])("a river over %s never rises, never runs dry, and is held by its banks", async (_name, cell, width, height) => {
    const terrain = await open(height, cell);
    const points = line([-50, 5], [-20, -6], [5, 4], [25, 0], [50, -8]).map(({ x, z }) => ({ x: x * cell, z: z * cell }));
    const river = await terrain.addFeatureAsync({ kind: "river", points, width, depth: 1 });
    const { waters, rise, leastDepth } = walk(terrain, river);
    expect(rise).toBeLessThan(1e-6);
    expect(leastDepth).toBeGreaterThan(0.25);
    expect(waters[200].depth).toBeGreaterThan(0.8);
    expect(waters[200].depth).toBeLessThan(1.4);
    expect(waters[200].flow.x).toBeGreaterThan(0.4);
    expect(deepestEdge(terrain, 60 * cell, 0.7 * cell)).toBeLessThan(0.02);
    expect(river.warnings.some((warning) => /widened to 17.0 m/.test(warning))).toBe(cell === 8);

    const { x, z } = river.getPointAt(0.25);
    await river.removeAsync();
    expect(terrain.getWaterAtCoordinates(x, z)).toBeUndefined();
});

test("pinned points hold the level, with levees where the ground is lower", async () => {
    const terrain = await open((x) => 20 - 0.02 * x);
    const river = await terrain.addFeatureAsync({ kind: "river", points: line([-90, 0, 25], [0, 20, 23], [90, 0]) });
    expect(terrain.getWaterAtCoordinates(0, 20).level).toBeCloseTo(23, 6);
    expect(walk(terrain, river).rise).toBeLessThan(1e-6);
    expect(deepestEdge(terrain)).toBeLessThan(0.03);
    expect(river.warnings).toEqual([expect.stringMatching(/levees 3\.\d m high/)]);

    await river.updateAsync({ points: line([-90, 0, 21], [0, 20, 22], [90, 0]) });
    expect(walk(terrain, river).rise).toBeLessThan(1e-6);
    expect(river.warnings).toContainEqual(expect.stringMatching(/y of points\[1\]/));
});

test("a mouth that is pinned at the sea's level stays open to the sea", async () => {
    const terrain = await open((x) => -0.05 * x);
    const river = await terrain.addFeatureAsync({ kind: "river", points: line([-100, 0], [80, 0, 0]) });
    await terrain.addWaterAsync();
    expect(river.warnings).toEqual([]);
    expect(walk(terrain, river).rise).toBeLessThan(1e-6);
    for (let z = -20; z <= 20; z++) expect(terrain.getWaterAtCoordinates(40, z).depth).toBeGreaterThan(1.99);
});

test("warnings name a reversed river, a pit and a hole", async () => {
    const terrain = await open((x, z) => (Math.hypot(x, z - 80) < 9 ? NaN : 30 - 0.03 * x + bowl(x + 40, z, 30, 12)));
    const river = await terrain.addFeatureAsync({ kind: "river", points: line([100, -80], [-100, -80]) });
    expect(river.warnings).toEqual([expect.stringMatching(/uphill.* 6\.0 m .*reversed/)]);
    expect(walk(terrain, river).rise).toBeLessThan(1e-6);
    await river.updateAsync({ points: line([-100, 0], [100, 0]) });
    expect(river.warnings).toEqual([expect.stringMatching(/cuts 1\d\.\d m deep.*lake/)]);
    await terrain.addFeatureAsync({ kind: "lake", center: { x: -40, z: 0 } });
    expect(river.warnings).toEqual([]);

    await river.updateAsync({ points: line([-200, 80], [200, 80]) });
    expect(river.warnings).toEqual([expect.stringMatching(/hole/)]);
    expect([0, 140].map((x) => terrain.getWaterAtCoordinates(x, 80))).toEqual([undefined, undefined]);
    expect(terrain.getWaterAtCoordinates(-127, 80).depth).toBeGreaterThan(1);
});

test("a river runs through a lake, takes a tributary and meets the sea, in any order of calls", async () => {
    const height = (x, z) => 5 - 0.06 * x + 0.03 * Math.abs(z) + bowl(x + 45, z, 40, 9) + 0.3 * bumps(x, z);
    const all = [
        { kind: "lake", center: { x: -45, z: 0 } },
        { kind: "river", points: line([-120, 30], [-50, 0], [10, 12], [60, -4], [115, 0]) },
        { kind: "river", points: line([-10, -100], [20, -50], [42, 0]), width: 6 },
    ];
    const results = [];
    for (const order of [all, all.toReversed()]) {
        const terrain = await open(height);
        if (order !== all) await terrain.addWaterAsync({ waves: 0 });
        const features = new Map();
        for (const options of order) features.set(options, await terrain.addFeatureAsync(options));
        await terrain.addWaterAsync({ waves: 0 });
        const [lake, main, tributary] = all.map((options) => features.get(options));
        const walks = [main, tributary].map((river) => walk(terrain, river, 4000));
        for (const { rise, drop, leastDepth } of walks) {
            expect(rise).toBeLessThan(0.001);
            expect(drop).toBeLessThan(0.025);
            expect(leastDepth).toBeGreaterThan(0.3);
        }
        expect([lake, main, tributary].flatMap(({ warnings }) => warnings)).toEqual([]);
        expect(terrain.getWaterAtCoordinates(-45, 0).level).toBe(lake.level);
        expect(terrain.water.getHeightAtCoordinates(-45, 0)).toBe(lake.level);
        expect(walks[0].waters.at(-1)).toMatchObject({ level: 0, flow: { x: 0, z: 0 } });
        expect(deepestEdge(terrain)).toBeLessThan(0.03);
        results.push([lake.level, walks[0].waters.map(({ level }) => level)]);
    }
    expect(results[1]).toEqual(results[0]);
});

test("a tributary that points up a steep river never rises, and the river is as before once it has gone", async () => {
    const terrain = await open((x, z) => 80 - 0.2 * x + 0.1 * Math.abs(z));
    const main = await terrain.addFeatureAsync({ kind: "river", points: line([-110, 0], [0, 0], [110, 0]), width: 14 });
    const alone = walk(terrain, main).waters;
    const tributary = await terrain.addFeatureAsync({ kind: "river", points: line([-40, 110], [20, 30], [0, 0]), width: 6 });
    const brushesLowerDown = line([30, 110], [50, 30], [40, 4], [20, 22], [0, 0]);
    for (const points of [tributary.options.points, brushesLowerDown]) {
        await tributary.updateAsync({ points });
        for (const river of [main, tributary]) {
            const { rise, leastDepth } = walk(terrain, river);
            expect(rise).toBeLessThan(1e-6);
            expect(leastDepth).toBeGreaterThan(0.3);
        }
        expect(deepestEdge(terrain)).toBeLessThan(0.02);
    }
    await tributary.removeAsync();
    expect(walk(terrain, main).waters).toEqual(alone);
});

test("a steep river meets a lake with no step", async () => {
    const terrain = await open((x, z) => 80 - 0.25 * x + 0.1 * Math.abs(z) - 18 * Math.exp(-(x * x + z * z) / 1200));
    await terrain.addFeatureAsync({ kind: "lake", center: { x: 0, z: 0 } });
    const river = await terrain.addFeatureAsync({ kind: "river", points: line([-100, 0], [100, 0]) });
    for (const width of [10, 13, 16]) {
        await river.updateAsync({ width });
        // The steps are 2 cm long.
        expect(walk(terrain, river, 10_000).drop).toBeLessThan(0.02);
    }
});

test("a tributary that runs along a river's edge has a levee on its other side", async () => {
    const terrain = await open((x) => 20 - 0.02 * x);
    await terrain.addFeatureAsync({ kind: "river", points: line([-100, 0, 24], [100, 0, 20]), width: 14 });
    await terrain.addFeatureAsync({ kind: "river", points: line([-80, 60], [-40, 14], [0, 9], [40, 8], [60, 0]), width: 8 });
    expect(deepestEdge(terrain)).toBeLessThan(0.02);
});

test("rivers that end at one place join, and a circle of rivers is refused", async () => {
    const terrain = await open((x) => 20 - 0.03 * x);
    const rivers = [];
    for (const points of [line([0, 0], [100, 0]), line([-100, 50], [0, 0]), line([-100, -60], [0, 0])])
        rivers.push(await terrain.addFeatureAsync({ kind: "river", points }));
    for (const river of rivers) expect(walk(terrain, river).rise).toBeLessThan(0.005);
    expect(deepestEdge(terrain)).toBeLessThan(0.03);
    await terrain.addFeatureAsync({ kind: "river", points: line([-100, 100], [0, 110], [50, 80]) });
    const circle = terrain.addFeatureAsync({ kind: "river", points: line([100, 80], [0, 80], [0, 110]) });
    await expect(circle).rejects.toThrow(/circle/);
});

test("a lake fills to its level or its spill height, round an island, and finds its basin from a slope", async () => {
    // The rim's lowest pass is at 18, towards +x.
    const crater = (x, z) => {
        const distance = Math.hypot(x, z);
        const rim = 24 - 6 * Math.max(1 - Math.hypot(x - 70, z) / 30, 0);
        return Math.min(distance < 70 ? 6 + 0.3 * distance : 27 - 0.3 * (distance - 70), rim) - bowl(x + 10, z, 12, 14);
    };
    const terrain = await open(crater);
    const lake = await terrain.addFeatureAsync({ kind: "lake", center: { x: 10, z: 0 } });
    expect(lake.level).toBeGreaterThan(21);
    expect(lake.level).toBeLessThan(22.5);
    const spill = lake.level;
    expect(lake.warnings).toEqual([]);
    expect(terrain.getWaterAtCoordinates(-10, 0)).toBeUndefined();
    expect(terrain.getWaterAtCoordinates(110, 0)).toBeUndefined();
    expect(deepestEdge(terrain)).toBeLessThan(0.01);

    await lake.updateAsync({ level: 40 });
    expect(lake.level).toBe(spill);
    expect(lake.warnings).toEqual([expect.stringMatching(/lowered by 1\d\.\d m to its spill height/)]);
    await lake.updateAsync({ level: 12.3, center: { x: 0, z: 50 } });
    expect(terrain.getWaterAtCoordinates(10, 0)).toMatchObject({ level: 12.3, depth: expect.closeTo(3.3, 3) });
    expect(terrain.getWaterAtCoordinates(22, 0)).toBeUndefined();
    await terrain.sculptAsync({ mode: "lower", center: { x: 24, y: 13, z: 0 }, radius: 10, amount: 5 });
    expect(terrain.getWaterAtCoordinates(24, 0).level).toBe(12.3);
    await terrain.undoAsync();
    expect(terrain.getWaterAtCoordinates(24, 0)).toBeUndefined();

    const other = await terrain.addFeatureAsync({ kind: "lake", center: { x: 10, z: 0 }, level: 14 });
    expect(terrain.getWaterAtCoordinates(10, 0).level).toBe(14);
    await other.updateAsync({ level: 2 });
    expect(other.warnings).toEqual([expect.stringMatching(/no water.*below the floor/)]);
    await other.updateAsync({ center: { x: 0, z: 100 } });
    expect(other.warnings).toEqual([expect.stringMatching(/no water.*no basin/)]);
});

test("a shore follows what lies above the lake in the list", async () => {
    const terrain = await open((x, z) => 20 - 0.1 * Math.max(x - 60, 0) + bowl(x, z, 60, 10));
    const lake = await terrain.addFeatureAsync({ kind: "lake", center: { x: 0, z: 0 }, level: 18 });
    await terrain.moveSculptingAsync(1);
    await terrain.sculptAsync({ mode: "lower", center: { x: 0, y: 19, z: 50 }, radius: 15, amount: 6 });
    expect(terrain.getWaterAtCoordinates(0, 50).level).toBe(18);

    // A causeway leaves water on both of its sides, and a trench through the rim lowers it.
    const corners = line([-4, -70], [4, -70], [4, 70], [-4, 70]);
    const site = await terrain.addFeatureAsync({ kind: "site", points: corners, y: 19 });
    await site.moveAsync(1);
    expect([-25, 0, 25].map((x) => terrain.getWaterAtCoordinates(x, 0)?.level)).toEqual([18, undefined, 18]);
    await site.updateAsync({ points: line([30, -4], [120, -4], [120, 4], [30, 4]), y: 15 });
    expect(terrain.getWaterAtCoordinates(0, 0).level).toBe(15);
    expect(lake.level).toBe(15);
    expect(lake.warnings).toEqual([expect.stringMatching(/lowered by 3\.0 m/)]);
    expect(deepestEdge(terrain)).toBeLessThan(0.01);
});

test("a river is not drained by the bank of its own lower leg", async () => {
    const terrain = await open((_x, z) => 100 - 0.5 * z);
    const points = line([-100, -30], [60, -22], [70, -12], [60, -2], [-100, 6]);
    await terrain.addFeatureAsync({ kind: "river", points, width: 8 });
    expect(deepestEdge(terrain)).toBeLessThan(0.05);
});

test("inland water is saved, is drawn without a sea, and keeps the stretches that a drag leaves alone", async () => {
    const terrain = await open((x, z) => -5 - 0.03 * x + bowl(x, z - 70, 40, 6));
    const points = line([-120, 0], [-80, 10], [-40, 0], [0, -10], [40, 0], [80, 10], [120, 0]);
    const river = await terrain.addFeatureAsync({ kind: "river", points });
    await terrain.addFeatureAsync({ kind: "lake", center: { x: 0, z: 70 } });
    await terrain.addWaterAsync({ sea: false });
    expect(terrain.getWaterAtCoordinates(0, -100)).toBeUndefined();

    const before = [...bodiesOf(terrain).all];
    await river.updateAsync({ points: points.with(6, { x: 120, z: -20 }) });
    const replaced = before.filter((body) => !bodiesOf(terrain).all.has(body));
    expect(replaced.length).toBeGreaterThan(0);
    expect(Math.min(...replaced.map(({ bounds }) => bounds.maxX))).toBeGreaterThan(0);

    const copy = await TerrainSystem.ParseAsync(await terrain.serializeAsync(), host.scene);
    expect(copy.water.sea).toBe(false);
    terrain.water.dispose();
    for (const z of [-10, 70]) {
        expect(terrain.getWaterAtCoordinates(0, z).depth).toBeGreaterThan(1);
        expect(copy.getWaterAtCoordinates(0, z)).toEqual(terrain.getWaterAtCoordinates(0, z));
    }
});
