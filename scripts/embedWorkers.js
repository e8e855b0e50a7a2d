// Bundles each *.worker.ts under src/ and writes it as a module that exports its text. Started from a Blob, that text needs no
// setting in any bundler and works from any origin.
import { build } from "esbuild";
import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";

const source = fileURLToPath(new URL("../src/", import.meta.url));
const folder = `${source}workers/embedded/`;
const workers = (await readdir(source, { recursive: true })).filter((path) => path.endsWith(".worker.ts"));
const nameOf = (path) => basename(path, ".worker.ts");
workers.sort((a, b) => nameOf(a).localeCompare(nameOf(b), "en"));
const { outputFiles } = await build({
    entryPoints: workers.map((path) => ({ in: source + path, out: nameOf(path) })),
    bundle: true,
    minify: true,
    format: "iife",
    target: "es2022",
    loader: { ".wasm": "binary" },
    outdir: folder,
    write: false,
});

const scripts = Object.fromEntries(outputFiles.map(({ path, text }) => [basename(path, ".js"), text]));
// Goes into the names of the workers' files.
const stamp = createHash("sha256").update(JSON.stringify(scripts)).digest("hex").slice(0, 8);
const modules = {};
for (const [name, text] of Object.entries({ ...scripts, stamp }))
    modules[`${name}.ts`] = `const script: string = ${JSON.stringify(text)};\nexport default script;`;
// The command imports its own workers, which a game must not ship.
const ofLibrary = workers.filter((path) => !path.startsWith("cli")).map(nameOf);
modules["index.ts"] = `export default {\n${ofLibrary.map((name) => `    ${name}: () => import("./${name}.js"),\n`).join("")}};`;

await mkdir(folder, { recursive: true });
for (const file of await readdir(folder)) if (!(file in modules)) await rm(folder + file);
for (const [file, code] of Object.entries(modules)) {
    const module = `// Written by scripts/embedWorkers.js.\n${code}\n`;
    // An untouched file keeps the caches of webpack and Jest warm.
    if (module !== (await readFile(folder + file, "utf8").catch(() => ""))) await writeFile(folder + file, module);
}
