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

/** Registers that parser. `start` must return a terrain that has begun to load, or throw. */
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
                    // If this threw, Babylon would swallow the error and skip the rest of the file.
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

/** Puts `node` where `old` is in the hierarchy and in its asset container. */
function replaceNode(old: TransformNode, node: TransformNode, container: IAssetContainer | null): void {
    node.parent = old.parent;
    node.animations = old.animations;
    for (const child of old.getChildren(isUserNode)) child.parent = node;
    for (const list of container ? [container.transformNodes, container.rootNodes] : [])
        if (list.includes(old)) list[list.indexOf(old)] = node;
    setContainer(old, null);
    setContainer(node, container);
}

/**
 * Makes a plain node, and its clones, serialize as the terrain that could not be read, with the node's own name and transform.
 */
function keepUnread(node: TransformNode, entry: object): void {
    const unread: Record<string, unknown> = copyData({ ...entry, metadata: undefined });
    // A node omits these fields when it has no value for them, and the file's old values must not be written instead.
    for (const name of ["parentId", "rotationQuaternion", "pivotMatrix", "tags", "freezeWorldMatrix"]) delete unread[name];
    node.serialize = (into?: object) => ({ ...copyData(unread), ...nodeFieldsOf(node, into), type: unread.type });
    node.clone = (...parameters) => {
        const copy = TransformNode.prototype.clone.apply(node, parameters)!;
        keepUnread(copy, unread);
        return copy;
    };
}

/** Replaces a terrain that failed to load with a plain node that keeps its save. */
export function leavePlaceholder(terrain: TransformNode, entry: object): TransformNode {
    const scene = terrain.getScene();
    const placeholder = TransformNode.Parse({ ...nodeFieldsOf(terrain), parentId: undefined }, scene, "");
    keepUnread(placeholder, entry);
    replaceNode(terrain, placeholder, containerOf(terrain));
    if (!isInScene(terrain)) scene.removeTransformNode(placeholder);
    return placeholder;
}
