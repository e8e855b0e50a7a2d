import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { expect, test } from "@jest/globals";
import { TerrainError, TerrainSystem } from "../../src/index.js";
import { countThreads, pause, useNullScene } from "../support/nullScene.js";

const host = useNullScene();
const waves = (x, z, { amplitude }) => amplitude * Math.sin(x / 50) * Math.cos(z / 70);
const WAVES = { height: waves, params: { amplitude: 20 } };

async function heightAt(terrain, x, z) {
    const focus = terrain.addFocus(new Vector3(x, 0, z), 1);
    await focus.whenReadyAsync();
    return terrain.getHeightAtCoordinates(x, z);
}

test("no options give an island of 10 km², the same for a seed and different for another", async () => {
    const terrain = await TerrainSystem.CreateAsync("world", {}, host.scene);
    const { min, max } = terrain.getBounds();
    expect([max.x - min.x, max.z - min.z]).toEqual([expect.closeTo(3162, 1), expect.closeTo(3162, 1)]);
    const heights = await Promise.all(
        [terrain, await host.procedural({ seed: 1 }), await host.procedural({ seed: 2 })].map((each) =>
            heightAt(each, -400, 700),
        ),
    );
    expect(heights[0]).toBeGreaterThan(50);
    expect(heights[1]).toBe(heights[0]);
    expect(heights[2]).not.toBe(heights[0]);
    expect(await heightAt(terrain, 1570, 0)).toBeLessThan(0);
});

test("a focus makes ground exact with no camera or frame, follows its node, and lets go", async () => {
    const terrain = await host.procedural({ ...WAVES, width: Infinity });
    const player = new TransformNode("player", host.scene);
    player.position.set(50000, 0, -7000);
    expect([terrain.isExactAt(50000, -7000), terrain.getHeightAtCoordinates(50000, -7000)]).toEqual([false, undefined]);

    const focus = terrain.addFocus(player, 200);
    await focus.whenReadyAsync();
    for (let turn = 0; turn < 64; turn++) {
        const [x, z] = [Math.round(50000 + 199 * Math.cos(turn)), Math.round(-7000 + 199 * Math.sin(turn))];
        expect(terrain.getHeightAtCoordinates(x, z)).toBeCloseTo(waves(x, z, WAVES.params), 4);
    }
    expect(terrain.isExactAt(50500, -7000)).toBe(false);

    player.position.x += 5000;
    await focus.whenReadyAsync();
    expect([terrain.isExactAt(55000, -7000), terrain.isExactAt(50000, -7000)]).toEqual([true, false]);
    focus.dispose();
    expect(terrain.isExactAt(55000, -7000)).toBe(false);
});

test("a focus that is disposed, or whose terrain is, stops waiting", async () => {
    const terrain = await host.procedural({ ...WAVES, width: Infinity });
    const [first, second] = [0, 9000].map((x) => terrain.addFocus(new Vector3(x, 0, 0), 2000));
    const waits = [first.whenReadyAsync(), second.whenReadyAsync()];
    first.dispose();
    await waits[0];
    terrain.dispose();
    await expect(waits[1]).resolves.toBeUndefined();
});

test("a bad focus is refused", async () => {
    const terrain = await host.procedural({ ...WAVES, width: Infinity });
    expect(() => terrain.addFocus(Vector3.Zero(), 0)).toThrow(/radius/);
    expect(() => terrain.addFocus(Vector3.Zero(), 1e6)).toThrow(/at most 4096 m/);
    expect(() => terrain.addFocus(undefined, 5)).toThrow(TerrainError);
});

test("only ground near the camera is exact; far ground is drawn and never answers", async () => {
    host.look([3000, 40, 0], [0, 0, 0]);
    const terrain = await host.procedural({ ...WAVES, width: 8000 });
    expect((await host.settle(terrain)).triangles).toBeGreaterThan(0);
    expect(terrain.getHeightAtCoordinates(3010, 20)).toBeCloseTo(waves(3010, 20, WAVES.params), 4);
    expect([terrain.isExactAt(0, 0), terrain.getHeightAtCoordinates(0, 0), terrain.getNormalAtCoordinates(0, 0)]).toEqual([
        false,
        undefined,
        undefined,
    ]);
    expect([terrain.isExactAt(4100, 0), terrain.getHeightAtCoordinates(4100, 0)]).toEqual([true, undefined]);
});

