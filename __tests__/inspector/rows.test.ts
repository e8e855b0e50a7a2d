// The panes' rows are plain data, so what they do is tested without an Inspector.
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { PointerEventTypes } from "@babylonjs/core/Events/pointerEvents.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import { Tools } from "@babylonjs/core/Misc/tools.js";
import { NodeIO } from "@gltf-transform/core";
import { afterEach, expect, jest, test } from "@jest/globals";
import { MeshSource, TerrainSystem } from "../../src/index.js";
import { Brush } from "../../src/plugins/editing/inspector/brush.js";
import { DebugAids } from "../../src/inspector/debugAids.js";
import { ruleRows } from "../../src/inspector/ruleRows.js";
import { defineService, SECTIONS } from "../../src/inspector/service.js";
import { toPlaygroundSnippet } from "../../src/plugins/saving/inspector/snippet.js";
import { roofedGround } from "../support/meshes.js";
import { at, hills, PLAIN, reopenAsync, survey } from "../editing/support.js";
import { useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";
import { until } from "../tiles/support.js";
import { createWorld, GOLD, STONE, TURF } from "../voxel/support.js";
import { RowPainter } from "../../src/inspector/rows.js";
import { editingRows } from "../../src/plugins/editing/inspector/panel.js";
import { savingPanel } from "../../src/plugins/saving/inspector/panel.js";
import { button } from "../../src/terrain/inspectorRows.js";
import { contextOf } from "../support/context.js";

const host = useNullScene();
afterEach(() => void jest.restoreAllMocks());

const open = (height: any = hills, options = {}) => host.heightmap(grid(65, 33, height), {}, { ...PLAIN, ...options });
/** Reads the rows afresh each time, as the Inspector does. */
const paneOf = (rowsOf) => (label) => rowsOf().find((row) => row.label === label);

function toolRows(terrain, brush): any[] {
    const context = contextOf(terrain);
    return [...editingRows(context, brush), ...savingPanel.createTool(host.scene, () => context).rows(context)];
}

function toolsOf(terrain) {
    const brush = new Brush(host.scene, () => contextOf(terrain));
    const rows = () => toolRows(terrain, brush);
    return {
        brush,
        row: paneOf(rows),
        notes: () => rows().flatMap(({ kind, label }) => (kind === "note" ? label : [])),
        /** At the middle of the canvas. */
        async click() {
            const event = { button: 0, buttons: 1 };
            for (const type of [PointerEventTypes.POINTERDOWN, PointerEventTypes.POINTERUP])
                host.scene.onPrePointerObservable.notifyObservers({ type, event, localPosition: { x: 320, y: 180 } });
            await until(() => contextOf(terrain).edits.pending === 0);
        },
        async download(label) {
            const download = jest.spyOn(Tools, "Download").mockImplementation(() => {});
            await this.row(label).change();
            const [blob, name] = download.mock.lastCall!;
            return { name, bytes: new Uint8Array(await blob.arrayBuffer()) };
        },
    };
}

test.each([1, 0.005])("dig takes the block that is aimed at, and place sets one on it, at a scale of %d", async (scale) => {
    const { terrain, source, focusOn } = await createWorld(host.scene, { viewDistance: 32 });
    terrain.scaling.setAll(scale);
    await focusOn(0, 0, 8 * scale);
    host.look([2.5 * scale, 10, 3.5 * scale - 10], [2.5 * scale, 0, 3.5 * scale]);
    const { brush, row, click } = toolsOf(terrain);
    const column = (x = 2) => [-2, -1, 0, 1].map((y) => source.getBlock(x, y, 3));
    expect(row("Brush").choices).toEqual(["off", "dig", "place"]);

    row("Brush").change("dig");
    await click();
    expect([column(), column(1)]).toEqual([[STONE, 0, 0, 0], [STONE, TURF, 0, 0]]); // prettier-ignore
    await row("Undo").change();

    // As chosen on a world with more kinds of block.
    brush.block = 9;
    row("Brush").change("place");
    expect(row("Block").value).toBe(row("Block").choices[STONE - 1]);
    await click();
    expect(column()).toEqual([STONE, TURF, STONE, 0]);
    await row("Undo").change();

    row("Block").change(row("Block").choices[GOLD - 1]);
    row("Radius (blocks)").change(1);
    await click();
    expect([column(), column(1)]).toEqual([[STONE, GOLD, GOLD, GOLD], [STONE, TURF, GOLD, 0]]); // prettier-ignore
    await row("Undo").change();
    expect([column(), row("Undo").isOff]).toEqual([[STONE, TURF, 0, 0], true]);
});

test("a mesh has the brushes of a ball, and a push goes the chosen way", async () => {
    const [floor] = roofedGround(host.scene);
    const source = new MeshSource(floor, { occlusion: false });
    const terrain = await TerrainSystem.CreateAsync("floor", { source, ...PLAIN }, host.scene);
    host.look([0, 40, -10], [0, 0, 0]);
    const { row, click } = toolsOf(terrain);
    const shaping = (choices) => choices.slice(1, choices.indexOf("paint")).join(" ");
    expect(shaping(row("Brush").choices)).toBe("raise lower push smooth flatten restore erode");
    expect(shaping(toolsOf(await open()).row("Brush").choices)).toBe("raise lower smooth flatten hole fill restore erode");

    row("Brush").change("push");
    row("Direction").change("into the ground");
    await click();
    expect(terrain.getHeightAtCoordinates(0, 0)).toBeCloseTo(-1.2, 3);
    const bank = terrain.getHeightAtCoordinates(8, 0);
    row("Brush").change("erode");
    await click();
    expect(terrain.getHeightAtCoordinates(8, 0)).toBeLessThan(bank!);
});

test("on tilted ground the ring lies along the slope, and a dab says why it is refused", async () => {
    const terrain = await open(() => 0);
    terrain.rotation.z = 0.3;
    host.look([0, 40, -10], [0, 0, 0]);
    const { row, notes, click } = toolsOf(terrain);
    for (const tool of ["raise", "paint"]) {
        row("Brush").change(tool);
        await click();
        await until(() => /tilted/.test(notes()[0]));
        expect(terrain.canUndo).toBe(false);
    }
    host.scene.render();
    const ring = host.scene.getMeshByName("terrain brush").getVerticesData("position").slice(0, -6);
    for (let point = 0; point < ring.length; point += 3) {
        expect(Vector3.FromArray(ring, point).length()).toBeCloseTo(20, 3);
        expect(Vector3.FromArray(ring, point).dot(terrain.up)).toBeCloseTo(0, 3);
    }
    row("Brush").change("off");
    expect(notes()).toEqual([expect.stringMatching(/Choose a brush/)]);
});

test("the pane says that a brush's reach is short, where far ground is a preview", async () => {
    const warns = (terrain) => {
        const { row, notes } = toolsOf(terrain);
        row("Brush").change("raise");
        return notes().some((note) => /move closer/.test(note));
    };
    expect(warns(await host.procedural({ height: () => 3, width: 64 }, PLAIN))).toBe(true);
    expect(warns(await open())).toBe(false);
});

test.each(["PNG", "RAW"])("the name of an exported %s holds all that is needed to open it", async (format) => {
    const terrain = await open((x, z) => (Math.hypot(x - 32, z - 16) < 3 ? NaN : hills(x, z)));
    const { name, bytes } = await toolsOf(terrain).download(`Export heights as ${format}`);
    const [, columns, rows, width, minHeight, maxHeight, noData] =
        /^terrain(?: (\d+)x(\d+))? (.+)m wide (.+)m to (.+)m noData (\d)\.\w+$/.exec(name)!.map((text) => text && Number(text));
    const copy = await host.heightmap(new File([bytes], name), { columns, rows, width, minHeight, maxHeight, noData }, PLAIN);
    const heights = (each) => survey(each, 15).map(([height]) => height);
    expect(heights(terrain)).toContain(undefined);
    expect(heights(copy)).toEqual(heights(terrain).map((height) => height && expect.closeTo(height, 1)));
});

test("the GLB holds the ground nearest to the camera, and no more of it than can be made exact", async () => {
    const terrain = await host.procedural({ height: () => 3, width: 8, cellSize: 0.125 }, PLAIN);
    host.look([5000, 40, 0], [0, 0, 0]);
    host.scene.render();
    const { name, bytes } = await toolsOf(terrain).download("Export nearby ground as GLB");
    const [mesh] = (await new NodeIO().readBinary(bytes)).getRoot().listMeshes();
    expect([name, mesh.listPrimitives()[0].getIndices()!.getCount()]).toEqual(["terrain.glb", 6 * 64 ** 2]);

    const { terrain: world } = await createWorld(host.scene, { viewDistance: 32 });
    world.scaling.setAll(0.25);
    const exporting = jest.spyOn(world, "exportGlbAsync").mockResolvedValue(new Uint8Array());
    await toolsOf(world).download("Export nearby ground as GLB");
    const { minX, minZ, maxX, maxZ } = exporting.mock.lastCall![0];
    const radius = Math.hypot(maxX - minX, maxZ - minZ) / 2;
    expect(radius).toBeGreaterThan(100);
    expect(() => world.addFocus(at(0, 0, 0), radius).dispose()).not.toThrow();
});

test("rules are added, changed, reordered and removed, and queries follow", async () => {
    const terrain = await open((x) => x, { rules: [{ soil: "loam" }] });
    const row = paneOf(() => ruleRows(contextOf(terrain)));
    const soils = (of = terrain) => [-28, 28].map((x) => of.getSoilAtCoordinates(x, 0));
    row("Add rule").change();
    expect([row("Rule").value, soils()]).toEqual(["2. rock", ["rock", "rock"]]);

    row("Soil").change("sand");
    row("Conditions").change("- slope");
    row("Conditions").change("+ height");
    row("height from").change(32);
    expect([terrain.rules[1], soils()]).toEqual([{ soil: "sand", height: [32, Infinity] }, ["loam", "sand"]]);
    expect(soils(await reopenAsync(terrain, host.scene))).toEqual(soils());
    row("height to").change(20);
    expect(terrain.rules[1].height).toEqual([20, 20]);
    row("height from").change(row("height from").range[0]);
    expect([terrain.rules[1].height, soils()]).toEqual([[-Infinity, 20], ["sand", "loam"]]); // prettier-ignore

    expect(row("Lay over the next rule").isOff).toBe(true);
    row("Rule").change("1. loam");
    row("Lay over the next rule").change();
    expect([row("Rule").value, soils()]).toEqual(["2. loam", ["loam", "loam"]]);
    row("Strength").change(0);
    expect(soils()).toEqual(["sand", "loam"]);
    row("Remove rule").change();
    row("Remove rule").change();
    expect([terrain.rules, ruleRows(contextOf(terrain)).map(({ label }) => label)]).toEqual([[], ["Add rule"]]);
});

test("frozen culling keeps the chunks in view while the camera turns, and ends with the Inspector", async () => {
    const terrain = await open();
    const aids = new DebugAids(contextOf(terrain));
    const drawnTowards = async (z) => (host.look([0, 30, -100], [0, 20, z]), (await host.settle(terrain)).drawCalls);
    const drawn = await drawnTowards(0);
    expect(drawn).toBeGreaterThan(0);
    paneOf(() => aids.rows)("Freeze culling").change(true);
    expect(await drawnTowards(-200)).toBe(drawn);
    aids.dispose();
    expect(await drawnTowards(-200)).toBe(0);
});

test("params that are changed faster than they apply all arrive, though one among them is refused", async () => {
    const height = (_x, _z, { lift, more, bad, isLow }) => (lift + more + bad) * (isLow ? -1 : 1);
    const terrain = await host.procedural(
        { height, width: 32, cellSize: 1, params: { lift: 1, more: 0, bad: 0, isLow: false } },
        PLAIN,
    );
    await terrain.addFocus(at(0, 0, 0), 4).whenReadyAsync();
    const section = SECTIONS.find(({ title }) => title === "Generator")!;
    const row = paneOf(() => section.rows(contextOf(terrain), undefined as any));
    const changes = [row("lift").change(10), row("bad").change(1e300), row("more").change(5), row("isLow").change(true)];
    expect((await Promise.allSettled(changes)).map(({ status }) => status === "fulfilled")).toEqual([true, false, true, true]);
    expect([terrain.getHeightAtCoordinates(0, 0), row("more").value, row("bad").value]).toEqual([-15, 5, 0]);
});

test("the snippet of a terrain with a parent and a pivot puts it in the same place without them", async () => {
    const terrain = await open();
    terrain.parent = Object.assign(new TransformNode("island"), {
        position: at(9, 5, -4),
        rotation: at(0, 0.7, 0),
        scaling: at(2, 3, 2),
    });
    Object.assign(terrain, { position: at(1, 2, 3), rotation: at(0, -0.2, 0) }).setPivotPoint(at(12, 0, 5));
    const saved = /^const saved = (.*);$/ms.exec(toPlaygroundSnippet(terrain))![1];
    const copy = await TerrainSystem.ParseAsync(saved, host.scene);
    const heights = (each) => survey(each).map(([height]) => height);
    expect(heights(terrain).filter(Boolean).length).toBeGreaterThan(200);
    expect([copy.parent, heights(copy)]).toEqual([null, heights(terrain).map((height) => height && expect.closeTo(height, 2))]);
});

test("the brush, the bounds and the snippet follow the terrain's layers, and the first camera that sees it", async () => {
    const terrain = await open(() => 0);
    const layers = { layerMask: 0x10000000, renderingGroupId: 1 };
    host.look([0, 40, -10], [0, 0, 0]);
    Object.assign(terrain, layers);
    const [sky, minimap] = ["sky", "minimap"].map((name) => new FreeCamera(name, at(0, 500, 0)));
    host.camera.layerMask = minimap.layerMask = layers.layerMask;
    host.scene.activeCameras = [sky, host.camera, minimap];
    await host.settle(terrain);

    const [{ row, click }, aids] = [toolsOf(terrain), new DebugAids(contextOf(terrain))];
    row("Brush").change("raise");
    await click();
    expect(terrain.getHeightAtCoordinates(0, 0)).toBeGreaterThan(0);
    paneOf(() => aids.rows)("Chunk bounds").change(true);
    await host.settle(terrain);
    aids.update();
    const snippet = toPlaygroundSnippet(terrain);
    expect(snippet).toMatch(/"camera", new BABYLON.Vector3\(0, 40, -10\).*"layerMask":268435456,"speed"/s);
    const copy = await TerrainSystem.ParseAsync(/^const saved = (.*);$/ms.exec(snippet)![1], host.scene);
    for (const node of [copy, host.scene.getMeshByName("terrain brush"), host.scene.getMeshByName("chunk bounds")])
        expect([node.layerMask, node.renderingGroupId]).toEqual(Object.values(layers));
});

/** An element is its props and children. */
const plainKit: any = {
    inspector: { useObservableState() {} },
    createElement: (_type, props, ...children) => ({ ...props, children }),
};

test("a refusal is shown for the terrain that gave it, and not for the next that is selected", async () => {
    jest.spyOn(Logger, "Warn").mockImplementation(() => {});
    const pane = new RowPainter(plainKit).component(() => [button("Try", () => Promise.reject(new Error("No.")))]);
    const linesFor = (context) => (pane({ context }) as any).children;
    const [first, second] = [{}, {}];
    linesFor(first)[0].onClick();
    await until(() => linesFor(first).length === 2);
    expect(linesFor(second)).toHaveLength(1);
});

test("a terrain that is selected while it loads gets its rows when it has loaded, and loses them when it is disposed", async () => {
    const terrain = (await open()).clone("loading");
    const sections = [];
    const add = () => ({ dispose() {} });
    const addSectionContent = (section) => (sections.push(section), add());
    const pane = { addSection: add, addSidePane: add, addToolbarItem: add, addSectionContent };
    const services = [
        { onSelectedEntityChanged: new Observable() },
        pane,
        pane,
        pane,
        { addNodeProvider: add, addItemCommand: add },
    ];
    const service = (defineService(() => plainKit) as any).factory({ currentScene: host.scene }, ...services);
    const shown = sections.filter(({ predicate }) => predicate?.(terrain));
    const filled = () =>
        shown.filter(({ content }) => content[0].component({ context: terrain }).children.length > 0).map(({ key }) => key);
    try {
        expect([shown.length > 0, filled()]).toEqual([true, []]);
        await until(() => filled().length > 0);
        expect(filled()).toEqual(SECTIONS.map(({ title }) => title).filter((title) => title !== "Generator"));
        terrain.dispose();
        expect(filled()).toEqual([]);
    } finally {
        service.dispose();
    }
});

test("a stroke ends cleanly when the Inspector closes in the middle of it, or its terrain is disposed", async () => {
    const terrain = await open(() => 0);
    host.look([0, 40, -10], [0, 0, 0]);
    const press = async () => {
        const brush = Object.assign(new Brush(host.scene, () => contextOf(terrain)), { tool: "raise" });
        const info = { type: PointerEventTypes.POINTERDOWN, event: { button: 0 }, localPosition: { x: 320, y: 180 } };
        host.scene.onPrePointerObservable.notifyObservers(info);
        host.scene.render();
        return brush;
    };
    (await press()).dispose();
    await terrain.sculptAsync({ mode: "raise", center: at(0, 0, 0), radius: 4, amount: 1 });
    expect([await terrain.undoAsync(), await terrain.undoAsync(), terrain.canUndo]).toEqual([true, true, false]);
    const brush = await press();
    terrain.dispose();
    host.scene.render();
    brush.dispose();
    expect(host.scene.meshes).toEqual([]);
});

test("the tools say when a brush is too small for the cells, and clear all edits", async () => {
    const terrain = await host.heightmap(grid(65, 33, hills), { width: 1920 }, PLAIN);
    const brush = Object.assign(new Brush(host.scene, () => contextOf(terrain)), { tool: "lower", radius: 6 });
    const rows = (): any[] => toolRows(terrain, brush);
    const warnings = () => rows().filter(({ label }) => /too small for cells of 30 m.*cellSize/.test(label)).length;
    expect(warnings()).toBe(1);
    brush.radius = 30;
    expect(warnings()).toBe(0);

    const bare = survey(terrain);
    await terrain.sculptAsync({ mode: "lower", center: at(0, 0, 0), radius: 60 });
    expect(survey(terrain)).not.toEqual(bare);
    await paneOf(rows)("Clear all edits").change();
    expect(survey(terrain)).toEqual(bare);
    brush.dispose();
});
