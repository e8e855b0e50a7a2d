// Uses the plugin of docs/plugins.md. The first run plants flags, edits and saves; the second opens that save.
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Scene } from "@babylonjs/core/scene.js";
import { HeightmapSource, TerrainSystem } from "babylon-terrain-system";
import { readFileSync, writeFileSync } from "node:fs";
import { Flags } from "./flags.js";

const scene = new Scene(new NullEngine());
const flagHeights = () => scene.meshes.filter(({ name }) => name === "flag").map(({ position }) => position.y);
const seen = [];
let terrain;
if (process.argv[2] === "save") {
    const source = new HeightmapSource({ heights: new Float32Array(65 * 65).fill(5), columns: 65, rows: 65 });
    terrain = await TerrainSystem.CreateAsync("terrain", { source }, scene);
    terrain.use(Flags).plant(10, 20);
    terrain.use(Flags).plant(-20, 0);
} else {
    terrain = await TerrainSystem.ParseAsync(readFileSync("flags.json", "utf8"), scene);
}
seen.push(flagHeights());
await terrain.sculptAsync({ mode: "raise", center: { x: 10, y: 0, z: 20 }, radius: 5, amount: 3 });
seen.push(flagHeights());
writeFileSync("flags.json", JSON.stringify(terrain.serialize()));
terrain.dispose();
console.log(JSON.stringify([...seen, flagHeights()]));
