import type { Scene } from "@babylonjs/core/scene.js";
import { TerrainError } from "../core/terrainError.js";
import type { TerrainShading } from "../material/chunkShading.js";
import { currentEditor, type EditorState } from "../babylon/nodeEditor.js";

/** Editors that have the blocks already. A scene may have several terrains, and only one must add them. */
const extended = new WeakSet<EditorState>();

/**
 * Once a frame. The Node Material Editor can be opened in several ways, and tells nobody. So this looks for one that has been
 * opened on a graph of the scene, and loads the code that gives it the terrain's blocks.
 */
export function watchForEditor(scene: Scene, shading: TerrainShading, lifetime: AbortSignal): void {
    const editor = currentEditor();
    if (!editor || extended.has(editor) || editor.nodeMaterial.getScene() !== scene) return;
    extended.add(editor);
    import("./extendEditor.js")
        .then(({ extendEditor }) => extendEditor(editor, shading, lifetime, () => extended.delete(editor)))
        .catch((error) => shading.onNotice(TerrainError.From(error, "The editor's palette has no terrain blocks")));
}
