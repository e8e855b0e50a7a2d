// What Babylon knows about a node and does not make public.
import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { IAssetContainer } from "@babylonjs/core/IAssetContainer.js";
import type { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Node } from "@babylonjs/core/node.js";

/** False once the node or a parent has moved, until its world matrix is computed again. */
export function isSynchronized(node: Node): boolean {
    return node.isSynchronized();
}

/** Whether `node.worldMatrixFromCache` holds. It is small enough for V8 to inline, which `computeWorldMatrix` is not. */
export function isWorldMatrixCurrent(node: Node): boolean {
    return !node["_isDirty"] && (node.isSynchronized() || (node as TransformNode).isWorldMatrixFrozen);
}

/** Within one frame, `getWorldMatrix` goes on returning the same matrix even if the node or a parent has moved. This does not. */
export function currentWorldMatrix(node: Node): Matrix {
    return node.computeWorldMatrix(!isWorldMatrixCurrent(node));
}

/** The eyes of a stereo or VR camera. An ordinary camera has none. */
export function rigCamerasOf(camera: Camera): readonly Camera[] {
    return camera.rigCameras;
}

/** False for a node that a container, or the host, has taken out of its scene. */
export function isInScene(node: TransformNode): boolean {
    return node._indexInSceneTransformNodesArray !== -1;
}

/** The container that a node was loaded into, and that it leaves when it is disposed. */
export function containerOf(node: Node): IAssetContainer | null {
    return node._parentContainer;
}

export function setContainer(node: Node, container: IAssetContainer | null): void {
    node._parentContainer = container;
}
