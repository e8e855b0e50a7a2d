// The sky's options: their types, their checks, and their form in a save.
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { checkOptionNames } from "../../core/optionNames.js";
import { checkSetting, describe, type Setting } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import type { TerrainPreset } from "../../terrain/terrainPresets.js";
import type { SkyColorOptions } from "./skyColor.js";

export interface SkySettings {
    /** Whether to draw the sky. With `"auto"`, the default, it is drawn unless the scene has a skybox. */
    dome: boolean | "auto";
    /** How thick the haze is. 1, the default, suits the terrain's size, and 0 turns it off. */
    haze: number;
    /** Whether the sun, the sky and the moon colour the scene's light. Your lights are not changed. Default true. */
    lighting: boolean;
    /** `"low"` draws simpler clouds. Default: the terrain's preset. */
    preset: TerrainPreset;
}

export interface SkyOptions extends Partial<SkySettings> {
    /** The time of day, from 0 to 24, which turns the sun. Default: the sun stays as it is. */
    hour?: number;
    /** The colours of your own sky, for the haze and the water to match. `null`, the default, lets them follow the sun. */
    colors?: SkyColorOptions | null;
}

export const SKY_SETTINGS: Record<keyof SkySettings, Setting> = {
    dome: { label: "Dome", default: "auto", choices: ["auto", true, false] as string[] },
    haze: { label: "Haze", default: 1, range: [0, 1000], slider: [0, 8, 0.1] },
    lighting: { label: "Lighting", default: true },
    preset: { label: "Preset", default: "default", choices: ["default", "low"] },
};
export const HOUR: Setting = { label: "Hour", default: 12, range: [0, 24], slider: [0, 24, 0.05] };

/** Checks the options, and returns a copy of those that are given. */
export function readSkyOptions(options: SkyOptions): SkyOptions {
    checkOptionNames("addSkyAsync", options, [...Object.keys(SKY_SETTINGS), "hour", "colors"]);
    const given: SkyOptions = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
    for (const [name, setting] of Object.entries({ ...SKY_SETTINGS, hour: HOUR })) {
        if (name in given) checkSetting(name, setting, given[name as keyof SkyOptions]);
    }
    if ("colors" in given) given.colors = readColors(given.colors);
    return given;
}

/** A saved colour is a plain `{ r, g, b }`, which this also takes. */
export function readColors(colors: SkyColorOptions | null | undefined): SkyColorOptions | null {
    if (colors === null || colors === undefined) return null;
    checkOptionNames("colors", colors, ["zenith", "horizon"]);
    return { zenith: readColor("colors.zenith", colors.zenith), horizon: readColor("colors.horizon", colors.horizon) };
}

function readColor(name: string, color: Color3): Color3 {
    const channels = [color?.r, color?.g, color?.b];
    if (!channels.every((channel) => Number.isFinite(channel) && channel >= 0))
        throw new TerrainError(`${name} must be a Color3; got ${describe(color)}.`);
    return Color3.FromArray(channels);
}
