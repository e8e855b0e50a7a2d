// An adapter. Babylon saves a terrain as a TransformNode, with all that `serialize` adds, and loads it as a plain one. The parser
// here puts a terrain in that node's place.
import type { AssetContainer } from "@babylonjs/core/assetContainer.js";
import type { IAssetContainer } from "@babylonjs/core/IAssetContainer.js";
import { AddParser } from "@babylonjs/core/Loading/Plugins/babylonFileParser.function.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import type { Node } from "@babylonjs/core/node.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { copyData } from "../../core/copyData.js";
import { describe } from "../../core/settings.js";
import { Subscriptions } from "../../babylon/subscriptions.js";
import { nodeFieldsOf } from "./nodeFields.js";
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
                    keepUnread(placeholder, saved);
                    continue;
                }
                replaceNode(placeholder, terrain, container);
                placeholder.dispose();
            }
        },
    );
}

/** Gives a node the place of another among its relatives, and in its container. */
function replaceNode(old: TransformNode, node: TransformNode, container: IAssetContainer | null): void {
    node.parent = old.parent;
    node.animations = old.animations;
    for (const child of old.getChildren(isUsers)) child.parent = node;
    for (const list of container ? [container.transformNodes, container.rootNodes] : [])
        if (list.includes(old)) list[list.indexOf(old)] = node;
    old._parentContainer = null;
    node._parentContainer = container;
}

/** Tells the nodes that the user hung from a terrain from its chunks and the like. */
export function isUsers(node: Node): boolean {
    return !node.doNotSerialize;
}

/** Makes a plain node, and each copy of it, write a terrain that could not be read. Its name and place are the node's own. */
function keepUnread(node: TransformNode, entry: object): void {
    const unread: Record<string, unknown> = copyData({ ...entry, metadata: undefined });
    // These are left out when the node has none, so the file's must not show through.
    for (const name of ["parentId", "rotationQuaternion", "pivotMatrix", "tags", "freezeWorldMatrix"]) delete unread[name];
    node.serialize = (into?: object) => ({ ...copyData(unread), ...nodeFieldsOf(node, into), type: unread.type });
    node.clone = (...parameters) => {
        const copy = TransformNode.prototype.clone.apply(node, parameters)!;
        keepUnread(copy, unread);
        return copy;
    };
}

/** Puts a plain node that holds its save in the place of a terrain that failed to load. */
export function leaveStandIn(terrain: TransformNode, entry: object): TransformNode {
    const scene = terrain.getScene();
    const standIn = TransformNode.Parse({ ...nodeFieldsOf(terrain), parentId: undefined }, scene, "");
    keepUnread(standIn, entry);
    replaceNode(terrain, standIn, terrain._parentContainer);
    if (terrain._indexInSceneTransformNodesArray === -1) scene.removeTransformNode(standIn);
    return standIn;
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
