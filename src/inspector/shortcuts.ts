// The keyboard, while the Inspector is open: undo and redo, and the keys of the feature tools.
import type { IDisposable, Scene } from "@babylonjs/core/scene.js";
import type { InspectorApi, ShellService } from "./inspectorApi.js";

export type Shortcut = "undo" | "redo" | "finish" | "cancel" | "back" | "delete";

const PLAIN_KEYS: Record<string, Shortcut | undefined> = {
    Enter: "finish",
    Escape: "cancel",
    Backspace: "back",
    Delete: "delete",
};

/** Where the user types. The Playground's code editor is Monaco. */
const TEXT_FIELDS = [
    "input:not([type=checkbox], [type=radio], [type=range], [type=button], [type=file], [type=color])",
    "textarea",
    "[contenteditable]:not([contenteditable=false])",
    "[role=textbox]",
    ".monaco-editor",
].join();

/** The controls that have their own use for a key. */
const OWNERS: Partial<Record<Shortcut, string>> = {
    finish: "button, a, select, [role=treeitem], [role=menu]",
    cancel: "[role=menu], [role=dialog]",
    delete: "[role=treeitem]",
};

/** A document can have several listeners of ours, and a key must act only once. */
const handled = new WeakSet<Event>();

function shortcutOf({ key, code, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): Shortcut | undefined {
    if (altKey) return undefined;
    if (!ctrlKey && !metaKey) return PLAIN_KEYS[key];
    // A layout with no Latin letters, such as a Russian one, has its shortcuts where an English one does.
    const letter = (/^[ -~]$/.test(key) ? key : code.replace("Key", "")).toLowerCase();
    if (letter === "z") return shiftKey ? "redo" : "undo";
    return letter === "y" && !shiftKey ? "redo" : undefined;
}

function isMeantForUs(event: KeyboardEvent, shortcut: Shortcut, canvas: Element | null): boolean {
    const target = event.composedPath()[0] as Element;
    // The host's game, or a control, has used the key.
    if (event.defaultPrevented) return false;
    if (target === canvas || !target.closest) return true;
    if (target.matches("canvas") || target.closest(TEXT_FIELDS)) return false;
    const owners = OWNERS[shortcut];
    return !(owners && target.closest(owners));
}

/** Calls `act` for each shortcut that is pressed. It returns whether it did anything, and the browser then ignores the key. */
export function listenForShortcuts(
    { inspector }: InspectorApi,
    shell: ShellService,
    scene: Scene,
    act: (shortcut: Shortcut, isRepeat: boolean) => boolean,
): IDisposable[] {
    const canvas = scene.getEngine().getInputElement();
    const onKeyDown = (event: KeyboardEvent): void => {
        const shortcut = shortcutOf(event);
        if (!shortcut || handled.has(event) || !isMeantForUs(event, shortcut, canvas)) return;
        handled.add(event);
        // eslint-disable-next-line tscompat/tscompat -- It is only missed on Linux, and only while several keys are held.
        if (act(shortcut, event.repeat)) event.preventDefault();
    };
    // The window hears a key last, after the host's listeners on the canvas and the document.
    const page = canvas?.ownerDocument.defaultView;
    page?.addEventListener("keydown", onKeyDown);
    // An undocked pane is another window, and takes its toolbar along. So each toolbar gets an unseen item that listens there.
    const listeners = ["left", "right"].map((side) =>
        shell.addToolbarItem({
            key: `Terrain keys ${side}`,
            horizontalLocation: side,
            verticalLocation: "top",
            teachingMoment: false,
            component() {
                // Each item needs a function of its own, or removing one listener would remove the others.
                const onPaneKeyDown = (event: KeyboardEvent): void => {
                    if (event.view !== page) onKeyDown(event);
                };
                inspector.useEventListener("document", "keydown", onPaneKeyDown, { primary: false });
                return null;
            },
        }),
    );
    return [...listeners, { dispose: () => page?.removeEventListener("keydown", onKeyDown) }];
}
