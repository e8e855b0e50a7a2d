import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateLineSystem } from "@babylonjs/core/Meshes/Builders/linesBuilder.js";
import type { LinesMesh } from "@babylonjs/core/Meshes/linesMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { markAsHelper } from "./userNodes.js";

/** Makes debug lines, which are not picked, saved or listed in the Inspector. With `isOnTop`, the ground does not hide them. */
export function createHelperLines(name: string, lines: Vector3[][], color: Color3, isOnTop: boolean, scene: Scene): LinesMesh {
    const mesh = CreateLineSystem(name, { lines, updatable: true }, scene);
    mesh.color = color;
    mesh.isPickable = false;
    mesh.alwaysSelectAsActiveMesh = true;
    markAsHelper(mesh);
    const material = (mesh as Mesh).material!;
    markAsHelper(material);
    if (isOnTop) {
        material.depthFunction = Constants.ALWAYS;
        material.alpha = 0.99;
    }
    return mesh;
}
