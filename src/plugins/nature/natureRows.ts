// Nature's rows in the Inspector. Its sky, sea, grass and layers have rows of their own.
import type { TerrainSpace } from "../../scene/terrainSpace.js";
import type { InspectorRow } from "../../terrain/inspectorRows.js";
import type { TerrainPreset } from "../../terrain/terrainPresets.js";
import type { NatureOptions } from "./natureOptions.js";
import type { Site } from "./planLayers.js";
import type { TerrainNature } from "./terrainNature.js";

const SQUARE_METRES_PER_HECTARE = 10_000;
/** On ground with no seabed, the switch floods this share of the relief. */
const FLOODED_SHARE = 0.1;

export function natureRows(
    nature: TerrainNature,
    { preset, survey }: Site,
    space: TerrainSpace,
    apply: (options: NatureOptions) => unknown,
): InspectorRow[] {
    const { m } = space.toWorld;
    const floodLevel = survey.floor + FLOODED_SHARE * (survey.summit - survey.floor);
    const sea = survey.hasSea || { seaLevel: m[13] + m[5] * floodLevel };
    const switchRow = (part: keyof NatureOptions, label: string, value: boolean, whenOn: true | object = true): InspectorRow => ({
        kind: "switch",
        label,
        value,
        change: (isOn) => apply({ [part]: isOn && whenOn }),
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
        switchRow("sea", "Sea", nature.sea !== undefined, sea),
        switchRow("trees", "Trees", nature.trees.length > 0),
        ...densityRows("trees", "Trees a hectare"),
        switchRow("rocks", "Rocks", nature.rocks.length > 0),
        ...densityRows("rocks", "Rocks a hectare"),
        switchRow("grass", "Grass", nature.grass !== undefined),
    ];
}
