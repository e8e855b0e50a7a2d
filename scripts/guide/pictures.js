// Usage: node scripts/guide/pictures.js gdquest-cliffs.glb, after `npm run build:library`.
// Remakes the pictures of docs/workflow.md. The guide's program runs once in Node for its files, and once in Chromium to be drawn.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { launchChromium } from "../chromium.js";
import { bundlePage, serveFolders } from "../pages.js";
import { readGuide, ROOT } from "./readGuide.js";
import { enterFolder, runCommand, runModuleAsync } from "./runGuide.js";

const { setup, steps, bakeArguments, openBaked } = readGuide();
const folder = enterFolder(readFileSync(process.argv[2]));
await runModuleAsync("cliffs.mjs", [setup, ...steps.flatMap(({ code }) => code ?? [])].join("\n"));
runCommand(bakeArguments);

const lastPicture = steps.findLastIndex(({ picture }) => picture);
const program = [
    'import { NAMES } from "../../scripts/guide/picturePage.js";',
    "Object.assign(globalThis, NAMES);",
    "globalThis.runAsync = async () => {",
    ...steps.slice(0, lastPicture + 1).map(({ code, picture }) => code ?? `await drawAsync("${picture}");`),
    "land.dispose();",
    openBaked,
    'await drawAsync("workflowBaked.jpg");',
    "};",
];
writeFileSync("entry.js", program.join("\n"));
await bundlePage(join(folder, "entry.js"), join(folder, "page"), { splitting: false });
const server = await serveFolders({ "/": folder, "/page/": join(folder, "page") });
writeFileSync("index.html", '<!doctype html><link rel="icon" href="data:,"><script type="module" src="page/page.js"></script>');

process.chdir(ROOT);
const browser = await launchChromium();
try {
    const page = await browser.newPage();
    await page.exposeFunction("savePicture", (name, base64) => writeFileSync(join(ROOT, "docs", name), base64, "base64"));
    await page.goto(server.origin, { timeout: 0 });
    await page.evaluate(() => globalThis.runAsync());
} finally {
    await browser.close();
    server.close();
}
