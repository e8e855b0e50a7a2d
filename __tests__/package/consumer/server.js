import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Scene } from "@babylonjs/core/scene.js";
import { HeightmapSource, TerrainSystem } from "babylon-terrain-system";

const source = new HeightmapSource({ heights: [0, 4, 0, 4], columns: 2, rows: 2 });
const terrain = await TerrainSystem.CreateAsync("terrain", { source, workersUrl: "/ignored" }, new Scene(new NullEngine()));
console.log("height", terrain.getHeightAtCoordinates(0.25, 0));
