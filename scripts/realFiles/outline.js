import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { launchChromium } from "../chromium.js";
import { bundlePage, serveFolders } from "../pages.js";

const PIXEL_ERROR = 2;

/** Opens a browser, in which `checkAsync` compares the outline of a mesh under `folder` with that of its terrain. */
export async function openOutlineCheckAsync(folder) {
    const pageFolder = `.cache/outlinePage${process.pid}`;
    process.on("exit", () => rmSync(pageFolder, { recursive: true, force: true }));
    const [browser] = await Promise.all([launchChromium(), bundlePage("scripts/realFiles/outlinePage.js", pageFolder)]);
    const server = await serveFolders({ "/": pageFolder, "/data/": folder });
    const page = await browser.newPage();
    await page.goto(server.origin);
    return {
        async checkAsync(name) {
            const views = await page.evaluate((given) => compareWithOriginalAsync(...given), [`/data/${name}`, PIXEL_ERROR]);
            for (const { coverage, outline, cracks } of views) {
                assert.ok(coverage > 0.01, "the original is not in the picture");
                assert.ok(outline <= PIXEL_ERROR, `the outline is off by ${outline} px`);
                assert.equal(cracks, 0, `${cracks} pixels of sky show through`);
            }
        },
        closeAsync: () => (server.close(), browser.close()),
    };
}
