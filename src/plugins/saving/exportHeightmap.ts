import { rangeOver } from "../../core/heightfield/heightEdits.js";
import type { HeightmapOptions } from "../../core/formats/options.js";
import { readLevelsAsync } from "../../core/heightfield/readLevels.js";
import { checkChoice } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import { Box } from "../../core/box.js";
import { checkRegion, regionToLocal, type Region } from "../../gameplay/regionMesh.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import type { PackingWorker } from "./packing.worker.js";
import { moved } from "../../workers/messages.js";
import { runOnceAsync } from "../../workers/workerPool.js";

const MAX_SAMPLES = 16385 ** 2;

export interface HeightmapExportOptions {
    /** Both have 16 bits; RAW is little-endian. Default `"png"`. */
    format?: "png" | "raw";
    /** Default: all of a finite terrain. */
    region?: Region;
}

export interface ExportedHeightmap {
    bytes: Uint8Array;
    /** With these, `new HeightmapSource(bytes, options)` gives the same ground, in the terrain's own space. */
    options: HeightmapOptions;
}

export async function exportHeightmapAsync(
    context: TerrainContext,
    { format = "png", region }: HeightmapExportOptions,
): Promise<ExportedHeightmap> {
    const { node: terrain, ground, shading, lifetime, origin } = context;
    const owner = { signal: lifetime, workersUrl: origin.options.workersUrl };
    const { heights } = ground;
    checkChoice("format", format, ["png", "raw"]);
    if (!heights) throw new TerrainError("Ground with overhangs is no heightmap: export a region of it as GLB.");
    if (!region && !ground.area) throw new TerrainError("An endless world can be exported only by a region.");
    const range = rangeOver(
        heights.lattice,
        region ? regionToLocal(checkRegion(region), shading.space) : new Box(-Infinity, 0, -Infinity, Infinity, 0, Infinity),
    );
    const columns = range ? range.right - range.left + 1 : 0;
    const rows = range ? range.far - range.near + 1 : 0;
    if (!range || Math.min(columns, rows) < 2) throw new TerrainError("There is no ground in the region.");
    if (columns * rows > MAX_SAMPLES)
        throw new TerrainError(
            `An export can have at most 16385 × 16385 samples; this one has ${columns} × ${rows}. Take it by regions.`,
        );

    const isTopDown = !terrain.getScene().useRightHandedSystem;
    const { levels, ...scale } = await readLevelsAsync(heights, range, isTopDown, owner.signal);
    const { cellX, cellZ } = heights.lattice;
    const options = { width: (columns - 1) * cellX, depth: (rows - 1) * cellZ, ...scale };
    if (format === "raw") return { bytes: new Uint8Array(levels.buffer), options: { ...options, format: "r16", columns, rows } };
    const bytes = await runOnceAsync<PackingWorker, Uint8Array>("packing", owner, (worker) =>
        worker.encodePng(moved(levels), columns, rows),
    );
    return { bytes, options };
}
