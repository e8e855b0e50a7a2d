import type { HeightmapFile } from "../core/formats/heightmapFile.js";
import { validateHeightmapOptions, type HeightmapOptions, type ReadOptions } from "../core/formats/options.js";
import { checkGridSize } from "../core/formats/raster.js";
import type { PreparedGrid } from "../core/heightfield/prepareGrid.js";
import type { HeightArray } from "../core/heightGrid.js";
import { describe } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import { copyInSlicesAsync } from "../core/yieldAsync.js";
import type { HeightmapContent, HeightmapWorker } from "../workers/heightmap.worker.js";
import { moved } from "../workers/messages.js";
import { openPoolAsync, type WorkerPool } from "../workers/workerPool.js";
import { isOnDisk, loadBytesAsync } from "../network/loadBytes.js";
import type { SourceContext } from "./terrainSource.js";

type FileInput = string | URL | Blob | ArrayBuffer | ArrayBufferView;

/** A file, a list of a file and its sidecars (.hdr, .prj, a world file) in any order, or heights. */
export type HeightmapInput = FileInput | readonly FileInput[] | HeightArray;

type ReadContext = Pick<SourceContext, "signal" | "workersUrl" | "onProgress" | "isRightHanded" | "isFirstReader"> & {
    /** Is given the URL of each file, or else a copy of it, with its place in the list. */
    onFile?(file: string | HeightmapFile, index: number): void;
};

const MOST_FILES = 64;
const PNG_SIGNATURE = [0x89, 0x50, 0x4e, 0x47];

/**
 * Loads, decodes and measures a heightmap. Bytes and arrays are copied before this returns, so the caller may change them.
 * The pool that did the work is the caller's to use or dispose.
 */
export async function readHeightmapAsync(
    input: HeightmapInput,
    given: HeightmapOptions,
    context: ReadContext,
): Promise<{ grid: PreparedGrid; pool: WorkerPool<HeightmapWorker>; warning?: string }> {
    validateHeightmapOptions(given);
    const options: ReadOptions = { ...given, isFirstReader: context.isFirstReader };
    const opening = openPoolAsync<HeightmapWorker>("heightmap", context);
    const [pool, content] = await Promise.all([opening, readContentAsync(input, options, context)]);
    context.onProgress(0.6, "Reading heights");
    const grid = await pool.runAsync((worker) => worker.prepare(moved(content), options, !context.isRightHanded), {
        attempts: 1,
    });
    return { grid, pool, warning: "raster" in content ? content.raster.warning : undefined };
}

async function readContentAsync(
    input: HeightmapInput,
    options: HeightmapOptions,
    context: ReadContext,
): Promise<HeightmapContent> {
    const list: unknown[] = Array.isArray(input) ? input : [input];
    if (list.length > 0 && list.every(isFileInput)) {
        if (list.length > MOST_FILES) throw new TerrainError(`A heightmap has at most ${MOST_FILES} files; got ${list.length}.`);
        const files = await loadFilesAsync(list, context);
        // A PNG, the usual file, is left for the heightmap's worker, and needs no further download.
        const isPng = PNG_SIGNATURE.every((byte, at) => files[0].bytes[at] === byte);
        if (files.length === 1 && isPng && !options.format) return files[0];
        const { decodeFilesAsync } = await import("./decodeFiles.js");
        return { raster: await decodeFilesAsync(files, options, context) };
    }
    if (Object(input).heights?.length === undefined) {
        throw new TerrainError(
            `A heightmap is a URL, a File, bytes or { heights, columns, rows }, or a list of files; got ${describe(input)}.`,
        );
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
    if (Array.isArray(heights)) for (let at = heights.indexOf(null); at >= 0; at = heights.indexOf(null, at + 1)) copy[at] = NaN;
    return { heights: copy, columns, rows };
}

/** Duck typing, because arrays and files from another frame fail `instanceof`. */
function isFileInput(input: unknown): input is FileInput {
    const { arrayBuffer, byteLength } = Object(input) as Partial<Blob & ArrayBuffer>;
    return typeof input === "string" || input instanceof URL || arrayBuffer !== undefined || byteLength !== undefined;
}

function loadFilesAsync(inputs: FileInput[], { signal, onProgress, onFile }: ReadContext): Promise<HeightmapFile[]> {
    // Sidecars are small and finish first, so the bar follows the file that is furthest behind.
    const fractions: number[] = [];
    const loadAsync = async (input: FileInput, index: number): Promise<HeightmapFile> => {
        if (typeof input === "string" || input instanceof URL) {
            const url = String(input);
            onFile?.(url, index);
            fractions[index] = 0;
            const bytes = await loadBytesAsync(url, signal, (fraction) => {
                fractions[index] = fraction;
                onProgress(Math.min(...Object.values(fractions)) / 2, "Downloading");
            });
            fractions[index] = 1;
            return { bytes, fileName: fileNameOf(url) };
        }
        const parts = input as Partial<File & ArrayBufferView>;
        const bytes = parts.arrayBuffer
            ? new Uint8Array(await parts.arrayBuffer())
            : new Uint8Array(parts.buffer ?? (input as ArrayBuffer), parts.byteOffset, parts.byteLength).slice();
        const fileName = parts.name ?? "";
        onFile?.({ bytes, fileName }, index);
        // The decoder takes its bytes away.
        return { bytes: onFile ? await copyInSlicesAsync(bytes, new Uint8Array(bytes.length), signal) : bytes, fileName };
    };
    return Promise.all(inputs.map(loadAsync));
}

/** In a path on disk, "?" and "#" are part of a name. */
function fileNameOf(url: string): string {
    if (/^(data|blob):/.test(url)) return "";
    const isPath = isOnDisk(url) && !url.startsWith("file:");
    return (isPath ? url : url.replace(/[?#].*/, "")).replace(/.*[/\\]/, "");
}
