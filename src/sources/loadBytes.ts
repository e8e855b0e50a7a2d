import { TerrainError } from "../core/terrainError.js";
import { ELEMENTS_PER_TASK, yieldAsync } from "../core/yieldAsync.js";
import type { ImageFile } from "../workers/soil.worker.js";
import { IS_NODE } from "../workers/threads.js";

/** A URL as an error message shows it. */
function labelOf(url: string): string {
    return url.startsWith("data:") ? "the data URL" : `"${url}"`;
}

/** Fetches a URL. In Node, a path or a `file:` URL is read from disk. */
export async function loadBytesAsync(
    url: string,
    signal: AbortSignal,
    onProgress?: (fraction: number) => void,
    label = labelOf(url),
): Promise<Uint8Array> {
    try {
        if (IS_NODE && !/^(https?|data|blob):/i.test(url)) {
            const { readFile } = process.getBuiltinModule("node:fs/promises");
            return new Uint8Array(await readFile(url.startsWith("file:") ? new URL(url) : url, { signal }));
        }
        const response = await fetch(url, { signal });
        if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
        const total = Number(response.headers.get("content-length"));
        let received = 0;
        const counter = new TransformStream<Uint8Array, Uint8Array>({
            transform(part, stream) {
                received += part.length;
                if (total > 0) onProgress?.(Math.min(received / total, 1));
                stream.enqueue(part);
            },
        });
        return new Uint8Array(await new Response(response.body?.pipeThrough(counter)).arrayBuffer());
    } catch (error) {
        throw TerrainError.From(error, `Could not load ${label}`);
    }
}

/** `purpose` says what the image is for, such as "the tile map". */
export async function loadImageFileAsync(url: string, purpose: string, signal: AbortSignal): Promise<ImageFile> {
    const label = `${purpose} (${labelOf(url)})`;
    return { bytes: await loadBytesAsync(url, signal, undefined, label), label };
}

/** Copies the caller's array a slice a task, so that a large one does not freeze the page. */
export async function copyGentlyAsync<Copy extends Float32Array | Uint8Array>(
    source: ArrayLike<number>,
    copy: Copy,
    signal: AbortSignal,
): Promise<Copy> {
    for (let start = 0; start < source.length; start += ELEMENTS_PER_TASK) {
        await yieldAsync();
        signal.throwIfAborted();
        const range = [start, start + ELEMENTS_PER_TASK] as const;
        copy.set(
            ArrayBuffer.isView(source)
                ? (source as Float32Array).subarray(...range)
                : Array.prototype.slice.call(source, ...range),
            start,
        );
    }
    return copy;
}
