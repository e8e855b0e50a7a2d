import { TerrainError } from "../core/terrainError.js";
import type { ImageFile } from "../workers/soil.worker.js";
import { IS_NODE } from "../workers/threads.js";

/** Stops a download that never ends, or that inflates without limit. The largest heightmap fits, even as text. */
const MAX_FILE_BYTES = 2 ** 32 - 1;

/** A URL as an error message shows it: without its query or password, which may be secret. */
export function labelOf(url: string): string {
    if (url.startsWith("data:")) return "the data URL";
    return `"${isOnDisk(url) ? url : url.replace(/[?#].*|(\/\/)[^/?]*@/g, "$1")}"`;
}

/** In Node, a path or a `file:` URL is read from disk. */
export function isOnDisk(url: string): boolean {
    return IS_NODE && !/^(https?|data|blob):/i.test(url);
}

/** Whether a URL can be read without a server. */
export function isLocal(url: string): boolean {
    return isOnDisk(url) || /^(data|blob):/i.test(url);
}

/** Reads a file from disk, or a data or blob URL. Its errors give only the cause, and the caller adds the file's name. */
export async function readLocalAsync(url: string, mostBytes: number, signal: AbortSignal): Promise<Uint8Array> {
    if (!isOnDisk(url)) {
        const response = await fetch(url, { signal });
        return new Uint8Array(await response.arrayBuffer());
    }
    const { readFile, stat } = process.getBuiltinModule("node:fs/promises");
    const path = url.startsWith("file:") ? new URL(url) : url;
    if ((await stat(path)).size > mostBytes) throw new Error(`it is longer than the limit of ${mostBytes} bytes`);
    return new Uint8Array(await readFile(path, { signal }));
}

/** Reads a file, wherever it is. `label` names it in errors. */
export async function loadBytesAsync(
    url: string,
    signal: AbortSignal,
    onProgress?: (fraction: number) => void,
    label = labelOf(url),
): Promise<Uint8Array> {
    try {
        if (isLocal(url)) return await readLocalAsync(url, MAX_FILE_BYTES, signal);
        const { downloadAsync } = await import("./download.js");
        return await downloadAsync({ url, label, mostBytes: MAX_FILE_BYTES, read: (bytes) => bytes, signal, onProgress });
    } catch (error) {
        throw TerrainError.From(error, `Could not load ${label}`);
    }
}

/** `purpose` says what the image is for, such as "the tile map". */
export async function loadImageFileAsync(url: string, purpose: string, signal: AbortSignal): Promise<ImageFile> {
    const label = `${purpose} (${labelOf(url)})`;
    return { bytes: await loadBytesAsync(url, signal, undefined, label), label };
}
