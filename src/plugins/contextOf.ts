import type { PluginType, TerrainContext } from "../terrain/plugin.js";
import type { TerrainSystem } from "../terrain/terrainSystem.js";

const ContextPlugin: PluginType<{ context: TerrainContext; dispose(): void }> = {
    name: "terrain.context",
    create: (context) => ({ context, dispose() {} }),
};

/** The parts of a loaded terrain, for code that is not a plugin of that terrain. */
export function contextOf(terrain: TerrainSystem): TerrainContext {
    return terrain.use(ContextPlugin).context;
}
