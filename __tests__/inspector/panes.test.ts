// In the real Inspector, as the Playground has it. The demo's test opens the ES one.
import { beforeAll, expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { SCRIPT_URL, usePlayground } from "../support/playground.js";
import { testFeatures } from "./featureSteps.js";

const session = usePlayground({ inspector: true, viewport: { width: 900, height: 800 } });
const { run } = session;
const NAME = "hill`${(globalThis.ran = 1)}`\"'</script>\\\u2028*/";
const SNIPPET = `export async function createScene(engine) {
    await BABYLON.Tools.LoadScriptAsync("${SCRIPT_URL}");
    const scene = new BABYLON.Scene(engine);
    const camera = new BABYLON.ArcRotateCamera("camera", -1.5, 0.6, 300, BABYLON.Vector3.Zero(), scene);
    camera.attachControl();
    const sun = new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(0.7, -0.9, 0.35), scene);
    const source = new BABYLON_TERRAIN.ProceduralSource({ width: 512, cellSize: 1, params: { lift: 5 }, height: (x, z, params) => params.lift + 8 * Math.sin(x / 40) });
    const soils = [{ name: "moss", albedo: new BABYLON.Color3(0.1, 0.6, 0.1) }, { name: "clay", albedo: new BABYLON.Color3(0.8, 0.2, 0.1) }];
    const options = { source, soils, rules: [{ soil: "moss" }], sun, nearRange: 0 };
    const terrain = await BABYLON_TERRAIN.TerrainSystem.CreateAsync(${JSON.stringify(NAME)}, options, scene);
    terrain.addScatter({ mesh: BABYLON.MeshBuilder.CreateBox("stone", {}, scene), density: 1e-9 });
    BABYLON_TERRAIN.AddTerrainToInspector(scene);
    return scene;
}`;

const row = (label) =>
    session.page
        .locator(`xpath=//*[text()="${label}"]/ancestor::*[.//input or .//*[@role="combobox"]][1]`)
        .filter({ visible: true })
        .first();
const press = (name) => session.page.getByRole("button", { name, exact: true }).click();
const until = (body, argument?) => session.page.waitForFunction(body, argument, { polling: 50 });
const census = () =>
    run(() => [
        scene.meshes.filter(({ parent }) => !parent).length,
        terrain.getDescendants(true, (node) => !node.getTotalVertices).length,
    ]);

async function type(label, value) {
    // A click waits for the section to finish opening.
    await row(label).getByRole("textbox").click();
    await row(label).getByRole("textbox").fill(String(value));
    await session.page.keyboard.press("Enter");
}

async function choose(label, name) {
    await row(label).getByRole("combobox").click();
    await session.page.getByRole("option", { name, exact: true }).click();
}

async function expand(name) {
    await session.page.getByRole("tree").getByText(name, { exact: true }).first().click();
    await session.page.keyboard.press("ArrowRight");
}

let before;
beforeAll(async () => {
    await session.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    // Each click would wait for a pane or a menu to stop moving.
    await session.page.emulateMedia({ reducedMotion: "reduce" });
    await session.runSnippet(SNIPPET, { width: 96, height: 96, renders: false });
    before = await census();
    await run(() => {
        globalThis.middle = () =>
            terrain.raycast(new BABYLON.Ray(new BABYLON.Vector3(0, 99, 0), BABYLON.Vector3.Down()))?.point.y;
        // Between the panes.
        canvas.style.marginLeft = "450px";
        globalThis.timer = setInterval(snap, 250);
        globalThis.token = INSPECTOR.ShowInspector(scene, { disableTeachingMoments: true });
    });
    await expand("Nodes");
    await session.page.getByRole("tree").getByText("hill`").click();
    await session.page.keyboard.press("ArrowRight");
}, 120_000);

test("the version in snippets is the package's", () => {
    expect(readFileSync("src/core/version.ts", "utf8")).toContain(
        `"${JSON.parse(readFileSync("package.json", "utf8")).version}"`,
    );
});

test("the Explorer has one node, with soils and scatter beneath it and no chunks", async () => {
    await expand("Soils");
    await expand("Scatter");
    const items = await session.page.locator("[role=treeitem]:is([aria-level='4'], [aria-level='5'])").allTextContents();
    expect(items).toEqual(["Soils", "moss", "clay", "Scatter", "stone"]);
});

test("the sections change the terrain, follow it, and say why a value is refused", async () => {
    const { page } = session;
    await page.getByRole("tree").getByText("hill`").click();
    await type("Pixel error", 5);
    await until(() => terrain.pixelError === 5);
    await run(() => (terrain.texelPixels = 7));
    await until(() => [...document.querySelectorAll("input")].some(({ value, type }) => type === "text" && value === "7"));

    await type("lift", 25);
    await until(() => Math.abs(middle() - 25) < 0.01);

    await press("Soils");
    await page.getByRole("img", { name: "clay" }).waitFor();
    await type("Tile size (m)", 9);
    await until(() => terrain.atlas.soils[0].tileSize === 9);

    await press("Terrain Shadows");
    await type("Crossfade", 0.5);
    await until(() => terrain.shadows.crossfade === 0.5);

    await row("Chunk bounds").getByRole("switch").click();
    await until(() => scene.getMeshByName("chunk bounds"));
    await row("Chunk bounds").getByRole("switch").click();

    await type("lift", 1e300);
    await page.getByText("The height function returned 1e+300").waitFor();
    expect(await run(() => middle())).toBeCloseTo(25);
    expect(session.problems.splice(0)).toHaveLength(1);
}, 120_000);

test("frozen LOD keeps its chunks while the camera moves", async () => {
    const toggle = () => row("Freeze LOD").getByRole("switch").click();
    const chunksFrom = (radius) =>
        run(async (radius) => {
            scene.activeCamera.radius = radius;
            snap();
            await terrain.whenSettledAsync();
            return terrain.getChildMeshes().filter((mesh) => mesh.isEnabled()).length;
        }, radius);
    await run(() => (terrain.texelPixels = 0.5));
    const near = await chunksFrom(60);
    await toggle();
    expect(await chunksFrom(9000)).toBe(near);
    await toggle();
    expect(await chunksFrom(9000)).toBeLessThan(near);
    await run(() => (terrain.texelPixels = 3));
    await chunksFrom(300);
}, 120_000);

test("a brush edits without moving the camera, and one undo takes the stroke back", async () => {
    const { page } = session;
    const state = () =>
        run(() => ({ alpha: scene.activeCamera.alpha, height: terrain.raycast(scene.createPickingRay(48, 48)).point.y }));
    const drag = async () => {
        const { x, y } = await page.locator("canvas").first().boundingBox();
        await page.mouse.move(x + 48, y + 48);
        await page.mouse.down();
        await page.mouse.move(x + 52, y + 48, { steps: 3 });
        await page.waitForTimeout(400);
        await page.mouse.up();
        await run(() => (snap(), terrain.whenSettledAsync()));
    };
    await page.getByRole("radio").nth(1).click();
    await choose("Brush", "raise");
    const start = await state();
    await drag();
    const raised = await state();
    expect(raised.height).toBeGreaterThan(start.height + 0.3);
    expect(raised.alpha).toBe(start.alpha);
    expect(await run(() => scene.getMeshByName("terrain brush").isEnabled())).toBe(true);
    await press("Undo");
    await until(() => !terrain.canUndo);
    expect(await state()).toEqual(start);
    await page.locator("canvas").first().press("Control+Shift+Z");
    await until(() => !terrain.canRedo);
    await page.keyboard.press("Control+z");
    await until(() => terrain.canRedo);

    await choose("Brush", "paint");
    await choose("Soil", "clay");
    await type("Radius (m)", 80);
    await drag();
    const [red, green] = await run(() => snap().slice(4 * (48 * 96 + 48)));
    expect(red).toBeGreaterThan(green);
    expect((await state()).alpha).toBe(start.alpha);
}, 120_000);

test("Save downloads the terrain, and the copied snippet draws it as tweaked, with its name as text", async () => {
    const { page } = session;
    const [download] = await Promise.all([page.waitForEvent("download"), press("Save")]);
    const saved = JSON.parse(readFileSync(await download.path(), "utf8"));
    expect(saved.terrain).toEqual(await run(() => JSON.parse(JSON.stringify(terrain.serialize().terrain))));

    await press("Copy as Playground snippet");
    const text = await (await until(() => navigator.clipboard.readText())).jsonValue();
    await run(() => token.dispose());
    expect(await census()).toEqual(before);
    const settled = () => run(async () => (snap(), await terrain.whenSettledAsync(), snap()));
    const original = await settled();

    await run(() => clearInterval(timer));
    await session.runSnippet(text, { width: 96, height: 96 });
    const copy = await settled();
    expect(await run(() => [terrain.name, globalThis.ran, terrain.pixelError, terrain.shadows.crossfade])).toEqual([
        NAME,
        undefined,
        5,
        0.5,
    ]);
    expect(copy.reduce((sum, value, at) => sum + Math.abs(value - original[at]), 0) / copy.length).toBeLessThan(1);
    expect(new Set(copy).size).toBeGreaterThan(30);
}, 120_000);

testFeatures(session, { row, press, until, type, choose });
