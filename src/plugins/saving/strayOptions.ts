import { HEIGHTMAP_OPTION_NAMES } from "../../core/formats/options.js";
import { keepOptions } from "../../core/keepOptions.js";
import { SPLAT_OPTION_NAMES } from "../../material/soilMapOptions.js";
import { SOIL_OPTION_NAMES } from "../../material/soils.js";
import { MESH_OPTION_NAMES, offsetOptionNames } from "../../sources/sourceOptionNames.js";
import type { SavedTerrain } from "./savedTerrain.js";

/** Version 0.2.0 ignored options that it did not know, and wrote them into its saves. They would now be refused. */
export function dropStrayOptions(saved: SavedTerrain, version: number): void {
    const { source } = saved;
    saved.soils = saved.soils?.map((soil) => keepOptions(soil, SOIL_OPTION_NAMES));
    saved.splat = keepOptions(saved.splat, SPLAT_OPTION_NAMES);
    if (source.kind === "mesh") source.options = keepOptions(source.options, MESH_OPTION_NAMES);
    if (source.kind !== "heightmap") return;
    source.options = keepOptions(source.options, HEIGHTMAP_OPTION_NAMES);
    if (version === 1) {
        // It did not know these either, so the save's edits are on the map's own cells and heights.
        delete source.options?.cellSize;
        delete source.options?.heightUnit;
    }
    const offsets = source.options?.offsets;
    if (offsets) source.options.offsets = keepOptions(offsets, offsetOptionNames(offsets));
}
