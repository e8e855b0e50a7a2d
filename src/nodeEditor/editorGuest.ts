import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { TerrainShading } from "../material/chunkShading.js";
import { Subscriptions } from "../babylon/subscriptions.js";
import { offeredBlocks } from "./offeredBlocks.js";
import type { EditorState } from "../babylon/nodeEditor.js";
import { addToPalette } from "./palette.js";

/** Serves an open editor until it closes or `lifetime` ends. In the second case it calls `onLeft`, so that another terrain can. */
export function joinEditor(editor: EditorState, shading: TerrainShading, lifetime: AbortSignal, onLeft: () => void): void {
    if (lifetime.aborted) return onLeft();
    if (editor.hostWindow.closed) return;
    const subscriptions = new Subscriptions();
    const stay = new AbortController();
    const { signal } = stay;
    signal.addEventListener("abort", () => subscriptions.dispose());
    editor.hostWindow.addEventListener("pagehide", () => stay.abort(), { signal });
    lifetime.addEventListener("abort", onLeft, { signal });
    lifetime.addEventListener("abort", () => stay.abort(), { signal });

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
