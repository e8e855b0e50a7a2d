// The real Node Material Editor, as the Playground has it. The demo's test opens the one that is imported as a module.
import { beforeAll, describe, expect, test } from "@jest/globals";
import { readdirSync } from "node:fs";
import { EDITOR_MEMBERS } from "../package/consumer/members.js";
import { keepEditorOffline, openEditor } from "../support/nodeEditor.js";
import { SCRIPT_URL, usePlayground } from "../support/playground.js";

const session = usePlayground({ inspector: true, viewport: { width: 900, height: 800 } });
const { run } = session;
const SLOW = 300_000;
const BLOCKS = readdirSync("src/material/blocks")
    .filter((file) => file.endsWith("Block.ts"))
    .map((file) => file[0].toUpperCase() + file.slice(1, -"Block.ts".length));

/** A floating origin far from zero, as a large world has, and a mirror, which is a pass with shaders of its own. */
const snippet = (lighting) => `export async function createScene(engine) {
    await BABYLON.Tools.LoadScriptAsync("${SCRIPT_URL}");
    const scene = new BABYLON.Scene(engine, { useFloatingOrigin: true });
    scene.clearColor.set(1, 0, 1, 1);
    scene.imageProcessingConfiguration.contrast = 1.1;
    new BABYLON.ArcRotateCamera("camera", -1.5, 1.2, 40, new BABYLON.Vector3(5000, 0, 0), scene);
    const sun = new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(0.3, -0.9, 0.35), scene);
    const source = new BABYLON_TERRAIN.ProceduralSource({ width: 64, cellSize: 1, height: (x) => 2 * Math.sin(x / 8) });
    const options = { source, sun, lighting: "${lighting}", shadows: { mapSize: 32, numCascades: 2 }, soilTextureSize: 32 };
    Object.assign(options, { mipMethod: "computed", cliffProjection: false, anisotropy: 1 });
    const terrain = await BABYLON_TERRAIN.TerrainSystem.CreateAsync("hill", options, scene);
    terrain.position.x = 5000;
    const box = BABYLON.MeshBuilder.CreateBox("box", { size: 6 }, scene);
    box.position.set(5000, 6, 0);
    box.material = Object.assign(new BABYLON.StandardMaterial("box", scene), { disableLighting: true });
    globalThis.mirror = new BABYLON.RenderTargetTexture("mirror", 16, scene);
    scene.customRenderTargets.push(mirror);
    terrain.addToRenderTargets(mirror);
    BABYLON_TERRAIN.AddTerrainToInspector(scene);
    return scene;
}`;

beforeAll(async () => {
    await session.page.addScriptTag({ url: "/m/@babylonjs/node-editor/dist/babylon.nodeEditor.js" });
    await keepEditorOffline(session.page);
});

/** What the camera and the mirror show, once every shader has compiled. */
const settle = () =>
    run(async () => {
        while (terrain.material.buildIsInProgress) await new Promise((resolve) => setTimeout(resolve, 10));
        for (let round = 0; round < 2; round++) {
            snap();
            await terrain.whenSettledAsync();
            await scene.whenReadyAsync(true);
        }
        return { camera: snap(), mirror: [...(await mirror.readPixels())] };
    });

async function start(backend, lighting = "lambert") {
    await session.runSnippet(snippet(lighting), { width: 48, height: 32, backend, renders: false });
    return settle();
}

/** In the page. The private members that we use and that the open editor lacks. */
function findMissingMembers(members) {
    const state = BABYLON.NodeEditor._CurrentState;
    const node = state.onGetNodeFromBlock(state.nodeMaterial.attachedBlocks[0]);
    const objects = { NodeEditor: BABYLON.NodeEditor, GlobalState: state, GraphNode: node };
    return Object.entries(members).flatMap(([owner, names]) => names.split(" ").filter((name) => !(name in objects[owner])));
}

