// The Scene Explorer draws its whole tree again whenever the scene gains or loses a mesh or a texture, even one that it does not
// list. A terrain replaces some in nearly every frame of a drag, a brush stroke or a flight, so this has the Explorer ignore them.
import { Observable } from "@babylonjs/core/Misc/observable.js";
import type { IDisposable, Scene } from "@babylonjs/core/scene.js";
import type { ExplorerNode, ExplorerService } from "./inspectorApi.js";

interface Entity {
    reservedDataStore?: { hidden?: boolean } | null;
}

/**
 * The Explorer adds one callback to every observable that its groups name. So the callback that it adds to the observable returned
 * here shows which of the observers of `event` is the Explorer's. The host's observers are left alone.
 */
function createFilterFor<Kind extends Entity>(event: Observable<Kind>): Observable<Kind> {
    return new Observable<Kind>(({ callback }) => {
        const observer = event.observers.find((each) => each.callback === callback);
        if (!observer) return;
        // A texture is announced by its constructor, before it can be marked as hidden.
        observer.callback = (entity, state) =>
            queueMicrotask(() => {
                if (!entity.reservedDataStore?.hidden) callback(entity, state);
            });
    });
}

export function ignoreHiddenEntities(explorer: ExplorerService, scene: Scene): IDisposable {
    const added = [createFilterFor(scene.onNewMeshAddedObservable), createFilterFor(scene.onNewTextureAddedObservable)];
    const removed = [
        createFilterFor(scene.onMeshRemovedObservable),
        createFilterFor(scene.onTransformNodeRemovedObservable),
        createFilterFor(scene.onTextureRemovedObservable),
    ];
    // It has no children, so it is never shown.
    const group: ExplorerNode = {
        id: "hidden entities",
        kind: "group",
        getDisplayInfo: () => ({ name: "" }),
        getAddedObservables: () => added,
        getRemovedObservables: () => removed,
    };
    return explorer.addNodeProvider({
        // It comes last, so that the Explorer has already subscribed to the scene.
        order: Number.MAX_SAFE_INTEGER,
        predicate: (parent) => parent === scene,
        getNodes: () => [group],
    });
}
