// A whole landscape in one call: "babylon-terrain-system/plugins/nature".
import { extendTerrain } from "../../terrain/extendTerrain.js";
import { RegisterTerrainPlugin } from "../../terrain/pluginRegistry.js";
import "../grass/index.js";
import "../scatter/index.js";
import "../sky/index.js";
import "../water/index.js";
import type { NatureOptions } from "./natureOptions.js";
import type * as NatureCode from "./naturePlugin.js";
import type { TerrainNature } from "./terrainNature.js";

export type { NatureOptions, NatureRockOptions, NatureTreeOptions } from "./natureOptions.js";
export type { TerrainNature };

declare module "../../terrain/terrainSystem.js" {
    interface TerrainSystem {
        /**
         * Adds a sky, a sea, woods, rocks and grass that suit the ground. A second call changes the parts that it names.
         * @param options For each part, `false` to leave it out, or its options.
         * @returns The parts. Dispose it to remove them.
         */
        addNatureAsync(options?: NatureOptions): Promise<TerrainNature>;
    }
}

const loadAsync = (): Promise<typeof NatureCode> => import("./naturePlugin.js");

RegisterTerrainPlugin({ name: "terrain.nature", loadAsync: async () => (await loadAsync()).NaturePlugin });
extendTerrain({
    async addNatureAsync(options) {
        return (await loadAsync()).addNatureAsync(this, options);
    },
});
