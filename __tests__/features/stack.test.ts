// The layers of features are made by hand here, so that each field can be compared with one plain pass over a large window.
import "@babylonjs/core/Materials/standardMaterial.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { expect, jest, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { Box } from "../../src/core/box.js";
import { windowOf } from "../../src/core/heightfield/heightEdits.js";
import { composeWindow } from "../../src/core/heightfield/stack/composeWindow.js";
import { keyOfTile } from "../../src/core/tileKeys.js";
import { AsyncHeightSource, HeightmapSource, ProceduralSource, TerrainSystem } from "../../src/index.js";
import "../../src/plugins/scatter/listObjects.js";
import { at, drawn, PLAIN, reopenAsync, survey } from "../editing/support.js";
import { worstGap } from "../support/chunks.js";
import { contextOf } from "../support/context.js";
import { startPhysics } from "../support/havok.js";
import { pause, useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";
import { bed, mound, openStackAsync, without } from "./layers.js";

const host = useNullScene();
const hills = (x, z) => (Math.hypot(x - 20, z - 20) < 4 ? NaN : 20 + 6 * Math.sin(x / 39) * Math.cos(z / 53) + x / 10);
const gridOf = (cells, cell) => grid(cells + 1, cells + 1, (u, v) => hills((u - cells / 2) * cell, (cells / 2 - v) * cell));
const readAsync = async ({ x, z, step, columns, rows }) =>
    grid(columns, rows, (u, v) => hills(x + u * step, z + v * step)).heights;
const SOURCES = {
    heightmap: () => new HeightmapSource(gridOf(300, 1), { width: 300 }),
    refined: () => new HeightmapSource(gridOf(75, 4), { width: 300, cellSize: 1 }),
    generated: () => new ProceduralSource({ width: 300, height: hills }),
    endless: () => new ProceduralSource({ width: Infinity, viewDistance: 200, height: hills }),
    fetched: () => new AsyncHeightSource({ width: 300, readAsync }),
    eroded: () => new ProceduralSource({ width: 300, cellSize: 2, erosion: true }),
};

const openAsync = (source, options = {}) => openStackAsync(host.scene, source, options);

/** The samples within `half` metres of the origin. */
function windowRound({ originX, originZ, cellX }, half) {
    const [left, right] = [-half, half].map((x) => Math.round((x - originX) / cellX));
    const [near, far] = [-half, half].map((z) => Math.round((z - originZ) / cellX));
    return windowOf({ left, right, near, far });
}

function readCells(field, { columns, rows }) {
    const corners = new Float64Array(4);
    return grid(columns.length, rows.length, (u, v) => (field.readCell(columns[u], rows[v], corners) ? corners[0] : -1)).heights;
}

const countDiffering = (a, b) => a.filter((height, index) => !Object.is(height, b[index])).length + Math.abs(a.length - b.length);

const EVERYWHERE = new Box(-1e9, 0, -1e9, 1e9, 0, 1e9);
const ROAD = { id: "road", place: 0, layers: bed([-90, -90], [90, 90], 24) };
const MOUND = { id: "mound", place: -1, layers: mound(-20, -10, 60, 9) };

test.each(Object.keys(SOURCES))("%s ground shows the stack to every reader, and loses it exactly", async (name) => {
    host.look([0, 90, -60], [0, 20, 0]);
    const { terrain, context, stack, setAsync, field } = await openAsync(SOURCES[name]());
    await terrain.addFocus(at(0, 0, 0), 60).whenReadyAsync();
    const area = windowRound(field.lattice, 100);
    const expectStackAsync = async () => {
        const bare = await field.readHeightsAsync(area, true);
        const expected = composeWindow(bare, area, field.lattice, field.edits, stack.layersIn(EVERYWHERE));
        expect(countDiffering(await field.readHeightsAsync(area), expected)).toBe(0);
        await host.settle(terrain);
        const hold = terrain.addFocus(at(0, 0, 0), 145);
        await hold.whenReadyAsync();
        expect(countDiffering(readCells(field, area), expected)).toBe(0);
        hold.dispose();
        for (const { chunk } of context.renderer.tree.selection.chosen.toArray()) {
            const { bounds, error } = chunk.data;
            if (Math.max(-bounds.minX, bounds.maxX, -bounds.minZ, bounds.maxZ) > 70) continue;
            expect(worstGap(chunk.data, context.ground.surface, 2) || 0).toBeLessThan(error + 0.02);
        }
        return expected;
    };
    const source = await field.readHeightsAsync(area);
    await terrain.sculptAsync({ mode: "raise", center: at(-10, 0, -10), radius: 15, amount: 3 });
    const sculpted = await expectStackAsync();
    const sculptedChunks = drawn(terrain);

    await setAsync(ROAD, MOUND);
    expect(terrain.getHeightAtCoordinates(-30, -30)).toBe(24);
    if (name !== "eroded") expect(terrain.getHeightAtCoordinates(20, 20)).toBeUndefined();
    expect(countDiffering(await expectStackAsync(), sculpted)).toBeGreaterThan(1000);
    expect(countDiffering(await field.readHeightsAsync(area, true), source)).toBe(0);

    // A brush works on the mound, and under the road.
    await terrain.sculptAsync({ mode: "flatten", center: at(-20, 40, -10), radius: 14, hardness: 1 });
    expect(terrain.getHeightAtCoordinates(-15, -15)).toBe(24);
    await expectStackAsync();
    await setAsync(without(ROAD));
    expect(terrain.getHeightAtCoordinates(-15, -15)).toBeCloseTo(40, 4);
    await terrain.undoAsync();
    await setAsync(ROAD);

    for (const density of [0.01, 0.5]) {
        const layer = terrain.addScatter({ mesh: CreateBox("crate", {}, host.scene), density, range: 1 });
        const objects = await layer.getObjectsAsync(at(-20, 24, -20), 30);
        expect(objects.length).toBeGreaterThan(5);
        for (const { position } of objects)
            expect(position.y).toBeCloseTo(terrain.getHeightAtCoordinates(position.x, position.z)!, 3);
        layer.dispose();
    }

    await setAsync(without(ROAD), without(MOUND));
    expect(countDiffering(await expectStackAsync(), sculpted)).toBe(0);
    const chunks = drawn(terrain);
    for (const place of Object.keys(chunks)) if (sculptedChunks[place]) expect(chunks[place]).toEqual(sculptedChunks[place]);
    expect(stack.bytes).toBe(0);

    const key = keyOfTile(2, 1);
    const tiles = await stack.readSourceTilesAsync([key, keyOfTile(3, 1), keyOfTile(4000, 0), key], context.lifetime);
    const tileArea = windowOf({ left: 64, right: 95, near: 32, far: 63 });
    expect(countDiffering(tiles[3], await field.readHeightsAsync(tileArea, true))).toBe(0);
    expect(tiles[2].every(Number.isNaN)).toBe(name !== "endless");
});

test("a save of an array holds the bare source, and the restore brush gives back what lies under the sculpting", async () => {
    const { terrain, setAsync } = await openAsync(SOURCES.heightmap());
    const bare = survey(terrain);
    await setAsync(ROAD, MOUND);
    const layered = survey(terrain);
    expect(survey(await reopenAsync(terrain, host.scene))).toEqual(bare);
    await terrain.sculptAsync({ mode: "raise", center: at(-20, 0, -5), radius: 10, amount: 5 });
    expect(survey(terrain)).not.toEqual(layered);
    await terrain.sculptAsync({ mode: "restore", center: at(-20, 0, -5), radius: 20, hardness: 1 });
    expect(survey(terrain)).toEqual(layered);
});

test.each(["generated", "eroded"])("layers stay over %s ground that is generated again", async (name) => {
    const { terrain, context, stack, setAsync, field } = await openAsync(
        new ProceduralSource({ width: 300, cellSize: 2, erosion: name === "eroded" }),
    );
    await terrain.addFocus(at(0, 0, 0), 150).whenReadyAsync();
    const area = windowRound(field.lattice, 100);
    const [oldTile] = await stack.readSourceTilesAsync([keyOfTile(2, 2)], context.lifetime);
    await setAsync(ROAD, MOUND);
    await terrain.regenerateAsync({ seed: 5 });
    const bare = await field.readHeightsAsync(area, true);
    const expected = composeWindow(bare.slice(), area, field.lattice, undefined, stack.layersIn(EVERYWHERE));
    expect(countDiffering(readCells(field, area), expected)).toBe(0);
    expect(await stack.readSourceTilesAsync([keyOfTile(2, 2)], context.lifetime)).not.toEqual([oldTile]);
    await setAsync(without(ROAD), without(MOUND));
    expect(countDiffering(readCells(field, area), bare)).toBe(0);
});

test("a bed has no terraces to hide and no traces of erosion, and gets both back", async () => {
    const levels = Uint8Array.from(grid(129, 129, (u, v) => Math.round(20 + u / 7 + v / 11)).heights);
    const sources = [new HeightmapSource(levels, { format: "r8", width: 256, maxHeight: 255 }), SOURCES.eroded()];
    for (const [source, names] of [
        [sources[0], ["smoothing"]],
        [sources[1], ["flow", "sediment"]],
    ] as const) {
        const { setAsync, field } = await openAsync(source);
        const area = windowRound(field.lattice, 20);
        const before = field.readWindow(area);
        await setAsync({ ...ROAD, layers: bed([-50, 0], [50, 0], -5, { halfWidth: 25 }) });
        expect(names.some((name) => before[name].some(Boolean))).toBe(true);
        for (const name of names) expect(field.readWindow(area)[name].some(Boolean)).toBe(false);
        await setAsync(without(ROAD));
        expect(field.readWindow(area)).toEqual(before);
    }
});

test.each(["heightmap", "generated"])("on %s ground, only what differs is announced", async (name) => {
    const { terrain, setAsync } = await openAsync(SOURCES[name]());
    let boxes: any[] = [];
    terrain.onGroundChangedObservable.add((change) => boxes.push(...change.boxes));
    const changedByAsync = async (...changes) => {
        boxes = [];
        await setAsync(...changes);
        return (x, z) => boxes.some(({ minX, maxX, minZ, maxZ }) => minX <= x && x <= maxX && minZ <= z && z <= maxZ);
    };
    const diagonal = await changedByAsync(ROAD);
    expect([diagonal(60, 60), diagonal(70, -70), diagonal(-70, 70)]).toEqual([true, false, false]);
    const crossing = { id: "crossing", place: 1, layers: bed([-90, -40], [0, -40], 15) };
    const far = { id: "far", place: 2, layers: bed([60, -100], [100, -100], 15) };
    await setAsync(crossing, far);
    await changedByAsync(
        { ...ROAD, place: 10, layers: structuredClone(ROAD.layers) },
        { ...crossing, place: 11 },
        { ...far, place: 12 },
    );
    expect(boxes).toEqual([]);
    const reordered = await changedByAsync({ ...ROAD, place: 13 });
    expect([reordered(-40, -40), reordered(80, -100)]).toEqual([true, false]);
    const shortened = await changedByAsync({ ...ROAD, place: 13, layers: ROAD.layers.slice(0, -1) });
    expect([shortened(88, 88), shortened(-40, -40)]).toEqual([true, false]);
});

test.each(["heightmap", "generated"])("on %s ground, a bank lifts the bodies over it, and colliders follow", async (name) => {
    const physics = await startPhysics(host.scene, readFileSync("node_modules/@babylonjs/havok/lib/esm/HavokPhysics.wasm"));
    const { terrain, setAsync } = await openAsync(SOURCES[name]());
    await terrain.addFocus(at(-40, 0, -40), 30).whenReadyAsync();
    terrain.enablePhysics();
    const ground = terrain.getHeightAtCoordinates(-40, -40)!;
    const { node } = physics.ball([-40, ground + 0.5, -40]);
    physics.step(2);
    await setAsync(ROAD);
    physics.step(2);
    expect(node.position.y).toBeCloseTo(24.5, 0);
    expect(physics.heightAt(-42, -42)).toBeCloseTo(24, 2);
    await setAsync(without(ROAD));
    physics.step(2);
    expect(physics.heightAt(-42, -42)).toBeCloseTo(terrain.getHeightAtCoordinates(-42, -42)!, 2);
});

test("a page shows a diagonal road at once, as it will after its full build", async () => {
    host.look([0, 400, -60], [0, 20, 0]);
    const { terrain, context, setAsync } = await openAsync(SOURCES.heightmap());
    const normals = () => Object.values<any>(drawn(terrain)).map(({ normal }) => normal);
    await host.settle(terrain);
    const plain = normals();
    const { tree } = context.renderer;
    await setAsync(ROAD);
    for (; tree.residency.isSwapping; host.scene.render()) await pause(5);
    const touchedUp = normals();
    await host.settle(terrain);
    const pageNodes = Object.keys(drawn(terrain)).map((place) => Math.abs(place.split(" ")[2] - place.split(" ")[0]) < 300);
    const finest = (digests) => digests.filter((digest, index) => digest && pageNodes[index]);
    expect(finest(touchedUp)).toEqual(finest(normals()));
    expect(finest(touchedUp)).not.toEqual(finest(plain));
});

test("a moved road is rebuilt at once where it is in view, wherever the camera turns, and elsewhere after a rest", async () => {
    host.look([-150, 60, -50], [-150, 20, 0]);
    const source = new ProceduralSource({ width: 1024, cellSize: 2, height: hills });
    const terrain = await TerrainSystem.CreateAsync("terrain", { source, ...PLAIN }, host.scene);
    const pointsAt = (z) => [-500, 500].map((x) => ({ x, y: 30, z }));
    const road = await terrain.addFeatureAsync({ kind: "road", points: pointsAt(0), soil: "sand" });
    await host.settle(terrain);
    const { renderer, ground } = contextOf(terrain);
    const { tree } = renderer;
    const isInView = (box) => renderer.cameras.views[0].frustum.distanceBeside(box) === 0;
    const waiting = () => tree.selection.chosen.toArray().filter((node) => node.isBehind);
    const swapAsync = async () => {
        for (let frames = 0; frames < 2; frames = tree.residency.isSwapping ? 0 : frames + 1) {
            await pause(2);
            host.scene.render();
        }
    };
    const pages = tree.roots[0].children!.filter(({ bounds }) => bounds.minX < 0);
    /** The normals of two pages, at the texels whose ground is in view. */
    const normalsInView = () =>
        pages.map(({ chunk }) => {
            const { x, z, width, images } = chunk!.data.surface!;
            const { pixels, columns } = images.normal;
            return pixels.filter((_, index) => {
                const placeX = x + (((index % columns) + 0.5) * width) / columns;
                const placeZ = z + ((Math.floor(index / columns) + 0.5) * width) / columns;
                const y = hills(placeX, placeZ);
                return placeX > -512 && isInView(new Box(placeX, y, placeZ, placeX, y, placeZ));
            });
        });

    // The rest is held back, so that a slow machine sees the same as a fast one.
    const finishEdits = jest.spyOn(ground.chunks as any, "_finishEdits").mockImplementation(() => {});
    await road.updateAsync({ points: pointsAt(12) });
    await swapAsync();
    expect(waiting().length).toBeGreaterThan(0);
    expect(waiting().filter(({ bounds }) => isInView(bounds))).toEqual([]);
    for (const { skirtDepth, bounds } of waiting()) expect(skirtDepth).toBeGreaterThanOrEqual(bounds.maxY - bounds.minY);
    host.look([-150, 60, -50], [-300, 20, 0]);
    host.scene.render();
    const beforeTurning = normalsInView();
    await swapAsync();
    expect(waiting().filter(({ bounds }) => isInView(bounds))).toEqual([]);
    const touchedUp = normalsInView();
    expect(touchedUp).not.toEqual(beforeTurning);

    finishEdits.mockRestore();
    (ground.chunks as any)._finishEdits();
    await host.settle(terrain);
    expect(waiting()).toEqual([]);
    expect(normalsInView().map((normals, index) => countDiffering(normals, touchedUp[index]))).toEqual([0, 0]);
});

test("a feature that would fill the memory of a refined heightmap is refused, and changes nothing", async () => {
    const { terrain, stack, setAsync } = await openAsync(new HeightmapSource(gridOf(75, 4), { width: 300, cellSize: 0.02 }));
    const before = survey(terrain);
    const halves = [...mound(-70, 0, 120, 5), ...mound(70, 0, 120, 5)];
    for (const layers of [mound(0, 0, 300, 5), halves])
        await expect(setAsync({ ...MOUND, layers })).rejects.toThrow("raise cellSize");
    expect(survey(terrain)).toEqual(before);
    expect(stack.layersIn(EVERYWHERE).underSculpting).toEqual([]);
});
