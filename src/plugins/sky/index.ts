// The sky and its haze: "babylon-terrain-system/plugins/sky".
import { extendTerrain } from "../../terrain/extendTerrain.js";
import { RegisterTerrainPlugin } from "../../terrain/pluginRegistry.js";
import type { TerrainSystem } from "../../terrain/terrainSystem.js";
import "../weather/index.js";
import type { TerrainSky } from "./sky.js";
import { skyByTerrain } from "./skyByTerrain.js";
import type { SkyOptions } from "./skySettings.js";

export type { SkyOptions, TerrainSky };

declare module "../../terrain/terrainSystem.js" {
    interface TerrainSystem {
        /**
         * Adds a sky, haze and daylight that follow the `sun`. A second call changes the options that it names.
         * @param options The time of day, the haze's thickness, and which parts to use.
         */
        addSkyAsync(options?: SkyOptions): Promise<TerrainSky>;
        /** What `addSkyAsync` added, or a save restored. */
        readonly sky: TerrainSky | undefined;
    }
}

RegisterTerrainPlugin({ name: "terrain.sky", loadAsync: async () => (await import("./skyPlugin.js")).SkyPlugin });
extendTerrain({
    async addSkyAsync(options) {
        return (await import("./skyPlugin.js")).addSkyAsync(this, options);
    },
    get sky() {
        return skyByTerrain.get(this as TerrainSystem);
    },
});
