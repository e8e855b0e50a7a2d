import PQueue from "p-queue";
import { MAX_HEIGHT } from "../../core/heightfield/generate.js";
import { describe } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import { TransientError } from "../../core/retries.js";
import { pauseAsync } from "../../core/yieldAsync.js";
import type { HeightWindow, ReadHeights } from "../asyncHeightSource.js";

/** As many as a browser opens to one host over HTTP/1.1. */
export const READS_AT_ONCE = 6;

/** Calls the user's `readAsync`, a few reads at a time, and checks and copies what it gives. */
export class HeightReader {
    private readonly _queue = new PQueue({ concurrency: READS_AT_ONCE });
    /** Milliseconds before each further attempt. While the terrain loads, one failure would otherwise fail it all. */
    private _pauses = [150, 600];

    public constructor(private readonly _readAsync: ReadHeights) {}

    /** Once the terrain runs, a failure is reported, and whatever wanted the heights asks again later. */
    public stopRetrying(): void {
        this._pauses = [];
    }

    public async readAsync(window: HeightWindow, signal: AbortSignal): Promise<Float32Array> {
        for (let attempt = 0; ; attempt++) {
            try {
                return await this._readInTurnAsync(window, signal);
            } catch (error) {
                if (!(error instanceof TransientError) || attempt >= this._pauses.length) throw error;
            }
            await pauseAsync(this._pauses[attempt], signal);
        }
    }

    /** Rejects as soon as the signal aborts. A call under way keeps its place until it ends, since it may ignore the signal. */
    private _readInTurnAsync(window: HeightWindow, signal: AbortSignal): Promise<Float32Array> {
        return new Promise((resolve, reject) => {
            signal.addEventListener("abort", () => reject(signal.reason));
            this._queue.add(() => this._readOnceAsync(window, signal)).then(resolve, reject);
        });
    }

    private async _readOnceAsync(window: HeightWindow, signal: AbortSignal): Promise<Float32Array> {
        signal.throwIfAborted();
        let result: unknown;
        try {
            result = await this._readAsync({ ...window }, signal);
        } catch (error) {
            const { message = String(error) } = Object(error) as Partial<Error>;
            throw new TransientError(`readAsync failed: ${message}`, { cause: error });
        }
        return copyOfHeights(result, window);
    }
}

function copyOfHeights(result: unknown, { x, z, step, columns, rows }: HeightWindow): Float32Array {
    // An array from another realm, such as an iframe, fails `instanceof`.
    const type = Object.prototype.toString.call(result).slice("[object ".length, -1);
    if (type !== "Float32Array") throw new TerrainError(`readAsync must give a Float32Array; got ${type}.`);
    const heights = new Float32Array(result as Float32Array);
    if (heights.length !== columns * rows)
        throw new TerrainError(`readAsync must give ${columns} × ${rows} = ${columns * rows} heights; got ${heights.length}.`);
    for (let at = 0; at < heights.length; at++) {
        if (!(Math.abs(heights[at]) > MAX_HEIGHT)) continue;
        const place = `(${x + (at % columns) * step}, ${z + Math.floor(at / columns) * step})`;
        throw new TerrainError(`readAsync gave ${describe(heights[at])} at ${place}; it must give metres, or NaN for a hole.`);
    }
    return heights;
}
