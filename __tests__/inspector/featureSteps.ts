// The features' part of panes.test.ts, which shares its page. Every step is a real pointer or key event.
import { expect, test } from "@jest/globals";
import { encode } from "fast-png";
import { SCRIPT_URL } from "../support/playground.js";

const SIZE = { width: 600, height: 500 };
/** A right-handed scene, whose terrain is moved, turned and scaled. It has a basin at (90, 90) of its own space. */
const SNIPPET = `export async function createScene(engine) {
    await BABYLON.Tools.LoadScriptAsync("${SCRIPT_URL}");
    engine.setHardwareScalingLevel(3);
    const scene = new BABYLON.Scene(engine);
    scene.useRightHandedSystem = true;
    const camera = new BABYLON.ArcRotateCamera("camera", 1.5, 0.7, 520, new BABYLON.Vector3(1000, 20, 0), scene);
    camera.inertia = 0;
    camera.attachControl();
    new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(0.7, -0.9, 0.35), scene);
    const heightAt = (x, z) => 4 * Math.sin(x / 40) - 9 * Math.exp(-((x - 90) ** 2 + (z - 90) ** 2) / 900);
    const heights = Float32Array.from({ length: 129 ** 2 }, (_, at) => heightAt(3 * (at % 129) - 192, 3 * Math.floor(at / 129) - 192));
    const source = new BABYLON_TERRAIN.HeightmapSource({ heights, columns: 129, rows: 129 }, { width: 384 });
    const soils = [{ name: "moss", albedo: new BABYLON.Color3(0.2, 0.5, 0.1) }, { name: "dirt", albedo: new BABYLON.Color3(0.6, 0.4, 0.3) }];
    const terrain = await BABYLON_TERRAIN.TerrainSystem.CreateAsync("valley", { source, soils, rules: [{ soil: "moss" }], nearRange: 0 }, scene);
    terrain.position.set(1000, 20, 0);
    terrain.rotation.y = 0.5;
    terrain.scaling.setAll(1.25);
    // Only one check needs the ground drawn, and drawing each new variant of its shader takes seconds in software.
    const findMeshes = scene.getActiveMeshCandidates;
    scene.getActiveMeshCandidates = () => (globalThis.drawsGround ? findMeshes() : { data: [], length: 0 });
    BABYLON_TERRAIN.AddTerrainToInspector(scene);
    return scene;
}`;

