import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateLineSystem } from "@babylonjs/core/Meshes/Builders/linesBuilder.js";
import type { LinesMesh } from "@babylonjs/core/Meshes/linesMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** Lines that are no part of the user's scene. With `isOnTop`, the ground does not hide them. */
export function createHelperLines(name: string, lines: Vector3[][], color: Color3, isOnTop: boolean, scene: Scene): LinesMesh {
    const mesh = Object.assign(CreateLineSystem(name, { lines, updatable: true }, scene), {
        color,
        isPickable: false,
        doNotSerialize: true,
        alwaysSelectAsActiveMesh: true,
    });
    const material = (mesh as Mesh).material!;
    mesh.reservedDataStore = { hidden: true };
    material.reservedDataStore = { hidden: true };
    Object.assign(material, { doNotSerialize: true }, isOnTop && { depthFunction: Constants.ALWAYS, alpha: 0.99 });
    return mesh;
}
