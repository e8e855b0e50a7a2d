import { beforeAll, beforeEach, expect, test } from "@jest/globals";
import { decode, encode } from "fast-png";
import { execSync } from "node:child_process";
import { useBrowser } from "../support/browser.js";
import { keepEditorOffline, openEditor } from "../support/nodeEditor.js";
import { grid, rough } from "../support/terrains.js";

beforeAll(() => {
    execSync("node node_modules/webpack/bin/webpack.js --mode development --no-devtool --output-path .cache/demo", {
        stdio: "pipe",
    });
}, 300_000);

const session = useBrowser({ "/": ".cache/demo" }, { opensPage: false });
const MAP = encode({
    width: 129,
    height: 129,
    data: Uint16Array.from(grid(129, 129, (u, v) => 600 * rough(4 * u, 4 * v)).heights),
    depth: 16,
    channels: 1,
});

// The software renderer would take the cores from everything else. So frames are few while a world loads, when the terrain runs on its
// timer, and there are none while a test has said that it needs none.
beforeEach(() =>
    session.page.addInitScript(() => {
        const request = requestAnimationFrame;
        globalThis.requestAnimationFrame = (callback) => {
            const due = performance.now() + 8000;
            const isHeld = (time) => (document.querySelector("#progress:not([hidden])") ? time < due : globalThis.isResting);
            const wait = (time) => (isHeld(time) ? request(wait) : callback(time));
            return request(wait);
        };
    }),
);

/** Lets the page draw some frames, and then rest. */
function drawFrames(count) {
    return session.run(async (count) => {
        globalThis.isResting = false;
        for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
        globalThis.isResting = true;
    }, count);
}

function drop(name, bytes) {
    return session.run(
        ([name, bytes]) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
            dispatchEvent(new DragEvent("drop", { dataTransfer }));
        },
        [name, [...bytes]],
    );
}

/** The page rests afterwards, unless it is to keep drawing. */
async function settledPicture({ keepsDrawing = false } = {}) {
    const { page } = session;
    await waitFor(() => document.querySelector("#progress").hidden);
    await session.run(() => (globalThis.isResting = false));
    await waitFor(() => /[1-9]\d* draw calls.*, 0 pending/s.test(document.querySelector("#stats").textContent));
    await drawFrames(1);
    const picture = await page.screenshot({ style: "aside { display: none !important }", timeout: 100_000 });
    await session.run((isResting) => (globalThis.isResting = isResting), !keepsDrawing);
    return decode(picture).data;
}

/** Playwright would otherwise look once a frame, and a page that rests has none. */
const waitFor = (test) => session.page.waitForFunction(test, null, { timeout: 100_000, polling: 100 });

const difference = (a, b) => a.reduce((sum, value, at) => sum + Math.abs(value - b[at]), 0) / a.length;

test("the demo shows the island, flies, refuses a bad file, asks what a RAW file lacks and takes a dropped heightmap", async () => {
    const { page, origin } = session;
    await page.setViewportSize({ width: 160, height: 90 });
    await page.goto(origin);
    const island = await settledPicture();
    expect((await page.textContent("#stats")).toLowerCase()).toContain("webgl2");
    expect(new Set(island).size).toBeGreaterThan(120);

    await drop("broken.png", MAP.slice(0, 500));
    await waitFor(() => document.querySelector("#message").textContent.includes("broken.png"));
    expect(difference(await settledPicture(), island)).toBeLessThan(4);

    await drop("<b>strip.r16", new Uint8Array(12));
    await waitFor(() => document.activeElement.name === "columns");
    await page.keyboard.type("4\n");
    await waitFor(() => /<b>strip.r16.*not 4 × n/.test(document.querySelector("#message").textContent));
    expect(await page.inputValue("#questions [name=columns]")).toBe("4");

    await drop("hills.png", MAP);
    expect(await page.isHidden("#questions")).toBe(true);
    const hills = await settledPicture();
    expect(await page.textContent("#message")).toBe("");
    expect(difference(hills, island)).toBeGreaterThan(8);

    // The first frame after a rest is a long one, and the camera's speed allows for it only in the next.
    await drawFrames(1);
    await page.keyboard.down("w");
    await drawFrames(3);
    await page.keyboard.up("w");
    expect(difference(await settledPicture(), hills)).toBeGreaterThan(1);
}, 400_000);

