import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";

/** A layer's copy of one of the user's meshes, and the meshes that draw it. */
export interface ScatteredPart {
    readonly data: VertexData;
    readonly meshes: Set<Mesh>;
}

const partsBySource = new WeakMap<Mesh, Set<ScatteredPart>>();

/** The live list of the layers' copies of a mesh, through which baked occlusion reaches them. */
export function scatteredPartsOf(source: Mesh): Set<ScatteredPart> {
    if (!partsBySource.has(source)) partsBySource.set(source, new Set());
    return partsBySource.get(source)!;
}
