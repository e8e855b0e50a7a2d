// The options of `addNatureAsync`, and their checks. Each part's own call checks the values that are passed on to it.
import { copyData } from "../../core/copyData.js";
import { checkOptionNames } from "../../core/optionNames.js";
import { checkChoice, checkNumber, describe } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import type { TerrainPreset } from "../../terrain/terrainPresets.js";
import type { GrassOptions } from "../grass/index.js";
import type { TreeSpecies } from "../models/modelOptions.js";
import { TREE_SPECIES } from "../models/recipe.js";
import { SCATTER_OPTIONS, type ScatterOptions } from "../scatter/scatterOptions.js";
import type { SkyOptions } from "../sky/index.js";
import type { WaterOptions } from "../water/index.js";

/**
 * Any of `addScatter`'s options, which then apply to every layer. `density` is that of the thickest layer, and the others keep
 * their proportions. `mesh` and `lods` replace the built-in models. `seed` changes the models and their places.
 */
export type NatureRockOptions = Partial<ScatterOptions>;

/** As for rocks, except that `height` runs from the lowest trees to the tree line, and the species share it out. */
export interface NatureTreeOptions extends NatureRockOptions {
    /** Default: all of them. */
    species?: TreeSpecies | readonly TreeSpecies[];
}

/** Each part is `false` to leave it out, `true` for its defaults, or its options. */
export interface NatureOptions {
    sky?: boolean | SkyOptions;
    /** Without a `seaLevel`, there is a sea only if the ground goes below 0. */
    sea?: boolean | WaterOptions;
    trees?: boolean | NatureTreeOptions;
    rocks?: boolean | NatureRockOptions;
    grass?: boolean | GrassOptions;
    /** `"low"` suits a phone. Default: the terrain's preset. */
    preset?: TerrainPreset;
}

/** The parts that are plugins of their own, and those that are scatter layers. */
export const PLUGIN_PARTS = ["sky", "sea", "grass"] as const;
export const SCATTERED_PARTS = ["trees", "rocks"] as const;
export type PluginPart = (typeof PLUGIN_PARTS)[number];
export type ScatteredPart = (typeof SCATTERED_PARTS)[number];

const MAX_SEED = 1e9;
const MAX_BLEND = 1e6;

export function checkNatureOptions(options: NatureOptions): void {
    checkOptionNames("addNatureAsync", options, [...PLUGIN_PARTS, ...SCATTERED_PARTS, "preset"]);
    if (options.preset !== undefined) checkChoice("preset", options.preset, ["default", "low"]);
    for (const part of [...PLUGIN_PARTS, ...SCATTERED_PARTS]) {
        const value = options[part];
        if (value === undefined || typeof value === "boolean") continue;
        if (typeof value !== "object" || value === null || Array.isArray(value))
            throw new TerrainError(`${part} must be false, true or an object of options; got ${describe(value)}.`);
    }
    for (const part of SCATTERED_PARTS) {
        const value = options[part];
        if (typeof value === "object") checkScattered(part, value);
    }
}

function checkScattered(part: ScatteredPart, options: NatureTreeOptions): void {
    const names = SCATTER_OPTIONS.split(" ");
    checkOptionNames(part, options, part === "trees" ? [...names, "species"] : names);
    const { species, seed = 0, density = 1, height = [0, 0], blend = {} } = options;
    checkNumber(`${part}.seed`, seed, -MAX_SEED, MAX_SEED);
    checkNumber(`${part}.density`, density, 1e-6, 100);
    checkOptionNames(`${part}.blend`, blend, ["slope", "height", "roadDistance", "waterDistance"]);
    checkNumber(`${part}.blend.height`, blend.height ?? 0, 0, MAX_BLEND);
    const [from, to] = Array.isArray(height) && height.length === 2 ? height : [];
    if (typeof from !== "number" || typeof to !== "number" || !(from <= to))
        throw new TerrainError(`${part}.height must be [from, to], with from no greater than to; got ${describe(height)}.`);
    if (options.lods && !options.mesh) throw new TerrainError(`${part}.lods needs ${part}.mesh.`);
    if (species === undefined) return;
    if (options.mesh) throw new TerrainError("Give only one of trees.species and trees.mesh.");
    const chosen = [species].flat();
    if (chosen.length === 0)
        throw new TerrainError("trees.species must name at least one species. For no trees, pass trees: false.");
    for (const name of chosen) checkChoice("trees.species", name, TREE_SPECIES);
}

/** Lays a call's options for trees or rocks over the earlier ones. The result shares only its meshes with the caller. */
export function mergeScattered(old: NatureTreeOptions | undefined, given: NatureTreeOptions): NatureTreeOptions {
    const { mesh, lods, tint, ...plain } = given;
    const copy = {
        ...copyData(plain),
        tint: Array.isArray(tint) ? tint.map((color) => ({ r: color?.r, g: color?.g, b: color?.b })) : tint,
    };
    const defined = Object.fromEntries(Object.entries(copy).filter(([, value]) => value !== undefined));
    // A model replaces the earlier one, whether that was a species or a mesh.
    const model = mesh || given.species ? { mesh, lods, species: undefined } : {};
    return { ...old, ...model, ...defined };
}
