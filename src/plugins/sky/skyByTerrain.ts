import type { TerrainSystem } from "../../terrain/terrainSystem.js";
import type { TerrainSky } from "./sky.js";

/** Lets a terrain find its sky without importing the sky's code, which loads on first use. */
export const skyByTerrain = new WeakMap<TerrainSystem, TerrainSky>();
