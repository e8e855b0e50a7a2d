import { checkOptionNames } from "../../core/optionNames.js";
import { checkMarkOptions, type MarkOptions } from "../../core/scatter/markRule.js";
import { checkChoice, checkSetting, describe, type SettingsTable } from "../../core/settings.js";
import { indexOfSoil } from "../../core/soil/rules.js";
import { TerrainError } from "../../core/terrainError.js";
import type { TerrainPreset } from "../../terrain/terrainPresets.js";

export interface GrassSettings {
    /** Blades a square metre at the camera's feet, up to 2,000. They thin out with distance. Default 400. */
    density: number;
    /** Metres from a camera at which the last blades have gone, from 5 to 160. Default 80. */
    range: number;
    /** The height of a typical blade in metres, from 0.02 to 2. Default 0.4. */
    height: number;
    /** From 0 to 1: how many flowers there are. Default 0.3. */
    flowers: number;
    /** From 0 to 1: how many dry blades and seed heads there are. Default 0.3. */
    dryness: number;
}

/** How the grass keeps to features. */
export interface GrassMarkOptions extends MarkOptions {
    /** How far beyond each range the grass fades out. Default 0. */
    blend?: { roadDistance?: number; waterDistance?: number };
}

export interface GrassOptions extends Partial<GrassSettings>, GrassMarkOptions {
    /** The names of the soils that it grows on. Default: the built-in grasses, and your soils that are green or named as grass. */
    soils?: readonly string[];
    /** `"low"` gives a density and a range that suit a phone. Default: the terrain's preset. */
    preset?: TerrainPreset;
}

export const GRASS_SETTINGS: SettingsTable<GrassSettings> = {
    density: { label: "Density", default: 400, range: [0, 2000], slider: [0, 1000, 10] },
    range: { label: "Range", default: 80, range: [5, 160], slider: [5, 160, 1] },
    height: { label: "Height", default: 0.4, range: [0.02, 2], slider: [0.05, 1.2, 0.01] },
    flowers: { label: "Flowers", default: 0.3, range: [0, 1], slider: [0, 1, 0.01] },
    dryness: { label: "Dryness", default: 0.3, range: [0, 1], slider: [0, 1, 0.01] },
};

export const SETTING_NAMES = Object.keys(GRASS_SETTINGS) as (keyof GrassSettings)[];

export const MARK_OPTION_NAMES = ["area", "roadDistance", "waterDistance", "blend", "avoid"] as const;

export const GRASS_PRESETS: Record<TerrainPreset, Partial<GrassSettings>> = {
    default: { density: GRASS_SETTINGS.density.default, range: GRASS_SETTINGS.range.default },
    low: { density: 120, range: 40 },
};

/** Checks all but whether the terrain has the soils. */
export function checkGrassOptions(options: GrassOptions): void {
    if (typeof options !== "object" || options === null || Array.isArray(options))
        throw new TerrainError(`The options of grass must be an object; got ${describe(options)}.`);
    checkOptionNames("addGrassAsync", options, [...SETTING_NAMES, ...MARK_OPTION_NAMES, "soils", "preset"]);
    checkOptionNames("Grass: blend", options.blend ?? {}, ["roadDistance", "waterDistance"]);
    checkMarkOptions("Grass", options);
    for (const name of SETTING_NAMES) {
        if (options[name] !== undefined) checkSetting(name, GRASS_SETTINGS[name], options[name]);
    }
    if (options.preset !== undefined) checkChoice("preset", options.preset, Object.keys(GRASS_PRESETS));
    if (options.soils !== undefined) checkSoilList(options.soils);
}

export function checkGrassSoils(soils: readonly string[], terrainSoils: readonly string[]): void {
    checkSoilList(soils);
    for (const name of soils) indexOfSoil(name, terrainSoils, "The grass");
}

function checkSoilList(soils: readonly string[]): void {
    if (Array.isArray(soils) && Array.from(soils).every((name) => typeof name === "string")) return;
    throw new TerrainError(`soils must be an array of soil names; got ${describe(soils)}.`);
}
