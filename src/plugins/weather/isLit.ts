import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";

/** False for a mesh whose material ignores lights, such as a skybox or a label. */
export function isLit(mesh: AbstractMesh): boolean {
    const material = mesh.material as { disableLighting?: boolean; unlit?: boolean } | null;
    return !material?.disableLighting && !material?.unlit;
}
