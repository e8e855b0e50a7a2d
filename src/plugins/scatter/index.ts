// Trees, rocks and the like: "babylon-terrain-system/plugins/scatter".
import { extendTerrain } from "../../terrain/extendTerrain.js";
import { RegisterTerrainPlugin } from "../../terrain/pluginRegistry.js";
import { ScatterPlugin } from "./scatter.js";
import type { ScatterLayer } from "./scatterLayer.js";
import type { ScatterOptions } from "./scatterOptions.js";
import type { TerrainSystem } from "../../terrain/terrainSystem.js";

export type { ScatteredObject, ScatterLayer, ScatterStats } from "./scatterLayer.js";
export type { ScatterMesh, ScatterOptions } from "./scatterOptions.js";

declare module "../../terrain/terrainSystem.js" {
    interface TerrainSystem {
        /**
         * Places copies of a mesh on the ground. They stream in around the cameras.
         * @param options The mesh, its density, and the soils, slopes and heights that it grows on.
         */
        addScatter(options: ScatterOptions): ScatterLayer;
        /** The layers that have been added and not disposed, the oldest first. */
        readonly scatterLayers: readonly ScatterLayer[];
    }
}

const NO_LAYERS: readonly ScatterLayer[] = Object.freeze([]);

RegisterTerrainPlugin(ScatterPlugin);
extendTerrain({
    addScatter(options) {
        return this.use(ScatterPlugin).add(options);
    },
    get scatterLayers() {
        return (this as TerrainSystem).findPlugin(ScatterPlugin)?.layers ?? NO_LAYERS;
    },
});
