// Usage: node scripts/picture/make.js [--width 1600] [--out FILE], after `npm run setup`.
// Remakes the README's picture, by running the code that is printed under it in Chromium.
import { build } from "esbuild";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { launchChromium } from "../chromium.js";
import { serveFolders } from "../pages.js";
import { readPictureCode, ROOT } from "./readCode.js";

const { picture, code } = readPictureCode();
const { values } = parseArgs({
    options: { width: { type: "string", default: "1600" }, out: { type: "string", default: join(ROOT, picture) } },
});

mkdirSync(join(ROOT, ".cache"), { recursive: true });
const folder = mkdtempSync(join(ROOT, ".cache/picture"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
const program = ['import { scene, takePictureAsync } from "./page.js";', code, "export default takePictureAsync;"];
await build({
    stdin: { contents: program.join("\n"), loader: "ts", resolveDir: import.meta.dirname },
    alias: { "babylon-terrain-system": join(ROOT, "src/index.ts") },
    outfile: join(folder, "program.js"),
    bundle: true,
    format: "esm",
    target: "es2022",
    external: ["node:*"],
    logLevel: "error",
});
writeFileSync(join(folder, "index.html"), '<!doctype html><link rel="icon" href="data:,">');

const server = await serveFolders({ "/": folder });
const browser = await launchChromium({ args: ["--disable-gpu-watchdog"] });
try {
    const page = await browser.newPage();
    page.on("console", (message) => message.type() === "error" && console.error(message.text()));
    await page.goto(`${server.origin}/?width=${Number(values.width)}`);
    const base64 = await page.evaluate('import("/program.js").then((program) => program.default())');
    writeFileSync(values.out, base64, "base64");
} finally {
    await browser.close();
    server.close();
}
