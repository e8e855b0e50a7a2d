// Fetching for a source that streams, where a server's faults are to be expected.
import { TerrainError } from "../core/terrainError.js";
import { pauseAsync } from "../core/yieldAsync.js";
import { isOnDisk, readUrlAsync } from "./loadBytes.js";

/** Milliseconds. */
export interface Patience {
    /** Before each attempt after the first. */
    pauses: number[];
    /** How long a server may be silent. It gets one more chance, of twice this. */
    silence: number;
}

const PATIENCE: Patience = { pauses: [150, 600], silence: 8000 };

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
    const { url, label, mostBytes, read, signal, patience = PATIENCE } = download;
    const isLocal = isOnDisk(url.href);
    for (let attempt = 0, silences = 0; ; attempt++) {
        try {
            signal.throwIfAborted();
            if (isLocal) return await read(await readUrlAsync(url.href, { signal, mostBytes }));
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
        await pauseAsync(patience.pauses[attempt] * (1 + Math.random() / 4), signal);
    }
}

/** One attempt, which ends if the server is silent for `silence` milliseconds. */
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
        return await readUrlAsync(url.href, { signal: request.signal, cache, mostBytes, onData: listen });
    } finally {
        clearTimeout(timer);
        signal.removeEventListener("abort", cancel);
    }
}
