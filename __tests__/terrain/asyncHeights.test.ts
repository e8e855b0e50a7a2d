import "@babylonjs/core/Materials/standardMaterial.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { centredLattice, endlessLattice, windowOver } from "../../src/core/heightfield/lattice.js";
import { AsyncHeightSource, TerrainSystem } from "../../src/index.js";
import { toPlaygroundSnippet } from "../../src/plugins/saving/inspector/snippet.js";
import { HeightCache } from "../../src/sources/asyncHeights/heightCache.js";
import { HeightReader } from "../../src/sources/asyncHeights/heightReader.js";
import { at, drawn, PLAIN, reopenAsync, survey } from "../editing/support.js";
import { startPhysics } from "../support/havok.js";
import { pause, useNullScene } from "../support/nullScene.js";

const host = useNullScene();
const hills = (x, z) => (Math.hypot(x - 20, z - 20) < 4 ? NaN : 20 + 6 * Math.sin(x / 39) * Math.cos(z / 53) + x / 10);

/** A source of `hills` that records its reads. `before` may delay or fail each. */
function createServer() {
    const server: any = { reads: [], open: 0, mostOpen: 0, before: () => pause(1) };
    server.readAsync = async (window, signal) => {
        const { x, z, step, columns, rows } = window;
        const heights = new Float32Array(columns * rows).map((_, index) =>
            hills(x + step * (index % columns), z + step * Math.floor(index / columns)),
        );
        server.reads.push({ ...window, signal, heights, copy: heights.slice() });
        server.mostOpen = Math.max(server.mostOpen, ++server.open);
        await server.before(signal).finally(() => server.open--);
        return heights;
    };
    return server;
}

const openAsync = (options) =>
    TerrainSystem.CreateAsync("terrain", { source: new AsyncHeightSource(options), ...PLAIN }, host.scene);

async function until(isDone) {
    for (const end = Date.now() + 30_000; !isDone(); await pause(10)) if (Date.now() > end) throw new Error(`Never: ${isDone}`);
}

test("chunks, queries, edits, scatter and exports are those of a generated world, and little is read twice", async () => {
    const server = createServer();
    const size = { width: 1100, cellSize: 2 };
    const terrains = [
        await openAsync({ ...size, readAsync: server.readAsync }),
        await host.procedural({ ...size, height: hills }, PLAIN),
    ];
    host.look([0, 60, 0], [40, 20, 40]);
    const results: any[] = [];
    for (const terrain of terrains) {
        await host.settle(terrain);
        const first = drawn(terrain);
        const readsBefore = server.reads.length;
        await terrain.sculptAsync({ mode: "raise", center: at(5, 0, 5), radius: 12, amount: 4 });
        await terrain.paintAsync({ center: at(-9, 0, 3), radius: 8, soil: "sand" });
        await host.settle(terrain);
        expect(server.reads.length).toBe(readsBefore);
        const layer = terrain.addScatter({ mesh: CreateBox("rock", {}, host.scene), density: 0.02, range: 30, soils: ["loam"] });
        const objects = await layer.getObjectsAsync(at(0, 0, 0), 300);
        const { bytes } = await terrain.exportHeightmapAsync({ format: "raw" });
        const places = objects.map(({ position }) => String(position.asArray())).sort();
        results.push({
            first,
            edited: drawn(terrain),
            answers: survey(terrain),
            places,
            bytes: Buffer.from(bytes).toString("hex"),
        });
        await terrain.undoAsync();
        await terrain.undoAsync();
        expect(terrain.getHeightAtCoordinates(6, 6)).toBe(Math.fround(hills(6, 6)));
        expect([terrain.getHeightAtCoordinates(20, 20), terrain.isExactAt(20, 20)]).toEqual([undefined, true]);
    }
    expect(results[0].places.length).toBeGreaterThan(1000);
    expect(results[0]).toEqual(results[1]);

    const exactSamples = server.reads.reduce((sum, { step, columns, rows }) => sum + (step === 2 ? columns * rows : 0), 0);
    expect(exactSamples).toBeLessThan(1.2 * 551 ** 2);
    expect(server.mostOpen).toBeLessThanOrEqual(6);
    for (const { x, z, step, columns, rows, heights, copy } of server.reads) {
        expect(Math.max(-x, -z, x + (columns - 1) * step, z + (rows - 1) * step)).toBeLessThanOrEqual(550);
        expect(Buffer.from(heights.buffer).equals(Buffer.from(copy.buffer))).toBe(true);
    }
});

