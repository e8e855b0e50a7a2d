import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { ensureChromium } from "../../scripts/chromium.js";
import { bundlePage } from "../../scripts/pages.js";

export default async function () {
    ensureChromium();
    // A folder for each run, so that two runs in one checkout do not overwrite each other's page.
    const folder = (process.env.TEST_PAGE = `.cache/testPage${process.pid}`);
    process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
    // Split up, the page would be over a hundred requests for each test.
    await bundlePage("__tests__/support/page.ts", folder, { splitting: false });
    // A module that is imported on demand still runs only then. It must also come in a later task, as it would from a server.
    const script = readFileSync(`${folder}/page.js`, "utf8");
    const delayed = script.replaceAll(
        "Promise.resolve().then(() => (init_",
        "new Promise((go) => setTimeout(go)).then(() => (init_",
    );
    if (delayed === script) throw new Error("esbuild has changed how it writes an import(), so the test page cannot delay them.");
    writeFileSync(`${folder}/page.js`, delayed);
}
