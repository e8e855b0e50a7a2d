import { detectFormat } from "../core/formats/detect.js";
import { validateHeightmapOptions, type HeightmapOptions } from "../core/formats/options.js";
import { checkGridSize } from "../core/formats/raster.js";
import type { PreparedGrid } from "../core/heightfield/prepareGrid.js";
import type { HeightArray } from "../core/heightGrid.js";
import { describe } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import { copyGentlyAsync } from "../core/yieldAsync.js";
import type { HeightmapContent, HeightmapWorker } from "../workers/heightmap.worker.js";
import { moved } from "../workers/messages.js";
import type { DecoderWorker } from "../workers/serveDecoder.js";
import { openPoolAsync, type WorkerPool } from "../workers/workerPool.js";
import { isOnDisk, loadBytesAsync } from "../network/loadBytes.js";
import type { SourceContext } from "./terrainSource.js";

export type HeightmapInput = string | URL | Blob | ArrayBuffer | ArrayBufferView | HeightArray;

type ReadContext = Pick<SourceContext, "signal" | "workersUrl" | "onProgress" | "isRightHanded"> & {
    /** Is given a copy of a file that has no URL. */
    onFile?(bytes: Uint8Array, fileName: string): void;
};

/**
 * Loads, decodes and measures a heightmap. Bytes and arrays are copied before this returns, so the caller may change them.
 * The pool that did the work is the caller's to use or dispose.
 */
export async function readHeightmapAsync(
    input: HeightmapInput,
    options: HeightmapOptions,
    context: ReadContext,
): Promise<{ grid: PreparedGrid; pool: WorkerPool<HeightmapWorker> }> {
    validateHeightmapOptions(options);
    const opening = openPoolAsync<HeightmapWorker>("heightmap", context);
    const [pool, content] = await Promise.all([opening, readContentAsync(input, options, context)]);
    context.onProgress(0.6, "Reading heights");
    const grid = await pool.runAsync((worker) => worker.prepare(moved(content), options, !context.isRightHanded), {
        attempts: 1,
    });
    return { grid, pool };
}

async function readContentAsync(
    input: HeightmapInput,
    options: HeightmapOptions,
    context: ReadContext,
): Promise<HeightmapContent> {
    const { signal, onProgress, onFile } = context;
    if (typeof input === "string" || input instanceof URL) {
        const url = String(input);
        const bytes = await loadBytesAsync(url, signal, (fraction) => onProgress(fraction / 2, "Downloading"));
        return decodeAsync(bytes, fileNameOf(url), options, context);
    }
    // Duck typing, because arrays and files from another frame fail `instanceof`.
    const parts = Object(input) as Partial<File & HeightArray & ArrayBufferView>;
    if (parts.arrayBuffer || parts.byteLength !== undefined) {
        const view = parts.arrayBuffer
            ? new Uint8Array(await parts.arrayBuffer())
            : new Uint8Array(parts.buffer ?? (input as ArrayBuffer), parts.byteOffset, parts.byteLength);
        const bytes = parts.arrayBuffer ? view : view.slice();
        onFile?.(bytes, parts.name ?? "");
        // The decoder takes its bytes away.
        const spare = onFile ? await copyGentlyAsync(bytes, new Uint8Array(bytes.length), signal) : bytes;
        return decodeAsync(spare, parts.name ?? "", options, context);
    }
    if (parts.heights?.length === undefined) {
        throw new TerrainError(`A heightmap is a URL, a File, bytes or { heights, columns, rows }; got ${describe(input)}.`);
    }
    const { heights, columns, rows } = input as HeightArray;
    checkGridSize(columns, rows);
    if (heights.length !== columns * rows) {
        throw new TerrainError(
            `The length of heights is ${heights.length}, but ${columns} columns by ${rows} rows need ${columns * rows} values.`,
        );
    }
    const copy = new Float32Array(heights);
    // JSON writes NaN as null, which a typed array takes for 0.
    if (Array.isArray(heights)) for (let at = -1; (at = heights.indexOf(null, at + 1)) >= 0;) copy[at] = NaN;
    return { heights: copy, columns, rows };
}

/** In a path on disk, "?" and "#" are part of a name. */
function fileNameOf(url: string): string {
    if (/^(data|blob):/.test(url)) return "";
    const isPath = isOnDisk(url) && !url.startsWith("file:");
    return (isPath ? url : url.replace(/[?#].*/, "")).replace(/.*[/\\]/, "");
}

/** Runs a format's decoder in a worker of its own. A PNG, the usual file, is left for the heightmap's worker. */
async function decodeAsync(
    bytes: Uint8Array,
    fileName: string,
    options: HeightmapOptions,
    context: ReadContext,
): Promise<HeightmapContent> {
    const format = detectFormat(bytes, fileName, options);
    if (format === "png") return { bytes, fileName };
    const pool = await openPoolAsync<DecoderWorker>(format, context);
    try {
        return {
            raster: await pool.runAsync((worker) => worker.decode(moved(bytes), fileName, options), { attempts: 1 }),
        };
    } finally {
        pool.dispose();
    }
}
