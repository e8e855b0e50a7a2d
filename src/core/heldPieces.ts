import type { Hold } from "./exactSurface.js";
import { TerrainError } from "./terrainError.js";
import { Retries, TransientError } from "./retries.js";

/** The most pieces that load at once, so that a wide hold does not stall rendering. */
const PIECES_AT_ONCE = 4;

/** Ground that becomes exact piece by piece. */
export interface PieceSource<Data> {
    /** A hold covers this many metres more than its radius, and its pieces are chosen again when it has moved that far. */
    readonly slack: number;
    /** The start of the error message for a piece that fails to load. */
    readonly failure: string;
    /** Lists the pieces that a hold needs, the nearest first. It must add `slack` to the radius itself. */
    keysAround(x: number, z: number, radius: number): number[];
    loadAsync(key: number, signal: AbortSignal): Promise<Data>;
    /** Called in the same task in which the data becomes readable. */
    onLoaded?(data: Data): void;
    /** If true, a held piece is retried after any failure. Otherwise it is retried only after a transient one. */
    readonly canRecover?: boolean;
    /** Called when a piece has been loaded or freed. */
    onChange?(): void;
}

/** One attempt to load a piece. */
interface Attempt {
    done: Promise<void>;
    finish(error?: TerrainError): void;
}

interface Piece<Data> {
    key: number;
    data: Data | undefined;
    holders: number;
    attempt: Attempt;
    lifetime: AbortController;
}

/** Loads pieces of exact ground and counts references to them. A piece stays in memory only while a hold needs it. */
export class HeldPieces<Data> {
    private readonly _pieces = new Map<number, Piece<Data>>();
    private readonly _waiting = new Set<Piece<Data>>();
    /** One fault often fails many pieces, and is reported for the first. */
    private readonly _failing = new Set<Piece<Data>>();
    /** The waiting pieces of each hold, the nearest last. Holds take turns, so that a wide one starves no other. */
    private readonly _queues: Piece<Data>[][] = [];
    private readonly _loading = new Set<Piece<Data>>();
    private readonly _retries = new Retries<Piece<Data>>(
        (piece) => this._retry(piece),
        (piece) => this._waiting.has(piece) || this._loading.has(piece),
    );
    private _isDisposed = false;

    public constructor(
        private readonly _source: PieceSource<Data>,
        private readonly _onError: (error: TerrainError) => void,
    ) {}

    public get(key: number): Data | undefined {
        return this._pieces.get(key)?.data;
    }

    public *loaded(): Iterable<Data> {
        for (const { data } of this._pieces.values()) if (data) yield data;
    }

    public hold(): Hold {
        let pieces: Piece<Data>[] = [];
        let isReady = true;
        let wake = (): void => {};
        let replaced = Promise.resolve();
        const lastPlace = { x: NaN, z: NaN, radius: NaN };
        const allDone = (): Promise<unknown> => Promise.all(pieces.map((piece) => piece.attempt.done));
        const setPieces = (wanted: Piece<Data>[]): void => {
            for (const piece of pieces) this._release(piece);
            pieces = wanted;
            isReady = false;
            wake();
            replaced = new Promise<void>((resolve) => {
                wake = resolve;
            });
            // A piece that has failed is not waited for again, or the scene would not be ready while a server is down.
            const awaited = wanted.filter((piece) => !this._failing.has(piece)).map((piece) => piece.attempt.done);
            void Promise.allSettled(awaited).then(() => {
                isReady ||= pieces === wanted;
            });
        };
        return {
            moveTo: (x, z, radius) => {
                const moved = Math.abs(x - lastPlace.x) + Math.abs(z - lastPlace.z) + Math.abs(radius - lastPlace.radius);
                if (moved <= this._source.slack || !Number.isFinite(x + z) || this._isDisposed) return;
                setPieces(this._acquire(this._source.keysAround(x, z, radius)));
                Object.assign(lastPlace, { x, z, radius });
            },
            whenReadyAsync: async () => {
                for (const piece of pieces) if (this._retries.forget(piece)) this._retry(piece);
                // If the hold moves meanwhile, wait for its new pieces.
                for (let awaited; awaited !== pieces;) {
                    awaited = pieces;
                    await Promise.race([allDone(), replaced]);
                }
            },
            get isReady() {
                return isReady;
            },
            release: () => setPieces([]),
        };
    }

