import { InspectableType, type IInspectable } from "@babylonjs/core/Misc/iInspectable.js";
import type { Setting } from "../core/settings.js";

/** Rows for the Inspector's "Custom" section. */
export function inspectablesOf(table: Record<string, Setting>): IInspectable[] {
    return Object.entries(table).map(([propertyName, setting]) => {
        const row = { label: setting.label, propertyName };
        if ("choices" in setting) {
            return {
                ...row,
                type: InspectableType.Options,
                options: setting.choices.map((value) => ({ label: String(value), value })),
            };
        }
        if (!("slider" in setting)) return { ...row, type: InspectableType.Checkbox };
        const [min, max, step] = setting.slider;
        return { ...row, type: InspectableType.Slider, min, max, step };
    });
}
