import type { Scene } from "@babylonjs/core/scene.js";

/**
 * Runs `before` and `after` next to each physics step, inside the game's own observers whenever those were added. So `before` sees all
 * that the game has moved, and the game sees nothing that `after` undoes. Several pairs nest. Returns the way to stop.
 */
export function observeSteps(scene: Scene, before: () => void, after: () => void): () => void {
    const { onBeforePhysicsObservable: starts, onAfterPhysicsObservable: ends } = scene;
    // An observer cannot move itself while it is being called, so an earlier one does it.
    const reorder = starts.add(() => starts.makeObserverBottomPriority(last));
    const last = starts.add(() => {
        ends.makeObserverTopPriority(first);
        before();
    });
    const first = ends.add(after);
    // Removing at once would skip the next observer, if this is called from one.
    return () => [reorder, last, first].forEach((observer) => observer.remove(true));
}