test("an endless flight always has ground to the view distance, and its memory is flat", async () => {
    host.look([0, 60, 0], [1000, 0, 0]);
    const terrain = await host.procedural({ ...WAVES, width: Infinity, viewDistance: 1000, cellSize: 4 });
    const chunks = [];
    for (let x = 0; x < 12000; x += 100) {
        host.look([x, 60, 0], [x + 1000, 0, 0]);
        host.scene.render();
        const { min, max } = terrain.getBounds();
        expect(Math.min(max.x - x, x - min.x, max.z, -min.z)).toBeGreaterThanOrEqual(1000);
        chunks.push((await host.settle(terrain)).chunks);
    }
    expect(Math.max(...chunks.slice(60))).toBeLessThanOrEqual(1.2 * Math.max(...chunks.slice(0, 60)));
});

test.each([
    ["a method", { height(x, z) { return x + 2 * z; } }], // prettier-ignore
    ["a method with a computed name", { ["height"](x, z) { return x + 2 * z; } }], // prettier-ignore
    ["a method with an accent in its name", { height: { höhe(x, z) { return x + 2 * z; } }.höhe }], // prettier-ignore
    [
        "a function that is told the step and seed",
        { seed: 4, height: (x, z, _, { step, seed }) => (x + 2 * z) * step + seed - 4 },
    ],
    [
        "a module",
        { heightModule: "data:text/javascript,export const height = (x, z, { slope }) => x + slope * z", params: { slope: 2 } },
    ],
])("heights can come from %s", async (_, options) => {
    expect(await heightAt(await host.procedural({ width: 1000, ...options }), 10.5, 3.25)).toBe(17);
});

test("NaN from a height function is a hole", async () => {
    const terrain = await host.procedural({ width: 200, height: (x) => (x > 50 ? NaN : 1) });
    expect([await heightAt(terrain, 0, 0), await heightAt(terrain, 70, 0), terrain.isExactAt(70, 0)]).toEqual([
        1,
        undefined,
        true,
    ]);
});

test("an island that the coarse samples miss is drawn once the camera is on it", async () => {
    host.look([32, 14, 32], [60, 10, 40]);
    const terrain = await host.procedural({ width: Infinity, height: (x, z) => (Math.hypot(x - 32, z - 32) < 40 ? 10 : NaN) });
    expect((await host.settle(terrain)).triangles).toBeGreaterThan(0);
});

test("a wide focus does not hold up a small one, and shrinking the terrain under it breaks no frame", async () => {
    host.look([0, 40, 0], [9, 0, 9]);
    const terrain = await host.procedural({ ...WAVES, width: Infinity, viewDistance: 100 });
    const wide = terrain.addFocus(Vector3.Zero(), 2000);
    await terrain.addFocus(new Vector3(9000, 0, 0), 10).whenReadyAsync();
    expect([terrain.isExactAt(9000, 0), terrain.isExactAt(1900, 0)]).toEqual([true, false]);
    terrain.scaling.setAll(0.01);
    expect(() => host.scene.render()).not.toThrow();
    wide.dispose();
});

test("exact ground that cannot be generated is reported", async () => {
    const terrain = await host.procedural({ width: Infinity, viewDistance: 100, height: (x) => (x > 4000 ? x.no.such : 0) });
    const reported = new Promise((resolve) => terrain.onErrorObservable.add(resolve));
    terrain.addFocus(new Vector3(5000, 0, 0), 10);
    await expect(reported).resolves.toMatchObject({ message: expect.stringMatching(/height function threw/) });
});