test.each([
    ["finite", centredLattice(204, 91, 203, 90)],
    ["endless", endlessLattice(1)],
])("any window gets its own samples in a world that is %s", async (_name, lattice) => {
    const plane = (x, z) => x + 1000 * z;
    const reader = new HeightReader(async ({ x, z, step, columns, rows }) =>
        new Float32Array(columns * rows).map((_, index) =>
            plane(x + step * (index % columns), z + step * Math.floor(index / columns)),
        ),
    );
    const cache = new HeightCache(lattice, reader, new AbortController().signal);
    const shift = lattice.first === 0 ? 0 : -77;
    const windows = Array.from({ length: 200 }, (_, index) => {
        const square = { column: ((index * 37) % 200) + shift, row: ((index * 11) % 88) + shift, size: 1 + ((index * 13) % 150) };
        return windowOver(lattice, square, [1, 2, 4, 7, 128][index % 5], index % 3);
    });
    const results = await Promise.all(windows.map((window) => cache.readAsync(window)));
    windows.forEach(({ columns, rows }, index) => {
        const expected = [...rows].flatMap((row) =>
            [...columns].map((column) => plane(lattice.originX + column, lattice.originZ + row)),
        );
        expect(results[index].join()).toBe(expected.join());
    });
});

test("in an endless world, a read is aborted when its focus goes, and on dispose", async () => {
    const server = createServer();
    const terrain = await openAsync({ width: Infinity, viewDistance: 100, readAsync: server.readAsync });
    expect((await terrain.clone("copy").whenLoadedAsync()).source).toMatchObject({
        options: { width: Infinity, viewDistance: 100 },
    });
    await terrain.addFocus(at(-1e5, 0, 7e4), 10).whenReadyAsync();
    expect(terrain.getHeightAtCoordinates(-1e5, 7e4)).toBe(Math.fround(hills(-1e5, 7e4)));

    server.before = () => new Promise(() => {});
    for (const end of [(focus) => focus.dispose(), () => terrain.dispose()]) {
        server.reads.length = 0;
        const focus = terrain.addFocus(at(9000, 0, 0), 100);
        await until(() => server.reads.length > 0);
        expect(server.reads.filter(({ signal }) => signal.aborted)).toEqual([]);
        end(focus);
        await pause();
        expect(server.reads.filter(({ signal }) => !signal.aborted)).toEqual([]);
    }
});

test("a body waits for its ground to be read, and then lands on it", async () => {
    const physics = await startPhysics(host.scene, readFileSync("node_modules/@babylonjs/havok/lib/esm/HavokPhysics.wasm"));
    const readAsync = async ({ columns, rows }) => new Float32Array(columns * rows).fill(7);
    const terrain = await openAsync({ width: 512, readAsync });
    terrain.enablePhysics();
    const { node } = physics.ball([200, 9, -100]);
    physics.step(30);
    expect(node.position.y).toBeCloseTo(9);
    await until(() => (physics.step(), terrain.isExactAt(200, -100) && node.position.y < 8.9));
    physics.step(120);
    expect(node.position.y).toBeCloseTo(7.5, 1);
});

test("a failure while loading is tried again, and a later one is reported once and passes", async () => {
    const server = createServer();
    const failAsync = () => Promise.reject(new Error("The database is down."));
    server.before = () => (server.reads.length === 1 ? failAsync() : pause());
    const terrain = await openAsync({ width: 1024, depth: 300, readAsync: server.readAsync });
    expect(terrain.getBounds().max.z).toBe(150);
    const errors: string[] = [];
    terrain.onErrorObservable.add((error) => errors.push(error.message));
    server.before = failAsync;
    host.look([400, 70, 0], [440, 60, 40]);
    await host.settle(terrain);
    expect([errors, terrain.isExactAt(400, 0)]).toEqual([["readAsync failed: The database is down."], false]);
    server.before = pause;
    await until(() => (terrain.isExactAt(400, 0) && Object.keys(drawn(terrain)).length > 1) || (host.scene.render(), false));
    expect([errors.length, terrain.getHeightAtCoordinates(400, 0)]).toEqual([1, Math.fround(hills(400, 0))]);
});

