import type { FileMesh, MeshOrigin, RawMesh } from "../core/mesh/meshData.js";
import { chooseOrigin } from "../core/mesh/meshOrigin.js";
import { Box } from "../core/tree/box.js";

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

/** Vertices that no triangle uses are left out, since exporters leave them at zero. */
function boundsOf(meshes: FileMesh[]): Box {
    const least = [Infinity, Infinity, Infinity];
    const greatest = [-Infinity, -Infinity, -Infinity];
    for (const { positions, indices } of meshes) {
        for (let at = 0; at < indices.length; at++) {
            for (let axis = 0; axis < 3; axis++) {
                const value = positions[3 * indices[at] + axis];
                if (value < least[axis]) least[axis] = value;
                if (value > greatest[axis]) greatest[axis] = value;
            }
        }
    }
    return new Box(least[0], least[1], least[2], greatest[0], greatest[1], greatest[2]);
}
