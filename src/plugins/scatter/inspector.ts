import { megabytes, settingRow, text, type InspectorGroup, type InspectorPanel } from "../../terrain/inspectorRows.js";
import "./index.js";
import type { ScatterLayer } from "./scatterLayer.js";

const layers: InspectorGroup<ScatterLayer> = {
    title: "Scatter",
    items: ({ node }) => node.scatterLayers,
    nameOf: (layer) => [layer._options.mesh].flat()[0].name,
    rows(layer) {
        const { objects, drawn, drawCalls, bytes } = layer.stats;
        return [
            settingRow(layer, "isVisible", { label: "Visible", default: true }),
            settingRow(layer, "castShadows", { label: "Casts shadows", default: true }),
            text("Objects", objects),
            text("Drawn", drawn),
            text("Draw calls", drawCalls),
            text("Memory", megabytes(bytes)),
        ];
    },
};

export const scatterPanel: InspectorPanel = { groups: [layers] };
