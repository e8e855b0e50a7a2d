// Blades of grass: "babylon-terrain-system/plugins/grass".
import { extendTerrain } from "../../terrain/extendTerrain.js";
import { RegisterTerrainPlugin } from "../../terrain/pluginRegistry.js";
import "../weather/index.js";
import type { GrassPlugin } from "./grassPlugin.js";
import type { GrassOptions } from "./settings.js";
import type { TerrainGrass } from "./terrainGrass.js";

export type { GrassOptions, TerrainGrass };

declare module "../../terrain/terrainSystem.js" {
    interface TerrainSystem {
        /**
         * Grows blades of grass round the cameras. A second call changes the options that it names.
         * @param options The soils that it grows on, its density and its range.
         * @returns The grass, whose settings are live. Dispose it to remove it.
         */
        addGrassAsync(options?: GrassOptions): Promise<TerrainGrass>;
    }
}

const loadAsync = async (): Promise<typeof GrassPlugin> => (await import("./grassPlugin.js")).GrassPlugin;

RegisterTerrainPlugin({ name: "terrain.grass", loadAsync });
extendTerrain({
    async addGrassAsync(options) {
        return (await loadAsync()).addAsync(this, options);
    },
});
