import type { TerrainSystem } from "../../terrain/terrainSystem.js";
import type { StillWater } from "./stillWater.js";

/** Lets a terrain find its water without importing the water's code, which loads on first use. */
export const waterByTerrain = new WeakMap<TerrainSystem, StillWater>();
