import { expect, test } from "@jest/globals";
import { RegisterTerrainPlugin, TerrainSystem } from "../../src/index.js";
import { SECTIONS } from "../../src/inspector/service.js";
import { at, hills, PLAIN } from "../editing/support.js";
import { contextOf } from "../support/context.js";
import { useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";
import { until } from "../tiles/support.js";

const host = useNullScene();
const open = () => host.heightmap(grid(33, 33, hills), {}, PLAIN);
const parse = (save, options = {}) => TerrainSystem.ParseAsync(JSON.stringify(save), host.scene, "", options);
const pause = () => new Promise((resolve) => setTimeout(resolve, 20));
const raise = (terrain) => terrain.sculptAsync({ mode: "raise", center: at(0, 0), radius: 4 });

function errorsOf(terrain): string[] {
    const messages = [];
    terrain.onErrorObservable.add(({ message }) => messages.push(message));
    return messages;
}

/** A plugin that saves whatever is put in its `data`. */
const holder = (name, extra = {}): any => ({
    name,
    create: (_context, data) => ({
        data,
        save() {
            return this.data;
        },
        dispose() {},
    }),
    ...extra,
});

async function saveWith(type, data) {
    const terrain: any = await open();
    terrain.use(type).data = data;
    return terrain.serialize();
}

test("a plugin is made once, hears of an edit in world coordinates, and can be removed", async () => {
    const terrain = await open();
    terrain.position.x = 1000;
    const log = [];
    const type = {
        name: "listener",
        create: () => ({
            invalidate: (change) => log.push(change, terrain.getHeightAtCoordinates(1000, 0)),
            dispose: () => log.push("disposed"),
        }),
    };
    expect(terrain.findPlugin(type)).toBeUndefined();
    expect(terrain.use(type)).toBe(terrain.use(type));
    const before = terrain.getHeightAtCoordinates(1000, 0);
    await terrain.sculptAsync({ mode: "raise", center: at(1000, 0), radius: 4, amount: 2 });
    expect(log).toEqual([{ kind: "shape", boxes: expect.any(Array) }, expect.closeTo(before + 2)]);
    expect(log[0].boxes.every(({ minX, maxX }) => minX > 990 && maxX < 1010)).toBe(true);

    terrain.removePlugin(type);
    await terrain.undoAsync();
    terrain.dispose();
    expect(log.slice(2)).toEqual(["disposed"]);
    expect(() => terrain.use(type)).toThrow("has been disposed");
});

test("ground plugins are updated first, and plugins are disposed in reverse", async () => {
    const terrain = await open();
    const log = [];
    const typeOf = (name, phase?, needs?): any => ({
        name,
        phase,
        create(context) {
            if (needs) context.use(needs);
            return { update: (views) => log.push(`${name} ${views.length}`), dispose: () => log.push(name) };
        },
    });
    terrain.use(typeOf("trees", "scene", typeOf("wind")));
    terrain.use(typeOf("roads", "ground"));
    host.look([0, 50, -50], [0, 0, 0]);
    host.scene.render();
    terrain.dispose();
    expect(log).toEqual(["roads 1", "wind 1", "trees 1", "trees", "wind", "roads"]);
});

test("the terrain waits for a plugin's work, counts its memory and shows its rows", async () => {
    const terrain = await open();
    const row = { kind: "note" as const, label: "Busy" };
    const plugin = { pending: 40, bytes: 1234, update: () => void plugin.pending--, inspect: () => [row], dispose() {} };
    terrain.use({ name: "slow", create: () => plugin });
    await terrain.whenSettledAsync();
    expect([plugin.pending, terrain.stats.pluginBytes]).toEqual([0, 1234]);
    const section = SECTIONS.find(({ title }) => title === "Terrain Plugins");
    expect(section.rows(contextOf(terrain), undefined)).toEqual([{ kind: "heading", label: "slow" }, row]);
});

test("a hook that throws is reported once, and stops neither the terrain nor the other plugins", async () => {
    const terrain = await open();
    const errors = errorsOf(terrain);
    const fail = () => {
        throw new Error("oops");
    };
    let heard = 0;
    terrain.use({ name: "bad", create: () => ({ update: fail, invalidate: fail, dispose: fail }) });
    terrain.use({ name: "good", create: () => ({ invalidate: () => void heard++, dispose() {} }) });
    await raise(terrain);
    await terrain.whenSettledAsync();
    await until(() => errors.length > 0);
    await pause();
    expect([heard, errors]).toEqual([1, ['The plugin "bad" failed: oops']]);
    terrain.dispose();
    expect(host.scene.meshes).toEqual([]);
});

test("what is no plugin is refused", async () => {
    const terrain: any = await open();
    const loop = { name: "loop", create: (context) => context.use(loop) };
    terrain.use(holder("taken"));
    expect(() => terrain.use({ name: "x" })).toThrow("must have a name and a create method");
    expect(() => terrain.use(holder("x", { phase: "late" }))).toThrow("phase");
    expect(() => terrain.use({ name: "x", create: async () => ({ dispose() {} }) })).toThrow("at once, an object with a dispose");
    expect(() => terrain.use(holder("taken"))).toThrow('another plugin named "taken"');
    expect(() => terrain.use(loop)).toThrow("needs itself");
    await expect(parse(terrain.serialize(), { plugins: loop })).rejects.toThrow("plugins must be an array");
});

test("saves and clones hold a plugin's data, each with a copy of its own", async () => {
    const type = holder("__proto__");
    const data = { weights: Float32Array.of(1, 2.5), far: Infinity, $: "text" };
    const terrain: any = await open();
    terrain.use(type).data = data;
    expect(await terrain.serializeAsync()).toEqual(terrain.serialize());
    const reopened: any = await parse(terrain.serialize(), { plugins: [type] });
    const loadingClone = terrain.clone("first");
    const clones = await Promise.all([loadingClone, loadingClone.clone("second")].map((clone) => clone.whenLoadedAsync()));
    data.weights[0] = 7;
    for (const copy of [reopened, ...clones]) {
        const { weights, ...rest } = copy.findPlugin(type).data;
        expect([[...weights], rest]).toEqual([[1, 2.5], { far: Infinity, $: "text" }]);
    }
    terrain.use(type).data = new Map();
    expect(() => terrain.serialize()).toThrow(/The plugin "__proto__" could not be saved.*a Map/);
});

test("a registered plugin is restored with no option, and a lazy one loads only when a save names it", async () => {
    const type = holder("lazy", { phase: "ground" });
    let loads = 0;
    RegisterTerrainPlugin({ name: "lazy", loadAsync: async () => (loads++, type) });
    await parse((await open()).serialize());
    expect(loads).toBe(0);
    const reopened: any = await parse(await saveWith(type, 5));
    expect([loads, reopened.findPlugin(type).data]).toEqual([1, 5]);
});

test("a lazy plugin that registers itself as it loads is restored in every save that is opening", async () => {
    const type = holder("eager", { phase: "ground" });
    const save = await saveWith(type, 5);
    RegisterTerrainPlugin({ name: "eager", loadAsync: async () => (RegisterTerrainPlugin(type), type) });
    const terrains: any[] = await Promise.all([parse(save), parse(save)]);
    expect(terrains.map((terrain) => terrain.findPlugin(type)?.data)).toEqual([5, 5]);
});

test.each([
    ["cannot be downloaded", () => Promise.reject(new Error("offline")), /"absent" could not be loaded.*offline/],
    ["resolves to something else", async () => ({}), /"absent" could not be loaded.*must resolve to the plugin/],
])("a lazy plugin that %s stops a save only if it is a ground plugin", async (_, loadAsync: any, message) => {
    RegisterTerrainPlugin({ name: "absent", loadAsync });
    await expect(parse(await saveWith(holder("absent", { phase: "ground" }), 5))).rejects.toThrow(message);
    const terrain: any = await parse(await saveWith(holder("absent"), 5));
    const error: any = await new Promise((resolve) => terrain.onErrorObservable.add(resolve));
    expect(error.message).toMatch(message);
    expect(terrain.serialize().terrain.plugins.absent.data).toBe(5);
});

test("an inspect that throws is reported, and the other plugins keep their rows", async () => {
    const terrain = await open();
    const errors = errorsOf(terrain);
    const withRows = (name, inspect) => ({ name, create: () => ({ inspect, dispose() {} }) });
    terrain.use(withRows("broken", () => JSON.parse("{")));
    terrain.use(withRows("sound", () => []));
    const { rows } = SECTIONS.find(({ title }) => title === "Terrain Plugins");
    expect(rows(contextOf(terrain), undefined)).toEqual([{ kind: "heading", label: "sound" }]);
    await until(() => errors.length > 0);
    expect(errors[0]).toMatch(/The plugin "broken" failed/);
});

test("a ground plugin is restored before any chunk, and a scene plugin when the terrain can be asked", async () => {
    const seen = {};
    const create = (name) => (context) => {
        seen[name] = [context.renderer.stats.chunks > 0, context.node.getHeightAtCoordinates(0, 0) !== undefined];
        return { save: () => 1, dispose() {} };
    };
    const plugins: any = ["scene", "ground"].map((phase) => ({ name: phase, phase, create: create(phase) }));
    const terrain = await open();
    plugins.forEach((type) => terrain.use(type));
    await parse(terrain.serialize(), { plugins });
    expect(seen).toEqual({ ground: [false, false], scene: [true, true] });
});

test("old data is upgraded by read, and newer or refused data does not open", async () => {
    const save = await saveWith(holder("versioned", { version: 2 }), 10);
    const third = holder("versioned", { version: 3, read: (data, { version }) => data + version });
    const upgraded: any = await parse(save, { plugins: [third] });
    expect(upgraded.serialize().terrain.plugins).toEqual({ versioned: { version: 3, phase: "scene", data: 12 } });
    await expect(parse(save, { plugins: [holder("versioned")] })).rejects.toThrow('version 2 of the plugin "versioned"');
    const picky = holder("versioned", { version: 2, read: (data) => data.no.such });
    await expect(parse(save, { plugins: [picky] })).rejects.toThrow("The save is damaged");
});

test("a save does not open without its ground plugin, and leaves nothing behind", async () => {
    const save = await saveWith(holder("roads", { phase: "ground" }), 1);
    const before = host.scene.getNodes().length;
    await expect(parse(save)).rejects.toThrow(/needs the plugin "roads".*RegisterTerrainPlugin/);
    const broken = holder("roads", { phase: "ground", create: () => null.x });
    await expect(parse(save, { plugins: [broken] })).rejects.toThrow('The plugin "roads" could not be created');
    expect(host.scene.getNodes().length).toBe(before);
});

test.each(["unknown", "failing"])("the data of a scene plugin that is %s is reported, kept and restored later", async (fault) => {
    const type = holder("grass");
    const save = await saveWith(type, { blades: [1, 2] });
    const failing = holder("grass", { create: (_context, data) => data.blades.splice(0).no.such });
    const reopened: any = await parse(save, { plugins: fault === "failing" ? [failing] : [] });
    const errors = errorsOf(reopened);
    await until(() => errors.length > 0);
    expect(errors).toEqual([expect.stringMatching(/"grass".*its saves keep it/)]);
    await raise(reopened);
    expect(reopened.serialize().terrain.plugins).toEqual(save.terrain.plugins);
    expect(reopened.use(type).data).toEqual({ blades: [1, 2] });
    reopened.removePlugin(type);
    expect(reopened.serialize().terrain.plugins).toBeUndefined();
});

test("nothing is reported when the game uses a saved plugin as soon as it has the terrain", async () => {
    const type = holder("prompt");
    const reopened: any = await parse(await saveWith(type, 3));
    const errors = errorsOf(reopened);
    expect(reopened.use(type).data).toBe(3);
    await pause();
    expect(errors).toEqual([]);
});

test("a disposed terrain refuses to save, since its plugins' data has gone", async () => {
    const terrain = await open();
    terrain.serialize();
    terrain.dispose();
    expect(() => terrain.serialize()).toThrow("has been disposed");
});

test.each(["update", "invalidate", "dispose"])("a plugin may dispose the terrain in its %s", async (hook) => {
    const terrain = await open();
    const disposed = [];
    terrain.use({ name: "first", create: () => ({ dispose: () => void disposed.push("first") }) });
    const last = { name: "last", create: () => ({ dispose() {}, [hook]: () => terrain.dispose() }) };
    terrain.use(last);
    await raise(terrain);
    if (hook === "dispose") terrain.removePlugin(last);
    await terrain.whenSettledAsync();
    expect([terrain.isDisposed(), disposed, host.scene.meshes]).toEqual([true, ["first"], []]);
});

test("a plugin whose create disposes the terrain is disposed too", async () => {
    const terrain = await open();
    let disposals = 0;
    const create = () => {
        terrain.dispose();
        return { dispose: () => void disposals++ };
    };
    terrain.use({ name: "fatal", create });
    expect(disposals).toBe(1);
});

test("a pending or bytes that throws is reported, and the terrain still settles", async () => {
    const terrain = await open();
    const errors = errorsOf(terrain);
    const fail = () => {
        throw new Error("oops");
    };
    const plugin = Object.defineProperties({ dispose() {} }, { pending: { get: fail }, bytes: { get: fail } });
    terrain.use({ name: "bad", create: () => plugin });
    terrain.use({ name: "good", create: () => ({ bytes: 7, dispose() {} }) });
    expect(terrain.stats.pluginBytes).toBe(7);
    await terrain.whenSettledAsync();
    await until(() => errors.length > 0);
    expect(errors).toEqual(['The plugin "bad" failed: oops']);
});