export function testFeatures(session, { row, press, until, type, choose }) {
    const { run } = session;
    const key = (name) => session.page.keyboard.press(name);
    const entry = (name) => session.page.getByRole("treeitem").filter({ hasText: name });
    const openTools = () => session.page.getByRole("radio").nth(1).click();
    // With no frames, the terrain would first wait to see whether any come.
    const settle = () =>
        run(async () => {
            const frames = setInterval(() => scene.render(), 8);
            await terrain.whenSettledAsync();
            clearInterval(frames);
            scene.render();
        });
    const pointsOf = (index = 0) => run((index) => terrain.features[index].options.points, index);
    const pointAt = (share) => run((share) => (({ x, y, z }) => ({ x, y, z }))(terrain.features[0].getPointAt(share)), share);
    const cameraState = () => run(() => [scene.activeCamera.alpha, scene.activeCamera.beta, scene.activeCamera.radius]);
    const census = () =>
        run(() => [
            engine._virtualScenes.length,
            scene.rootNodes.length,
            scene.onPrePointerObservable.observers.filter((observer) => !observer._willBeUnregistered).length,
        ]);

    /** The place on the page of a point in the world, which lies on the ground unless it has a y. */
    const pixelOf = ({ x, y = undefined, z }) =>
        run(
            ([x, y, z]) => {
                const { left, top, width, height } = canvas.getBoundingClientRect();
                const point = new BABYLON.Vector3(x, y ?? terrain.getHeightAtCoordinates(x, z), z);
                const ndc = BABYLON.Vector3.TransformCoordinates(point, scene.activeCamera.getTransformationMatrix());
                return [left + (width * (1 + ndc.x)) / 2, top + (height * (1 - ndc.y)) / 2];
            },
            [x, y, z],
        );
    const click = async (x, z, options = {}) => session.page.mouse.click(...(await pixelOf({ x, z })), options);

    /** It leaves the button down. */
    async function grab(from, to) {
        const { mouse } = session.page;
        await mouse.move(...from);
        await mouse.down();
        await mouse.move(...to, { steps: 2 });
    }

    async function drag(from, to) {
        await grab(from, to);
        await session.page.mouse.up();
        await settle();
    }

    async function keyThenSettle(name) {
        await key(name);
        await settle();
    }

    /** Within about two pixels. */
    const near = (x, z, more = {}) => ({ x: expect.closeTo(x, -0.7), z: expect.closeTo(z, -0.7), ...more });

    async function lay(kind, ...places) {
        await openTools();
        await choose("Lay a feature", kind);
        for (const [x, z] of places) await click(x, z);
        if (places.length > 1) await key("Enter");
        await session.page.getByRole("button", { name: `Remove ${kind}` }).waitFor();
    }

    let before;

    test("a road is laid by clicks, between which the camera moves, as one step of undo", async () => {
        const { page } = session;
        await page.setViewportSize({ width: 1320, height: 800 });
        await session.runSnippet(SNIPPET, { ...SIZE, renders: false });
        before = await census();
        await run(() => {
            canvas.style.marginLeft = "360px";
            globalThis.token = INSPECTOR.ShowInspector(scene, { disableTeachingMoments: true });
        });
        await openTools();
        await choose("Brush", "raise");
        await choose("Lay a feature", "road");
        await row("Brush").getByText("off").waitFor();
        await click(900, 0);
        await key("Escape");
        await row("Lay a feature").getByText("off").waitFor();

        await choose("Lay a feature", "road");
        await click(860, 60);
        const [alpha] = await cameraState();
        await drag(await pixelOf({ x: 1000, z: 100 }), await pixelOf({ x: 1010, z: 100 }));
        const camera = await cameraState();
        expect(camera[0]).not.toBe(alpha);
        await click(950, -100);
        await key("Backspace");
        await click(960, 20);
        expect(await run(() => [terrain.features.length, terrain.canUndo])).toEqual([0, false]);
        await click(1080, 70, { clickCount: 2 });
        await entry("road-1").waitFor();
        await settle();
        expect(await pointsOf()).toEqual([near(860, 60), near(960, 20), near(1080, 70)]);
        expect(await cameraState()).toEqual(camera);

        await keyThenSettle("Control+z");
        expect(await run(() => [terrain.features.length, terrain.canUndo])).toEqual([0, false]);
        await keyThenSettle("Control+Shift+Z");
        expect(await run(() => terrain.features.length)).toBe(1);

        // A key that the game has used is left to it.
        await run(() => (document.onkeydown = (event) => event.preventDefault()));
        await keyThenSettle("Control+z");
        expect(await run(() => ((document.onkeydown = null), terrain.features.length))).toBe(1);
    }, 120_000);

    test("handles move, add, pin and delete points, and an impossible drag keeps the last good place", async () => {
        const { page } = session;
        const camera = await cameraState();
        const laid = await pointsOf();
        await click(1000, -120);
        await click(960, 20);
        await page.getByRole("button", { name: "Remove road" }).waitFor();
        await settle();

        // A white handle is drawn on the point, and the scene has gained nothing for it.
        await run(() => (globalThis.drawsGround = true));
        await until(
            ([x, y]) => {
                const { left, top, width } = canvas.getBoundingClientRect();
                const scale = canvas.width / width;
                const at = 4 * (Math.floor((y - top) * scale) * canvas.width + Math.floor((x - left) * scale));
                return snap()
                    .slice(at, at + 3)
                    .every((channel) => channel === 255);
            },
            await pixelOf(laid[1]),
        );
        await run(() => (globalThis.drawsGround = false));
        expect(await run(() => scene.meshes.filter(({ name }) => !/^valley/.test(name)).length)).toBe(0);

        await drag(await pixelOf(laid[1]), await pixelOf({ x: 970, z: -30 }));
        expect(await pointsOf()).toEqual([laid[0], near(970, -30), laid[2]]);
        await keyThenSettle("Control+z");
        expect(await pointsOf()).toEqual(laid);
        // The handle has come back too. Escape gives up a drag.
        await grab(await pixelOf(laid[1]), await pixelOf({ x: 950, z: 70 }));
        await until(() => terrain.features[0].options.points[1].z > 60);
        // The Explorer does not build its tree again for the chunks that a drag replaces.
        await settle();
        await run(() => {
            const { getChildren } = terrain;
            globalThis.treeBuilds = 0;
            terrain.getChildren = (...args) => (treeBuilds++, getChildren.apply(terrain, args));
        });
        await page.mouse.move(...(await pixelOf({ x: 940, z: 80 })));
        await settle();
        expect(await run(() => (delete terrain.getChildren, treeBuilds))).toBe(0);
        await key("Escape");
        await page.mouse.up();
        await until((z) => terrain.features[0].options.points[1].z === z, laid[1].z);
        await settle();

        const onLine = await pointAt(0.85);
        await page.mouse.click(...(await pixelOf(onLine)));
        await settle();
        expect(await pointsOf()).toEqual([laid[0], laid[1], near(onLine.x, onLine.z), laid[2]]);
        await keyThenSettle("Delete");
        expect(await pointsOf()).toEqual(laid);

        const [end, beforeEnd] = await Promise.all([1, 0.99].map(async (share) => pixelOf(await pointAt(share))));
        const step = 36 / Math.hypot(end[0] - beforeEnd[0], end[1] - beforeEnd[1]);
        await drag(
            end.map((value, axis) => value + step * (value - beforeEnd[axis])),
            await pixelOf({ x: 1100, z: 130 }),
        );
        expect(await pointsOf()).toEqual([...laid, near(1100, 130)]);
        await keyThenSettle("Control+z");
        expect(await pointsOf()).toEqual(laid);

        await page.mouse.click(...(await pixelOf(laid[1])));
        await page.getByText("Point 2 of 3").waitFor();
        await row("Bridge to next point").getByRole("switch").click();
        await until(() => terrain.features[0].bridges.length === 1);
        await row("Pin height").getByRole("switch").click();
        await until(() => terrain.features[0].options.points[1].y !== undefined);
        await page.mouse.click(...(await pixelOf(laid[0])));
        await settle();
        const ground = await run(({ x, z }) => terrain.getHeightAtCoordinates(x, z), laid[0]);
        const onArrow = (rise) => pixelOf({ ...laid[0], y: ground + rise });
        await grab(await onArrow(40), await onArrow(44));
        await until(() => terrain.features[0].options.points[0].y !== undefined);
        await page.mouse.move(...(await onArrow(120)));
        await until(() => (scene.render(), /needs/.test(document.querySelector("body > [role=alert]")?.textContent)));
        await page.mouse.up();
        await settle();
        const pinned = await pointsOf();
        expect(pinned).toEqual([
            { ...laid[0], y: expect.any(Number) },
            { ...laid[1], y: expect.any(Number), bridge: true },
            laid[2],
        ]);
        expect(Math.abs(pinned[0].y - pinned[1].y)).toBeLessThan(12);
        await row("Pin height").getByRole("switch").click();
        await until(() => terrain.features[0].options.points[0].y === undefined);

        await page.keyboard.down("Shift");
        await drag(await pixelOf(pinned[1]), await pixelOf({ ...pinned[1], z: pinned[1].z + 40 }));
        await page.keyboard.up("Shift");
        expect((await pointsOf()).map(({ x, z }) => ({ x, z }))).toEqual(laid.map(({ x, z }) => near(x, z + 40)));
        expect(await cameraState()).toEqual(camera);
    }, 120_000);

    test("a slider's drag is one step, and a text field keeps its own undo", async () => {
        const width = () => run(() => terrain.features[0].options.width);
        const start = await width();
        const { x, y, width: length, height } = await row("Width (m)").getByRole("slider").boundingBox();
        await drag([x + 0.3 * length, y + height / 2], [x + 0.6 * length, y + height / 2]);
        expect(await width()).toBeGreaterThan(start + 10);
        await keyThenSettle("Meta+z");
        expect(await width()).toBe(start);
        await keyThenSettle("Control+y");
        const wide = await width();
        expect(wide).toBeGreaterThan(start + 10);

        await type("Name", "<b>High road</b>");
        await entry("<b>High road</b>").waitFor();
        await keyThenSettle("Control+z");
        await keyThenSettle("Control+z");
        await keyThenSettle("Delete");
        expect(await run(() => [terrain.features[0].options.name, terrain.features[0].options.width])).toEqual([
            "<b>High road</b>",
            wide,
        ]);
        await type("Name", "road");
    }, 120_000);

    test("the other kinds are laid too, and a lake brings its water but no sea", async () => {
        const { page } = session;
        await lay("site", [880, -100], [930, -110], [930, -50], [880, -50]);
        await openTools();
        await choose("Lay a feature", "stamp");
        const data = Uint8Array.from({ length: 16 * 8 }, (_, at) => (at < 64 ? 255 : 0));
        const buffer = Buffer.from(encode({ width: 16, height: 8, data, channels: 1 }));
        await page.locator("input[type=file]").setInputFiles({ name: "ridge.png", mimeType: "image/png", buffer });
        await page.getByText("ridge", { exact: true }).waitFor();
        await type("Stamp width (m)", 90);
        await type("Stamp height (m)", 12);
        const rise = () => run(() => terrain.getHeightAtCoordinates(1020, -112) - terrain.getHeightAtCoordinates(1020, -88));
        const slope = await rise();
        await click(1020, -100);
        await page.getByRole("button", { name: "Remove stamp" }).waitFor();
        await settle();
        // An image's top is north, which is towards -z here.
        expect((await rise()) - slope).toBeCloseTo(12, 0);
        const { center, radius } = await run(() => {
            const center = new BABYLON.Vector3(1020, terrain.getHeightAtCoordinates(1020, -100), -100);
            const depth = -BABYLON.Vector3.TransformCoordinates(center, scene.activeCamera.getViewMatrix()).z;
            return { center: center.asArray(), radius: 0.16 * depth };
        });
        const onRing = (angle) =>
            pixelOf({ x: center[0] + radius * Math.cos(angle), y: center[1], z: center[2] - radius * Math.sin(angle) });
        await drag(await onRing(2), await onRing(2.5));
        expect(await run(() => terrain.features[0].options.rotation)).toBeCloseTo(0.5, 1);

        const basin = await run(() =>
            BABYLON.Vector3.TransformCoordinates(new BABYLON.Vector3(90, 0, 90), terrain.getWorldMatrix()).asArray(),
        );
        await lay("lake", [basin[0], basin[2]]);
        expect(await run(([x, , z]) => [terrain.water.sea, terrain.getWaterAtCoordinates(x, z).depth > 2], basin)).toEqual([
            false,
            true,
        ]);
        await run(() => terrain.water.dispose());
    }, 120_000);

    test("the Explorer lists, reorders, hides and removes features, and shows their warnings", async () => {
        const { page } = session;
        const expectListed = async (...names) => {
            const listed = page.locator("[role=treeitem][aria-level='5']");
            const isListed = (names) =>
                [...document.querySelectorAll("[role=treeitem][aria-level='5']")].map((each) => each.textContent).join() ===
                names;
            await until(isListed, names.join());
            expect(await listed.allTextContents()).toEqual(names);
        };
        const command = async (name, label) => {
            await entry(name).click({ button: "right" });
            await page.getByRole("menuitem", { name: label }).click();
        };
        await expectListed("ridge", "Sculpting", "site-1", "lake-1", "road");
        await entry("road").dragTo(entry("ridge"));
        await expectListed("road", "ridge", "Sculpting", "site-1", "lake-1");
        await command("site-1", "Move Earlier");
        await expectListed("road", "ridge", "site-1", "Sculpting", "lake-1");
        await command("Sculpting", "Move to Start");
        await expectListed("Sculpting", "road", "ridge", "site-1", "lake-1");
        for (let step = 0; step < 3; step++) await key("Control+z");
        await expectListed("ridge", "Sculpting", "site-1", "lake-1", "road");

        await entry("site-1").hover();
        await entry("site-1").getByRole("button").click();
        await until(() => terrain.features[1].options.isEnabled === false);
        await entry("ridge").click();
        await key("Delete");
        await expectListed("Sculpting", "site-1", "lake-1", "road");

        const icon = await entry("road").locator("svg").first().elementHandle();
        await run(() => terrain.features[2].updateAsync({ width: 1 }));
        const [warning] = await run(() => terrain.features[2].warnings);
        await until((icon) => !icon.isConnected, icon);
        await entry("road").locator("svg").first().hover();
        await page.getByRole("tooltip").filter({ hasText: warning, visible: true }).waitFor();
    }, 120_000);

    test("undo works from an undocked pane, the snippet has the features, and closing leaves nothing", async () => {
        const { page } = session;
        await openTools();
        await press("Copy as Playground snippet");
        const text = await (
            await until(async () => (await navigator.clipboard.readText()).includes("valley") && navigator.clipboard.readText())
        ).jsonValue();
        const state = () =>
            run(() => [
                terrain.features.map(({ id, options }) => [id, options.isEnabled]),
                terrain.features[2].getPointAt(0.4).y.toFixed(2),
            ]);
        const original = await state();
        await page.locator("button[aria-haspopup=menu]").first().click();
        const [pane] = await Promise.all([page.waitForEvent("popup"), page.getByRole("menuitem", { name: "Undock" }).click()]);
        await pane.getByRole("treeitem").first().click();
        await pane.keyboard.press("Control+z");
        await until(() => terrain.features[2].options.width > 1);
        await pane.keyboard.press("Control+Shift+Z");
        await until(() => terrain.features[2].options.width === 1);

        // Undo goes to the terrain that was selected last, even when something else is selected now.
        await run(async () => {
            const source = new BABYLON_TERRAIN.HeightmapSource({ heights: new Float32Array(81), columns: 9, rows: 9 });
            globalThis.isle = await BABYLON_TERRAIN.TerrainSystem.CreateAsync("isle", { source, soilsFrom: terrain }, scene);
            await isle.sculptAsync({ mode: "raise", center: BABYLON.Vector3.Zero(), radius: 3 });
        });
        await pane.getByRole("treeitem").filter({ hasText: "Nodes" }).press("ArrowRight");
        await pane.getByRole("treeitem").filter({ hasText: "isle" }).click();
        await pane.getByRole("treeitem").filter({ hasText: "sun" }).click();
        await page.locator("canvas").focus();
        await key("Control+z");
        await until(() => isle.canRedo);
        await run(() => isle.dispose());

        await run(() => token.dispose());
        expect(await census()).toEqual(before);
        await page.locator("canvas").click();
        await keyThenSettle("Control+z");
        expect(await run(() => terrain.canRedo)).toBe(false);

        await session.runSnippet(text, { renders: false });
        expect(await state()).toEqual(original);
    }, 120_000);
}
