// Bundles each *.worker.ts under src/ and writes it as a module that exports its text. Started from a Blob, that text needs no
// setting in any bundler and works from any origin.
import { build } from "esbuild";
import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { minify } from "terser";

const source = fileURLToPath(new URL("../src/", import.meta.url));
const folder = `${source}workers/embedded/`;
const files = await readdir(source, { recursive: true });
const workers = files.filter((path) => path.endsWith(".worker.ts"));
const nameOf = (path) => basename(path, ".worker.ts");
workers.sort((a, b) => nameOf(a).localeCompare(nameOf(b), "en"));
const OPTIONS = { bundle: true, minify: true, format: "iife", target: "es2022", write: false };

// Every worker needs comlink. So that a game downloads it once, it is a script of its own, which runs before each of them.
const COMLINK_NAMES = "{ expose, transfer, transferHandlers, wrap }";
const comlink = await build({
    ...OPTIONS,
    banner: { js: '"use strict";' },
    stdin: { contents: `import ${COMLINK_NAMES} from "comlink"; self.terrainComlink = ${COMLINK_NAMES};`, resolveDir: source },
});
const shareComlink = (plugin) => {
    plugin.onResolve({ filter: /^comlink$/ }, ({ path }) => ({ path, namespace: "shared" }));
    plugin.onLoad({ filter: /./, namespace: "shared" }, () => ({ contents: `export const ${COMLINK_NAMES} = terrainComlink;` }));
};

// Only our own private names are shortened. A library's `_malloc` may be an export of its WebAssembly.
const core = files.filter((path) => path.startsWith("core") && path.endsWith(".ts"));
const coreText = (await Promise.all(core.map((path) => readFile(source + path, "utf8")))).join("\n");
const privateNames = [...coreText.matchAll(/\bprivate (?:\w+ )*(_\w{2,})/g)].map(([, name]) => name);

const { outputFiles } = await build({
    ...OPTIONS,
    entryPoints: workers.map((path) => ({ in: source + path, out: nameOf(path) })),
    loader: { ".wasm": "binary" },
    outdir: folder,
    mangleProps: new RegExp(`^(${privateNames.join("|")})$`),
    plugins: [{ name: "share comlink", setup: shareComlink }],
});

const scripts = Object.fromEntries(outputFiles.map(({ path, text }) => [basename(path, ".js"), text]));
scripts.comlink = comlink.outputFiles[0].text;
// Every game downloads these, and terser makes them 4% smaller. It must not inline, since V8 compiles small functions sooner.
for (const name of ["comlink", "heightmap", "painter", "sweep"])
    scripts[name] = (await minify(scripts[name], { compress: { inline: false, reduce_funcs: false } })).code;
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
