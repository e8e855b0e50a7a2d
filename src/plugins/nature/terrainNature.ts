import type { TerrainGrass } from "../grass/index.js";
import type { ScatterLayer } from "../scatter/scatterLayer.js";
import type { TerrainSky } from "../sky/index.js";
import type { TerrainWater } from "../water/index.js";

/** The parts of a terrain's landscape, as they are now. A part that was left out, or has been disposed, is undefined or empty. */
export interface TerrainNature {
    readonly sky: TerrainSky | undefined;
    readonly sea: TerrainWater | undefined;
    /** The layers of trees and bushes. They are replaced when their options change, the sea moves far or the ground is regenerated. */
    readonly trees: readonly ScatterLayer[];
    readonly rocks: readonly ScatterLayer[];
    readonly grass: TerrainGrass | undefined;
    /** Removes all that nature added. A sky, sea or grass that the terrain had before stays. */
    dispose(): void;
}
