// The Playground's contract, offline: Babylon's UMD scripts on one loopback origin, and our script on another.
import { afterAll, afterEach, beforeAll, expect } from "@jest/globals";
import { readFileSync, rmSync } from "node:fs";
import { bundleScript } from "../../scripts/bundleScript.js";
import { serveFolders } from "../../scripts/pages.js";
import { launchOffline, watchPage } from "./browser.js";

const { name, version } = JSON.parse(readFileSync("package.json", "utf8"));
export const SCRIPT_URL = `https://cdn.jsdelivr.net/npm/${name}@${version}/dist/babylon.terrain.js`;
const INSPECTOR_SCRIPTS = [
    "babylonjs-gui/babylon.gui.min.js",
    "babylonjs-addons/babylonjs.addons.min.js",
    "babylonjs-materials/babylonjs.materials.min.js",
    "babylonjs-loaders/babylonjs.loaders.min.js",
    "babylonjs-serializers/babylonjs.serializers.min.js",
    "babylonjs-inspector/babylon.inspector-v2.bundle.js",
];

/** In the page. As the Run button does, it disposes every engine, and calls the module's entry with a new one. */
async function runInPage({ text, width, height, backend, renders }) {
    const page = globalThis as any;
    for (const engine of [...BABYLON.EngineStore.Instances]) engine.dispose();
    document.querySelector("#canvasZone").replaceChildren();
    const canvas = document.querySelector("#canvasZone").appendChild(document.createElement("canvas"));
    canvas.style.cssText = `width: ${width}px; height: ${height}px`;
    if (text.includes("HavokPlugin"))
        page.HK ??= await (await import(`${origin}/m/@babylonjs/havok/lib/esm/HavokPhysics_es.js`)).default();
    const engine = backend === "webgpu" ? new BABYLON.WebGPUEngine(canvas) : new BABYLON.Engine(canvas, false);
    await engine.initAsync?.();
    Object.assign(page, { engine, canvas });
    const module = await import(URL.createObjectURL(new Blob([text], { type: "text/javascript" })));
    const scene = (page.scene = await (module.createScene ?? module.default)(engine, canvas));
    page.terrain = scene.transformNodes.find((node) => node.getClassName() === "TerrainSystem");
    page.snap = () => {
        engine.beginFrame();
        scene.render();
        engine.endFrame();
        const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
        copy.drawImage(canvas, 0, 0);
        return [...copy.getImageData(0, 0, canvas.width, canvas.height).data];
    };
    if (renders) engine.runRenderLoop(() => scene.render());
}

/**
 * One page for all the tests of a file. `runSnippet(text)` runs a snippet, after which the page has the globals `engine`, `canvas`,
 * `scene`, `terrain` (the first, if any) and `snap()`, which draws a frame and returns its RGBA bytes. `run` evaluates in the page.
 * `inspector` loads the UMD Inspector too. A test fails on any problem that it did not take out of `problems`.
 */
export function usePlayground({ inspector = false, viewport = { width: 1100, height: 700 } } = {}) {
    const folder = `.cache/playground${process.pid}`;
    const session: any = {
        run: (body, argument) => session.page.evaluate(body, argument),
        runSnippet: (text, { width = 96, height = 54, backend = "webgl2", renders = true } = {}) =>
            // The first mention is the one that loads the script.
            session.run(runInPage, { text: text.replace(SCRIPT_URL, session.scriptUrl), width, height, backend, renders }),
    };
    let browser, site, cdn;
    beforeAll(async () => {
        [browser, site, cdn] = await Promise.all([
            launchOffline(),
            serveFolders({ "/": "__tests__/support/playgroundSite", "/m/": "node_modules" }),
            serveFolders({ "/": folder }),
            bundleScript(`${folder}/babylon.terrain.js`),
        ]);
        Object.assign(session, { origin: site.origin, scriptUrl: `${cdn.origin}/babylon.terrain.js` });
        const page = (session.page = await browser.newPage({ viewport }));
        session.problems = watchPage(page, site.origin, cdn.origin);
        await page.goto(site.origin);
        for (const path of ["babylonjs/babylon.js", ...(inspector ? INSPECTOR_SCRIPTS : [])])
            await page.addScriptTag({ url: `/m/${path}` });
    });
    afterEach(() => expect(session.problems.splice(0)).toEqual([]));
    afterAll(async () => {
        await browser.close();
        for (const server of [site, cdn]) server.close();
        rmSync(folder, { recursive: true, force: true });
    });
    return session;
}
