// Bundles each src/workers/*.worker.ts and writes it as a module that exports its text. Started from a Blob, that text needs no
// setting in any bundler and works from any origin.
import { build } from "esbuild";
import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";

const folder = fileURLToPath(new URL("../src/workers/", import.meta.url));
const entryPoints = (await readdir(folder)).filter((name) => name.endsWith(".worker.ts")).map((name) => folder + name);
const { outputFiles } = await build({
    entryPoints,
    bundle: true,
    minify: true,
    format: "iife",
    target: "es2022",
    loader: { ".wasm": "binary" },
    outdir: folder,
    write: false,
});

await mkdir(`${folder}embedded`, { recursive: true });
const scripts = Object.fromEntries(outputFiles.map(({ path, text }) => [basename(path, ".worker.js"), text]));
// Goes into the names of the workers' files.
const stamp = createHash("sha256").update(JSON.stringify(scripts)).digest("hex").slice(0, 8);
for (const [name, text] of Object.entries({ ...scripts, stamp })) {
    const file = `${folder}embedded/${name}.ts`;
    const module = `// Written by scripts/embedWorkers.js.\nconst script: string = ${JSON.stringify(text)};\nexport default script;\n`;
    // An untouched file keeps the caches of webpack and Jest warm.
    if (module !== (await readFile(file, "utf8").catch(() => ""))) await writeFile(file, module);
}
