// The saved form of a terrain, before it is made plain JSON. docs/saved-format.md describes it.
import type { SavedEdits } from "./format/savedEdits.js";
import type { GraphJson, MaterialProperties } from "../../material/graphJson.js";
import type { SoilOptions } from "../../material/terrainSoils.js";
import type { Lighting } from "../../material/terrainGraph.js";
import type { NodeMark } from "../scatter/nodeLabels.js";
import type { ScatterOptions } from "../scatter/scatterOptions.js";
import type { SavedSource } from "../../sources/terrainSource.js";
import type { ShadowOptions, TerrainSettings } from "../../core/terrainSettings.js";

export const SAVE_VERSION = 2;

export interface SavedLayer {
    options: Omit<ScatterOptions, "mesh" | "lods">;
    /** For each level, nearest first: its distance, the labels of its nodes, and each one's place by age among scattered nodes of that label. */
    levels: { distance: number; nodes: string[]; ranks?: number[]; marks?: NodeMark[] }[];
    isVisible: boolean;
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
    lighting?: Lighting;
    material?: SavedMaterial;
    /** The names of a light, and of the terrain whose soils are shared. */
    sun?: string;
    soilsFrom?: string;
    shadows?: Partial<ShadowOptions>;
    checkCollisions?: boolean;
    scatter: SavedLayer[];
    edits: SavedEdits;
}

/** The other nodes that a terrain is tied to. */
export type SavedNames = Pick<SavedTerrain, "sun" | "soilsFrom">;

/** What `serialize` returns: the fields of a TransformNode, and these. */
export interface SerializedTerrain extends Record<string, unknown> {
    version: number;
    name: string;
    terrain: object;
}
