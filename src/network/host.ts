import PQueue from "p-queue";
import { pauseAsync } from "../core/yieldAsync.js";
import { IS_NODE } from "../workers/threads.js";
import { PermanentError } from "./request.js";

/** A browser's limit for one host over HTTP/1.1. Further requests would queue inside the browser, and time out there. */
const OPEN_REQUESTS = 6;
/** Milliseconds. A download fails at once rather than wait longer than this for a pause to end. */
const LONGEST_PAUSE = 60_000;

/** The request queue of one server, shared by all terrains. It runs a few at a time, and none while the server wants a pause. */
export class Host {
    private static readonly _ByOrigin = new Map<string, Host>();
    private readonly _queue = new PQueue({ concurrency: OPEN_REQUESTS });
    private _pauseEndsAt = -Infinity;

    /** Finds a URL's server. Bad URLs are refused here, because `fetch` would quote them, secrets included, in its error. */
    public static Of(url: string): Host {
        let parsed: URL;
        try {
            parsed = new URL(url, globalThis.document?.baseURI ?? globalThis.location?.href);
        } catch {
            throw new PermanentError("the URL is not valid");
        }
        if (parsed.username || parsed.password) throw new PermanentError("a URL cannot hold a user's name or password");
        const host = Host._ByOrigin.get(parsed.origin) ?? new Host();
        Host._ByOrigin.set(parsed.origin, host);
        return host;
    }

    public pause(milliseconds: number): void {
        this._pauseEndsAt = Math.max(this._pauseEndsAt, performance.now() + milliseconds);
    }

    /** Runs a request when its turn comes. Urgent ones go first. */
    public runAsync<Result>(requestAsync: () => Promise<Result>, signal: AbortSignal, isUrgent = false): Promise<Result> {
        // All files of a terrain listen to the same signal, and Node warns of a leak beyond ten listeners.
        if (IS_NODE) process.getBuiltinModule("node:events").setMaxListeners(0, signal);
        const takeTurnAsync = async (): Promise<Result> => {
            await this._waitForPauseAsync(signal);
            return requestAsync();
        };
        return this._queue.add(takeTurnAsync, { signal, priority: isUrgent ? 1 : 0 });
    }

    /** This loops because another response may extend the pause in the meantime. */
    private async _waitForPauseAsync(signal: AbortSignal): Promise<void> {
        while (performance.now() < this._pauseEndsAt) {
            const left = this._pauseEndsAt - performance.now();
            if (left > LONGEST_PAUSE)
                throw new PermanentError(`the server asked for no requests for ${Math.ceil(left / 1000)} s`);
            await pauseAsync(Math.ceil(left), signal);
        }
    }
}
