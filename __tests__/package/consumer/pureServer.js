// Prints what the base offers and registers alone, and then with one plugin after another.
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { GetParser } from "@babylonjs/core/Loading/Plugins/babylonFileParser.function.js";
import { GetClass } from "@babylonjs/core/Misc/typeStore.js";
import { Scene } from "@babylonjs/core/scene.js";
import { HeightmapSource, TerrainSystem } from "babylon-terrain-system/pure";

const METHODS = ["sculptAsync", "enablePhysics", "serializeAsync", "addScatter"];
const offered = () => METHODS.filter((name) => name in TerrainSystem.prototype);
const report = { registered: Boolean(GetParser("TerrainSystem") ?? GetClass("BABYLON.SoilBlendBlock")), pure: offered() };

const scene = new Scene(new NullEngine());
const source = new HeightmapSource({ heights: [0, 4, 0, 4], columns: 2, rows: 2 });
const terrain = await TerrainSystem.CreateAsync("terrain", { source }, scene);
report.height = terrain.getHeightAtCoordinates(0.25, 0);
report.refusal = await (async () => terrain.serialize())().catch((error) => error.message);

await import("babylon-terrain-system/plugins/saving");
report.withSaving = offered();
const copy = await TerrainSystem.ParseAsync(terrain.serialize(), scene);
report.savedHeight = copy.getHeightAtCoordinates(0.25, 0);

await import("babylon-terrain-system/plugins/features");
const corners = [-1, 1].flatMap((x) => [-x, x].map((z) => ({ x, z })));
await copy.addFeatureAsync({ kind: "site", points: corners, y: 7 });
report.siteHeight = copy.getHeightAtCoordinates(0.25, 0);
console.log(JSON.stringify(report));
