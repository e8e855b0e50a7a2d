import { TerrainError } from "../core/terrainError.js";
import type { ImageFile } from "../workers/soil.worker.js";
import { IS_NODE } from "../workers/threads.js";

/** Ends a download that a server compressed, or that never stops. The largest heightmap fits, even as text. */
const MAX_FILE_BYTES = 2 ** 32 - 1;

/** A URL as an error message shows it: without its query or password, which may be secret. */
export function labelOf(url: string): string {
    if (url.startsWith("data:")) return "the data URL";
    return `"${isOnDisk(url) ? url : url.replace(/\?.*|(\/\/)[^/?]*@/g, "$1")}"`;
}

export interface ReadOptions {
    signal: AbortSignal;
    cache?: RequestCache;
    /** A longer answer is refused. */
    mostBytes?: number;
    /** Runs whenever the server has sent something. `total` is 0 if it is not known. */
    onData?(received: number, total: number): void;
}

/** In Node, a path or a `file:` URL is read from disk. */
export function isOnDisk(url: string): boolean {
    return IS_NODE && !/^(https?|data|blob):/i.test(url);
}

/** One attempt. Its errors give a cause, and leave it to the caller to name the file. */
export async function readUrlAsync(url: string, options: ReadOptions): Promise<Uint8Array> {
    const { signal, cache, mostBytes = MAX_FILE_BYTES, onData } = options;
    const tooLong = (): Error => new Error(`it is longer than the limit of ${mostBytes} bytes`);
    if (isOnDisk(url)) {
        const { readFile, stat } = process.getBuiltinModule("node:fs/promises");
        const path = url.startsWith("file:") ? new URL(url) : url;
        if ((await stat(path)).size > mostBytes) throw tooLong();
        return new Uint8Array(await readFile(path, { signal }));
    }
    const explain = (cause: unknown): never => {
        signal.throwIfAborted();
        if (/^(data|blob):/i.test(url)) throw cause;
        throw new Error(`the connection failed${IS_NODE ? "" : ", or the server does not allow this origin (CORS)"}`, { cause });
    };
    const { ok, status, statusText, headers, body } = await fetch(url, { signal, cache }).catch(explain);
    const reader = body?.getReader();
    const total = Number(headers.get("content-length"));
    const pieces: Uint8Array[] = [];
    let length = 0;
    try {
        if (!ok) throw new Error(`the server answered ${status} ${statusText}`.trim());
        for (;;) {
            onData?.(length, total);
            const piece = (await reader?.read().catch(explain))?.value;
            if (!piece) break;
            length += piece.length;
            if (length > mostBytes) throw tooLong();
            pieces.push(piece);
        }
    } finally {
        // Frees the connection of a body that was not read.
        reader?.cancel().catch(() => {});
    }
    const bytes = new Uint8Array(length);
    pieces.reduce((at, piece) => (bytes.set(piece, at), at + piece.length), 0);
    return bytes;
}

/** Reads a URL once. `label` names it in errors. */
export async function loadBytesAsync(
    url: string,
    signal: AbortSignal,
    onProgress?: (fraction: number) => void,
    label = labelOf(url),
): Promise<Uint8Array> {
    const onData = (received: number, total: number): void => {
        if (received > 0 && total > 0) onProgress?.(Math.min(received / total, 1));
    };
    try {
        return await readUrlAsync(url, { signal, onData });
    } catch (error) {
        throw TerrainError.From(error, `Could not load ${label}`);
    }
}

/** `purpose` says what the image is for, such as "the tile map". */
export async function loadImageFileAsync(url: string, purpose: string, signal: AbortSignal): Promise<ImageFile> {
    const label = `${purpose} (${labelOf(url)})`;
    return { bytes: await loadBytesAsync(url, signal, undefined, label), label };
}