test("on WebGPU the demo follows a link, opens the Inspector with a key, and keeps what is changed there in its address", async () => {
    const { page, origin } = session;
    await page.setViewportSize({ width: 96, height: 54 });
    await page.goto(
        `${origin}/?engine=webgpu#world=voxels&pixelError=7&hour=9&weather.snow=0.5&blockPixels=40&nearRange="<b>x</b>"`,
    );
    await waitFor(() => document.querySelector("#message").textContent !== "");
    expect(await page.textContent("#message")).toMatch(/^The link's nearRange was ignored: .*<b>x<\/b>/);
    await waitFor(() => location.hash === "#world=voxels&hour=9&weather.snow=0.5&pixelError=7&blockPixels=40");

    expect(new Set(await settledPicture({ keepsDrawing: true })).size).toBeGreaterThan(120);
    expect(await page.textContent("#stats")).toContain("WebGPU");

    // The software renderer would starve the Inspector.
    await page.addStyleTag({ content: "#view > canvas { width: 64px !important; height: 36px !important }" });
    await page.setViewportSize({ width: 1000, height: 700 });
    await page.keyboard.press("i");
    await page.getByText("Nodes", { exact: true }).click({ timeout: 100_000 });
    await page.keyboard.press("ArrowRight");
    await page.getByRole("tree").getByText("terrain", { exact: true }).click();
    const field = page.locator(`xpath=//*[text()="Block size (px)"]/ancestor::*[.//input][1]`).first().getByRole("textbox");
    await field.fill("30");
    await field.press("Enter");
    await page.waitForFunction(() => location.hash.includes("blockPixels=30"));
    await page.locator("#view > canvas").press("i");
    await page.getByText("Scene Explorer").waitFor({ state: "detached" });
}, 400_000);

test("the demo draws on, with the edit, after the Node Material Editor is closed", async () => {
    const { page, origin } = session;
    await page.setViewportSize({ width: 48, height: 27 });
    await page.goto(`${origin}/#world=voxels&pixelError=7&blockPixels=40`);
    await settledPicture({ keepsDrawing: true });
    await keepEditorOffline(page);
    await page.addStyleTag({ content: "#view > canvas { width: 48px !important; height: 27px !important }" });
    await page.setViewportSize({ width: 1000, height: 700 });
    await page.keyboard.press("i");
    await page.getByRole("radio").nth(1).click({ timeout: 100_000 });
    const editor = await openEditor(page, () => page.getByRole("button", { name: "Open in Node Material Editor" }).click());
    await editor.entry("SoilBlend").waitFor();
    await editor.add("Color3");
    await editor.wire("Color3", "output", "Fragment output", "rgb");
    await editor.close();

    // Only a render loop that still runs can fill the resized canvas.
    await page.locator("#view > canvas").press("i");
    await page.addStyleTag({ content: "#view > canvas { width: 64px !important; height: 36px !important }" });
    await page.setViewportSize({ width: 64, height: 36 });
    await session.run(async () => {
        const scene = BABYLON.NodeEditor._CurrentState.nodeMaterial.getScene();
        await scene.whenReadyAsync();
        for (let frame = 0; frame < 3; frame++) await new Promise((resolve) => scene.onAfterRenderObservable.addOnce(resolve));
    });
    const lowerHalf = (await settledPicture()).slice(-3 * 64 * 18);
    expect(lowerHalf.filter((value) => value === 255).length / lowerHalf.length).toBeGreaterThan(0.5);
}, 400_000);
