import { checkChoice } from "../../core/settings.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import type { TerrainPreset } from "../../terrain/terrainPresets.js";

/** Checks a plugin's `preset` option. If that is left out, the plugin takes the preset that the terrain was made with. */
export function presetOf(context: TerrainContext, given?: TerrainPreset): TerrainPreset {
    const preset = given ?? (context.origin.options as { preset?: TerrainPreset }).preset ?? "default";
    checkChoice("preset", preset, ["default", "low"]);
    return preset;
}