const captured = 5;
test.each([
    ["throws", { height: () => JSON.parse("{") }, /height function threw at \(.*SyntaxError/],
    ["captures a variable", { height: (x) => x * captured }, /captured is not defined.*cannot capture a variable/],
    ["reads this", { height(x) { return x / this.size; } }, /this\.size is not defined.*cannot capture/], // prettier-ignore
    ["is in a module with no URL", { heightModule: "" }, /heightModule must be a URL/],
    ["is in a worker that is not returned", { createWorker: () => {} }, /createWorker must be a function that returns/],
    ["returns nothing", { height: () => {} }, /returned undefined/],
    ["returns infinity", { height: () => 1 / 0 }, /returned Infinity/],
    ["is bound", { height: waves.bind(null) }, /bound/],
    ["takes its worker down", { height: () => process.exit(3) }, /worker failed.*code 3/],
    ["is in a module that is missing", { heightModule: "./no-such-module.js" }, /no-such-module\.js could not be loaded/],
    ["is given twice", { height: waves, heightModule: "a.js" }, /only one/],
    ["has params that cannot be copied", { height: waves, params: { f() {} } }, /could not be cloned/],
    ["has params that a copy would change", { height: waves, params: { hills: [Vector3.One()] } }, /its _?Vector3 has no x/],
])("a height function that %s is named as the cause", async (_, options, cause) => {
    const error = await host.procedural({ width: 500, ...options }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(TerrainError);
    expect(error.message).toMatch(cause);
    expect(host.scene.transformNodes).toHaveLength(0);
});

test("a function that fails only up close is reported once, and coarse ground stays", async () => {
    const terrain = await host.procedural({
        width: 4096,
        height: (x, z, _, { step }) => (step < 8 ? z.no.such : 9 * Math.sin(x / 20)),
    });
    const errors = [];
    terrain.onErrorObservable.add((error) => errors.push(error.message));
    host.look([0, 20, 0], [100, 0, 100]);
    expect((await host.settle(terrain)).drawCalls).toBeGreaterThan(0);
    expect(errors).toEqual([expect.stringMatching(/height function threw/)]);
    await expect(terrain.addFocus(new Vector3(900, 0, 0), 10).whenReadyAsync()).rejects.toThrow(TerrainError);
});

test("erosion reports progress, changes the ground, and leaves it exact everywhere", async () => {
    const options = {
        width: 1000,
        cellSize: 8,
        height: (x, z) => 200 - 0.3 * Math.hypot(x, z) + 5 * Math.sin(x / 17) * Math.sin(z / 23),
    };
    const stages = new Set();
    const eroded = await host.procedural(
        // A framework's reactive state is a proxy.
        { ...options, erosion: new Proxy({ hydraulic: 2 }, {}) },
        { onProgress: (_, stage) => stages.add(stage) },
    );
    expect([...stages]).toEqual(expect.arrayContaining(["Generating", "Eroding", "Ready"]));
    const changes = Array.from(
        { length: 100 },
        (_, at) => eroded.getHeightAtCoordinates(8 * at - 396, 100) - options.height(8 * at - 396, 100),
    );
    expect(Math.min(...changes)).toBeLessThan(-2);
    expect(changes).not.toContain(NaN);
});

test("erosion can be cancelled, and is refused where it cannot work", async () => {
    const controller = new AbortController();
    const onProgress = (_, stage) => stage === "Eroding" && controller.abort();
    await expect(host.procedural({ erosion: true, cellSize: 6 }, { signal: controller.signal, onProgress })).rejects.toThrow(
        /aborted/,
    );
    for (let tries = 0; tries < 200 && countThreads() > 0; tries++) await pause(10);
    expect(countThreads()).toBe(0);
    await expect(host.procedural({ erosion: true, width: Infinity })).rejects.toThrow(/finite width/);
    await expect(host.procedural({ erosion: true, cellSize: 0.1 })).rejects.toThrow(/raise cellSize/);
    await expect(host.procedural({ erosion: { thermal: 7 }, width: 100, cellSize: 10 })).rejects.toThrow(/thermal/);
});
