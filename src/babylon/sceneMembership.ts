import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { isInScene } from "./nodes.js";
import { Subscriptions } from "./subscriptions.js";

/** A container takes a terrain out of the scene without knowing of its chunks. So the terrain is disabled for as long as it is out. The result tells whether it is. */
export function followSceneMembership(node: TransformNode, lifetime: AbortSignal): () => boolean {
    const scene = node.getScene();
    const subscriptions = new Subscriptions();
    let isSuspended = false;
    const follow = (): void => {
        const isOut = !isInScene(node);
        if (lifetime.aborted) return;
        if (isOut ? !node.isEnabled(false) : !isSuspended) return;
        isSuspended = isOut;
        node.setEnabled(!isOut);
    };
    subscriptions.add(scene.onTransformNodeRemovedObservable, follow);
    subscriptions.add(scene.onNewTransformNodeAddedObservable, follow);
    subscriptions.add(scene.onBeforeRenderObservable, follow);
    // Not sooner: an observable keeps the last event that none of its observers answered, and that would be this node.
    subscriptions.add(node.onDisposeObservable, () => subscriptions.dispose());
    return () => isSuspended;
}
