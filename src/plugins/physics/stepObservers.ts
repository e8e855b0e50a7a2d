import type { Scene } from "@babylonjs/core/scene.js";

/**
 * Runs `before` just before each physics step and `after` just after it, closer to the step than any of the game's observers. So
 * `before` sees everything that the game has moved, and the game never sees what `after` undoes. Returns a function that stops
 * it.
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
