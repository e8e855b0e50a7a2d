// A terrain's meshes are created and disposed all the time, so their layer mask and rendering group are kept for the terrain.
import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Node } from "@babylonjs/core/node.js";
import { checkNumber } from "../core/settings.js";

export type Layers = Pick<AbstractMesh, "layerMask" | "renderingGroupId">;

/** Babylon's defaults for a mesh. */
const DEFAULT_LAYERS: Readonly<Layers> = { layerMask: 0x0fffffff, renderingGroupId: 0 };

const layersByTerrain = new WeakMap<Node, Layers>();
/** The rendering group that each mesh had before `followLayers`. */
const ownGroups = new WeakMap<AbstractMesh, number>();

export function layersOf(terrain: Node): Readonly<Layers> {
    return layersByTerrain.get(terrain) ?? DEFAULT_LAYERS;
}

/** Checks the values, and fills in those that are left out. */
export function resolveLayers(given: Partial<Layers>, rest = DEFAULT_LAYERS): Layers {
    const { layerMask = rest.layerMask, renderingGroupId = rest.renderingGroupId } = given;
    checkNumber("layerMask", layerMask, -(2 ** 31), 2 ** 32 - 1, true);
    checkNumber("renderingGroupId", renderingGroupId, 0, 255, true);
    return { layerMask, renderingGroupId };
}

export function setLayers(terrain: Node, change: Partial<Layers>): void {
    layersByTerrain.set(terrain, resolveLayers(change, layersOf(terrain)));
    for (const mesh of terrain.getChildMeshes(true)) if (ownGroups.has(mesh)) applyLayers(mesh);
}

/** Gives a mesh the layers of its parent terrain, now and whenever they change. A mesh keeps its own group unless that is 0. */
export function followLayers(mesh: AbstractMesh): void {
    ownGroups.set(mesh, mesh.renderingGroupId);
    applyLayers(mesh);
}

function applyLayers(mesh: AbstractMesh): void {
    const { layerMask, renderingGroupId } = layersOf(mesh.parent!);
    mesh.layerMask = layerMask;
    mesh.renderingGroupId = ownGroups.get(mesh) || renderingGroupId;
}

/** Whether a camera draws the terrain. One on other layers, such as a GUI's camera, does not. */
export function seesTerrain(camera: Camera, terrain: Node): boolean {
    return (camera.layerMask & layersOf(terrain).layerMask) !== 0;
}