/** The editor finds its palette's new entries in the next frame. */
async function edit(open = () => run(() => terrain.material.edit())) {
    const editor = await openEditor(session.page, open);
    await run(() => void snap());
    expect(await run(findMissingMembers, EDITOR_MEMBERS)).toEqual([]);
    return editor;
}

function shareOf(bytes, isCounted) {
    const pixels = Array.from({ length: bytes.length / 4 }, (_, at) => bytes.slice(4 * at, 4 * at + 3));
    return pixels.filter(isCounted).length / pixels.length;
}
const whiteOf = (bytes) => shareOf(bytes, (pixel) => Math.min(...pixel) > 250);
const groundOf = (bytes) => shareOf(bytes, ([red, green]) => green > 0 && red < 250);

const countBinders = () => run(() => terrain.material.onBindObservable.observers.length);

async function paintWhite(editor) {
    await editor.add("Color3");
    await editor.wire("Color3", "output", "Fragment output", "rgb");
}

function expectWhiteGround(now, before) {
    for (const view of ["camera", "mirror"]) {
        expect(groundOf(before[view])).toBeGreaterThan(0.3);
        expect([view, whiteOf(now[view])]).toEqual([view, expect.closeTo(groundOf(before[view]), 1)]);
    }
}

/** Babylon logs each build of a graph that has a hole in it. */
function forgiveHoles() {
    const others = session.problems.filter((problem) => !problem.includes("Node material build failed"));
    session.problems.splice(0, Infinity, ...others);
}

describe.each([
    ["webgl2", "lambert"],
    ["webgpu", "pbr"],
])("on %s, with %s lighting", (backend, lighting) => {
    test(
        "an edit shows, outlives the editor, and can be taken back in the next one",
        async () => {
            const before = await start(backend, lighting);
            const isGraphSaved = () => run(() => "material" in terrain.serialize().terrain);
            const first = await edit();
            expect(await isGraphSaved()).toBe(false);
            await paintWhite(first);
            expect(await isGraphSaved()).toBe(true);
            expectWhiteGround(await settle(), before);
            await first.close();
            expectWhiteGround(await settle(), before);

            const second = await edit();
            await second.wire("Debug view", "output", "Fragment output", "rgb");
            await second.close();
            expect(await settle()).toEqual(before);
        },
        SLOW,
    );

    test(
        "each of the terrain's blocks can be deleted, dragged back from the palette, and wired as it was",
        async () => {
            const before = await start(backend, lighting);
            const binders = await countBinders();
            const editor = await edit();
            for (const label of BLOCKS) await editor.entry(label).waitFor();
            const ours = await run(() => {
                const { attachedBlocks } = terrain.material;
                const nameOf = (port) => [port.ownerBlock.name, port.name];
                const inputs = attachedBlocks.flatMap((block) => block.inputs).filter((port) => port.isConnected);
                const isOurs = (block) => block.getClassName() in BABYLON_TERRAIN;
                const touchesOurs = (port) => isOurs(port.ownerBlock) || isOurs(port.sourceBlock);
                globalThis.wires = inputs.filter(touchesOurs).map((port) => [...nameOf(port.connectedPoint), ...nameOf(port)]);
                return attachedBlocks.filter(isOurs).map((block) => [block.name, block.getClassName().replace("Block", "")]);
            });
            expect(ours).toHaveLength(BLOCKS.length - 1);
            for (const [name] of ours) await editor.remove(name);
            expect(await run(() => terrain.material.attachedBlocks.some((b) => b.getClassName() in BABYLON_TERRAIN))).toBe(false);
            await run(() => void snap());
            for (const [, label] of ours) await editor.add(label);

            // The mouse lays the two wires that carry a function. The other sixty would take it long.
            // The wrap block brings its own Tile.
            await run(() => {
                const find = (name) => terrain.material.getBlockByName(name);
                for (const [from, output, to, input] of wires.filter(([from]) => !/^(Atlas|Tile)/.test(from))) {
                    const port = find(to).getInputByName(input);
                    port.connectedPoint?.disconnectFrom(port);
                    find(from).getOutputByName(output).connectTo(port);
                }
            });
            await editor.wire("Atlas wrap", "wrap", "Atlas mip", "wrap");
            await editor.wire("Atlas mip", "sampler", "Soil blend", "sampler");
            await editor.close();
            forgiveHoles();
            expect(await settle()).toEqual(before);
            expect(await countBinders()).toBe(binders);
        },
        SLOW,
    );
});

