import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { TerrainShading } from "../material/chunkShading.js";
import { Subscriptions } from "../babylon/subscriptions.js";
import { offeredBlocks } from "./offeredBlocks.js";
import type { EditorState } from "../babylon/nodeEditor.js";
import { addToPalette } from "./palette.js";

/** Adds the terrain's blocks to an open editor, until it closes or `lifetime` ends. After the latter, another terrain may add them. */
export function extendEditor(
    editor: EditorState,
    shading: TerrainShading,
    lifetime: AbortSignal,
    onTerrainDisposed: () => void,
): void {
    if (lifetime.aborted) return onTerrainDisposed();
    if (editor.hostWindow.closed) return;
    const subscriptions = new Subscriptions();
    const connection = new AbortController();
    const { signal } = connection;
    signal.addEventListener("abort", () => subscriptions.dispose());
    editor.hostWindow.addEventListener("pagehide", () => connection.abort(), { signal });
    lifetime.addEventListener("abort", onTerrainDisposed, { signal });
    lifetime.addEventListener("abort", () => connection.abort(), { signal });

    keepImageProcessing(editor.nodeMaterial, subscriptions);
    addToPalette(editor, offeredBlocks(shading.settings), signal);
}

/** Undo parses the whole graph again, which would freeze the scene's exposure and tone mapping as they are then. */
function keepImageProcessing(graph: NodeMaterial, subscriptions: Subscriptions): void {
    const shared = graph.getScene().imageProcessingConfiguration;
    if (graph.imageProcessingConfiguration !== shared) return;
    subscriptions.add(graph.onBuildObservable, () => {
        if (graph.imageProcessingConfiguration !== shared) graph.imageProcessingConfiguration = shared;
    });
}
