import { TerrainError } from "../terrainError.js";

export const MAX_MESH_TRIANGLES = 16_000_000;

/** `cornersOf` counts three for each triangle. */
export function checkMeshSize<Mesh extends { name: string }>(
    meshes: Mesh[],
    cornersOf: (mesh: Mesh, index: number) => number,
): void {
    if (meshes.length === 0) throw new TerrainError("There is no mesh to make a terrain from.");
    const triangles = Math.floor(meshes.reduce((sum, mesh, index) => sum + cornersOf(mesh, index), 0) / 3);
    if (triangles <= MAX_MESH_TRIANGLES) return;
    const subject = `The mesh "${meshes[0].name}" ${meshes.length > 1 ? `and ${meshes.length - 1} more have` : "has"}`;
    throw new TerrainError(`${subject} ${triangles} triangles, and the limit is ${MAX_MESH_TRIANGLES}.`);
}
