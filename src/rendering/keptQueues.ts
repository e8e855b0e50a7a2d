// An adapter. With frozen active meshes, or the aggressive performance priority, Babylon keeps its lists of what to draw from frame
// to frame. A terrain's meshes come and go, so it keeps its own entries in them up to date.
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { SmartArray } from "@babylonjs/core/Misc/smartArray.js";
import type { RenderingGroup } from "@babylonjs/core/Rendering/renderingGroup.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { CulledMesh } from "./culledMesh.js";
import type { Subscriptions } from "./subscriptions.js";

const QUEUES = ["_opaqueSubMeshes", "_alphaTestSubMeshes", "_transparentSubMeshes", "_depthOnlySubMeshes"] as const;

/** Babylon fills an empty list again, frozen or not. */
function isFrozen(scene: Scene): boolean {
    return scene._activeMeshesFrozen && scene.getActiveMeshes().length > 0;
}

/** Calls back before each camera's meshes are chosen, or would be if they were not frozen. */
export function beforeMeshesAreChosen(scene: Scene, subscriptions: Subscriptions, callback: () => void): void {
    subscriptions.add(scene.onBeforeActiveMeshesEvaluationObservable, callback);
    subscriptions.add(scene.onBeforeCameraRenderObservable, () => isFrozen(scene) && callback());
}

/** Where the lists are kept, makes a terrain's entries those that the active camera sees. The host's stay as they are. */
export function refreshKeptQueues(terrain: TransformNode): void {
    const scene = terrain.getScene();
    const manager = scene.renderingManager;
    if (!manager.maintainStateBetweenFrames && !isFrozen(scene)) return;
    const isOurs = (mesh: AbstractMesh): boolean => mesh instanceof CulledMesh && mesh.parent === terrain;
    const active = scene.getActiveMeshes();
    dropFrom(active, isOurs);
    (manager["_renderingGroups"] as RenderingGroup[]).forEach((group) => {
        for (const name of QUEUES) dropFrom(group[name] as SmartArray<SubMesh>, (subMesh) => isOurs(subMesh.getMesh()));
    });
    for (const mesh of scene.meshes) {
        if (!isOurs(mesh) || !mesh.isEnabled() || !mesh.isVisible || !(mesh.layerMask & scene.activeCamera!.layerMask)) continue;
        if (!mesh.alwaysSelectAsActiveMesh && !mesh.isInFrustum(scene.frustumPlanes)) continue;
        mesh.computeWorldMatrix();
        active.push(mesh);
        for (const subMesh of mesh.subMeshes) {
            subMesh._wasDispatched = false;
            manager.dispatch(subMesh, mesh);
        }
    }
}

function dropFrom<Entry>(list: SmartArray<Entry>, isDropped: (entry: Entry) => boolean): void {
    let kept = 0;
    for (let index = 0; index < list.length; index++) if (!isDropped(list.data[index])) list.data[kept++] = list.data[index];
    list.length = kept;
}
