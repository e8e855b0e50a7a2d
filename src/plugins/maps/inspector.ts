import { button, type InspectorPanel, type InspectorRow } from "../../terrain/inspectorRows.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import { download } from "../download.js";
import "./index.js";

function mapRows({ node: terrain, ground }: TerrainContext): InspectorRow[] {
    const exportTilesAsync = async (): Promise<void> =>
        download(terrain, ".tiles.png", (await terrain.exportTileMapAsync()).bytes);
    const exportColorsAsync = async (): Promise<void> =>
        download(terrain, ".colors.png", (await terrain.exportColorMapAsync()).bytes);
    return [
        { kind: "heading", label: "Maps" },
        button("Export tile map", exportTilesAsync, !ground.area),
        button("Export colour map", exportColorsAsync, !ground.area),
    ];
}

export const mapsPanel: InspectorPanel = { createTool: () => ({ rows: mapRows }) };
