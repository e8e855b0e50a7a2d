import { rmSync } from "node:fs";
import { ensureChromium } from "../../scripts/chromium.js";
import { bundlePage } from "../../scripts/pages.js";

export default async function () {
    ensureChromium();
    // A folder for each run, so that two runs in one checkout do not overwrite each other's page.
    const folder = (process.env.TEST_PAGE = `.cache/testPage${process.pid}`);
    process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
    await bundlePage("__tests__/support/page.ts", folder);
}
