import type { Ground } from "../core/ground/ground.js";
import type { TerrainSoils } from "../material/terrainSoils.js";
import type { PluginPhase, TerrainContext } from "./plugin.js";
import type { TerrainSystem } from "./terrainSystem.js";

/** A save that a terrain is starting from. The saving plugin makes it, and the terrain calls its steps in this order. */
export interface SaveOpening {
    /** The save had the default rules, which it keeps even if it is given more soils. */
    readonly hasDefaultRules: boolean;
    /** The terrain's node exists, and nothing has loaded yet. */
    begin(terrain: TerrainSystem): void;
    restoreEditsAsync(ground: Ground, soils: TerrainSoils): Promise<void>;
    /** Called for the ground's plugins before any chunk is built, and for the scene's as the very last step. */
    restorePlugins(context: TerrainContext, phase: PluginPhase): void;
    /** Coarse ground can be drawn. */
    restoreLookAsync(context: TerrainContext): Promise<void>;
    /** Loading has failed, and the terrain is about to dispose itself. */
    fail(terrain: TerrainSystem): void;
}
