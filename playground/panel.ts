import type { TerrainStats } from "../src/index.js";

/** Keep a reference, since the Inspector takes the panel out of the document for a moment when it opens and closes. */
const VIEW = document.getElementById("view")!;
export const element = <Type extends HTMLElement>(id: string): Type => VIEW.querySelector(`#${id}`) as Type;

function addRow<Input extends HTMLInputElement | HTMLSelectElement>(title: string, input: Input): Input {
    const label = document.createElement("label");
    label.append(title, input);
    element("controls").lastElementChild!.before(label);
    // Hands the keys back to the camera.
    input.addEventListener("change", () => document.querySelector("canvas")!.focus());
    return input;
}

export function addChoice<Value extends string>(
    title: string,
    values: readonly Value[],
    value: Value,
    onChange: (value: Value) => void,
): HTMLSelectElement {
    const select = addRow(title, document.createElement("select"));
    select.append(...values.map((name) => new Option(name, name, false, name === value)));
    select.addEventListener("change", () => onChange(select.value as Value));
    return select;
}

export function addSlider(
    title: string,
    [min, max, step]: number[],
    value: number,
    onChange: (value: number) => void,
): HTMLInputElement {
    const input = addRow(title, Object.assign(document.createElement("input"), { type: "range", min, max, step }, { value }));
    input.addEventListener("input", () => onChange(input.valueAsNumber));
    return input;
}

export function addNumber(title: string, value: number, onChange: (value: number) => void): void {
    const input = addRow(title, Object.assign(document.createElement("input"), { type: "number" }, { value }));
    input.addEventListener("change", () => onChange(input.valueAsNumber));
}

export function addFilePicker(title: string, accept: string, onPick: (files: File[]) => void): void {
    const input = addRow(title, Object.assign(document.createElement("input"), { type: "file", multiple: true, accept }));
    input.addEventListener("change", () => {
        onPick(Array.from(input.files ?? []));
        // The same file can then be picked again.
        input.value = "";
    });
}

/** Adds a hint to the panel, and returns a function that removes it. */
export function addHint(text: string): () => void {
    const hint = Object.assign(document.createElement("p"), { textContent: text });
    element("controls").lastElementChild!.before(hint);
    return () => hint.remove();
}

export function showProgress(fraction: number): void {
    Object.assign(element<HTMLProgressElement>("progress"), { value: fraction, hidden: fraction >= 1 });
}

export function showMessage(text: string): void {
    element("message").textContent = text;
}

export function showStats(stats: TerrainStats, engineName: string, framesPerSecond: number): void {
    element("stats").textContent = [
        `${engineName}, ${framesPerSecond.toFixed(0)} fps`,
        `${stats.triangles.toLocaleString("en")} triangles`,
        `${stats.drawCalls} draw calls`,
        `${(stats.geometryBytes / 1e6).toFixed(1)} MB geometry`,
        `${(stats.textureBytes / 1e6).toFixed(1)} MB textures`,
        `${stats.chunks} chunks, ${stats.pending} pending`,
        `${stats.pixelError.toFixed(1)} px error${stats.overBudget ? ", over budget" : ""}`,
    ].join("\n");
}
