// The editor's list of blocks is fixed, so ours are a section that is added to its page, in its own styles.
import { TerrainError } from "../core/terrainError.js";
import { canvasOf, type EditorCanvas, type EditorState } from "../babylon/nodeEditor.js";
import type { OfferedBlock } from "./offeredBlocks.js";
import { addToSearch } from "./searchBox.js";

/** The type of what is dragged. The editor ignores a drop that is not of its own type. */
const DRAG_TYPE = "babylon-terrain-block";
/** Pixels from a new box's corner to the pointer, as for the editor's own blocks. */
const POINTER_OFFSET = { x: 100, y: 20 };

/** Puts the blocks at the top of the palette, and into the search, until `signal` aborts. */
export function addToPalette(editor: EditorState, blocks: readonly OfferedBlock[], signal: AbortSignal): void {
    const page = editor.hostElement.ownerDocument;
    const list = page.querySelector("#nmeNodeList .list-container");
    const filter = page.querySelector<HTMLInputElement>("#nmeNodeList .filter input");
    const diagram = page.querySelector<HTMLElement>(".diagram-container");
    const canvas = canvasOf(editor);
    if (!list || !filter || !diagram || !canvas)
        throw new TerrainError(
            "The terrain's blocks cannot be offered in this editor: its graph is empty, or its layout is new.",
        );

    const lines = blocks.map((block) => createLine(page, block));
    const section = createSection(page, lines);
    list.prepend(section);
    signal.addEventListener("abort", () => section.parentNode?.removeChild(section));

    const applyFilter = (): void => {
        const wanted = filter.value.toLowerCase();
        const isShown = blocks.map(({ label }) => `${label}Block`.toLowerCase().includes(wanted));
        for (const [index, line] of lines.entries()) line.style.display = isShown[index] ? "" : "none";
        section.style.display = isShown.includes(true) ? "" : "none";
    };
    applyFilter();
    filter.addEventListener("input", applyFilter, { signal });

    const addAt = (block: OfferedBlock, x: number, y: number): void => {
        const { left, top } = diagram.getBoundingClientRect();
        addBlock(editor, canvas, block, x - left, y - top);
    };
    const onDrop = (event: DragEvent): void => {
        const dragged = event.dataTransfer?.getData(DRAG_TYPE);
        const block = blocks.find(({ label }) => label === dragged);
        if (!block) return;
        event.preventDefault();
        addAt(block, event.clientX, event.clientY);
    };
    diagram.addEventListener("drop", onDrop, { signal });

    let searchedAt = { x: 0, y: 0 };
    const observer = editor.stateManager.onSearchBoxRequiredObservable.add((point) => {
        searchedAt = point;
    });
    signal.addEventListener("abort", () => observer.remove(true));
    addToSearch(page, blocks, (block) => addAt(block, searchedAt.x, searchedAt.y), signal);
}

function addBlock(editor: EditorState, canvas: EditorCanvas, offered: OfferedBlock, x: number, y: number): void {
    const graph = editor.nodeMaterial;
    const block = offered.create();
    const className = block.getClassName();
    if (block.isUnique && graph.attachedBlocks.some((other) => other.getClassName() === className)) {
        editor.stateManager.onErrorMessageDialogRequiredObservable.notifyObservers(`A graph can have only one ${className}.`);
        return;
    }
    block.autoConfigure(graph);
    canvas.drop(canvas.props.onEmitNewNode({ data: block }), x, y, POINTER_OFFSET.x, POINTER_OFFSET.y);
}

function createDiv(page: Document, className: string, ...children: (Node | string)[]): HTMLElement {
    const div = page.createElement("div");
    div.className = className;
    div.append(...children);
    return div;
}

function createLine(page: Document, { label, tooltip }: OfferedBlock): HTMLElement {
    const line = createDiv(page, "draggableLine", label);
    line.title = tooltip;
    line.draggable = true;
    line.addEventListener("dragstart", (event) => event.dataTransfer?.setData(DRAG_TYPE, label));
    return line;
}

/** A click on its header folds it away. */
function createSection(page: Document, lines: HTMLElement[]): HTMLElement {
    const header = createDiv(page, "header", createDiv(page, "title", "Terrain"));
    const body = createDiv(page, "paneList", ...lines);
    header.addEventListener("click", () => {
        body.style.display = body.style.display ? "" : "none";
    });
    return createDiv(page, "paneContainer", createDiv(page, "paneContainer-content", header, body));
}
