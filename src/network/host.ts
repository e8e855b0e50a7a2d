import PQueue from "p-queue";
import { pauseAsync } from "../core/yieldAsync.js";
import { IS_NODE } from "../workers/threads.js";
import { Refusal } from "./request.js";

/** As many as a browser opens to one host over HTTP/1.1. A request that waited inside the browser would seem silent. */
const OPEN_REQUESTS = 6;
/** Milliseconds. A download fails at once rather than wait longer than this for a pause to end. */
const LONGEST_PAUSE = 60_000;

/** One server, as all terrains share it: a few requests at a time, and none while it has asked for a pause. */
export class Host {
    private static readonly _ByOrigin = new Map<string, Host>();
    private readonly _queue = new PQueue({ concurrency: OPEN_REQUESTS });
    private _pauseEndsAt = -Infinity;

    /** `fetch` refuses the same URLs, but writes them into its error with their keys. */
    public static Of(url: string): Host {
        let parsed: URL;
        try {
            parsed = new URL(url, globalThis.document?.baseURI ?? globalThis.location?.href);
        } catch {
            throw new Refusal("the URL is not valid");
        }
        if (parsed.username || parsed.password) throw new Refusal("a URL cannot hold a user's name or password");
        const host = Host._ByOrigin.get(parsed.origin) ?? new Host();
        Host._ByOrigin.set(parsed.origin, host);
        return host;
    }

    public pause(milliseconds: number): void {
        this._pauseEndsAt = Math.max(this._pauseEndsAt, performance.now() + milliseconds);
    }

    /** Runs a request when its turn comes. Urgent ones go first. */
    public runAsync<Result>(requestAsync: () => Promise<Result>, signal: AbortSignal, isUrgent = false): Promise<Result> {
        // Every file of a terrain listens to the same signal, and Node takes more than ten listeners for a leak.
        if (IS_NODE) process.getBuiltinModule("node:events").setMaxListeners(0, signal);
        const takeTurnAsync = async (): Promise<Result> => {
            await this._waitForPauseAsync(signal);
            return requestAsync();
        };
        return this._queue.add(takeTurnAsync, { signal, priority: isUrgent ? 1 : 0 });
    }

    /** Another answer may make the pause longer meanwhile. */
    private async _waitForPauseAsync(signal: AbortSignal): Promise<void> {
        while (performance.now() < this._pauseEndsAt) {
            const left = this._pauseEndsAt - performance.now();
            if (left > LONGEST_PAUSE) throw new Refusal(`the server asked for no requests for ${Math.ceil(left / 1000)} s`);
            await pauseAsync(Math.ceil(left), signal);
        }
    }
}
