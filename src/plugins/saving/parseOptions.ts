// The options that open a save, and their checks.
import { checkOptionNames } from "../../core/optionNames.js";
import { checkSetting, describe } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import { checkPluginType } from "../../terrain/pluginRegistry.js";
import type { LoadingOptions } from "../../terrain/terrainLoading.js";
import type { ReadOptions } from "./readSave.js";

export interface ParseOptions extends ReadOptions, LoadingOptions {}

const PARSE_OPTIONS: (keyof ParseOptions)[] = [
    "height",
    "heightModule",
    "generate",
    "generateModule",
    "readAsync",
    "createWorker",
    "workersUrl",
    "sun",
    "scatterMesh",
    "soils",
    "allowGraph",
    "plugins",
    "signal",
    "onProgress",
];

/** Refuses options that were passed as `rootUrl` by mistake. They would be ignored, even `allowGraph: false`. */
export function readRootUrl(rootUrl: string | URL | null): string {
    if (typeof rootUrl === "string" || rootUrl instanceof URL || rootUrl === null) return String(rootUrl ?? "");
    throw new TerrainError(`ParseAsync takes a save, a scene, a rootUrl, which may be "", and then its options.`);
}

export function checkParseOptions(options: ParseOptions): void {
    checkOptionNames("ParseAsync", options, PARSE_OPTIONS);
    checkSetting("allowGraph", { label: "allowGraph", default: true }, options.allowGraph ?? true);
    const { plugins = [] } = options;
    if (!Array.isArray(plugins)) throw new TerrainError(`plugins must be an array of plugins; got ${describe(plugins)}.`);
    plugins.forEach(checkPluginType);
}
