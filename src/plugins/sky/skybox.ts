import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** Whether a mesh is a sky, as Babylon's helpers and guides make one. */
export function isSkybox(mesh: AbstractMesh): boolean {
    if (mesh.infiniteDistance) return true;
    const { material } = mesh;
    const reflection = (material as { reflectionTexture?: BaseTexture | null } | null)?.reflectionTexture;
    return reflection?.coordinatesMode === Constants.TEXTURE_SKYBOX_MODE || material?.getClassName() === "SkyMaterial";
}

export function hasSkybox({ meshes }: Scene): boolean {
    for (let index = 0; index < meshes.length; index++) {
        const mesh = meshes[index];
        if (isSkybox(mesh) && mesh.isVisible && mesh.isEnabled()) return true;
    }
    return false;
}
