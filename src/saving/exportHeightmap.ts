import type { HeightmapOptions } from "../core/formats/options.js";
import { reverseRows } from "../core/reverseRows.js";
import { checkChoice } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import { Box } from "../core/tree/box.js";
import { checkRegion, regionToLocal, type Region } from "../gameplay/regionMesh.js";
import type { TerrainNode } from "../terrainNode.js";
import type { EditWorker } from "../workers/edit.worker.js";
import { moved } from "../workers/messages.js";
import { runOnceAsync } from "../workers/workerPool.js";

const MAX_SAMPLES = 16385 ** 2;
const SAMPLES_PER_READ = 1 << 18;
const FULL_SCALE = 65535;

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
    terrain: TerrainNode,
    { format = "png", region }: HeightmapExportOptions,
): Promise<ExportedHeightmap> {
    const { ground, shading } = terrain._runtime;
    const owner = { signal: terrain._runtime.editor.queue.lifetime, workersUrl: terrain._runtime.options.workersUrl };
    const editor = ground.heightEditor;
    checkChoice("format", format, ["png", "raw"]);
    if (!editor) throw new TerrainError("Ground with overhangs is no heightmap: export a region of it as GLB.");
    if (!region && !ground.area) throw new TerrainError("An endless world can be exported only by a region.");
    const range = editor.rangeOver(
        region ? regionToLocal(checkRegion(region), shading.space) : new Box(-Infinity, 0, -Infinity, Infinity, 0, Infinity),
    );
    const [columns, rows] = range ? [range.right - range.left + 1, range.far - range.near + 1] : [0, 0];
    if (!range || Math.min(columns, rows) < 2) throw new TerrainError("There is no ground in the region.");
    if (columns * rows > MAX_SAMPLES)
        throw new TerrainError(`An export can have at most 16385 × 16385 samples; this one has ${columns} × ${rows}.`);

    const heights = new Float32Array(columns * rows);
    const along = (first: number, count: number): Float64Array => new Float64Array(count).map((_, step) => first + step);
    for (let row = 0, count = Math.ceil(SAMPLES_PER_READ / columns); row < rows; row += count) {
        const strip = {
            stride: 1,
            columns: along(range.left, columns),
            rows: along(range.near + row, Math.min(count, rows - row)),
        };
        heights.set(await editor.field.readHeightsAsync(strip), row * columns);
        owner.signal.throwIfAborted();
    }
    if (!terrain.getScene().useRightHandedSystem) reverseRows(heights, rows);
    const { levels, ...scale } = toLevels(heights);
    const { cellX, cellZ } = editor.field.lattice;
    const options = { width: (columns - 1) * cellX, depth: (rows - 1) * cellZ, ...scale };
    if (format === "raw") return { bytes: new Uint8Array(levels.buffer), options: { ...options, format: "r16", columns, rows } };
    const bytes = await runOnceAsync<EditWorker, Uint8Array>("edit", owner, (worker) =>
        worker.encodePng(moved(levels), columns, rows),
    );
    return { bytes, options };
}

/** Where there are holes, the level 0 stands for them. */
function toLevels(heights: Float32Array): { levels: Uint16Array } & Pick<HeightmapOptions, "minHeight" | "maxHeight" | "noData"> {
    let [low, high] = [Infinity, -Infinity];
    for (let at = 0; at < heights.length; at++) {
        if (heights[at] < low) low = heights[at];
        if (heights[at] > high) high = heights[at];
    }
    if (low > high) throw new TerrainError("There is no ground in the region.");
    const first = Number(heights.includes(NaN));
    const step = (high - low || 1) / (FULL_SCALE - first);
    const levels = new Uint16Array(heights.length);
    for (let at = 0; at < heights.length; at++) levels[at] = first + Math.round((heights[at] - low) / step);
    return { levels, minHeight: low - first * step, maxHeight: low + (FULL_SCALE - first) * step, ...(first && { noData: 0 }) };
}
