import type { Ground } from "../core/ground/ground.js";
import type { SavedDefaults, TerrainSoils } from "../material/terrainSoils.js";
import type { PluginPhase, TerrainContext } from "./plugin.js";
import type { TerrainSystem } from "./terrainSystem.js";

/** The steps that restore a terrain from a save. The saving plugin implements them, and the terrain calls them in this order. */
export interface SaveOpening extends SavedDefaults {
    /** Called when the terrain's node exists, before anything has loaded. */
    begin(terrain: TerrainSystem): void;
    restoreEditsAsync(ground: Ground, soils: TerrainSoils): Promise<void>;
    /** Called twice: for ground plugins before any chunk is built, and for scene plugins as the very last step. */
    restorePlugins(context: TerrainContext, phase: PluginPhase): void;
    /** Restores the material and the shadow settings, once coarse ground can be drawn. */
    restoreLookAsync(context: TerrainContext): Promise<void>;
    /** Called if loading fails, just before the terrain disposes itself. */
    fail(terrain: TerrainSystem): void;
}
