import type { Node } from "@babylonjs/core/node.js";

/** True for a child of a terrain that the user added, and false for its chunks and the like. */
export function isUserNode(node: Node): boolean {
    return !node.doNotSerialize;
}

/** Keeps something that the library made out of scene files and out of the Inspector's Scene Explorer. */
export function markAsHelper(helper: { doNotSerialize: boolean; reservedDataStore: unknown }): void {
    helper.doNotSerialize = true;
    helper.reservedDataStore = { hidden: true };
}
