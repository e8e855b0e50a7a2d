// Writes dist/: one ES module and one declaration file a source file, the worker entry, the script and the command as
// bundles, the workers as files, and the licences of what is bundled.
import { build } from "esbuild";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { bundleCommand } from "./bundleCommand.js";
import { bundleScript } from "./bundleScript.js";
import { compileModules } from "./compileModules.js";

rmSync("dist", { recursive: true, force: true });
compileModules("tsconfig.build.json");
await build({
    entryPoints: ["src/worker.ts"],
    bundle: true,
    format: "esm",
    target: "es2022",
    outfile: "dist/worker.js",
    allowOverwrite: true,
});

const embedded = readdirSync("dist/workers/embedded").filter((file) => file.endsWith(".js") && file !== "index.js");
const command = await bundleCommand("dist/cli.js", embedded);
const script = await bundleScript("dist/babylon.terrain.js");

const textOf = async (file) => (await import(`../dist/workers/embedded/${file}`)).default;
const stamp = await textOf("stamp.js");
const comlink = await textOf("comlink.js");
mkdirSync("dist/worker-files");
for (const file of embedded.filter((file) => file !== "stamp.js" && file !== "comlink.js"))
    writeFileSync(`dist/worker-files/${file.replace(".js", `.${stamp}.js`)}`, comlink + (await textOf(file)));

const workers = await build({
    entryPoints: ["src/**/*.worker.ts"],
    bundle: true,
    loader: { ".wasm": "binary" },
    outdir: "dist",
    write: false,
    metafile: true,
});
const folders = Object.keys({ ...workers.metafile.inputs, ...command.metafile.inputs, ...script.metafile.inputs }).map(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0],
);
const ofTools = folders.find((folder) => folder?.startsWith("tools/"));
if (ofTools) throw new Error(`The library bundles ${ofTools}. Move it to package.json, or a build from a git URL would fail.`);
const notices = [...new Set(folders.filter(Boolean))].sort().map((folder) => {
    const { name, version, license, author } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    // jSquash keeps the licence of the C library that it wraps in codec/.
    const files = readdirSync(folder, { recursive: true }).sort();
    const texts = files.filter((file) => /^(codec[/\\])?(licen[cs]e|notice)/i.test(file));
    const body = texts.map((file) => readFileSync(`${folder}/${file}`, "utf8").trim()).join("\n\n");
    const stand = `By ${author?.name ?? author ?? "its authors"}. It ships no licence file; see another ${license} package here for the terms.`;
    return `${name} ${version} (${license})\n\n${body || stand}`;
});
writeFileSync(
    "dist/THIRD-PARTY-NOTICES.txt",
    `These packages are bundled into the workers, the script and the command.\n\n${notices.join("\n\n----\n\n")}\n`,
);
