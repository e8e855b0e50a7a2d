import {
    megabytes,
    settingRow,
    text,
    type InspectorGroup,
    type InspectorPanel,
    type InspectorRow,
} from "../../terrain/inspectorRows.js";
import "./index.js";
import type { ScatterLayer } from "./scatterLayer.js";

/** Where impostors begin when they are switched on, in metres. */
const FIRST_DISTANCE = 150;

function impostorRows(layer: ScatterLayer): InspectorRow[] {
    const { impostor } = layer;
    const change = (distance: number | undefined): unknown => Object.assign(layer, { impostor: distance });
    const rows: InspectorRow[] = [
        {
            kind: "switch",
            label: "Impostors",
            value: impostor !== undefined,
            change: (isOn) => change(isOn ? FIRST_DISTANCE : undefined),
        },
    ];
    if (impostor !== undefined)
        rows.push({ kind: "slider", label: "Impostors from (m)", value: impostor, range: [10, 500, 5], isCostly: true, change });
    return rows;
}

const layers: InspectorGroup<ScatterLayer> = {
    title: "Scatter",
    items: ({ node }) => node.scatterLayers,
    nameOf: (layer) => [layer._options.mesh].flat()[0].name,
    rows(layer) {
        const { objects, drawn, drawCalls, bytes } = layer.stats;
        return [
            settingRow(layer, "isVisible", { label: "Visible", default: true }),
            settingRow(layer, "castShadows", { label: "Casts shadows", default: true }),
            {
                kind: "slider",
                label: "Sway",
                value: layer.sway,
                range: [0, 4, 0.05],
                change: (sway) => Object.assign(layer, { sway }),
            },
            ...impostorRows(layer),
            text("Objects", objects),
            text("Drawn", drawn),
            text("Draw calls", drawCalls),
            text("Memory", megabytes(bytes)),
        ];
    },
};

export const scatterPanel: InspectorPanel = { groups: [layers] };
