// Usage: node scripts/checkRealFiles.js FOLDER, after `npm run build:library`.
// Opens every heightmap and mesh that FOLDER/expected.json lists through the public API, and compares it with an independent
// reader's values.
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Scene } from "@babylonjs/core/scene.js";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { checkHeightmapAsync } from "./realFiles/heightmap.js";
import { checkMeshAsync } from "./realFiles/mesh.js";

const CHECKS = { heightmaps: checkHeightmapAsync, meshes: checkMeshAsync };

const folder = process.argv[2];
const listed = JSON.parse(readFileSync(join(folder, "expected.json"), "utf8"));
const engine = new NullEngine();
const totals = { passed: 0, failed: 0 };
for (const [kind, checkAsync] of Object.entries(CHECKS)) {
    for (const [name, expected] of Object.entries(listed[kind] ?? {})) {
        const scene = new Scene(engine);
        try {
            await checkAsync(join(folder, name), expected, scene);
            totals.passed++;
        } catch (error) {
            console.error(`${name}: ${error.message}`);
            totals.failed++;
        }
        scene.dispose();
    }
}
console.log(`${totals.passed} passed, ${totals.failed} failed`);
process.exit(totals.failed > 0 || totals.passed === 0 ? 1 : 0);
