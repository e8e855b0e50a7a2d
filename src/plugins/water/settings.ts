import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { checkOptionNames } from "../../core/optionNames.js";
import { checkChoice, checkSetting, describe, type Setting, type SettingsTable } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import type { TerrainPreset } from "../../terrain/terrainPresets.js";

/** Options of `addWaterAsync`, and live properties of what it returns. */
export interface WaterSettings {
    /** False leaves out the sea, so that only lakes and rivers are drawn. Default true. */
    sea: boolean;
    /** The world height of the still sea. Default 0. */
    seaLevel: number;
    /** About how many metres deep the bed can be seen. Default 15. */
    clarity: number;
    /** Multiplies the height of the waves that the wind raises. 0 gives a flat sea with ripples. Default 1. */
    waves: number;
    /** Multiplies the foam. Default 1. */
    foam: number;
}

export interface WaterColors {
    /** The water's own colour in the shallows, in full daylight. */
    shallowColor: Color3;
    /** Its colour where the bed is out of sight. */
    deepColor: Color3;
}

export interface WaterOptions extends Partial<WaterSettings>, Partial<WaterColors> {
    /** `"low"` suits a phone: it has fewer triangles and ripples, no caustics, and no shadows on its glint and foam. Default: the terrain's preset. */
    preset?: TerrainPreset;
}

export const WATER_SETTINGS: SettingsTable<WaterSettings> = {
    sea: { label: "Sea", default: true },
    seaLevel: { label: "Sea level", default: 0, range: [-1e6, 1e6], slider: [-100, 500, 0.5] },
    clarity: { label: "Clarity", default: 15, range: [0.1, 1000], slider: [0.5, 50, 0.5] },
    waves: { label: "Waves", default: 1, range: [0, 4], slider: [0, 4, 0.05] },
    foam: { label: "Foam", default: 1, range: [0, 2], slider: [0, 2, 0.05] },
};

export const WATER_COLORS: Record<keyof WaterColors, { label: string; default: string }> = {
    shallowColor: { label: "Shallow colour", default: "#25b0b4" },
    deepColor: { label: "Deep colour", default: "#0f4a78" },
};

const OPTION_NAMES = [...Object.keys(WATER_SETTINGS), ...Object.keys(WATER_COLORS), "preset"];

/** Accepts a plain `{ r, g, b }` too, which is what a save holds. */
export function readColor(name: string, value: unknown): Color3 {
    const { r, g, b } = (value ?? {}) as Color3;
    if ([r, g, b].every((channel) => typeof channel === "number" && channel >= 0 && channel <= 1)) return new Color3(r, g, b);
    throw new TerrainError(`${name} must be a Color3 with channels from 0 to 1; got ${describe(value)}.`);
}

/** A colour that was changed in place has not been checked, and must not make a save that cannot be opened. */
export function saveColor({ r, g, b }: Color3): { r: number; g: number; b: number } {
    const clamp = (channel: number): number => Math.min(Math.max(channel, 0), 1) || 0;
    return { r: clamp(r), g: clamp(g), b: clamp(b) };
}

/** Checks all the options, and returns a copy of those that are given. */
export function readWaterOptions(owner: string, options: unknown): WaterOptions {
    checkOptionNames(owner, options, OPTION_NAMES);
    const given = Object.entries(options as WaterOptions).filter(([, value]) => value !== undefined);
    const checked = given.map(([name, value]) => {
        if (name in WATER_COLORS) return [name, readColor(name, value)];
        if (name === "preset") checkChoice(name, value, ["default", "low"]);
        else checkSetting(name, (WATER_SETTINGS as Record<string, Setting>)[name], value);
        return [name, value];
    });
    return Object.fromEntries(checked) as WaterOptions;
}
