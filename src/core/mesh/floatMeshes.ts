import { boundsOf } from "./facing.js";
import type { FileMesh, MeshOrigin, RawMesh } from "./meshData.js";
import { chooseOrigin } from "./meshOrigin.js";

/** Rounds a file's positions to 32-bit floats, which are measured from `origin` if the mesh is far from zero. */
export function toFloatMeshes(fileMeshes: FileMesh[]): { meshes: RawMesh[]; origin: MeshOrigin | undefined } {
    const origin = chooseOrigin(boundsOf(fileMeshes));
    const offset = origin ?? [0, 0, 0];
    const meshes = fileMeshes.map((mesh) => {
        const positions = new Float32Array(mesh.positions.length);
        for (let at = 0; at < positions.length; at++) positions[at] = mesh.positions[at] - offset[at % 3];
        return { ...mesh, positions };
    });
    return { meshes, origin };
}
