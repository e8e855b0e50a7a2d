// Babylon saves a terrain as a TransformNode, with all that `serialize` adds, and loads it as a plain one. The parser
// here puts a terrain in that node's place.
import type { AssetContainer } from "@babylonjs/core/assetContainer.js";
import type { IAssetContainer } from "@babylonjs/core/IAssetContainer.js";
import { AddParser } from "@babylonjs/core/Loading/Plugins/babylonFileParser.function.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import type { Node } from "@babylonjs/core/node.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { containerOf, isInScene, setContainer } from "../../babylon/nodes.js";
import { copyData } from "../../core/copyData.js";
import { describe } from "../../core/settings.js";
import { nodeFieldsOf } from "./nodeFields.js";
import type { SerializedTerrain } from "./savedTerrain.js";
import { isUserNode } from "../../scene/userNodes.js";

/** `start` returns a terrain that is loading, or throws. */
export function registerSceneParser(
    start: (saved: SerializedTerrain, scene: Scene, rootUrl: string, nearby: Node[]) => TransformNode,
): void {
    AddParser(
        "TerrainSystem",
        (file: { transformNodes?: SerializedTerrain[] }, scene: Scene, container: AssetContainer, rootUrl: string) => {
            // A terrain that shares another's soils needs that one first.
            const sharesSoils = (saved: SerializedTerrain): number => Number("soilsFrom" in Object(saved.terrain));
            const entries = [...(file.transformNodes ?? []).entries()].filter(([, saved]) => saved.type === "TerrainSystem");
            for (const [index, saved] of entries.sort(([, a], [, b]) => sharesSoils(a) - sharesSoils(b))) {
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
    for (const child of old.getChildren(isUserNode)) child.parent = node;
    for (const list of container ? [container.transformNodes, container.rootNodes] : [])
        if (list.includes(old)) list[list.indexOf(old)] = node;
    setContainer(old, null);
    setContainer(node, container);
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
    replaceNode(terrain, standIn, containerOf(terrain));
    if (!isInScene(terrain)) scene.removeTransformNode(standIn);
    return standIn;
}
