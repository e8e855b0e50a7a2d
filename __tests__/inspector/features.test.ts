// The parts of the feature tools that need no Inspector. panes.test.ts uses them with a real pointer.
import { Ray } from "@babylonjs/core/Culling/ray.js";
import { PointerEventTypes } from "@babylonjs/core/Events/pointerEvents.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { expect, jest, test } from "@jest/globals";
import { HeightmapSource } from "../../src/index.js";
import { FeatureEditor } from "../../src/inspector/features/featureEditor.js";
import { itemRows } from "../../src/inspector/features/featureRows.js";
import { FeatureTools } from "../../src/inspector/features/featureTools.js";
import { ItemList } from "../../src/inspector/features/items.js";
import { layingRows } from "../../src/inspector/features/layingRows.js";
import { pickFeature } from "../../src/inspector/features/pickFeature.js";
import { ScreenView } from "../../src/inspector/features/screenView.js";
import { ShownGround } from "../../src/inspector/features/shownGround.js";
import { sizeOfStamp } from "../../src/inspector/features/stamps.js";
import { OpenTerrains } from "../../src/inspector/openTerrains.js";
import { at, PLAIN, survey } from "../editing/support.js";
import { contextOf } from "../support/context.js";
import { useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";
import { until } from "../tiles/support.js";

const host = useNullScene();
/** It is 128 m wide, and has a basin at (40, 0). */
const open = () =>
    host.heightmap(
        grid(129, 129, (x, z) => 10 - 5 * Math.exp(-((x - 104) ** 2 + (z - 64) ** 2) / 100)),
        {},
        PLAIN,
    );
const places = (...pairs) => pairs.map(([x, z]) => ({ x, z }));
const SQUARE = places([-50, 20], [-20, 20], [-20, 50], [-50, 50]);
const ridge = () => new HeightmapSource({ heights: Float32Array.of(4, 4, 4, 0, 0, 0), columns: 3, rows: 2 }, { width: 40 });

async function addEveryKind(terrain) {
    const add = (options) => terrain.addFeatureAsync(options);
    return {
        stamp: await add({ kind: "stamp", heightmap: ridge(), center: at(0, 10, 30), rotation: Math.PI / 2 }),
        site: await add({ kind: "site", points: SQUARE }),
        lake: await add({ kind: "lake", center: { x: 40, z: 0 }, level: 8, radius: 100 }),
        river: await add({ kind: "river", points: places([-50, -45], [50, -45]), width: 4 }),
        road: await add({ kind: "road", points: places([-50, 0], [-20, -10], [10, 0]) }),
        area: await add({ kind: "area", name: "wood", points: places([-60, -20], [-10, -20], [-10, 60], [-60, 60]) }),
    };
}

test("a click picks the smallest kind of feature under it, and no hidden one", async () => {
    const terrain = await open();
    const { road } = await addEveryKind(terrain);
    const pick = ({ x, z }) =>
        pickFeature(new ShownGround(contextOf(terrain)), at(x, terrain.getHeightAtCoordinates(x, z), z), 1)?.kind;
    const clicks = places([0, 48], [15, 30], [-30, 30], [40, 2], [0, -44], [-20, -7], [-20, 0]);
    expect(clicks.map(pick)).toEqual(["stamp", undefined, "site", "lake", "river", "road", "area"]);
    await road.updateAsync({ isEnabled: false });
    expect(pick(clicks[5])).toBe("area");
});

test("the properties have a row for every option, and each row's value is accepted", async () => {
    const terrain = await open();
    const features = await addEveryKind(terrain);
    const items = new ItemList();
    const rowsOf = (feature): any[] => itemRows(items.itemOf(terrain, feature), contextOf(terrain));
    for (const feature of Object.values(features)) {
        const start = feature.options;
        for (const row of rowsOf(feature).filter(({ kind }) => kind === "slider")) {
            row.change(row.value + row.range[2]);
            await row.finish();
            expect([row.label, items.itemOf(terrain, feature).refusal]).toEqual([row.label, ""]);
        }
        // These are typed in, since no slider would suit every terrain.
        const numbers = Object.keys(start).filter((name) => typeof start[name] === "number" && name !== "level");
        expect(numbers.filter((name) => feature.options[name] === start[name])).toEqual([]);
    }

    const rowOf = (feature, label) => rowsOf(feature).find((row) => row.label === label);
    const bare = survey(terrain);
    const rises = () => places([-5, 30], [5, 30]).map(({ x, z }) => terrain.getHeightAtCoordinates(x, z) - 10);
    const before = rises();
    rowOf(features.stamp, "Height (m)").change(8);
    await rowOf(features.stamp, "Height (m)").finish();
    expect(before[1]).toBeGreaterThan(before[0] + 1);
    expect(rises()).toEqual(before.map((rise) => expect.closeTo(2 * rise, 3)));
    await terrain.undoAsync();
    expect(survey(terrain)).toEqual(bare);

    await rowOf(features.site, "Pin height").change(true);
    expect(features.site.options.y).toBeCloseTo(10);
    await rowOf(features.lake, "Pin height").change(false);
    expect(features.lake.level).toBeGreaterThan(9);
    await rowOf(features.road, "Soil").change("(none)");
    expect(features.road.options.soil).toBeNull();
});

test("every kind is moved whole by its large handle, and its handles follow code and the terrain", async () => {
    const terrain = await open();
    host.look([0, 200, -1], [0, 0, 0]);
    host.scene.render();
    const view = new ScreenView(host.camera);
    const rayAt = ({ x, z }) => new Ray(at(x, 99, z), Vector3.Down());
    const firstPlaceOf = ({ options }) => options.center ?? options.points[0];
    for (const feature of Object.values(await addEveryKind(terrain))) {
        const editor = new FeatureEditor(new ItemList().itemOf(terrain, feature), new ShownGround(contextOf(terrain)));
        const linePlace = () => editor.drawingFor(view).lines[0].points[0];
        const { position } = editor.gizmoPlaceFor(view)!;
        const start = firstPlaceOf(feature);
        const lineStart = linePlace();
        const toHandle = new Ray(view.eye, position.subtract(view.eye).normalize());
        editor.press(editor.hover(toHandle, view, false)!, rayAt(position), false);
        editor.drag(rayAt({ x: position.x + 3, z: position.z + 2 }));
        await editor.releaseAsync();
        expect(firstPlaceOf(feature)).toEqual({ ...start, x: expect.closeTo(start.x + 3), z: expect.closeTo(start.z + 2) });
        expect(linePlace().x).toBeCloseTo(lineStart.x + 3);
        await terrain.undoAsync();
        terrain.position.y = 50;
        expect(linePlace().subtract(lineStart).asArray()).toEqual([0, 50, 0].map((offset) => expect.closeTo(offset, 2)));
        terrain.position.y = 0;
        editor.dispose();
    }
});

test("a drag sends only its latest position, and an undo straight after takes all of it back", async () => {
    const terrain = await open();
    const road = await terrain.addFeatureAsync({ kind: "road", points: places([-50, 0], [50, 0]) });
    const item = new ItemList().itemOf(terrain, road);
    const update = jest.spyOn(Object.getPrototypeOf(road), "updateAsync");
    for (let width = 7; width <= 20; width++) item.change({ width }, contextOf(terrain));
    void item.finishAsync();
    await terrain.undoAsync();
    expect([update.mock.calls, road.options.width]).toEqual([[[{ width: 7 }], [{ width: 20 }]], 6]);
    await terrain.redoAsync();
    expect(road.options.width).toBe(20);

    await item.deletePointAsync(0);
    expect([item.warnings, road.options.points.length]).toEqual([["This road needs at least 2 points."], 2]);
});

test("a drag that is given up leaves no step, and takes back none of the game's own edits", async () => {
    const terrain = await open();
    const road = await terrain.addFeatureAsync({ kind: "road", points: places([-50, 0], [50, 0]) });
    const item = new ItemList().itemOf(terrain, road);
    const raise = () => terrain.sculptAsync({ mode: "raise", center: at(0, 10, 40), radius: 5, amount: 1 });
    const state = () => [road.options.width, Math.round(terrain.getHeightAtCoordinates(0, 40))];
    const change = (width) => item.change({ width }, contextOf(terrain));

    change(9);
    change(12);
    await Promise.all([item.finishAsync(true), raise()]);
    expect(state()).toEqual([6, 11]);
    await terrain.undoAsync();
    await terrain.undoAsync();
    expect(road.isRemoved).toBe(true);
    await terrain.redoAsync();

    change(9);
    await raise();
    await item.finishAsync(true);
    expect(state()).toEqual([6, 11]);
});

test("rows and keys that are behind the feature do it no harm, and a loop stays closed", async () => {
    const terrain = await open();
    const area = await terrain.addFeatureAsync({ kind: "area", name: "wood", points: SQUARE });
    const item = new ItemList().itemOf(terrain, area);
    const rowOf = (item, label): any => itemRows(item, contextOf(terrain)).find((row) => row.label === label);
    item.selectedPoint = 0;
    const row = rowOf(item, "X");
    await area.updateAsync({ points: SQUARE.with(2, { x: -10, z: 60 }) });
    row.change(-55);
    await row.finish();
    const moved = places([-55, 20], [-20, 20], [-10, 60], [-50, 50]);
    expect(area.options.points).toEqual(moved);

    const longer = [...moved, { x: -60, z: 35 }];
    item.selectedPoint = 4;
    item.change({ points: longer }, contextOf(terrain));
    await Promise.all([item.finishAsync(), item.deleteSelectedAsync()]);
    expect([area.isRemoved, area.options.points]).toEqual([false, longer]);

    const loop = await terrain.addFeatureAsync({ kind: "road", points: [...SQUARE, SQUARE[0]] });
    const loopItem = Object.assign(new ItemList().itemOf(terrain, loop), { selectedPoint: 4 });
    rowOf(loopItem, "Z").change(15);
    await loopItem.finishAsync();
    expect(loop.options.points.map(({ z }) => z)).toEqual([15, 20, 50, 50, 15]);
});

test("a stamp's outline grows with the terrain, and an edit leaves the stamp that large", async () => {
    const terrain = await open();
    const stamp = await terrain.addFeatureAsync({
        kind: "stamp",
        heightmap: ridge(),
        center: at(0, 10, 0),
        rotation: Math.PI / 2,
    });
    terrain.scaling.set(2, 3, 1.5);
    terrain.rotation.y = 0.4;
    expect(sizeOfStamp(stamp.options)).toEqual({ width: expect.closeTo(60), depth: expect.closeTo(40), height: 12 });
    const heights = () => places([-8, 3], [8, 3], [15, -20]).map(({ x, z }) => terrain.getHeightAtCoordinates(x, z));
    const before = heights();
    for (const changes of [{ hardness: stamp.options.hardness }, { heightmap: stamp.options.heightmap }]) {
        await stamp.updateAsync(changes);
        expect(heights()).toEqual(before.map((height) => expect.closeTo(height, 3)));
    }
});

test("an entry moves to any place in the list, on either side of the sculpting, in one step", async () => {
    const terrain = await open();
    for (const name of ["a", "b", "c"]) await terrain.addFeatureAsync({ kind: "area", name, points: SQUARE });
    await terrain.moveSculptingAsync(1);
    const items = new ItemList();
    const start = items.itemsOf(terrain);
    const labels = (list = items.itemsOf(terrain)) => list.map(({ label }) => label);
    expect(labels()).toEqual(["a", "Sculpting", "b", "c"]);
    for (const [from, item] of start.entries()) {
        for (const to of [0, 1, 2, 3].filter((place) => place !== from)) {
            await item.moveAsync(to);
            expect(labels()).toEqual(labels(start.toSpliced(from, 1).toSpliced(to, 0, item)));
            await terrain.undoAsync();
            expect(labels()).toEqual(labels(start));
        }
    }
});

test("far ground that is only a preview can be clicked on", async () => {
    const terrain = await host.procedural(
        { height: (x, z) => x / 10 - Math.max(0, 60 - Math.hypot(x, z - 700) / 2), width: 2048, cellSize: 4 },
        { ...PLAIN, texelPixels: 16 },
    );
    host.look([0, 600, -900], [0, 0, 300]);
    await host.settle(terrain);
    const ground = new ShownGround(contextOf(terrain));
    const eye = at(0, 600, -900);
    const ray = new Ray(eye, at(200, 20, 300).subtract(eye).normalize());
    expect(terrain.raycast(ray)).toBeNull();
    expect(Vector3.Distance(ground.raycast(ray)!, at(200, 20, 300))).toBeLessThan(0.5);
    expect(ground.heightAt({ x: -150, z: 400 })).toBeCloseTo(-15, 0);

    // The ground far to the west is lower than the lake too.
    const lake = await terrain.addFeatureAsync({ kind: "lake", center: { x: 0, z: 700 }, level: -25 });
    const pick = (x) => pickFeature(ground, at(x, ground.heightAt({ x, z: 700 }), 700), 1);
    expect([pick(-40), pick(-400)]).toEqual([lake, undefined]);
});

test("a refused outline keeps its points, and the tools outlive their terrain", async () => {
    const terrain = await open();
    host.look([0, 150, -1], [0, 0, 0]);
    const terrains = new OpenTerrains(host.scene, []);
    const tools = new FeatureTools({
        scene: host.scene,
        items: new ItemList(),
        terrains,
        select: (item) => tools.followSelection(item),
        isBrushOn: () => false,
        turnBrushOff() {},
    });
    const send = (type, x, y, buttons) =>
        host.scene.onPrePointerObservable.notifyObservers({ type, event: { button: 0, buttons }, localPosition: { x, y } });
    const click = (x, y) => [send(PointerEventTypes.POINTERDOWN, x, y, 1), send(PointerEventTypes.POINTERUP, x, y, 0)];
    const message = () => layingRows(contextOf(terrain), tools).at(-1)!.label;
    tools.startLaying("site");
    click(280, 140);
    await tools.finishLayingAsync();
    expect(message()).toBe("Click on the ground for 2 more points.");
    for (const [x, y] of [[360, 140], [280, 220], [360, 220]]) click(x, y); // prettier-ignore
    await tools.finishLayingAsync();
    expect([message(), terrain.canUndo]).toEqual([expect.stringMatching(/crosses itself/), false]);
    tools.onShortcut("undo", false);
    // A click on the first corner closes the outline.
    click(280, 140);
    await until(() => tools.draft === undefined);
    expect(terrain.features[0].options.points).toHaveLength(3);

    host.scene.render();
    send(PointerEventTypes.POINTERDOWN, 280, 140, 1);
    send(PointerEventTypes.POINTERMOVE, 260, 120, 1);
    terrain.dispose();
    send(PointerEventTypes.POINTERMOVE, 250, 120, 1);
    send(PointerEventTypes.POINTERUP, 250, 120, 0);
    host.scene.render();
    expect(tools.onShortcut("delete", false)).toBe(false);
    tools.dispose();
    terrains.dispose();
});
