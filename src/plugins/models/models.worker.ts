import { expose } from "comlink";
import { moved } from "../../workers/messages.js";
import type { PaintedTextures } from "./painting/mips.js";
import { paintStone } from "./painting/stone.js";
import { paintTree } from "./painting/treeAtlas.js";
import type { ModelType, Recipe } from "./recipe.js";
import type { MeshArrays } from "./shapes/meshBuilder.js";
import { buildRock } from "./shapes/rock.js";
import { buildTree } from "./shapes/tree.js";

const api = {
    /** Returns the near and the far level. */
    build: (recipe: Recipe): MeshArrays[] =>
        moved(recipe.kind === "tree" ? buildTree(recipe.species, recipe.seed) : buildRock(recipe.seed)),
    paint: (type: ModelType): PaintedTextures => moved(type === "rock" ? paintStone() : paintTree(type)),
};

export type ModelsWorker = typeof api;

expose(api);
