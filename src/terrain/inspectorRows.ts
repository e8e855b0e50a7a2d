// What a feature shows in the Inspector, as plain data. Only the Inspector's entry point loads the code here.
import type { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { IDisposable, Scene } from "@babylonjs/core/scene.js";
import type { Setting } from "../core/settings.js";
import type { TerrainContext } from "./plugin.js";

/**
 * One control in the Inspector. A slider's `range` is its minimum, maximum and step. With `isCostly`, a slider calls `change`
 * only when it is released. `finish` is called when the user lets go of a control, after its last `change`. An `"input"` edits
 * text, and a `"file"` opens a file picker. `isOff` disables a button.
 */
export type InspectorRow = { label: string } & (
    | {
          kind: "slider";
          value: number;
          range: readonly number[];
          isCostly?: boolean;
          change(value: number): unknown;
          finish?(): unknown;
      }
    | { kind: "number"; value: number; step?: number; change(value: number): unknown; finish?(): unknown }
    | { kind: "input"; value: string; change(value: string): unknown }
    | { kind: "file"; change(files: File[]): unknown }
    | { kind: "switch"; value: boolean; change(value: boolean): unknown }
    | { kind: "choice"; value: string; choices: readonly string[]; change(value: string): unknown }
    | { kind: "color"; value: Color3; change(value: Color3): unknown }
    | { kind: "button"; isOff?: boolean; change(): unknown }
    | { kind: "text"; value: string }
    | { kind: "picture"; url: string | undefined }
    | { kind: "heading" | "note" | "warning" }
);

export const text = (label: string, value: string | number): InspectorRow => ({
    kind: "text",
    label,
    value: value.toLocaleString("en"),
});
export const button = (label: string, change: () => unknown, isOff = false): InspectorRow => ({
    kind: "button",
    label,
    change,
    isOff,
});

/** Makes the row that edits `target[name]`, from that setting's declaration. */
export function settingRow(target: object, name: string, setting: Setting): InspectorRow {
    const { label } = setting;
    const value = (target as Record<string, never>)[name];
    const change = (next: unknown): unknown => Object.assign(target, { [name]: next });
    if ("slider" in setting) return { kind: "slider", label, value, range: setting.slider, change };
    if (!("choices" in setting)) return { kind: "switch", label, value, change };
    const choices = setting.choices.map(String);
    return {
        kind: "choice",
        label,
        value: String(value),
        choices,
        change: (choice) => change(setting.choices[choices.indexOf(choice)]),
    };
}

export const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

/** @internal A section of a terrain's properties. `signal` aborts when the Inspector closes. */
export interface InspectorSection {
    title: string;
    isCollapsed?: boolean;
    /** Whether this terrain has the section at all. */
    appliesTo?(context: TerrainContext): boolean;
    rows(context: TerrainContext, signal: AbortSignal): InspectorRow[];
}

/** @internal Nodes under a terrain in the Scene Explorer, such as its soils. */
export interface InspectorGroup<Item = unknown> {
    title: string;
    /** It must return the same array until the items change. */
    items(context: TerrainContext): readonly Item[];
    nameOf(item: Item): string;
    rows(item: Item, context: TerrainContext, signal: AbortSignal): InspectorRow[];
}

/** @internal A part of the Terrain Tools pane. */
export interface InspectorTool extends Partial<IDisposable> {
    rows(context: TerrainContext): InspectorRow[];
    /** Whether it takes the clicks on the ground. Only one tool does at a time. */
    isOn?(): boolean;
    turnOff?(): void;
}

/** @internal Everything that one feature adds to the Inspector. */
export interface InspectorPanel {
    sections?: InspectorSection[];
    groups?: InspectorGroup[];
    /** Runs when the Inspector opens. `current` gives the terrain that is selected, or else the scene's first. */
    createTool?(scene: Scene, current: () => TerrainContext | undefined): InspectorTool;
}
