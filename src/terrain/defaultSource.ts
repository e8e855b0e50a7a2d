// Loaded on demand, so that a game with ground of its own does not download the generator.
import { ProceduralSource } from "../sources/proceduralSource.js";
import type { TerrainSource } from "../sources/terrainSource.js";

export function createDefaultSource(): TerrainSource {
    return new ProceduralSource();
}
