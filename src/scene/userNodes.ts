import type { Node } from "@babylonjs/core/node.js";

/** True for a child of a terrain that the user added, and false for its chunks and the like. */
export function isUserNode(node: Node): boolean {
    return !node.doNotSerialize;
}
