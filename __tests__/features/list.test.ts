import { SceneSerializer } from "@babylonjs/core/Misc/sceneSerializer.js";
import { AppendSceneAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import "@babylonjs/core/Loading/Plugins/babylonFileLoader.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { Scene } from "@babylonjs/core/scene.js";
import { afterEach, describe, expect, jest, test } from "@jest/globals";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { HeightmapSource, MeshSource, ProceduralSource } from "../../src/index.js";
import { SolverClient } from "../../src/plugins/features/solving/solverClient.js";
import {
    createTerrainAsync,
    FEATURES,
    gridOf,
    hills,
    pictureOf,
    pointsOf,
    readHillsAsync,
    reopenAsync,
    savedFeaturesOf,
    SOURCES,
} from "../support/featureWorlds.js";
import { pause, useNullScene } from "../support/nullScene.js";

const host = useNullScene();
afterEach(() => void jest.restoreAllMocks());

const { stamp, site, lake, river, road, area } = FEATURES;
const DAB = { mode: "raise", center: { x: -35, y: 0, z: -40 }, radius: 20, amount: 5 };
const TOO_STEEP = [
    { x: 0, y: 0, z: 0 },
    { x: 50, y: 40, z: 0 },
];

const createAsync = (source = SOURCES.heightmap()) => createTerrainAsync(host.scene, source);
const addAllAsync = (terrain, list = Object.values(FEATURES)) => Promise.all(list.map((each) => terrain.addFeatureAsync(each)));
const idsOf = (features) => features.map(({ id }) => id);

/** Returns a function that gives the ids of the features that have been solved since it was last called. */
function watchSolving() {
    const spy = jest.spyOn(SolverClient.prototype, "solveAsync");
    return () => spy.mock.calls.splice(0).map(([job]) => job.id + (job.solution ? " shore" : ""));
}

describe("calls", () => {
    test("read their options at once, and keep their order with other edits while the code loads", async () => {
        const terrain = await createAsync();
        expect([terrain.features, terrain.sculptingIndex]).toEqual([[], 0]);
        const points = [new Vector3(-50, 30, 0), { x: 50, z: 0 }];
        const adding = terrain.addFeatureAsync({ kind: "road", points });
        const saving = terrain.serializeAsync();
        const undoing = terrain.undoAsync();
        points[0].x = points[1].x = NaN;
        terrain.position.x = 1000;
        const feature = await adding;
        expect(idsOf(savedFeaturesOf(await saving).features)).toEqual(["road-1"]);
        expect(await undoing).toBe(true);
        expect([terrain.features, feature.isRemoved, savedFeaturesOf(terrain.serialize())]).toEqual([[], true, undefined]);
        await expect(feature.updateAsync({ width: 9 })).rejects.toThrow('"road-1" has been removed');
        await expect(feature.removeAsync()).rejects.toThrow("has been removed");

        await terrain.redoAsync();
        expect(terrain.features[0]).toBe(feature);
        expect(feature.options).toMatchObject({ kind: "road", isEnabled: true, maxGrade: 0.1 });
        expect(feature.options.points).toEqual([
            { x: 950, y: 30, z: 0 },
            { x: 1050, z: 0 },
        ]);
        expect([terrain.features, feature.options, feature.options.points[0]].every(Object.isFrozen)).toBe(true);
        expect(feature.getPointAt(0).asArray()).toEqual([950, 30, 0]);
        expect(feature.length).toBeCloseTo(100, 0);
    });

    test("keep the default order, can change it, and tell observers", async () => {
        const terrain = await createAsync();
        const told: string[][] = [];
        terrain.onFeaturesChangedObservable.add((features) => told.push(idsOf(features).sort()));
        const [, theRoad, , theLake, theSite] = await addAllAsync(terrain, [area, road, river, lake, site, stamp]);
        const order = ["stamp-1", "site-1", "lake-1", "river-1", "road-1", "area-1"];
        expect([idsOf(terrain.features), terrain.sculptingIndex, told]).toEqual([order, 1, [order.toSorted()]]);
        expect(theSite.y).toBeCloseTo(terrain.getHeightAtCoordinates(55, -45), 4);
        expect(theLake.level).toBe(terrain.getWaterAtCoordinates(-45, 45).level);
        expect(theRoad.bridges).toHaveLength(1);
        expect(() => theSite.getPointAt(0)).toThrow("Only a road or a river");

        await theRoad.moveAsync(0);
        expect([terrain.features[0].id, terrain.sculptingIndex, theRoad.bridges]).toEqual(["road-1", 2, []]);
        await terrain.moveSculptingAsync(6);
        expect(terrain.sculptingIndex).toBe(6);
        await Promise.all([terrain.undoAsync(), terrain.undoAsync(), terrain.clearEditsAsync()]);
        expect([idsOf(terrain.features), terrain.sculptingIndex]).toEqual([order, 1]);

        // Each of these moves halves the gap between two places, until they must be spread out again.
        const before = await pictureOf(terrain);
        const extras = await addAllAsync(terrain, [area, area]);
        await Promise.all(Array.from({ length: 120 }, (_, move) => extras[move % 2].moveAsync(2)));
        expect(idsOf(terrain.features)).toEqual([...order.slice(0, 2), "area-3", "area-2", ...order.slice(2)]);
        expect(await pictureOf(terrain)).toEqual(before);
    });

    test("that are refused change nothing, and add no step", async () => {
        const terrain = await createAsync();
        const feature = await terrain.addFeatureAsync(road);
        await terrain.addFeatureAsync({ kind: "river", points: pointsOf(-100, 100, 0, 100) });
        await terrain.addFeatureAsync({ kind: "river", points: pointsOf(0, 100, 0, 0) });
        await terrain.sculptAsync(DAB);
        await terrain.undoAsync();
        const before = JSON.stringify(terrain.serialize());
        const refusals = [
            [terrain.addFeatureAsync(null), "takes an object of options"],
            [terrain.addFeatureAsync({ kind: "track" }), "kind must be one of"],
            [terrain.addFeatureAsync({ ...road, widht: 3 }), '"width"'],
            [terrain.addFeatureAsync({ ...road, isEnabled: 0 }), "isEnabled must be"],
            [terrain.addFeatureAsync({ ...stamp, heightmap: "hill.png" }), "must be a HeightmapSource"],
            [terrain.addFeatureAsync({ kind: "river", points: pointsOf(0, 0, -100, 100) }), "in a circle"],
            [feature.updateAsync({ points: TOO_STEEP }), "needs 400 m"],
            [feature.updateAsync({ kind: "river" }), "keeps its kind"],
            [feature.moveAsync(3), "from 0 to 2"],
            [terrain.moveSculptingAsync(-1), "from 0 to 3"],
        ];
        await Promise.all(refusals.map(([call, message]) => expect(call).rejects.toThrow(message)));
        expect([JSON.stringify(terrain.serialize()), terrain.canRedo]).toEqual([before, true]);
        expect((await terrain.addFeatureAsync(river)).id).toBe("river-3");
    });

    test("in a drag are solved once, and are each a step unless they are in a stroke", async () => {
        const terrain = await createAsync();
        const feature = await terrain.addFeatureAsync({ ...road, soil: null });
        const solved = watchSolving();
        const changes = [{ width: 9 }, { maxGrade: 0.05 }, { points: TOO_STEEP }, { width: 10 }, { width: -1 }];
        const outcomes = await Promise.allSettled(changes.map((change) => feature.updateAsync(change)));
        expect(outcomes.map(({ status }) => status === "fulfilled")).toEqual([true, true, false, true, false]);
        expect(solved()).toEqual(["road-1"]);
        const states = [];
        for (let step = 0; step < 4; step++) {
            states.push([feature.options.width, feature.options.maxGrade].join());
            if (step < 3) await terrain.undoAsync();
        }
        expect(states).toEqual(["10,0.05", "9,0.05", "9,0.1", "8,0.1"]);

        const before = await pictureOf(terrain);
        terrain.beginStroke();
        const calls = [];
        for (let width = 9; width < 30; width++) calls.push(feature.updateAsync({ width }), await pause(2));
        terrain.endStroke();
        await Promise.all(calls);
        expect(feature.options.width).toBe(29);
        await terrain.undoAsync();
        expect(await pictureOf(terrain)).toEqual(before);
        await feature.updateAsync({ width: undefined });
        expect(feature.options.width).toBe(6);
    });

    test("solve again only what has read the change", async () => {
        const terrain = await createAsync();
        const [theLake, , theRoad] = await addAllAsync(terrain, [{ ...lake, radius: 40 }, site, road]);
        const solved = watchSolving();
        await terrain.sculptAsync({ ...DAB, center: { x: 100, y: 0, z: 110 }, radius: 8 });
        await theRoad.updateAsync({ name: "High Street" });
        await terrain.paintAsync({ center: DAB.center, radius: 20, soil: "sand" });
        expect(solved()).toEqual([]);
        const dab = { ...DAB, center: { x: -85, y: 0, z: -50 }, radius: 8 };
        await Promise.all([1, 2, 3].map(() => terrain.sculptAsync(dab)));
        expect(solved().filter((id) => id === "road-1")).toHaveLength(1);
        await theLake.removeAsync();
        expect(solved()).not.toContain("site-1");
    });

    test("that cannot read the ground change nothing, and the features catch up with an edit later", async () => {
        let isDown = false;
        const source = SOURCES.fetched((window) => (isDown ? Promise.reject(new Error("503")) : readHillsAsync(window)));
        const terrain = await createAsync(source);
        const errors: string[] = [];
        terrain.onErrorObservable.add(({ message }) => errors.push(message));
        isDown = true;
        await expect(terrain.addFeatureAsync(road)).rejects.toThrow("503");
        expect([terrain.features, terrain.canUndo]).toEqual([[], false]);
        isDown = false;
        const feature = await terrain.addFeatureAsync(road);

        const before = feature.getPointAt(0.25).y;
        jest.spyOn(SolverClient.prototype, "solveAsync").mockRejectedValueOnce(new Error("the worker died"));
        await terrain.sculptAsync(DAB);
        const owing = terrain.serialize();
        expect(feature.getPointAt(0.25).y).toBe(before);
        await new Promise((resolve) => terrain.onFeaturesChangedObservable.addOnce(resolve));
        expect(errors).toContain("The features could not follow an edit: the worker died");
        expect(feature.getPointAt(0.25).y).toBeGreaterThan(before + 1);
        expect((await reopenAsync(owing, host.scene)).serialize().terrain).toEqual(terrain.serialize().terrain);
    });

    test("reject when the terrain is disposed, and when its ground takes only areas", async () => {
        const terrain = await createAsync(new MeshSource(CreateGround("floor", { width: 100, height: 100 }, host.scene)));
        for (const options of [road, stamp]) await expect(terrain.addFeatureAsync(options)).rejects.toThrow("take only areas");
        const feature = await terrain.addFeatureAsync(area);
        expect(idsOf((await terrain.clone("copy").whenLoadedAsync()).features)).toEqual(["area-1"]);
        const updating = feature.updateAsync({ edge: 5 });
        terrain.dispose();
        await expect(updating).rejects.toThrow("disposed");
        await expect(feature.removeAsync()).rejects.toThrow("disposed");
        expect([terrain.features, feature.options.edge]).toEqual([[], 2]);
    });

    test("are in world coordinates on a turned and scaled terrain far from the origin", async () => {
        host.scene.useRightHandedSystem = true;
        const terrain = await createAsync();
        terrain.position.set(500_000, -20, -300_000);
        terrain.rotation.y = 0.7;
        terrain.scaling.set(2, 3, 2);
        const points = pointsOf(499_900.1, -300_000.3, 500_100.7, -299_950.9);
        const feature = await terrain.addFeatureAsync({ kind: "road", points, width: 16.1, maxGrade: 0.07 });
        expect(feature.options).toMatchObject({ points, width: 16.1, maxGrade: 0.07 });
        const line = Array.from({ length: 21 }, (_, step) => feature.getPointAt(step / 20));
        expect(line[20].x).toBeCloseTo(points[1].x, 5);
        for (const { x, y, z } of line) expect(terrain.getHeightAtCoordinates(x, z)).toBeCloseTo(y, 1);
        const rises = line.slice(1).map(({ y }, step) => Math.abs(y - line[step].y));
        expect(Math.max(...rises) / (feature.length / 20)).toBeLessThan(0.0705);

        const copy = await reopenAsync(terrain.serialize(), host.scene);
        expect(copy.features[0].getPointAt(0.3)).toEqual(feature.getPointAt(0.3));
        await expect(reopenAsync(terrain.serialize(), new Scene(host.engine))).rejects.toThrow("right-handed");
        terrain.rotation.x = 0.3;
        await expect(feature.updateAsync({ width: 9 })).rejects.toThrow("tilted");
    });

    test("follow a world that is generated again", async () => {
        const height = (x, z, { level }) => level + 0.02 * x;
        const terrain = await createAsync(new ProceduralSource({ width: 256, params: { level: 10 }, height }));
        const feature = await terrain.addFeatureAsync(site);
        const { y } = feature;
        await terrain.regenerateAsync({ params: { level: 20 } });
        expect(feature.y).toBeCloseTo(y + 10, 3);
    });
});

describe("saves", () => {
    test("open with no solving and no more requests, also as clones and in scene files", async () => {
        const terrain = await createAsync(SOURCES.fetched());
        const bare = terrain.serialize();
        await addAllAsync(terrain, [...Object.values(FEATURES), { ...road, name: "old road", isEnabled: false }]);
        const solved = watchSolving();
        const requests = [];
        for (const save of [bare, terrain.serialize()]) {
            const readAsync = jest.fn(readHillsAsync);
            await (await reopenAsync(save, host.scene, { readAsync })).whenSettledAsync();
            requests.push(readAsync.mock.calls.length);
        }
        expect(requests[1]).toBe(requests[0]);
        const clone = await terrain.clone("copy").whenLoadedAsync();
        expect(await pictureOf(clone)).toEqual(await pictureOf(terrain));
        expect([solved(), clone.canUndo, idsOf(clone.features)]).toEqual([[], false, idsOf(terrain.features)]);
        expect(clone.features[5].options).toEqual(terrain.features[5].options);
        expect((await clone.addFeatureAsync(road)).id).toBe("road-3");

        const scene = new Scene(host.engine);
        await (await createTerrainAsync(scene, SOURCES.heightmap())).addFeatureAsync(road);
        const loaded = new Scene(host.engine);
        await AppendSceneAsync(`data:${JSON.stringify(SceneSerializer.Serialize(scene))}`, loaded);
        const fromFile = await (loaded.getTransformNodeByName("terrain") as any).whenLoadedAsync();
        expect(idsOf(fromFile.features)).toEqual(["road-1"]);
    });

    test("that are made in the midst of an edit open as the ground before it or after it", async () => {
        const terrain = await createAsync();
        const feature = await terrain.addFeatureAsync(road);
        const stateOf = (each) => JSON.stringify(each.serialize().terrain);
        const solveAsync = SolverClient.prototype.solveAsync;
        for (const edit of [
            () => terrain.sculptAsync(DAB),
            () => feature.updateAsync({ width: 12 }),
            () => terrain.undoAsync(),
        ]) {
            let midway;
            jest.spyOn(SolverClient.prototype, "solveAsync").mockImplementationOnce(function (this: any, ...job) {
                midway = terrain.serialize();
                return solveAsync.apply(this, job);
            });
            const before = stateOf(terrain);
            await edit();
            expect([before, stateOf(terrain)]).toContain(stateOf(await reopenAsync(midway, host.scene)));
        }
    });

    test("are solved again over a source that has changed", async () => {
        const higher = async (window) => (await readHillsAsync(window)).map((height) => height + 7);
        const fetched = await createAsync(SOURCES.fetched());
        const { y } = await fetched.addFeatureAsync(site);
        const reopened = await reopenAsync(fetched.serialize(), host.scene, { readAsync: higher });
        await pictureOf(reopened);
        await reopened.whenSettledAsync();
        expect(reopened.features[0].y).toBeCloseTo(y + 7, 3);

        const generated = await createAsync(SOURCES.endless());
        await generated.addFeatureAsync(site);
        expect((await reopenAsync(generated.serialize(), host.scene, { height: () => 3 })).features[0].y).toBe(3);
    });

    test("hold an image once, by its URL if it has one, and notice files that have been replaced", async () => {
        const folder = mkdtempSync(join(tmpdir(), "features-"));
        const write = (name, level) => writeFileSync(join(folder, name), new Uint16Array(33 * 33).fill(level));
        const sourceOf = (name, width) => new HeightmapSource(join(folder, name), { width, maxHeight: 65.535 });
        try {
            write("ground.r16", 1000);
            write("hill.r16", 5000);
            const terrain = await createAsync(sourceOf("ground.r16", 128));
            const hill = () => ({ kind: "stamp", heightmap: sourceOf("hill.r16", 100), center: { x: 0, y: 0, z: 0 } });
            const mound = (x) => ({
                ...stamp,
                heightmap: new HeightmapSource(gridOf(hills, 9), { width: 20 }),
                center: { x, y: 0, z: 45 },
            });
            await addAllAsync(terrain, [
                hill(),
                hill(),
                mound(-40),
                mound(40),
                { kind: "site", points: pointsOf(0, 0, 9, 0, 0, 9) },
            ]);
            const save = JSON.parse(JSON.stringify(terrain.serialize()).replaceAll(`${folder}/`, ""));
            expect(savedFeaturesOf(save).images.map(({ urls }) => urls)).toEqual([["hill.r16"], undefined]);

            const reopened = await reopenAsync(save, host.scene, {}, folder);
            expect(reopened.serialize().terrain).toEqual(save.terrain);
            // The options of a saved stamp name its image the right way round.
            await reopened.features[2].updateAsync({ ...reopened.features[2].options });
            expect(await pictureOf(reopened)).toEqual(await pictureOf(terrain));
            const siteHeightAsync = async () => (await reopenAsync(save, host.scene, {}, folder)).features[4].y;
            write("hill.r16", 6000);
            expect(await siteHeightAsync()).toBeCloseTo(13, 3);
            write("hill.r16", 5000);
            write("ground.r16", 4000);
            expect(await siteHeightAsync()).toBeCloseTo(14, 3);
            savedFeaturesOf(save).images[0].urls = ["file:///hill.r16"];
            await expect(siteHeightAsync()).rejects.toThrow("outside its folder");
        } finally {
            rmSync(folder, { recursive: true });
        }
    });

    test("are refused if they are damaged or too large", async () => {
        const terrain = await createAsync();
        await addAllAsync(terrain);
        const damages = [
            (data) => (data.features = Array(10_001).fill(data.features[5])),
            (data) => (data.sculptingIndex = 7),
            (data) => (data.features[0].spec.image = 1),
            (data) => (data.features[1].id = "road-1"),
            (data) => (data.features[2].shore.warnings = 3),
            (data) => (data.features[2].shore.mask.lattice.originX = -1e300),
            (data) => (data.features[2].shore.mask.firstRow = 1e300),
            (data) => (data.features[2].shore.mask.firstRow += 1000),
            (data) => (data.features[3].solution.diagonal *= 1.0001),
            (data) => (data.features[3].tileCount = 30_000),
            (data) => (data.features[4] = { id: "road-1", spec: { ...data.features[4].spec, points: pointsOf(0, 0, 9e6, 0) } }),
        ];
        for (const damage of damages) {
            const save = terrain.serialize();
            damage(savedFeaturesOf(save));
            await expect(reopenAsync(save, host.scene)).rejects.toThrow("damaged");
        }
        expect(host.scene.transformNodes).toEqual([terrain]);
    });
});
