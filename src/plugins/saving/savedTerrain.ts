// The saved form of a terrain, before it is made plain JSON. docs/saved-format.md describes it.
import type { SavedEdits } from "./format/savedEdits.js";
import type { GraphJson, MaterialProperties } from "../../material/graphJson.js";
import type { SoilOptions } from "../../material/terrainSoils.js";
import type { Lighting } from "../../material/terrainGraph.js";
import type { SavedSource } from "../../sources/terrainSource.js";
import type { ShadowOptions, TerrainSettings } from "../../core/terrainSettings.js";
import type { PluginPhase } from "../../terrain/plugin.js";

export const SAVE_VERSION = 2;
/** It is raised whenever the default rules change, since a save leaves them out. */
export const DEFAULT_RULES_VERSION = 2;

/** One plugin's part of a save. */
export interface SavedPlugin {
    version: number;
    phase: PluginPhase;
    data: unknown;
}

export interface SavedMaterial extends Partial<MaterialProperties> {
    /** Only if it is not the built-in one. */
    graph?: GraphJson;
}

export interface SavedTerrain extends SoilOptions {
    isRightHanded: boolean;
    source: SavedSource;
    /** Those that differ from their defaults. */
    settings: Partial<TerrainSettings>;
    /** The version of the default rules, if the terrain has them. Default 1. */
    defaultRules?: number;
    lighting?: Lighting;
    material?: SavedMaterial;
    /** The names of a light, and of the terrain whose soils are shared. */
    sun?: string;
    soilsFrom?: string;
    shadows?: Partial<ShadowOptions>;
    checkCollisions?: boolean;
    /** The scatter plugin's data. */
    scatter: unknown[];
    /** All other plugins, by name. */
    plugins?: Record<string, SavedPlugin>;
    edits: SavedEdits;
}

/** The names of the other nodes that a terrain refers to. */
export type SavedNames = Pick<SavedTerrain, "sun" | "soilsFrom">;

/** What `serialize` returns: the fields of a TransformNode, and these. */
export interface SerializedTerrain extends Record<string, unknown> {
    version: number;
    name: string;
    terrain: object;
}
