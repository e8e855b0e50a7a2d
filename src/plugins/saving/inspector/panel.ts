import { Tools } from "@babylonjs/core/Misc/tools.js";
import type { Region } from "../../../gameplay/regionMesh.js";
import type { TerrainSystem } from "../../../terrain/terrainSystem.js";
import { toPlaygroundSnippet } from "./snippet.js";
import { viewerOf } from "../../../scene/viewer.js";
import { button, type InspectorPanel, type InspectorRow } from "../../../terrain/inspectorRows.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import "../index.js";
import { writeScaleSuffix } from "./heightmapName.js";

/** Metres from the camera that an export reaches: a heightmap of an endless world, and a GLB of any. */
const HEIGHTMAP_REACH = 1024;
const GLB_REACH = 256;
/** However the terrain is turned, a square of this reach is within the limit on a region's triangles. */
const GLB_REACH_IN_CELLS = 700;

function download(terrain: TerrainSystem, suffix: string, content: Uint8Array | string): void {
    Tools.Download(new Blob([content as BlobPart]), `${terrain.name}${suffix}`);
}

/** Round the camera, or round the nearest part of the terrain. */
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

/** Fine ground is taken less far, so that the export is not refused. */
async function exportGroundAsync({ node: terrain, ground, shading }: TerrainContext): Promise<void> {
    const { cellX = Infinity, cellZ = Infinity } = ground.heights?.lattice ?? {};
    shading.space.refresh();
    // The corners must lie within a focus.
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
