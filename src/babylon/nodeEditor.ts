// The Node Material Editor has no way to add blocks to it, so these are the internal members that we use instead.
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { Observable } from "@babylonjs/core/Misc/observable.js";

/** A block's box on the editor's canvas. */
export interface EditorNode {
    _ownerCanvas: EditorCanvas;
}

export interface EditorCanvas {
    /** Adds a block to the graph, and gives it a box. */
    props: { onEmitNewNode(node: { data: NodeMaterialBlock }): EditorNode };
    /** Moves a new box to a point, less an offset, and records the step for undo. */
    drop(node: EditorNode, x: number, y: number, offsetX: number, offsetY: number): void;
}

/** The state of one opening of the editor. */
export interface EditorState {
    nodeMaterial: NodeMaterial;
    hostElement: HTMLElement;
    hostWindow: Window;
    /** Set once the editor has been drawn. */
    _previewManager?: unknown;
    onGetNodeFromBlock(block: NodeMaterialBlock): EditorNode | undefined;
    stateManager: {
        onErrorMessageDialogRequiredObservable: Observable<string>;
        /** Gives the pointer's place in the window. */
        onSearchBoxRequiredObservable: Observable<{ x: number; y: number }>;
    };
}

interface EditorGlobal {
    BABYLON?: { NodeEditor?: { _CurrentState?: EditorState } };
}

/** The editor that was opened last, once it has been drawn. Its module and its script both put it on the global BABYLON. */
export function currentEditor(): EditorState | undefined {
    const editor = (globalThis as EditorGlobal).BABYLON?.NodeEditor?._CurrentState;
    return editor?._previewManager ? editor : undefined;
}

/** Only a block's box leads to the canvas, so an empty graph gives none. */
export function canvasOf(editor: EditorState): EditorCanvas | undefined {
    return editor.nodeMaterial.attachedBlocks.map((block) => editor.onGetNodeFromBlock(block)).find(Boolean)?._ownerCanvas;
}
