import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { expect, test } from "@jest/globals";
import { TerrainSystem, VoxelSource } from "../../src/index.js";
import { at, PLAIN } from "../editing/support.js";
import { pause, useNullScene } from "../support/nullScene.js";

const host = useNullScene();
const flatAsync = () => host.heightmap({ heights: new Float32Array(129 ** 2), columns: 129, rows: 129 }, { width: 128 }, PLAIN);
const raise = (terrain, x, z, radius = 10) => terrain.sculptAsync({ mode: "raise", center: at(x, 0, z), radius, amount: 2 });

function listen(terrain) {
    const events: any[] = [];
    terrain.onGroundChangedObservable.add((event) => events.push(event));
    return events;
}

function around(boxes) {
    const least = (name) => Math.min(...boxes.map((box) => box[name]));
    const most = (name) => Math.max(...boxes.map((box) => box[name]));
    return [least("minX"), least("minZ"), most("maxX"), most("maxZ")];
}

test("an edit, its undo and its redo each raise one event, with tight world boxes round every changed height", async () => {
    const terrain = await flatAsync();
    terrain.parent = new TransformNode("parent", host.scene);
    terrain.parent.position.set(500, 0, -300);
    terrain.rotation.y = Math.PI / 2;
    terrain.scaling.set(2, 1, 0.5);
    const points = Array.from({ length: 100 * 100 }, (_, index) => [480.2 + 0.45 * (index % 100), -330.1 + 0.0045 * index]);
    const heights = () => points.map(([x, z]) => terrain.getHeightAtCoordinates(x, z));
    const seen: any[] = [];
    terrain.onGroundChangedObservable.add((event) => seen.push({ ...event, heights: heights() }));

    for (const editAsync of [() => raise(terrain, 503, -305), () => terrain.undoAsync(), () => terrain.redoAsync()]) {
        const before = heights();
        await editAsync();
        expect(seen.map(({ kind }) => kind)).toEqual(["shape"]);
        const { boxes, heights: after } = seen.pop();
        expect(after).toEqual(heights());
        const changed = points.filter((_, index) => after[index] !== before[index]);
        const isInside = ([x, z]) => boxes.some((box) => x >= box.minX && x <= box.maxX && z >= box.minZ && z <= box.maxZ);
        expect(changed.length).toBeGreaterThan(1000);
        expect(changed.filter((point) => !isInside(point))).toEqual([]);
        around(boxes).forEach((side, index) => expect(Math.abs(side - [493, -315, 513, -295][index])).toBeLessThanOrEqual(2));
    }
});

test("paint, rules and clearing have their kinds, and what changes nothing raises nothing", async () => {
    const terrain = await flatAsync();
    const events = listen(terrain);
    await raise(terrain, 900, 0);
    await terrain.sculptAsync({ mode: "raise", center: at(0, 0, 0), radius: 5, amount: 0 });
    await terrain.paintAsync({ center: at(0, 0, 0), radius: 5, erase: true });
    await terrain.undoAsync();
    await terrain.clearEditsAsync();
    expect(events).toEqual([]);

    await terrain.paintAsync({ center: at(62, 0, 0), radius: 4, soil: "sand" });
    terrain.rules = [{ soil: "rock" }];
    expect(events.splice(0)).toEqual([
        { kind: "paint", boxes: [{ minX: 58, minZ: -4, maxX: 64, maxZ: 4 }] },
        { kind: "rules", boxes: [{ minX: -64, minZ: -64, maxX: 64, maxZ: 64 }] },
    ]);
    await raise(terrain, 0, 0, 50);
    await terrain.clearEditsAsync();
    expect(events.map(({ kind }) => kind)).toEqual(["shape", "shape", "paint"]);
});

test("blocks report only those that changed, once a call, and a new seed replaces an endless world", async () => {
    const source = new VoxelSource({
        generate: (_x, y, _z, _params, { seed }) => Number(y < seed),
        minY: -16,
        maxY: 16,
        viewDistance: 32,
    });
    const terrain = await TerrainSystem.CreateAsync("blocks", { source, ...PLAIN }, host.scene);
    await terrain.addFocus(at(0, 0, 0), 20).whenReadyAsync();
    const events = listen(terrain);
    await source.fillAsync(at(-9, 5, -9), at(9, 6, 9), 0);
    await Promise.all([source.setBlockAsync(3, 0, 4, 0), source.setBlockAsync(3, 0, 4, 0), source.setBlockAsync(-2, 0, 1, 0)]);
    await terrain.undoAsync();
    await terrain.regenerateAsync({ seed: 3 });
    expect(events.map(({ kind, boxes }) => [kind, ...around(boxes)])).toEqual([
        ["shape", 3, 4, 4, 5],
        ["shape", -2, 1, -1, 2],
        ["shape", -2, 1, -1, 2],
        ["replaced", -Infinity, -Infinity, Infinity, Infinity],
    ]);
});

test("an observer may edit or throw, and the history stays right", async () => {
    const terrain = await flatAsync();
    const errors: string[] = [];
    terrain.onErrorObservable.add((error) => errors.push(error.message));
    let second;
    terrain.onGroundChangedObservable.addOnce(() => (second = raise(terrain, 30, 0)));
    terrain.onGroundChangedObservable.add(() => {
        throw new Error("Oops.");
    });
    const heights = () => [0, 30].map((x) => terrain.getHeightAtCoordinates(x, 0));
    await raise(terrain, 0, 0);
    await second;
    expect(heights()).toEqual([2, 2]);
    await terrain.undoAsync();
    expect(heights()).toEqual([2, 0]);
    await terrain.undoAsync();
    expect([heights(), terrain.canUndo]).toEqual([[0, 0], false]);
    await pause();
    expect(errors).toEqual(["An observer of onGroundChangedObservable failed: Oops."]);
    terrain.dispose();
    expect(terrain.onGroundChangedObservable.hasObservers()).toBe(false);
});

test("an observer that throws stops no later one, and Babylon's ways to observe still work", async () => {
    const terrain = await flatAsync();
    const observable = terrain.onGroundChangedObservable;
    const heard: string[] = [];
    terrain.onErrorObservable.add((error) => heard.push(error.message));
    observable.add(() => {
        observable.remove(removed);
        throw new Error("Oops.");
    });
    const removed = observable.add(() => heard.push("removed"));
    observable.addOnce(() => heard.push("once"));
    observable.add(
        function (this: { name: string }, _event, state) {
            heard.push(this.name);
            state.skipNextObservers = true;
        },
        undefined,
        false,
        { name: "scoped" },
    );
    observable.add(() => heard.push("skipped"));
    await raise(terrain, 0, 0);
    await raise(terrain, 0, 0);
    expect(heard).toEqual(["An observer of onGroundChangedObservable failed: Oops.", "once", "scoped", "scoped"]);
});
