// Bundles each src/workers/*.worker.ts and writes it as a module that exports its text. Started from a Blob, that text needs no
// setting in any bundler and works from any origin.
import { build } from "esbuild";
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
    outdir: folder,
    write: false,
});

await mkdir(`${folder}embedded`, { recursive: true });
for (const { path, text } of outputFiles) {
    const file = `${folder}embedded/${basename(path, ".worker.js")}.ts`;
    const module = `// Written by scripts/embedWorkers.js.\nconst script: string = ${JSON.stringify(text)};\nexport default script;\n`;
    // An untouched file keeps the caches of webpack and Jest warm.
    if (module !== (await readFile(file, "utf8").catch(() => ""))) await writeFile(file, module);
}
