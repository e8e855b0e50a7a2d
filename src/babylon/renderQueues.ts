// The lists of what a camera draws. With frozen active meshes, or the aggressive performance priority, Babylon keeps its lists of what to draw from frame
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

/** The opaque meshes that the active camera is about to draw in a rendering group, in their order. */
export function opaqueQueueOf(scene: Scene, renderingGroupId: number): SmartArray<SubMesh> {
    return scene.renderingManager.getRenderingGroup(renderingGroupId)["_opaqueSubMeshes"];
}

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
    const active = scene.getActiveMeshes();
    dropFrom(active, terrain);
    const groups = manager["_renderingGroups"] as (RenderingGroup | undefined)[];
    for (let id = 0; id < groups.length; id++) {
        const group = groups[id];
        for (let queue = 0; group && queue < QUEUES.length; queue++)
            dropFrom(group[QUEUES[queue]] as SmartArray<SubMesh>, terrain);
    }
    for (let index = 0; index < scene.meshes.length; index++) {
        const mesh = scene.meshes[index];
        if (!belongsTo(mesh, terrain) || !mesh.isEnabled() || !mesh.isVisible) continue;
        if (!(mesh.layerMask & scene.activeCamera!.layerMask)) continue;
        if (!mesh.alwaysSelectAsActiveMesh && !mesh.isInFrustum(scene.frustumPlanes)) continue;
        mesh.computeWorldMatrix();
        active.push(mesh);
        for (let part = 0; part < mesh.subMeshes.length; part++) {
            const subMesh = mesh.subMeshes[part];
            subMesh._wasDispatched = false;
            manager.dispatch(subMesh, mesh);
        }
    }
}

function belongsTo(mesh: AbstractMesh, terrain: TransformNode): boolean {
    return mesh instanceof CulledMesh && mesh.parent === terrain;
}

function dropFrom(list: SmartArray<AbstractMesh | SubMesh>, terrain: TransformNode): void {
    let kept = 0;
    for (let index = 0; index < list.length; index++) {
        const entry = list.data[index];
        if (!belongsTo("getMesh" in entry ? entry.getMesh() : entry, terrain)) list.data[kept++] = entry;
    }
    list.length = kept;
}
