import { Tools } from "@babylonjs/core/Misc/tools.js";
import { SCULPT_MODES, type SculptMode } from "../plugins/editing/brushes.js";
import type { Region } from "../gameplay/regionMesh.js";
import type { TerrainSystem } from "../terrain/terrainSystem.js";
import { MAX_BLOCK_RADIUS, toolsFor, type Brush } from "./brush.js";
import { writeScaleSuffix } from "./heightmapName.js";
import type { Kit } from "./kit.js";
import { button, type Row } from "./rows.js";
import { toPlaygroundSnippet } from "./snippet.js";
import { viewerOf } from "./viewer.js";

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

async function exportHeightsAsync(terrain: TerrainSystem, format: "png" | "raw"): Promise<void> {
    const region = terrain._runtime.ground.area ? undefined : regionNear(terrain, HEIGHTMAP_REACH);
    const { bytes, options } = await terrain.exportHeightmapAsync({ format, region });
    const { cellX, cellZ } = terrain._runtime.ground.heights!.lattice;
    download(terrain, writeScaleSuffix(options, format, Math.abs(cellX / cellZ - 1) < 1e-9), bytes);
}

/** Fine ground is taken less far, so that the export is not refused. */
async function exportGroundAsync(terrain: TerrainSystem): Promise<void> {
    const { ground, shading } = terrain._runtime;
    const { cellX = Infinity, cellZ = Infinity } = ground.heights?.lattice ?? {};
    shading.space.refresh();
    // The corners must lie within a focus.
    const most = Math.min(0.7 * ground.surface.maxHoldRadius, GLB_REACH_IN_CELLS * Math.min(cellX, cellZ));
    const reach = Math.min(GLB_REACH, most * Math.min(shading.space.scale.x, shading.space.scale.z));
    download(terrain, ".glb", await terrain.exportGlbAsync(regionNear(terrain, reach)));
}

function brushRows(terrain: TerrainSystem, brush: Brush): Row[] {
    const tools = toolsFor(terrain);
    const tool = tools.includes(brush.tool) ? brush.tool : "off";
    const rows: Row[] = [
        {
            kind: "choice",
            label: "Brush",
            value: tool,
            choices: tools,
            change: (tool) => Object.assign(brush, { tool, fault: "" }),
        },
    ];
    const pick = (label: string, choices: readonly string[], index: number, change: (index: number) => unknown): Row => ({
        kind: "choice",
        label,
        value: choices[index] ?? choices[0],
        choices,
        change: (choice) => change(choices.indexOf(choice)),
    });
    const slider = (label: string, name: "radius" | "blockRadius" | "strength", range: number[]): Row => ({
        kind: "slider",
        label,
        value: brush[name],
        range,
        change: (value) => (brush[name] = value),
    });
    const { blocks } = terrain._runtime.ground.edits;
    if (blocks) {
        const names = blocks.types.map(({ name = "" }, index) => `${index + 1}. ${name}`);
        rows.push(slider("Radius (blocks)", "blockRadius", [0.5, MAX_BLOCK_RADIUS, 0.5]));
        if (tool === "place") rows.push(pick("Block", names, brush.block - 1, (index) => (brush.block = index + 1)));
    } else {
        rows.push(slider("Radius (m)", "radius", [1, 300, 1]), slider("Brush strength", "strength", [0.05, 1, 0.05]));
    }
    if (SCULPT_MODES.includes(tool as SculptMode) && brush.radius < terrain.cellSize!) {
        const cell = Number(terrain.cellSize!.toPrecision(3));
        const label = `The brush is too small for cells of ${cell} m. Make it larger, or give the source a smaller cellSize.`;
        return [...rows, { kind: "note", label }];
    }
    if (tool === "paint") rows.push(pick("Soil", terrain._runtime.soils.names, brush.soil, (index) => (brush.soil = index)));
    if (tool === "tint") rows.push({ kind: "color", label: "Tint", value: brush.tint, change: (color) => (brush.tint = color) });
    if (tool !== "off" && terrain._runtime.ground.surface.hold)
        rows.push({ kind: "note", label: "The brush reaches only ground near the camera. If it shows no ring, move closer." });
    return [
        ...rows,
        {
            kind: "note",
            label:
                brush.fault ||
                (tool === "off"
                    ? "Choose a brush, and drag on the ground."
                    : "Drag with another button, or off the ground, to move the camera."),
        },
    ];
}

export function toolRows(terrain: TerrainSystem | undefined, brush: Brush, kit: Kit): Row[] {
    if (!terrain) return [{ kind: "note", label: "This scene has no terrain." }];
    const { heights } = terrain._runtime.ground;
    return [
        { kind: "heading", label: terrain.name },
        ...brushRows(terrain, brush),
        button("Undo", () => terrain.undoAsync(), !terrain.canUndo),
        button("Redo", () => terrain.redoAsync(), !terrain.canRedo),
        button("Clear all edits", () => terrain.clearEditsAsync()),
        { kind: "heading", label: "Keep and share" },
        button("Save", () => download(terrain, ".terrain.json", JSON.stringify(terrain.serialize()))),
        button("Export heights as PNG", () => exportHeightsAsync(terrain, "png"), !heights),
        button("Export heights as RAW", () => exportHeightsAsync(terrain, "raw"), !heights),
        button("Export nearby ground as GLB", () => exportGroundAsync(terrain)),
        button("Open in Node Material Editor", () => kit.editGraphAsync(terrain.material)),
        button("Copy as Playground snippet", () => navigator.clipboard.writeText(toPlaygroundSnippet(terrain))),
    ];
}