test.each([
    [{ readAsync: async () => new Float32Array(3) }, /must give 9 × 9 = 81 heights; got 3/],
    [{ readAsync: async () => new Float64Array(81) }, /must give a Float32Array; got Float64Array/],
    [{ readAsync: async () => new Float32Array(81).fill(Infinity, 10) }, /gave Infinity at \(-3, -3\)/],
    [{ readAsync: undefined }, /readAsync must be a function/],
    [{ width: undefined }, /width must be/],
    [{ depth: Infinity }, /both be finite/],
    [{ cellsize: 2 }, /unknown option "cellsize"/],
])("%p is refused", async (options, message) => {
    await expect(openAsync({ width: 8, readAsync: createServer().readAsync, ...options })).rejects.toThrow(message);
    expect(host.scene.transformNodes).toEqual([]);
});

test("a save asks for readAsync again, and a clone and a snippet have it already", async () => {
    const { readAsync } = createServer();
    const terrain = await openAsync({ width: 200, depth: 100, cellSize: 2, readAsync });
    await terrain.sculptAsync({ mode: "raise", center: at(0, 0, 0), radius: 10, amount: 3 });
    expect(toPlaygroundSnippet(terrain)).toContain(`readAsync: (${String(readAsync).split("\n")[0]}`);
    await expect(reopenAsync(terrain, host.scene)).rejects.toThrow("ParseAsync(json, scene, rootUrl, { readAsync })");
    for (const copy of [
        await reopenAsync(terrain, host.scene, "", { readAsync }),
        await terrain.clone("copy").whenLoadedAsync(),
    ]) {
        await copy.addFocus(at(0, 0, 0), 5).whenReadyAsync();
        expect([copy.source instanceof AsyncHeightSource, copy.cellSize, copy.getHeightAtCoordinates(0, 0)]).toEqual([
            true,
            2,
            23,
        ]);
    }
});

test("what waits for a read when the terrain is disposed rejects with that reason", async () => {
    const server = createServer();
    const terrain = await openAsync({ width: 3000, cellSize: 2, readAsync: server.readAsync });
    const layer = terrain.addScatter({ mesh: CreateBox("rock", {}, host.scene), density: 0.001, range: 10 });
    server.before = () => new Promise(() => {});
    const waiting = Promise.allSettled([
        terrain.exportHeightmapAsync({ format: "raw" }),
        layer.getObjectsAsync(at(-1200, 0, 1200), 20),
        terrain.sculptAsync({ mode: "raise", center: at(1200, 0, 1200), radius: 5 }),
    ]);
    await pause(300);
    terrain.dispose();
    const reasons = (await waiting).map((result: any) => String(result.reason));
    expect(reasons).toEqual(Array(3).fill(expect.stringMatching(/^TerrainError: .*disposed/)));
});

test("an aborted read counts towards the six until the user's function ends, since a database may ignore the signal", async () => {
    const server = createServer();
    const finishers: (() => void)[] = [];
    server.before = () => new Promise<void>((resolve) => finishers.push(resolve));
    const reader = new HeightReader(server.readAsync);
    const window = { x: 0, z: 0, step: 1, columns: 2, rows: 2 };
    for (let count = 0; count < 20; count++) {
        const request = new AbortController();
        const reading = reader.readAsync(window, request.signal);
        await pause();
        request.abort();
        await expect(reading).rejects.toBe(request.signal.reason);
    }
    expect(server.mostOpen).toBe(6);

    server.before = async () => {};
    const wanted = reader.readAsync(window, new AbortController().signal);
    finishers[0]();
    expect(await wanted).toHaveLength(4);
    expect(server.reads).toHaveLength(7);
});
