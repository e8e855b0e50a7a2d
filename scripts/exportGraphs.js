// Writes nodeMaterials/*.json from the source.
import { build } from "esbuild";
import { writeFileSync } from "node:fs";
import { serializeGraphsAsync } from "./graphs.js";

const contents = ["atlasGraph", "terrainGraph", "wiring"].map((name) => `export * from "./${name}.js";`).join("");
await build({
    stdin: { contents, resolveDir: "src/material" },
    bundle: true,
    format: "esm",
    packages: "external",
    outfile: ".cache/graphs.js",
});
const files = await serializeGraphsAsync(await import("../.cache/graphs.js"));
for (const [name, text] of Object.entries(files)) writeFileSync(`nodeMaterials/${name}`, text);
