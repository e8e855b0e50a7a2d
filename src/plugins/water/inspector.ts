import { button, settingRow, type InspectorPanel, type InspectorRow } from "../../terrain/inspectorRows.js";
import { WATER_COLORS, WATER_SETTINGS, type WaterColors } from "./settings.js";
import type { TerrainWater } from "./terrainWater.js";

function colorRow(water: TerrainWater, name: keyof WaterColors): InspectorRow {
    const { label } = WATER_COLORS[name];
    return { kind: "color", label, value: water[name], change: (color) => Object.assign(water, { [name]: color }) };
}

export const waterPanel: InspectorPanel = {
    sections: [
        {
            title: "Terrain Water",
            isCollapsed: true,
            rows({ node }) {
                const { water } = node;
                if (!water) return [button("Add water", () => node.addWaterAsync())];
                return [
                    settingRow(water, "sea", WATER_SETTINGS.sea),
                    // No slider would suit both a beach and a mountain lake.
                    {
                        kind: "number",
                        label: "Sea level",
                        value: water.seaLevel,
                        change: (seaLevel) => Object.assign(water, { seaLevel }),
                    },
                    settingRow(water, "clarity", WATER_SETTINGS.clarity),
                    settingRow(water, "waves", WATER_SETTINGS.waves),
                    settingRow(water, "foam", WATER_SETTINGS.foam),
                    colorRow(water, "shallowColor"),
                    colorRow(water, "deepColor"),
                    settingRow(water, "preset", { label: "Preset", default: "default", choices: ["default", "low"] }),
                    button("Remove water", () => water.dispose()),
                ];
            },
        },
    ],
};
