import type { Region } from "../../../gameplay/regionMesh.js";
import type { TerrainSystem } from "../../../terrain/terrainSystem.js";
import { toPlaygroundSnippet } from "./snippet.js";
import { viewerOf } from "../../../scene/viewer.js";
import { button, type InspectorPanel, type InspectorRow } from "../../../terrain/inspectorRows.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import { download } from "../../download.js";
import "../index.js";
import { writeScaleSuffix } from "./heightmapName.js";

/** How many metres around the camera are exported, as a heightmap of an endless world and as a GLB. */
const HEIGHTMAP_REACH = 1024;
const GLB_REACH = 256;
/** A square of this half width, in cells, is within the limit on a region's triangles however the terrain is rotated. */
const GLB_REACH_IN_CELLS = 700;

/** A square around the camera or, if that is off the terrain, around the nearest point of the terrain. */
function regionNear(terrain: TerrainSystem, reach: number): Region {
    const { min, max } = terrain.getBounds();
    const { x, z } = viewerOf(terrain)?.globalPosition.clone().maximizeInPlace(min).minimizeInPlace(max) ?? min;
    return { minX: x - reach, maxX: x + reach, minZ: z - reach, maxZ: z + reach };
}

async function exportHeightsAsync({ node: terrain, ground }: TerrainContext, format: "png" | "raw"): Promise<void> {
    const region = ground.area ? undefined : regionNear(terrain, HEIGHTMAP_REACH);
    const { bytes, options } = await terrain.exportHeightmapAsync({ format, region });
    const { cellX, cellZ } = ground.heights!.lattice;
    download(terrain, writeScaleSuffix(options, format, Math.abs(cellX / cellZ - 1) < 1e-9), bytes);
}

/** Exports the ground near the camera. With small cells the region shrinks, so that it stays within the export's limits. */
async function exportGroundAsync({ node: terrain, ground, shading }: TerrainContext): Promise<void> {
    const { cellX = Infinity, cellZ = Infinity } = ground.heights?.lattice ?? {};
    shading.space.refresh();
    // The square's corners must be within the largest radius that can be made exact.
    const most = Math.min(0.7 * ground.surface.maxHoldRadius, GLB_REACH_IN_CELLS * Math.min(cellX, cellZ));
    const reach = Math.min(GLB_REACH, most * Math.min(shading.space.scale.x, shading.space.scale.z));
    download(terrain, ".glb", await terrain.exportGlbAsync(regionNear(terrain, reach)));
}

function saveRows(context: TerrainContext): InspectorRow[] {
    const terrain = context.node;
    const { heights } = context.ground;
    return [
        { kind: "heading", label: "Keep and share" },
        button("Save", () => download(terrain, ".terrain.json", JSON.stringify(terrain.serialize()))),
        button("Export heights as PNG", () => exportHeightsAsync(context, "png"), !heights),
        button("Export heights as RAW", () => exportHeightsAsync(context, "raw"), !heights),
        button("Export nearby ground as GLB", () => exportGroundAsync(context)),
        button("Copy as Playground snippet", () => navigator.clipboard.writeText(toPlaygroundSnippet(terrain))),
    ];
}

export const savingPanel: InspectorPanel = { createTool: () => ({ rows: saveRows }) };
