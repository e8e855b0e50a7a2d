// The data of a mesh that Babylon does not make public.
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";

/** A mesh's thin instances, with 16 numbers for the matrix of each. Babylon's public method caches them, and misses later changes. */
export function thinInstancesOf(mesh: Mesh): { matrixData: Float32Array | null; instancesCount: number } {
    return mesh._thinInstanceDataStorage;
}

export function isFromGltf(mesh: AbstractMesh): boolean {
    return Boolean((mesh._internalMetadata ?? mesh.metadata)?.gltf);
}