    /** Reloads all pieces after the source has changed. They are replaced together at the end, so a failure changes none. */
    public async reloadAsync(): Promise<void> {
        const pieces = [...this._pieces.values()];
        const isHeld = (piece: Piece<Data>): boolean => this._pieces.get(piece.key) === piece;
        const reloads = pieces.map(async (piece) => {
            await piece.attempt.done.catch(() => {});
            return isHeld(piece) ? this._source.loadAsync(piece.key, piece.lifetime.signal) : undefined;
        });
        for (const [index, data] of (await Promise.all(reloads)).entries()) {
            const piece = pieces[index];
            if (!isHeld(piece)) continue;
            piece.data = data as Data;
            if (this._failing.delete(piece)) {
                piece.attempt = newAttempt();
                piece.attempt.finish();
            }
            this._retries.forget(piece);
            this._source.onLoaded?.(piece.data);
        }
        this._source.onChange?.();
    }

    public dispose(): void {
        this._isDisposed = true;
        for (const piece of this._pieces.values()) this._free(piece);
    }

    private _acquire(keys: number[]): Piece<Data>[] {
        const pieces = keys.map((key) => {
            let piece = this._pieces.get(key);
            if (!piece) {
                piece = { key, data: undefined, holders: 0, attempt: newAttempt(), lifetime: new AbortController() };
                this._pieces.set(key, piece);
                this._waiting.add(piece);
            }
            piece.holders++;
            return piece;
        });
        this._queues.unshift(pieces.filter((piece) => this._waiting.has(piece)).reverse());
        this._loadWaiting();
        return pieces;
    }

    private _release(piece: Piece<Data>): void {
        if (--piece.holders === 0) this._free(piece);
    }

    private _free(piece: Piece<Data>): void {
        this._pieces.delete(piece.key);
        this._waiting.delete(piece);
        this._failing.delete(piece);
        this._retries.forget(piece);
        if (!piece.data) piece.lifetime.abort();
        piece.attempt.finish();
        this._source.onChange?.();
    }

    private _loadWaiting(): void {
        while (this._loading.size < PIECES_AT_ONCE && this._queues.length > 0) {
            const queue = this._queues.shift()!;
            const piece = queue.pop();
            if (queue.length > 0) this._queues.push(queue);
            if (piece && this._waiting.delete(piece)) void this._loadAsync(piece);
        }
    }

    private async _loadAsync(piece: Piece<Data>): Promise<void> {
        const { signal } = piece.lifetime;
        this._loading.add(piece);
        try {
            piece.data = await this._source.loadAsync(piece.key, signal);
            this._source.onLoaded?.(piece.data);
            this._failing.delete(piece);
            this._retries.succeeded(piece);
            this._source.onChange?.();
            piece.attempt.finish();
        } catch (thrown) {
            if (!signal.aborted) this._fail(piece, TerrainError.From(thrown, this._source.failure));
        } finally {
            this._loading.delete(piece);
            this._loadWaiting();
        }
    }

    private _fail(piece: Piece<Data>, error: TerrainError): void {
        const isFirstFailure = this._failing.size === 0;
        this._failing.add(piece);
        piece.attempt.finish(error);
        if (this._source.canRecover || error instanceof TransientError) this._retries.failed(piece);
        if (isFirstFailure) this._onError(error);
    }

    private _retry(piece: Piece<Data>): void {
        piece.attempt = newAttempt();
        this._waiting.add(piece);
        this._queues.push([piece]);
        this._loadWaiting();
    }
}

function newAttempt(): Attempt {
    let finish!: Attempt["finish"];
    const done = new Promise<void>((resolve, reject) => {
        finish = (error) => (error ? reject(error) : resolve());
    });
    done.catch(() => {});
    return { done, finish };
}
