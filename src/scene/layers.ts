// A terrain's meshes come and go, so the terrain holds their layer mask and rendering group.
import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Node } from "@babylonjs/core/node.js";
import { checkNumber } from "../core/settings.js";

export type Layers = Pick<AbstractMesh, "layerMask" | "renderingGroupId">;

/** Those of every mesh by default. */
const DEFAULT_LAYERS: Readonly<Layers> = { layerMask: 0x0fffffff, renderingGroupId: 0 };

const layersByTerrain = new WeakMap<Node, Layers>();
/** For each mesh that follows a terrain, the rendering group that it came with. */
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

/** Gives a mesh the layers of the terrain that is its parent, now and whenever they change. It keeps a group other than 0. */
export function followLayers(mesh: AbstractMesh): void {
    ownGroups.set(mesh, mesh.renderingGroupId);
    applyLayers(mesh);
}

function applyLayers(mesh: AbstractMesh): void {
    const { layerMask, renderingGroupId } = layersOf(mesh.parent!);
    mesh.layerMask = layerMask;
    mesh.renderingGroupId = ownGroups.get(mesh) || renderingGroupId;
}

/** A camera on other layers, such as one for a GUI, needs no ground. */
export function seesTerrain(camera: Camera, terrain: Node): boolean {
    return (camera.layerMask & layersOf(terrain).layerMask) !== 0;
}
