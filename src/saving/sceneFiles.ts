// An adapter. Babylon saves a terrain as a TransformNode, with all that `serialize` adds, and loads it as a plain one. The parser
// here puts a terrain in that node's place.
import type { AssetContainer } from "@babylonjs/core/assetContainer.js";
import { AddParser } from "@babylonjs/core/Loading/Plugins/babylonFileParser.function.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import type { Node } from "@babylonjs/core/node.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { describe } from "../core/settings.js";
import { Subscriptions } from "../rendering/subscriptions.js";
import type { SerializedTerrain } from "./savedTerrain.js";

/** Version 0.1.0 wrote the type and no ground. Such a node stays a plain one. */
function holdsTerrain(saved: SerializedTerrain): boolean {
    return saved.type === "TerrainSystem" && (saved.version ?? saved.terrain) !== undefined;
}

/** `start` returns a terrain that is loading, or throws. */
export function registerSceneParser(
    start: (saved: SerializedTerrain, scene: Scene, rootUrl: string, nearby: Node[]) => TransformNode,
): void {
    AddParser(
        "TerrainSystem",
        (file: { transformNodes?: SerializedTerrain[] }, scene: Scene, container: AssetContainer, rootUrl: string) => {
            // A terrain that shares another's soils needs that one first.
            const borrows = (saved: SerializedTerrain): number => Number("soilsFrom" in Object(saved.terrain));
            const entries = [...(file.transformNodes ?? []).entries()].filter(([, saved]) => holdsTerrain(saved));
            for (const [index, saved] of entries.sort(([, a], [, b]) => borrows(a) - borrows(b))) {
                const placeholder = container.transformNodes[index];
                let terrain: TransformNode;
                try {
                    terrain = start(saved, scene, rootUrl, container.getNodes());
                } catch (error) {
                    // Babylon would drop the error unseen, and skip the rest of the file.
                    Logger.Error(`The terrain ${describe(saved.name)} stays an empty node. ${(error as Error).message}`);
                    continue;
                }
                terrain.parent = placeholder.parent;
                terrain.animations = placeholder.animations;
                for (const child of placeholder.getChildren()) child.parent = terrain;
                placeholder._parentContainer = null;
                placeholder.dispose();
                container.transformNodes[index] = terrain;
                if (container.rootNodes.includes(placeholder))
                    container.rootNodes[container.rootNodes.indexOf(placeholder)] = terrain;
                terrain._parentContainer = container;
            }
        },
    );
}

/** A container takes a terrain out of the scene without knowing of its chunks. So the terrain is disabled for as long as it is out. The result tells whether it is. */
export function followSceneMembership(node: TransformNode, lifetime: AbortSignal): () => boolean {
    const scene = node.getScene();
    const subscriptions = new Subscriptions();
    let isSuspended = false;
    const follow = (): void => {
        const isOut = node._indexInSceneTransformNodesArray === -1;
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
