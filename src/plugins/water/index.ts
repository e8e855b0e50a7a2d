// The sea, and the drawing of lakes and rivers: "babylon-terrain-system/plugins/water".
import { extendTerrain } from "../../terrain/extendTerrain.js";
import { RegisterTerrainPlugin } from "../../terrain/pluginRegistry.js";
import type { TerrainSystem } from "../../terrain/terrainSystem.js";
import "../weather/index.js";
import type { WaterOptions } from "./settings.js";
import type { WaterAtPlace } from "./stillWater.js";
import type { TerrainWater } from "./terrainWater.js";
import { waterByTerrain } from "./waterByTerrain.js";

export type { TerrainWater, WaterAtPlace, WaterOptions };

declare module "../../terrain/terrainSystem.js" {
    interface TerrainSystem {
        /**
         * Adds a sea that reaches the horizon, and draws every lake and river. A second call changes the options that it names.
         * @param options The sea's level and look.
         * @returns The water, whose settings are live. Dispose it to remove it.
         */
        addWaterAsync(options?: WaterOptions): Promise<TerrainWater>;
        /**
         * The still water of the sea, a lake or a river at a place. It is undefined on dry ground, and where the ground is not exact yet.
         * @param x The world x.
         * @param z The world z.
         */
        getWaterAtCoordinates(x: number, z: number): WaterAtPlace | undefined;
        /** What `addWaterAsync` added, or a save restored. */
        readonly water: TerrainWater | undefined;
    }
}

RegisterTerrainPlugin({ name: "terrain.water", loadAsync: async () => (await import("./waterPlugin.js")).WaterPlugin });
extendTerrain({
    async addWaterAsync(options) {
        return (await import("./waterPlugin.js")).addWaterAsync(this, options);
    },
    getWaterAtCoordinates(x, z) {
        return waterByTerrain.get(this)?.waterAt(x, z);
    },
    get water() {
        return waterByTerrain.get(this as TerrainSystem)?.water;
    },
});
