import { checkChoice, describe } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import type { TreeSpecies } from "./modelOptions.js";

export const TREE_SPECIES: readonly TreeSpecies[] = ["oak", "birch", "spruce", "pine", "bush"];

/** All that is needed to make the same model again. */
export type Recipe = { kind: "tree"; species: TreeSpecies; seed: number } | { kind: "rock"; seed: number };

/** The models of one type share their textures. */
export type ModelType = TreeSpecies | "rock";

export function typeOf(recipe: Recipe): ModelType {
    return recipe.kind === "tree" ? recipe.species : "rock";
}

/** Checks a recipe that comes from a caller or from a save, and returns a copy with nothing else in it. */
export function readRecipe({ kind, species, seed }: Record<string, unknown>): Recipe {
    checkChoice("kind", kind, ["tree", "rock"]);
    if (typeof seed !== "number" || !Number.isFinite(seed))
        throw new TerrainError(`seed must be a finite number; got ${describe(seed)}.`);
    if (kind === "rock") return { kind, seed };
    checkChoice("species", species, TREE_SPECIES);
    return { kind: "tree", species: species as TreeSpecies, seed };
}
