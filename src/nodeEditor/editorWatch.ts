import type { Scene } from "@babylonjs/core/scene.js";
import { TerrainError } from "../core/terrainError.js";
import type { TerrainShading } from "../material/chunkShading.js";
import { currentEditor, type EditorState } from "../babylon/nodeEditor.js";

/** One terrain serves each editor, however many the scene has. */
const served = new WeakSet<EditorState>();

/**
 * Once a frame. The Node Material Editor can be opened in several ways, and tells nobody. So this looks for one that has been
 * opened on a graph of the scene, and loads the code that gives it the terrain's blocks.
 */
export function watchForEditor(scene: Scene, shading: TerrainShading, lifetime: AbortSignal): void {
    const editor = currentEditor();
    if (!editor || served.has(editor) || editor.nodeMaterial.getScene() !== scene) return;
    served.add(editor);
    import("./editorGuest.js")
        .then(({ joinEditor }) => joinEditor(editor, shading, lifetime, () => served.delete(editor)))
        .catch((error) => shading.onNotice(TerrainError.From(error, "The editor's palette has no terrain blocks")));
}