test(
    "undo brings the ground back, and it still follows the scene's image processing",
    async () => {
        const before = await start("webgl2");
        const binders = await countBinders();
        const editor = await edit();
        await editor.remove("Terrain grain");
        // The editor stores each step in its own time.
        await session.page.waitForFunction(() => !BABYLON.NodeEditor._CurrentState.stateManager.historyStack._locked);
        await editor.popup.keyboard.press("Control+z");
        await session.page.waitForFunction(() => terrain.material.getBlockByName("Terrain grain"));
        expect(await settle()).toEqual(before);
        await editor.close();
        forgiveHoles();
        expect(await countBinders()).toBe(binders);
        await run(() => void (scene.imageProcessingConfiguration.exposure = 1000));
        expect(whiteOf((await settle()).camera)).toBeGreaterThan(0.3);
    },
    SLOW,
);

test(
    "the search and the palette's filter find the blocks, and they leave with the terrain",
    async () => {
        await session.runSnippet(snippet("lambert"), { width: 48, height: 32, renders: false });
        const editor = await edit();
        await editor.entry("SoilBlend").waitFor();
        const { keyboard, mouse } = editor.popup;
        const found = editor.popup.locator(".graph-search-box-list-item");
        const search = async (text) => {
            await mouse.move(700, 400);
            await keyboard.press("Space");
            await editor.popup.getByPlaceholder("Search...").fill(text);
            return found.allTextContents();
        };
        const countOf = (name) =>
            run((name) => terrain.material.attachedBlocks.filter((b) => b.getClassName() === name).length, name);
        expect(await search("grain")).toEqual(["TerrainGrain"]);
        await keyboard.press("Enter");
        await found.first().waitFor({ state: "detached" });
        expect(await search("light")).toEqual(expect.arrayContaining(["LightInformation", "TerrainLight"]));
        await keyboard.press("Enter");
        await found.first().waitFor({ state: "detached" });
        expect([await countOf("TerrainGrainBlock"), await countOf("TerrainLightBlock")]).toEqual([2, 1]);

        await editor.popup.getByPlaceholder("Filter").fill("atlas");
        expect(await editor.popup.locator(".draggableLine:visible").allTextContents()).toEqual(["AtlasMip", "AtlasWrap"]);
        await run(() => terrain.dispose());
        expect(await editor.popup.locator(".draggableLine").count()).toBe(0);
        await editor.close();
    },
    SLOW,
);

test(
    "Terrain Tools and the Inspector's own button both open an editor that has the blocks, and changes the ground",
    async () => {
        const { page } = session;
        const before = await start("webgl2");
        await run(() => void (globalThis.token = INSPECTOR.ShowInspector(scene, { disableTeachingMoments: true })));
        await page.getByRole("tree").getByText("Materials", { exact: true }).click();
        await page.keyboard.press("ArrowRight");
        await page.getByRole("tree").getByText("hill material").click();
        const first = await edit(() => page.getByRole("button", { name: "Edit in Node Material Editor" }).click());
        await first.entry("SoilBlend").waitFor();
        await paintWhite(first);
        await first.close();
        expectWhiteGround(await settle(), before);

        await page.getByRole("radio").nth(1).click();
        const second = await edit(() => page.getByRole("button", { name: "Open in Node Material Editor" }).click());
        await second.entry("SoilBlend").waitFor();
        await second.wire("Debug view", "output", "Fragment output", "rgb");
        await second.close();
        await run(() => token.dispose());
        expect(await settle()).toEqual(before);
    },
    SLOW,
);
