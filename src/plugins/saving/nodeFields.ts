import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";

/** Babylon writes a pivot as a plain offset, and a node under a disabled parent as disabled itself. */
export function nodeFieldsOf(node: TransformNode, into?: object): Record<string, unknown> {
    const fields = TransformNode.prototype.serialize.call(node, into) as Record<string, unknown>;
    return {
        ...fields,
        ...(node.isUsingPostMultiplyPivotMatrix() && { localMatrix: undefined, pivotMatrix: fields.localMatrix }),
        isEnabled: node.isEnabled(false),
    };
}
