import type { NumberSetting, Setting, SettingsTable } from "./settings.js";

export const MIP_METHODS = ["branch", "gradient", "computed", "lookup"] as const;
export type MipMethod = (typeof MIP_METHODS)[number];
export const DEBUG_VIEWS = ["off", "albedo", "lod", "log", "soil", "mip", "normal", "shadow", "occlusion"] as const;
export type DebugView = (typeof DEBUG_VIEWS)[number];

export interface AtlasSettings {
    /** Texels along the side of each soil in the atlas: a power of two. */
    soilTextureSize: number;
    /** Mip levels of each soil. Beyond the last, a soil fades into its mean colour. */
    soilMipLevels: number;
    /** Anisotropic filtering of the soils. */
    anisotropy: number;
}

/** Each is an option of `CreateAsync`, and a property that can be changed at any time. docs/settings.md has the defaults. */
export interface TerrainSettings extends AtlasSettings {
    /** How far, in pixels, the drawn surface may lie from the exact one. */
    pixelError: number;
    /** How many pixels a texel of far shading may cover at 1080p before finer shading is loaded. */
    texelPixels: number;
    /** How many pixels a merged block of a voxel world may cover. */
    blockPixels: number;
    /** Cap on streamed geometry and shading data, in millions of bytes. */
    memoryBudgetMB: number;
    /** Main-thread milliseconds a frame for uploads. */
    frameBudgetMs: number;
    /** Cap on what is kept for undo, in millions of bytes. The oldest steps go first. */
    historyMB: number;
    /** Skips chunks that are hidden behind nearer ground. */
    occlusionCulling: boolean;
    /** Metres within which soil textures are blended. Beyond, their cached colour is shown. */
    nearRange: number;
    /** Cap on the cache that holds near ground's blended soils, in millions of bytes. 0 turns it off. */
    nearCacheMB: number;
    mipMethod: MipMethod;
    /** Strength, from 0 to 1, of a second, larger tiling of each soil. */
    secondScale: number;
    /** Strength, from 0 to 1, of a grey grain right at the feet. */
    closeDetail: number;
    /** Strength, from 0 to 1, of the large patches, crags and mottling that hide repetition. */
    variation: number;
    /** Projects textures sideways on to steep ground. */
    cliffProjection: boolean;
    /** Strength, from 0 to 1, of the baked occlusion of ambient light. */
    ambientOcclusion: number;
    /** Bakes the terrain's shadow for the sun as it stands. Without it, the cone of open sky gives a rough one that needs no baking. */
    staticShadows: boolean;
    /** Texels along a side of the static shadow of a mesh, tiles or voxels. */
    staticShadowSize: number;
    /** Degrees across the sun, which is how soft the static shadow's edges are. */
    sunSize: number;
    /** Draws the chunks into the cascades too, for receivers that cannot read the static shadow. */
    castIntoCascades: boolean;
    debugView: DebugView;
}

/** Properties of a `TerrainShadowGenerator`, which can be changed at any time. */
export interface ShadowSettings {
    /** Metres from the camera that the cascades reach. */
    range: number;
    /** The share of the range, from 0 to 1, over which the cascades fade out. */
    crossfade: number;
    /** Width of the blur, from 0 to 1. */
    softness: number;
    /** How fast a shadow darkens behind its caster, for each texel's width of distance. Lower is lighter where things touch. */
    exponent: number;
}

/** The `shadows` option of `CreateAsync`. Each becomes the property of that name on `terrain.shadows`. */
export interface ShadowOptions extends ShadowSettings {
    /** Texels along a cascade's side. */
    mapSize: number;
    numCascades: number;
}

export function strength(label: string, value: number): NumberSetting {
    return { label, default: value, range: [0, 1], slider: [0, 1, 0.05] };
}

export const ATLAS_SETTINGS: SettingsTable<AtlasSettings> = {
    soilTextureSize: { label: "Soil texture size", default: 512, choices: [32, 64, 128, 256, 512, 1024, 2048] },
    soilMipLevels: { label: "Soil mip levels", default: 6, range: [1, 10], slider: [1, 10, 1], isInteger: true },
    anisotropy: { label: "Anisotropy", default: 4, range: [1, 16], slider: [1, 16, 1], isInteger: true },
};

export type SettingGroup = "detail" | "tiling" | "lighting" | "shadows" | "debug";

function inGroup<Name extends keyof TerrainSettings>(
    group: SettingGroup,
    table: Pick<SettingsTable<TerrainSettings>, Name>,
): typeof table {
    return Object.fromEntries(
        Object.entries<Setting>(table).map(([name, setting]) => [name, { ...setting, group }]),
    ) as typeof table;
}

export const TERRAIN_SETTINGS: SettingsTable<TerrainSettings> = {
    ...inGroup("detail", {
        pixelError: { label: "Pixel error", default: 2, range: [0.001, 1e6], slider: [0.5, 16, 0.1] },
        texelPixels: { label: "Texel size (px)", default: 3, range: [0.25, 1e6], slider: [1, 16, 0.25] },
        blockPixels: { label: "Block size (px)", default: 10, range: [0.001, 1e6], slider: [2, 40, 1] },
        memoryBudgetMB: { label: "Memory budget (MB)", default: 256, range: [0.001, 1e6], slider: [16, 1024, 8] },
        frameBudgetMs: { label: "Frame budget (ms)", default: 2, range: [0.001, 1e6], slider: [0.5, 16, 0.5] },
        historyMB: { label: "Undo memory (MB)", default: 64, range: [0, 1e6], slider: [0, 512, 8] },
        occlusionCulling: { label: "Occlusion culling", default: true },
    }),
    ...inGroup("tiling", {
        nearRange: { label: "Near range (m)", default: 250, range: [0, 1e6], slider: [0, 1000, 10] },
        nearCacheMB: { label: "Near cache (MB)", default: 96, range: [0, 1e6], slider: [0, 256, 8] },
        mipMethod: { label: "Mip method", default: "branch", choices: MIP_METHODS },
        ...ATLAS_SETTINGS,
        secondScale: strength("Second tiling scale", 0.6),
        closeDetail: strength("Close detail", 0.7),
        variation: strength("Variation", 1),
        cliffProjection: { label: "Cliff projection", default: true },
    }),
    ...inGroup("lighting", {
        ambientOcclusion: strength("Ambient occlusion", 1),
    }),
    ...inGroup("shadows", {
        staticShadows: { label: "Static shadows", default: true },
        staticShadowSize: { label: "Static shadow size", default: 2048, choices: [256, 512, 1024, 2048] },
        sunSize: { label: "Sun size (°)", default: 0.6, range: [0, 1.9], slider: [0, 1.9, 0.1] },
        castIntoCascades: { label: "Cast into cascades", default: false },
    }),
    ...inGroup("debug", {
        debugView: { label: "Debug view", default: "off", choices: DEBUG_VIEWS },
    }),
};

export const SHADOW_SETTINGS: SettingsTable<ShadowSettings> = {
    range: { label: "Range (m)", default: 200, range: [0.1, 1e6], slider: [20, 1000, 10] },
    crossfade: strength("Crossfade", 0.3),
    softness: strength("Softness", 0.5),
    exponent: { label: "Exponent", default: 1, range: [0.01, 20], slider: [0.05, 4, 0.05] },
};

export const SHADOW_OPTIONS: SettingsTable<ShadowOptions> = {
    ...SHADOW_SETTINGS,
    mapSize: { label: "Map size", default: 1024, range: [1, 16384], slider: [256, 4096, 256], isInteger: true },
    numCascades: { label: "Cascades", default: 3, choices: [2, 3, 4] },
};
