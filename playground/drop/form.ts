import type { HeightmapOptions } from "../../src/index.js";

type Name = keyof HeightmapOptions;

/** The label of each option, and its choices if it is not a number. */
const FIELDS: Record<Name, [label: string, choices?: Record<string, string>]> = {
    columns: ["Columns"],
    rows: ["Rows"],
    format: ["Format", { r8: "8-bit", r16: "16-bit", r32: "32-bit floats", hgt: "SRTM (.hgt)" }],
    byteOrder: ["Byte order", { little: "little-endian (Windows)", big: "big-endian (Mac)" }],
    encoding: ["Colours", { "terrain-rgb": "Terrain-RGB", terrarium: "Terrarium", red: "height in red" }],
    minHeight: ["Lowest (m)"],
    maxHeight: ["Highest (m)"],
    width: ["Width (m)"],
    depth: ["Depth (m)"],
    noData: ["Hole value"],
    cellUnit: ["Cell unit", { metre: "metres", foot: "feet", degree: "degrees" }],
    heightUnit: ["Metres a unit"],
    latitude: ["Latitude"],
};

/** Asks for the options that a dropped file lacks. A field that is left empty stays unset. */
export class QuestionForm {
    private _fields: (HTMLInputElement | HTMLSelectElement)[] = [];

    public constructor(
        private readonly _form: HTMLFormElement,
        onAnswer: (answers: HeightmapOptions) => void,
    ) {
        _form.addEventListener("reset", () => this.ask([], {}));
        _form.addEventListener("submit", (event) => {
            event.preventDefault();
            onAnswer(Object.fromEntries(this._fields.map((field) => [field.name, valueOf(field)])));
        });
    }

    /** With no names, it closes the form. */
    public ask(names: readonly string[], values: HeightmapOptions): void {
        // Hands the keys back to the camera.
        if (this._form.contains(document.activeElement)) document.querySelector("canvas")!.focus();
        const known = names.filter((name) => Object.hasOwn(FIELDS, name)) as Name[];
        this._fields = known.map((name) => createField(name, values[name]));
        const labels = this._fields.map((field) => {
            const label = document.createElement("label");
            label.append(FIELDS[field.name as Name][0], field);
            return label;
        });
        this._form.querySelector("div")!.replaceChildren(...labels);
        this._form.hidden = known.length === 0;
        this._fields[0]?.focus();
    }
}

function createField(name: Name, value: string | number = ""): HTMLInputElement | HTMLSelectElement {
    const [, choices] = FIELDS[name];
    if (!choices)
        return Object.assign(document.createElement("input"), { name, type: "number", step: "any", value: String(value) });
    const select = document.createElement("select");
    select.append(new Option("", ""), ...Object.entries(choices).map(([choice, text]) => new Option(text, choice)));
    return Object.assign(select, { name, value: String(value) });
}

function valueOf({ type, value }: HTMLInputElement | HTMLSelectElement): string | number | undefined {
    if (value === "") return undefined;
    return type === "number" ? Number(value) : value;
}
