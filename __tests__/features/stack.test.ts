// The layers of features are made by hand here, so that each field can be compared with one plain pass over a large window.
import "@babylonjs/core/Materials/standardMaterial.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { expect, jest, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { Box } from "../../src/core/box.js";
import { generateWindow } from "../../src/core/heightfield/generate.js";
import { windowOf } from "../../src/core/heightfield/heightEdits.js";
import { bedPieces } from "../../src/core/heightfield/layers/bedPieces.js";
import { centredLattice, endlessLattice, windowOver } from "../../src/core/heightfield/lattice.js";
import { composeWindow } from "../../src/core/heightfield/stack/composeWindow.js";
import { GeneratedCache } from "../../src/core/heightfield/stack/generatedCache.js";
import { spanOverLayers } from "../../src/core/heightfield/stack/heightSpan.js";
import { restoreImages, withoutKeptImages } from "../../src/core/heightfield/stack/keptImages.js";
import { keyOfTile } from "../../src/core/tileKeys.js";
import { AsyncHeightSource, HeightmapSource, ProceduralSource, TerrainSystem } from "../../src/index.js";
import { layersOfStamp } from "../../src/plugins/features/kinds/stamp/stamp.js";
import { LayerStack } from "../../src/plugins/features/stack/layerStack.js";
import "../../src/plugins/scatter/listObjects.js";
import { at, drawn, PLAIN, reopenAsync, survey } from "../editing/support.js";
import { areaOf, trianglesOf, worstGap } from "../support/chunks.js";
import { contextOf } from "../support/context.js";
import { startPhysics } from "../support/havok.js";
import { pause, useNullScene } from "../support/nullScene.js";
import { grid, rough } from "../support/terrains.js";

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

/** A straight, level bed. */
function bed([x1, z1], [x2, z2], y, { halfWidth = 4, reach = 20, slope = 1 } = {}) {
    const count = Math.ceil(Math.hypot(x2 - x1, z2 - z1) / 8);
    const stations = Array.from({ length: count + 1 }, (_, step) => ({
        x: x1 + ((x2 - x1) * step) / count,
        z: z1 + ((z2 - z1) * step) / count,
        y,
        halfWidth,
        reach,
    }));
    return bedPieces(stations, { cut: slope, fill: slope, margin: 1.5, rounding: 1 });
}

/** A square that raises the ground by `rise`. */
function mound(x, z, side, rise): any[] {
    const image = { lattice: centredLattice(2, 2, side, side), range: { left: 0, right: 1, near: 0, far: 1 } };
    const box = new Box(x - side / 2, Infinity, z - side / 2, x + side / 2, -Infinity, z + side / 2);
    const place = { center: { x, y: 0, z }, toImage: [1, 0, 0, 1], heightScale: 1, box };
    return [{ kind: "stamp", mode: "add", hardness: 0.5, ...image, ...place, heights: new Float32Array(4).fill(rise) }];
}

async function openAsync(source, options = {}) {
    const terrain = await TerrainSystem.CreateAsync("terrain", { source, ...PLAIN, ...options }, host.scene);
    const context = contextOf(terrain);
    const stack = new LayerStack(context);
    const setAsync = (...changes) => context.edits.runAsync(() => stack.setLayersAsync(changes));
    return { terrain, context, stack, setAsync, field: context.ground.heights };
}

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
const without = (feature) => ({ ...feature, layers: [] });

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

test("a coarse node of generated ground bounds what lies between its samples, and no more", async () => {
    const { context, setAsync, field } = await openAsync(new ProceduralSource({ width: 8192, height: (x) => x / 100 }));
    const { chunks } = context.ground;
    const buildAsync = async (depth) => {
        let [node] = chunks.rootsAround([]);
        for (let level = 0; level < depth; level++) node = chunks.childrenOf(node)[level === 0 ? 3 : 0];
        return chunks.buildAsync(node, context.lifetime);
    };
    const plain = await buildAsync(0);
    // The root's samples are 32 m apart, and these all pass between them.
    const narrow = { halfWidth: 1, reach: 12, slope: 6 };
    await setAsync(
        { id: "cutting", place: 0, layers: bed([40, 16], [400, 16], -40, narrow) },
        { id: "bank", place: 1, layers: bed([40, 80], [400, 80], 25, narrow) },
        { id: "spire", place: -1, layers: mound(144, 144, 12, 70) },
    );
    const area = windowOf({ left: 4096, right: 4096 + 512, near: 4096, far: 4096 + 256 });
    const exact = await field.readHeightsAsync(area);
    const surface = {
        heightAt: (x, z) => (x > 512 || z > 256 || x < 0 || z < 0 ? x / 100 : exact[Math.round(z) * 513 + Math.round(x)]),
    };
    for (const depth of [0, 2, 4]) {
        const { error, seamError, bounds, ...chunk } = await buildAsync(depth);
        const gap = gapAtSamples(chunk, surface);
        expect(Math.min(error, seamError)).toBeGreaterThanOrEqual(gap - 0.01);
        expect(bounds.minY).toBeLessThanOrEqual(-40);
        expect(bounds.maxY).toBeGreaterThanOrEqual(71);
        if (depth === 0) expect([gap > 69, error < 72 + plain.error]).toEqual([true, true]);
    }
    await setAsync(without({ id: "spire", place: 0 }), without({ id: "bank", place: 0 }), {
        id: "cutting",
        place: 0,
        layers: bed([0, 16], [0, 3000], -2),
    });
    expect((await buildAsync(0)).error).toBeLessThan(plain.error + 6);
});

