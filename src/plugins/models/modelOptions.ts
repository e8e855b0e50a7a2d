import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { WorkerOptions } from "../../workers/workerScripts.js";

export type TreeSpecies = "oak" | "birch" | "spruce" | "pine" | "bush";

export interface RockOptions extends WorkerOptions {
    /** Any finite number. The same seed gives the same shape on every machine. Default 0. */
    seed?: number;
}

export interface TreeOptions extends RockOptions {
    /** Default "oak". */
    species?: TreeSpecies;
}

/** A tree or a rock, in metres, with its foot at the origin. */
export interface GeneratedModel {
    /** The model in full detail. `mesh.dispose(false, true)` frees all of it: both levels, the material and the textures. */
    mesh: Mesh;
    /** A simpler mesh for `addScatter` to draw beyond a distance. It is disabled. */
    lods: { distance: number; mesh: Mesh }[];
}
