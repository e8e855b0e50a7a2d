import { InspectableType, type IInspectable } from "@babylonjs/core/Misc/iInspectable.js";
import type { Setting, SettingsTable } from "./core/settings.js";

/** Each is an option of `CreateAsync`, and a property that can be changed at any time. */
export interface TerrainSettings {
    /** How far, in pixels, the drawn surface may lie from the exact one. Default 2. */
    pixelError: number;
    /** How many pixels a texel of far shading may cover at 1080p before finer shading is loaded. Default 3. */
    texelPixels: number;
    /** Cap on streamed geometry and shading data, in millions of bytes. Default 256. */
    memoryBudgetMB: number;
    /** Main-thread milliseconds a frame for uploads. One chunk a frame is uploaded regardless. Default 2. */
    frameBudgetMs: number;
    /** Skips chunks that are hidden behind nearer ground. Default true. */
    occlusionCulling: boolean;
}

export const TERRAIN_SETTINGS: SettingsTable<TerrainSettings> = {
    pixelError: {
        label: "Pixel error",
        meaning: "How far, in pixels, the drawn surface may lie from the exact one.",
        default: 2,
        range: [0.001, 1e6],
        slider: [0.5, 16, 0.1],
    },
    texelPixels: {
        label: "Texel size (px)",
        meaning: "How many pixels a texel of far shading may cover at 1080p before finer shading is loaded.",
        default: 3,
        range: [0.25, 1e6],
        slider: [1, 16, 0.25],
    },
    memoryBudgetMB: {
        label: "Memory budget (MB)",
        meaning: "Cap on streamed geometry and shading data. The coarsest ground is kept regardless.",
        default: 256,
        range: [0.001, 1e6],
        slider: [16, 1024, 8],
    },
    frameBudgetMs: {
        label: "Frame budget (ms)",
        meaning: "Main-thread time a frame for uploads. One chunk a frame is uploaded regardless.",
        default: 2,
        range: [0.001, 1e6],
        slider: [0.5, 16, 0.5],
    },
    occlusionCulling: {
        label: "Occlusion culling",
        meaning: "Skips chunks that are hidden behind nearer ground.",
        default: true,
    },
};

/** Rows for the Inspector's "Custom" section. */
export function inspectablesOf(table: Record<string, Setting>): IInspectable[] {
    return Object.entries(table).map(([propertyName, setting]) => {
        const row = { label: setting.label, propertyName };
        if ("choices" in setting) {
            return { ...row, type: InspectableType.Options, options: setting.choices.map((value) => ({ label: value, value })) };
        }
        if (!("slider" in setting)) return { ...row, type: InspectableType.Checkbox };
        const [min, max, step] = setting.slider;
        return { ...row, type: InspectableType.Slider, min, max, step };
    });
}
