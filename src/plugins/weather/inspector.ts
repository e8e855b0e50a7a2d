import { strength } from "../../core/terrainSettings.js";
import { settingRow, type InspectorPanel, type InspectorRow } from "../../terrain/inspectorRows.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import "./index.js";

const WIND_SLIDER = [-30, 30, 0.5];

function rows({ node: { weather } }: TerrainContext): InspectorRow[] {
    const windRow = (axis: "x" | "z"): InspectorRow => ({
        kind: "slider",
        label: `Wind along ${axis} (m/s)`,
        value: weather.wind[axis],
        range: WIND_SLIDER,
        change: (speed) => Object.assign(weather.wind, { [axis]: speed }),
    });
    return [
        windRow("x"),
        windRow("z"),
        settingRow(weather, "clouds", strength("Clouds", 0)),
        settingRow(weather, "wetness", strength("Wetness", 0)),
        settingRow(weather, "snow", strength("Snow", 0)),
    ];
}

export const weatherPanel: InspectorPanel = { sections: [{ title: "Terrain Weather", isCollapsed: true, rows }] };