test.each(["add", "set", "max", "min"])("the span over a stamp that is to %s holds its heights, and little more", (mode) => {
    const image = grid(257, 257, (u, v) => (u === 40 && v < 90 ? NaN : 3 * rough(u, v)));
    const spec = { mode, hardness: 0.6, heightScale: 2, rotation: 0.7, axes: [1, 0, 0, 1], center: { x: 5, y: -60, z: -9 } };
    const layers = layersOfStamp({ ...spec, image: { ...image, lattice: centredLattice(257, 257, 300, 300) } } as any);
    let slack = 0;
    for (let near = -256; near < 256; near += 16) {
        for (let left = -256; left < 256; left += 16) {
            const area = windowOf({ left, right: left + 16, near, far: near + 16 });
            const ground = grid(17, 17, (u) => 40 + u / 8).heights;
            const heights = composeWindow(ground, area, endlessLattice(1), undefined, {
                underSculpting: layers,
                overSculpting: [],
            });
            const rectangle = { minX: left, maxX: left + 16, minZ: near, maxZ: near + 16 };
            const { least, greatest } = spanOverLayers({ least: 40, greatest: 42 }, layers, rectangle);
            const margins = [Math.min(...heights) - least, greatest - Math.max(...heights)];
            if (Math.min(...margins) < -1e-4) throw new Error(`The span misses heights at ${left}, ${near}.`);
            slack += (margins[0] + margins[1]) / 32 ** 2;
        }
    }
    expect(slack).toBeLessThan(5);
});

test("the tiles that a worker keeps give the windows that it would generate, up to the lattice's edge", () => {
    let count = 0;
    const generator = (x, z, step) => (count++, x + 1000 * z + step / 8);
    for (const lattice of [centredLattice(102, 91, 101, 90), endlessLattice(2)]) {
        const cache = new GeneratedCache(generator);
        for (const stride of [1, 2, 8]) {
            for (const column of [0, 64]) {
                const area = windowOver(lattice, { column, row: 32, size: 64 }, stride, 3);
                expect(cache.read(lattice, area)).toEqual(generateWindow(generator, lattice, area));
                count = 0;
                cache.read(lattice, area);
                expect(count).toBe(0);
            }
        }
    }
});

/** The largest gap between a chunk and a surface, at each whole metre from the origin to (512, 256). */
function gapAtSamples(chunk, surface) {
    let worst = 0;
    for (const [a, b, c] of trianglesOf(chunk)) {
        const [xs, zs] = [0, 2].map((axis) => [a[axis], b[axis], c[axis]]);
        for (let z = Math.max(Math.ceil(Math.min(...zs)), 0); z <= Math.min(Math.max(...zs), 256); z++) {
            for (let x = Math.max(Math.ceil(Math.min(...xs)), 0); x <= Math.min(Math.max(...xs), 512); x++) {
                const point = [x, 0, z];
                const weights = [
                    [point, b, c],
                    [a, point, c],
                    [a, b, point],
                ].map((part: any) => areaOf(part) / areaOf([a, b, c]));
                if (Math.min(...weights) < -1e-9) continue;
                worst = Math.max(
                    worst,
                    Math.abs(weights[0] * a[1] + weights[1] * b[1] + weights[2] * c[1] - surface.heightAt(x, z)),
                );
            }
        }
    }
    return worst;
}

test("a worker is sent each tile of a stamp once, and has the right one even after its slots have run out", () => {
    const [layer] = mound(0, 0, 10, 1);
    const tiles = Array.from({ length: 700 }, (_, index) => ({ ...layer, heights: new Float32Array(1024).fill(index) }));
    const worker = {};
    const countSent = (underSculpting, overSculpting) => {
        const { underSculpting: under, overSculpting: over } = withoutKeptImages({ underSculpting, overSculpting }, worker);
        const received: any[] = [...under, ...over];
        const count = received.filter(({ heights }) => heights.length > 0).length;
        restoreImages({ underSculpting: under, overSculpting: over });
        expect(received.map(({ heights }) => heights[0])).toEqual(
            [...underSculpting, ...overSculpting].map(({ heights }) => heights[0]),
        );
        return count;
    };
    const few = tiles.slice(0, 300);
    expect([countSent(few, few), countSent([], few)]).toEqual([300, 0]);
    expect(countSent(tiles, few)).toBe(700);
});
