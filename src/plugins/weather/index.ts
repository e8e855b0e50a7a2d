// Wind, clouds, wet ground and snow: "babylon-terrain-system/plugins/weather".
import { extendTerrain } from "../../terrain/extendTerrain.js";
import { RegisterTerrainPlugin } from "../../terrain/pluginRegistry.js";
import type { TerrainSystem } from "../../terrain/terrainSystem.js";
import { WeatherPlugin, type Weather } from "./weather.js";

export type { Weather };

declare module "../../terrain/terrainSystem.js" {
    interface TerrainSystem {
        /** The wind, clouds, wetness and snow. You can change them at any time. */
        readonly weather: Weather;
    }
}

RegisterTerrainPlugin(WeatherPlugin);
extendTerrain({
    get weather() {
        return (this as TerrainSystem).use(WeatherPlugin).values;
    },
});
