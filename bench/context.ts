import type { TerrainContext, TerrainSystem } from "../src/index.js";

const Probe = { name: "probe", create: (context: TerrainContext) => ({ context, dispose() {} }) };

/** What a terrain gives its plugins, including the members that are not public. */
export function contextOf(terrain: TerrainSystem): TerrainContext {
    return terrain.use(Probe).context;
}
