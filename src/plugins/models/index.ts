// Trees and rocks that are made by code: "babylon-terrain-system/plugins/models".
import type { Scene } from "@babylonjs/core/scene.js";
import type { GeneratedModel, RockOptions, TreeOptions } from "./modelOptions.js";

export type { GeneratedModel, RockOptions, TreeOptions, TreeSpecies } from "./modelOptions.js";

/**
 * Grows a tree and paints its textures, in a worker. Spread the result into `addScatter`, or use its `mesh` as any other.
 * @param options The species, and the seed that decides the tree's shape.
 * @param scene The scene that gets the meshes.
 */
export async function CreateTreeAsync(options: TreeOptions, scene: Scene): Promise<GeneratedModel> {
    return (await import("./createModel.js")).createTreeAsync(options, scene);
}

/**
 * Cuts a boulder and paints its textures, in a worker. Spread the result into `addScatter`, or use its `mesh` as any other.
 * @param options The seed that decides the boulder's shape.
 * @param scene The scene that gets the meshes.
 */
export async function CreateRockAsync(options: RockOptions, scene: Scene): Promise<GeneratedModel> {
    return (await import("./createModel.js")).createRockAsync(options, scene);
}
