// Usage: node scripts/checkRealFiles.js FOLDER, after `npm run build:library`.
// Opens every heightmap and mesh that FOLDER/expected.json lists through the public API, and compares it with an independent
// reader's values. A mesh is also drawn in Chromium, and its outline compared with the original's. The files of
// FOLDER/everyday have an expected.json of their own, and need the programs that scripts/installCheckers.js installs.
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Scene } from "@babylonjs/core/scene.js";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { checkEverydayAsync } from "./realFiles/everyday.js";
import { checkHeightmapAsync } from "./realFiles/heightmap.js";
import { checkMeshAsync } from "./realFiles/mesh.js";
import { openOutlineCheckAsync } from "./realFiles/outline.js";

const CHECKS = { heightmaps: checkHeightmapAsync, meshes: checkMeshAsync, everyday: checkEverydayAsync };

const folder = process.argv[2];
const readList = (path) => JSON.parse(readFileSync(join(folder, path), "utf8"));
const listed = { ...readList("expected.json"), everyday: readList("everyday/expected.json") };
const engine = new NullEngine();
const outlines = await openOutlineCheckAsync(folder);
const totals = { passed: 0, failed: 0 };
for (const [kind, checkAsync] of Object.entries(CHECKS)) {
    for (const [name, expected] of Object.entries(listed[kind] ?? {})) {
        const scene = new Scene(engine);
        try {
            await checkAsync(join(folder, kind === "everyday" ? kind : "", name), expected, scene);
            if (kind === "meshes") await outlines.checkAsync(name);
            totals.passed++;
        } catch (error) {
            console.error(`${name}: ${error.message}`);
            totals.failed++;
        }
        scene.dispose();
    }
}
await outlines.closeAsync();
console.log(`${totals.passed} passed, ${totals.failed} failed`);
process.exit(totals.failed > 0 || totals.passed === 0 ? 1 : 0);
