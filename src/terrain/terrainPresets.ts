import { checkOptionNames } from "../core/optionNames.js";
import { checkChoice, describe, resolveSettings } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import { SHADOW_OPTIONS, type ShadowOptions, type TerrainSettings } from "../core/terrainSettings.js";

export type TerrainPreset = "default" | "low";

type PresetValues = Partial<TerrainSettings> & { shadows?: Partial<ShadowOptions> };

const PRESETS: Record<TerrainPreset, PresetValues> = {
    default: {},
    low: {
        pixelError: 4,
        texelPixels: 6,
        blockPixels: 20,
        memoryBudgetMB: 64,
        frameBudgetMs: 1.5,
        historyMB: 16,
        nearRange: 100,
        nearCacheMB: 0,
        mipMethod: "computed",
        soilTextureSize: 256,
        soilMipLevels: 5,
        anisotropy: 1,
        secondScale: 0,
        shadows: { mapSize: 512, numCascades: 2, range: 60 },
    },
};

/** Takes from `defaults` each value that is undefined or null in `given`. */
function fillIn<Values extends object>(given: Values, defaults: object = {}): Values {
    const filled = Object.entries(defaults).map(([name, value]) => [name, given[name as keyof Values] ?? value]);
    return { ...given, ...Object.fromEntries(filled) };
}

/**
 * Fills in the options that were left out from their preset. Only the resulting values are kept and saved, not the preset's name.
 */
export function applyPreset<Options extends PresetValues & { preset?: TerrainPreset }>(options: Options): Options {
    const name = options.preset ?? "default";
    const shadows = options.shadows ?? {};
    checkChoice("preset", name, Object.keys(PRESETS));
    if (typeof shadows !== "object" || Array.isArray(shadows)) {
        throw new TerrainError(
            `shadows must be an object such as { mapSize: 512 }; got ${describe(shadows)}. A sun switches shadows on.`,
        );
    }
    checkOptionNames("shadows", shadows, Object.keys(SHADOW_OPTIONS));
    const preset = PRESETS[name];
    return { ...fillIn(options, preset), shadows: resolveSettings(SHADOW_OPTIONS, fillIn(shadows, preset.shadows)) };
}
