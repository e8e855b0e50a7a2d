// Nature's rows in the Inspector. Its sky, sea, grass and layers have rows of their own.
import type { InspectorRow } from "../../terrain/inspectorRows.js";
import type { TerrainPreset } from "../../terrain/terrainPresets.js";
import type { NatureOptions } from "./natureOptions.js";
import type { TerrainNature } from "./terrainNature.js";

const SQUARE_METRES_PER_HECTARE = 10_000;

export function natureRows(
    nature: TerrainNature,
    preset: TerrainPreset,
    apply: (options: NatureOptions) => unknown,
): InspectorRow[] {
    const switchRow = (part: keyof NatureOptions, label: string, value: boolean): InspectorRow => ({
        kind: "switch",
        label,
        value,
        change: (isOn) => apply({ [part]: isOn }),
    });
    const densityRows = (part: "trees" | "rocks", label: string): InspectorRow[] => {
        if (nature[part].length === 0) return [];
        const value = SQUARE_METRES_PER_HECTARE * Math.max(...nature[part].map((layer) => layer._options.density));
        const change = (count: number): unknown => apply({ [part]: { density: count / SQUARE_METRES_PER_HECTARE } });
        return [{ kind: "slider", label, value: Math.round(value), range: [5, 600, 5], isCostly: true, change }];
    };
    return [
        {
            kind: "choice",
            label: "Preset",
            value: preset,
            choices: ["default", "low"],
            change: (name) => apply({ preset: name as TerrainPreset }),
        },
        switchRow("sky", "Sky", nature.sky !== undefined),
        switchRow("sea", "Sea", nature.sea !== undefined),
        switchRow("trees", "Trees", nature.trees.length > 0),
        ...densityRows("trees", "Trees a hectare"),
        switchRow("rocks", "Rocks", nature.rocks.length > 0),
        ...densityRows("rocks", "Rocks a hectare"),
        switchRow("grass", "Grass", nature.grass !== undefined),
    ];
}
