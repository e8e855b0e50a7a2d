// Fetching for a source that streams, where a server's faults are to be expected.
import { TerrainError } from "../core/terrainError.js";
import { IS_NODE } from "../workers/threads.js";

/** Milliseconds. */
export interface Patience {
    /** Before each attempt after the first. */
    pauses: number[];
    /** How long a server may be silent. It gets one more chance, of twice this. */
    silence: number;
}

export const PATIENCE: Patience = { pauses: [150, 600], silence: 8000 };

export interface Download<Result> {
    url: URL;
    /** Names the file in errors. */
    label: string;
    mostBytes: number;
    /** If this throws, the file is fetched again. */
    read(bytes: Uint8Array): Result | Promise<Result>;
    signal: AbortSignal;
    patience?: Patience;
}

class Silence extends TerrainError {}

/** Fetches and reads a file, in a few attempts. */
export async function downloadAsync<Result>(download: Download<Result>): Promise<Result> {
    const { url, label, read, signal, patience = PATIENCE } = download;
    const isLocal = IS_NODE && url.protocol === "file:";
    for (let attempt = 0, silences = 0; ; attempt++) {
        try {
            signal.throwIfAborted();
            if (isLocal) return await read(await readLocalAsync(download));
            // The browser may have cached a bad answer.
            return await read(await fetchAsync(download, patience.silence * 2 ** silences, attempt > 0 ? "reload" : "default"));
        } catch (error) {
            if (error instanceof Silence) silences++;
            if (isLocal || signal.aborted || silences > 1 || attempt === patience.pauses.length) {
                const { message } = Object(error) as Partial<Error>;
                throw new TerrainError(`Could not load ${label}: ${message?.replace(/\.$/, "")}.`, { cause: error });
            }
        }
        // The spread keeps a crowd of requests from coming back together.
        await backOffAsync(patience.pauses[attempt] * (1 + Math.random() / 4), signal);
    }
}

async function readLocalAsync({ url, signal }: Download<unknown>): Promise<Uint8Array> {
    return new Uint8Array(await process.getBuiltinModule("node:fs/promises").readFile(url, { signal }));
}

async function fetchAsync(
    { url, mostBytes, signal }: Download<unknown>,
    silence: number,
    cache: RequestCache,
): Promise<Uint8Array> {
    const request = new AbortController();
    const cancel = (): void => request.abort();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const listen = (): void => {
        clearTimeout(timer);
        timer = setTimeout(() => request.abort(new Silence(`the server sent nothing for ${silence / 1000} s`)), silence);
    };
    signal.addEventListener("abort", cancel);
    try {
        listen();
        const response = await fetch(url, { signal: request.signal, cache });
        if (!response.ok) throw new TerrainError(`the server answered ${response.status} ${response.statusText}`.trim());
        return await readBodyAsync(response, mostBytes, listen);
    } catch (cause) {
        const fault: unknown = request.signal.aborted ? request.signal.reason : cause;
        // Frees the connection of a body that was not read.
        cancel();
        if (fault instanceof TerrainError || signal.aborted) throw fault;
        throw new TerrainError(`the connection failed${IS_NODE ? "" : ", or the server does not allow this origin (CORS)"}`, {
            cause,
        });
    } finally {
        clearTimeout(timer);
        signal.removeEventListener("abort", cancel);
    }
}

async function readBodyAsync({ body }: Response, mostBytes: number, onData: () => void): Promise<Uint8Array> {
    const pieces: Uint8Array[] = [];
    let length = 0;
    for (const reader = body?.getReader(); reader;) {
        onData();
        const { done, value } = await reader.read();
        if (done) break;
        length += value.length;
        if (length > mostBytes) throw new TerrainError(`it is longer than the limit of ${mostBytes} bytes`);
        pieces.push(value);
    }
    const bytes = new Uint8Array(length);
    pieces.reduce((at, piece) => (bytes.set(piece, at), at + piece.length), 0);
    return bytes;
}

/** Ends early if the signal aborts, so that no timer outlives a terrain. */
function backOffAsync(milliseconds: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
        const end = (): void => {
            clearTimeout(timer);
            signal.removeEventListener("abort", end);
            resolve();
        };
        const timer = setTimeout(end, milliseconds);
        signal.addEventListener("abort", end);
    });
}
