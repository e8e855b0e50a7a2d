import { TerrainError } from "./terrainError.js";

/** Milliseconds between rounds. The wait doubles until something succeeds. */
const FIRST_WAIT = 1000;
export const LONGEST_WAIT = 16000;

/** A failure that is worth retrying, such as a server's or a worker's. */
export class TransientError extends TerrainError {}

/**
 * Retries failed items in rounds, with exponential backoff. One round ends before the wait for the next begins, so
 * that a terrain can settle between them however slowly a server fails.
 */
export class Retries<Item> {
    private readonly _waiting = new Set<Item>();
    /** The items that the last round retried. */
    private _retried = new Set<Item>();
    private _wait = FIRST_WAIT;
    private _timer: ReturnType<typeof setTimeout> | undefined;

    public constructor(
        private readonly _retry: (item: Item) => void,
        private readonly _isUnderWay: (item: Item) => boolean,
    ) {}

    public failed(item: Item): void {
        this._waiting.add(item);
        if (this._retried.has(item) || this._timer === undefined) this._startWait();
    }

    public succeeded(item: Item): void {
        if (this._retried.delete(item)) this._wait = FIRST_WAIT;
    }

    /** Returns whether the item was waiting. The timer stops when no item is left. */
    public forget(item: Item): boolean {
        if (!this._waiting.delete(item)) return false;
        if (this._waiting.size === 0) this._stopWait();
        return true;
    }

    private _startWait(): void {
        this._stopWait();
        this._timer = setTimeout(() => this._startRound(), this._wait);
        // A server that stays down must not keep Node running.
        (this._timer as { unref?(): void }).unref?.();
    }

    private _stopWait(): void {
        clearTimeout(this._timer);
        this._timer = undefined;
    }

    private _startRound(): void {
        if ([...this._retried].some(this._isUnderWay)) return this._startWait();
        this._stopWait();
        this._wait = Math.min(2 * this._wait, LONGEST_WAIT);
        this._retried = new Set(this._waiting);
        this._waiting.clear();
        for (const item of this._retried) this._retry(item);
    }
}
