// Exports of the soils as images: "babylon-terrain-system/plugins/maps".
import { extendTerrain } from "../../terrain/extendTerrain.js";
import type { TerrainSystem } from "../../terrain/terrainSystem.js";
import { contextOf } from "../contextOf.js";
import type { ExportedMap, MapExportOptions, MapKind } from "./mapJobs.js";

export type { ExportedMap, MapExportOptions };

declare module "../../terrain/terrainSystem.js" {
    interface TerrainSystem {
        /**
         * Writes rules, maps and paint together as a PNG that the `tileMap` option reads back.
         * @param options The image's size.
         */
        exportTileMapAsync(options?: MapExportOptions): Promise<ExportedMap>;
        /**
         * Writes the colour that the ground has from afar, unlit, as a PNG that the `colorMap` option reads back.
         * @param options The image's size.
         */
        exportColorMapAsync(options?: MapExportOptions): Promise<ExportedMap>;
    }
}

/** It waits for the edits requested so far, and later ones wait for it. */
async function exportAsync(terrain: TerrainSystem, kind: MapKind, options: MapExportOptions | undefined): Promise<ExportedMap> {
    const copy = typeof options === "object" ? { ...options } : options;
    const context = contextOf(terrain);
    return context.edits.runAsync(async () => (await import("./exportMap.js")).exportMapAsync(context, kind, copy));
}

extendTerrain({
    exportTileMapAsync(options) {
        return exportAsync(this, "tile", options);
    },

    exportColorMapAsync(options) {
        return exportAsync(this, "color", options);
    },
});
