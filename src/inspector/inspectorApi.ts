// Our own types for the parts of the Inspector that we use, since its published types are incomplete. The panes get their
// `createElement` from an `InspectorApi`, because the npm package and the Playground's script each have their own React.
import type { Observable } from "@babylonjs/core/Misc/observable.js";
import type { IDisposable, Scene } from "@babylonjs/core/scene.js";

export type Component<Props = never> = (props: Props) => unknown;
export type CreateElement = (type: Component | string, props: object | null, ...children: unknown[]) => unknown;

/** What to hand to the Inspector's `serviceDefinitions`. */
export interface ServiceDefinition {
    friendlyName: string;
    readonly consumes: symbol[];
    /**
     * Called by the Inspector to start the service.
     * @param services The services that `consumes` names, in that order.
     */
    factory(...services: never[]): IDisposable | undefined;
}

/** The Inspector's own options, such as `layoutMode` and `containerElement`, are passed on. */
export interface TerrainInspectorOptions extends Record<string, unknown> {
    serviceDefinitions?: object[];
}

export interface InspectorToken {
    /** Closes the Inspector. */
    dispose(): unknown;
    readonly isDisposed: boolean;
}

type Control =
    | `${"SyncedSlider" | "NumberInput" | "Switch" | "StringDropdown" | "Text" | "TextInput" | "Color3"}PropertyLine`
    | "ButtonLine"
    | "FileUploadLine";
type Identity =
    `${"SceneContext" | "SelectionService" | "PropertiesService" | "StatsService" | "ShellService" | "ExplorerService"}Identity`;

export interface InspectorModule extends Record<Control, Component>, Record<Identity, symbol> {
    ShowInspector(scene: Scene, options?: TerrainInspectorOptions): InspectorToken;
    useObservableState<Value>(read: () => Value, ...observables: unknown[]): Value;
    /** With `primary: false`, it listens only in the window that shows the component. */
    useEventListener(source: "document", type: "keydown", listener: (event: KeyboardEvent) => void, options: object): void;
}

export interface InspectorApi {
    inspector: InspectorModule;
    createElement: CreateElement;
    /** Opens the Node Material Editor. */
    editGraphAsync(material: { edit(): Promise<void> }): Promise<unknown>;
}

interface Sections {
    addSection(section: { identity: string; order: number; collapseByDefault?: boolean }): IDisposable;
}

export interface PropertiesService extends Sections {
    addSectionContent(content: {
        key: string;
        predicate(entity: unknown): boolean;
        content: { section: string; component: Component }[];
    }): IDisposable;
}

export interface StatsService extends Sections {
    addSectionContent(content: { key: string; section: string; component: Component }): IDisposable;
}

export interface ShellService {
    addSidePane(pane: object): IDisposable;
    addToolbarItem(item: object): IDisposable;
}

export interface SelectionService {
    selectedEntity: unknown;
    readonly onSelectedEntityChanged: Observable<void>;
}

/** A line of the Scene Explorer. A group cannot be selected, and is left out while it has no children. */
export interface ExplorerNode {
    id: string;
    kind: "group" | "item";
    entity?: object;
    icon?: Component;
    getDisplayInfo(): { name: string; validationError?: string };
    getChildren?(): ExplorerNode[];
    /** The Explorer builds its tree again when one of these notifies. */
    getAddedObservables?(): object[];
    getRemovedObservables?(): object[];
    /** The target is null for a drop on the group itself. */
    dragDropConfig?: {
        canDrag(entity: object): boolean;
        canDrop(entity: object, target: object | null): boolean;
        onDrop(entity: object, target: object | null): void;
    };
}

/** A button beside a line of the Scene Explorer, or an entry in its context menu. */
export type ExplorerCommand = {
    displayName: string;
    icon: Component;
    mode?: "contextMenu";
    hotKey?: { keyCode: string; control?: boolean };
    onChange?: Observable<void>;
} & ({ type: "action"; execute(): void } | { type: "toggle"; isEnabled: boolean });

export interface ExplorerService {
    addNodeProvider(provider: {
        order?: number;
        predicate(parent: unknown): boolean;
        getNodes(parent: never): ExplorerNode[];
        onChanged?: Observable<void>;
    }): IDisposable;
    addItemCommand(provider: { predicate(entity: unknown): boolean; getCommand(entity: never): ExplorerCommand }): IDisposable;
}
