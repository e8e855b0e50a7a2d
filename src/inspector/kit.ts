// The parts of the Inspector that we use, as types of our own: its published ones are incomplete. The panes are written against
// these and a `createElement`, since the package and the Playground's script each have a React of their own.
import type { Observable } from "@babylonjs/core/Misc/observable.js";
import type { IDisposable, Scene } from "@babylonjs/core/scene.js";

export type Component<Props = never> = (props: Props) => unknown;
export type CreateElement = (type: Component | string, props: object | null, ...children: unknown[]) => unknown;

/** What to hand to the Inspector's `serviceDefinitions`. */
export interface ServiceDefinition {
    friendlyName: string;
    readonly consumes: symbol[];
    factory(...services: never[]): IDisposable | undefined;
}

/** The Inspector's own options, such as `layoutMode` and `containerElement`, are passed on. */
export interface TerrainInspectorOptions extends Record<string, unknown> {
    serviceDefinitions?: object[];
}

export interface InspectorToken {
    dispose(): unknown;
    readonly isDisposed: boolean;
}

type Control = `${"SyncedSlider" | "NumberInput" | "Switch" | "StringDropdown" | "Text" | "Color3"}PropertyLine` | "ButtonLine";
type Identity = `${"SceneContext" | "SelectionService" | "PropertiesService" | "StatsService" | "ShellService"}Identity`;

export interface InspectorModule extends Record<Control, Component>, Record<Identity, symbol> {
    ShowInspector(scene: Scene, options?: TerrainInspectorOptions): InspectorToken;
    useObservableState<Value>(read: () => Value, ...observables: unknown[]): Value;
    usePollingObservable(milliseconds: number): Observable<void>;
}

export interface Kit {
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
}
