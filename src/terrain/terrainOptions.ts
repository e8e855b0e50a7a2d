// The options that make a terrain: their types, their checks, and the copy that the terrain keeps.
import { copyData } from "../core/copyData.js";
import { checkOptionNames } from "../core/optionNames.js";
import { describe } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import { DEFAULT_SOILS } from "../material/soils.js";
import { TerrainSource } from "../sources/terrainSource.js";
import type { LoadingOptions } from "./terrainLoading.js";
import type { RuntimeOptions } from "./terrainParts.js";
import type { TerrainPreset } from "./terrainPresets.js";
import { TERRAIN_SETTINGS, type TerrainSettings } from "../core/terrainSettings.js";
import type { TerrainSystem } from "./terrainSystem.js";
import type { Scene } from "@babylonjs/core/scene.js";

export interface TerrainOptions extends RuntimeOptions, LoadingOptions, Partial<TerrainSettings> {
    /** Another terrain, whose soils, atlas and rules this one takes. A mesh then blends into that ground where the two meet. */
    soilsFrom?: TerrainSystem;
    /** `"low"` gives the settings and `shadows` defaults for a phone. Options that you give take precedence over it. */
    preset?: TerrainPreset;
}

const OPTION_NAMES = [
    ..."source soils rules colorMap tileMap splat soilsFrom lighting sun shadows preset workersUrl onProgress signal".split(" "),
    ...Object.keys(TERRAIN_SETTINGS),
];

export function checkScene(scene: Scene | null): asserts scene is Scene {
    if (!scene?.transformNodes || scene.isDisposed) throw new TerrainError("A terrain needs a scene that has not been disposed.");
}

export function checkCreateOptions(options: TerrainOptions): void {
    if (typeof options !== "object" || options === null || "getEngine" in options)
        throw new TerrainError("CreateAsync takes a name, an object of options, which may be empty, and a scene.");
    if (options instanceof TerrainSource) throw new TerrainError("CreateAsync takes a source among its options: { source }.");
    checkOptionNames("CreateAsync", options, OPTION_NAMES);
    const { source } = options;
    if (source !== undefined && !(source instanceof TerrainSource))
        throw new TerrainError(`source must be a source, such as new HeightmapSource(url); got ${describe(source)}.`);
}

/** Copies the options, since loading and saving read them later and the caller may change them. A source copies its own. */
export function copyOptions<Options extends RuntimeOptions>(options: Options): Options {
    const { soils, rules, splat, workersUrl } = options;
    try {
        return {
            ...options,
            ...copyData({ rules, splat }),
            // The default soils are recognised by identity, so they must not be copied.
            soils: soils === DEFAULT_SOILS ? soils : copyData(soils),
            workersUrl: workersUrl instanceof URL ? workersUrl.href : workersUrl,
        };
    } catch (error) {
        throw TerrainError.From(error, "soils, rules and splat must be plain data");
    }
}
