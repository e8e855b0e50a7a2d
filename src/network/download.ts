// The one policy for every file that comes from a server: which failures are tried again, and when.
import { TerrainError } from "../core/terrainError.js";
import { pauseAsync } from "../core/yieldAsync.js";
import { Host } from "./host.js";
import { isLocal, readLocalAsync } from "./loadBytes.js";
import { BusyError, PermanentError, requestAsync, SilenceError, type FileRequest } from "./request.js";

/** How long a download waits, in milliseconds. */
export interface RetryPolicy {
    /** The pause before each retry. */
    pauses: number[];
    /** How long a server may send nothing. After that it gets one more attempt, with twice as long. */
    silence: number;
}

export const DEFAULT_RETRY_POLICY: RetryPolicy = { pauses: [150, 600], silence: 8000 };
/** Milliseconds to wait for a busy server that sends no Retry-After. It doubles with each attempt. */
const BUSY_PAUSE = 1000;

export interface Download<Result> extends FileRequest {
    /** Names the file in errors. */
    label: string;
    /** If this throws, the file is fetched again. */
    read(bytes: Uint8Array): Result | Promise<Result>;
    /** Puts it ahead of the other downloads that wait for the same host. */
    isUrgent?: boolean;
    /** Whether an earlier download of this file failed. If so, the browser's cache is bypassed. */
    hasFailed?: boolean;
    policy?: RetryPolicy;
}

/** Fetches and reads a file. A file from a server is retried a few times. */
export async function downloadAsync<Result>(download: Download<Result>): Promise<Result> {
    const { url, label, mostBytes, read, signal } = download;
    try {
        if (isLocal(url)) return await read(await readLocalAsync(url, mostBytes, signal));
        return await keepTryingAsync(download);
    } catch (error) {
        if (signal.aborted) throw TerrainError.From(signal.reason, `Could not load ${label}`);
        const { message } = Object(error) as Partial<Error>;
        throw new TerrainError(`Could not load ${label}: ${message?.replace(/\.$/, "")}.`, { cause: error });
    }
}

async function keepTryingAsync<Result>(download: Download<Result>): Promise<Result> {
    const { url, read, signal, isUrgent, hasFailed, policy = DEFAULT_RETRY_POLICY } = download;
    const host = Host.Of(url);
    let silences = 0;
    for (let attempt = 0; ; attempt++) {
        // The browser may have cached a bad answer.
        const cache = attempt > 0 || hasFailed ? "reload" : "default";
        const attemptAsync = async (): Promise<Uint8Array> => {
            try {
                return await requestAsync(download, policy.silence * 2 ** silences, cache);
            } catch (error) {
                // The pause must begin before the next request in the queue gets its turn.
                if (error instanceof BusyError) host.pause(error.wait ?? BUSY_PAUSE * 2 ** attempt);
                throw error;
            }
        };
        try {
            const bytes = await host.runAsync(attemptAsync, signal, isUrgent);
            return await read(bytes);
        } catch (error) {
            if (error instanceof SilenceError) silences++;
            if (error instanceof PermanentError || silences > 1 || attempt === policy.pauses.length) throw error;
        }
        // Random jitter keeps many failed requests from being retried at the same moment.
        await pauseAsync(policy.pauses[attempt] * (1 + Math.random() / 4), signal);
    }
}
