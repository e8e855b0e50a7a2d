// An adapter. Within one frame Babylon goes on returning the matrix that it has, though the node or a parent has moved.
import type { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Node } from "@babylonjs/core/node.js";

/** Whether `node.worldMatrixFromCache` holds. It is small enough for V8 to inline, which `computeWorldMatrix` is not. */
export function isWorldMatrixCurrent(node: Node): boolean {
    return !node["_isDirty"] && (node.isSynchronized() || (node as TransformNode).isWorldMatrixFrozen);
}

export function currentWorldMatrix(node: Node): Matrix {
    return node.computeWorldMatrix(!isWorldMatrixCurrent(node));
}
