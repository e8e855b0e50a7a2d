import { readTileset, type TileNode, type Tileset } from "../core/formats/tiles/readTileset.js";
import { TILE_LIMITS } from "../core/formats/tiles/tileFormat.js";
import type { ChunkRecipe, MeshChunk } from "../core/mesh/buildMeshChunk.js";
import type { MeshNode, MeshPart, MeshTree } from "../core/mesh/meshData.js";
import { TerrainError } from "../core/terrainError.js";
import { LONGEST_WAIT, TransientError } from "../core/retries.js";
import { countCores } from "../workers/threads.js";
import type { TilesWorker } from "../workers/tiles.worker.js";
import { openPoolAsync, type PoolOwner, type WorkerPool } from "../workers/workerPool.js";
import { downloadAsync } from "../network/download.js";
import { labelOf } from "../network/loadBytes.js";

const MAX_TILESET_BYTES = 2 ** 28;
/** Starting a worker costs as much as decoding a hundred tiles, so few are used. */
const CORES_PER_THREAD = 3;
const MAX_THREADS = 3;
/**
 * Each worker gets many jobs at once, since a tile takes a few milliseconds at most and a frame can block the main thread for
 * longer.
 */
const JOBS_PER_THREAD = 16;
/** The size of the cache of downloaded files, which holds about a hundred tiles. */
export const CACHE_BYTES = 2 ** 22;
/** Failures within this many milliseconds of each other are reported as one. */
const FAULT_GAP = 4 * LONGEST_WAIT;

/** Decodes a tile's file. Throws if the file is damaged. */
type Reader<Result> = (bytes: Uint8Array, signal: AbortSignal) => Promise<Result>;

/** One download of a tile, shared by all the callers that asked for it. */
interface SharedRequest {
    /** The file, and the result of the first caller's reader. */
    answer: Promise<{ bytes: Uint8Array; result: unknown }>;
    controller: AbortController;
    callers: number;
}

/** A baked hierarchy, whose parts are fetched when they are asked for. */
export class TileTree implements MeshTree {
    public readonly root: TileNode;
    public readonly doubleSided: MeshTree["doubleSided"];
    public readonly hasTileMap: boolean;
    private readonly _requests = new Map<TileNode, SharedRequest>();
    /** Holds only files that decoded correctly, the least recently used first. */
    private readonly _cache = new Map<TileNode, Uint8Array>();
    private _cacheBytes = 0;
    private readonly _failedTiles = new Set<TileNode>();
    private _fault: TransientError | undefined;
    private _failedAt = -Infinity;

    private constructor(
        private readonly _tileset: Tileset,
        private readonly _url: URL,
        public readonly pool: WorkerPool<TilesWorker>,
        private readonly _lifetime: AbortSignal,
    ) {
        this.root = _tileset.root;
        this.doubleSided = _tileset.doubleSided;
        this.hasTileMap = _tileset.hasTileMap;
        _lifetime.addEventListener("abort", () => {
            for (const { controller } of this._requests.values()) controller.abort();
            this._cache.clear();
        });
    }

    /** The owner's signal ends all requests, and the workers. */
    public static async OpenAsync(url: URL, isRightHanded: boolean, owner: PoolOwner): Promise<TileTree> {
        const { signal } = owner;
        const read = (bytes: Uint8Array): Tileset => readTileset(bytes, url, isRightHanded);
        const threads = Math.min(Math.ceil(countCores() / CORES_PER_THREAD), MAX_THREADS);
        const [tileset, pool] = await Promise.all([
            downloadAsync({
                url: url.href,
                label: `the tileset ${labelOf(url.href)}`,
                mostBytes: MAX_TILESET_BYTES,
                read,
                signal,
            }),
            openPoolAsync<TilesWorker>("tiles", owner, threads, JOBS_PER_THREAD),
        ]);
        return new TileTree(tileset, url, pool, signal);
    }

    public loadAsync(node: MeshNode, signal: AbortSignal): Promise<MeshPart> {
        const { mirror, origin } = this._tileset;
        // Queries and colliders wait for parts, so these go before the tiles that are only drawn.
        return this._readAsync(node as TileNode, signal, true, (bytes, signal) =>
            this.pool.runAsync((worker) => worker.decode(bytes, mirror, origin), { signal, priority: "exact" }),
        );
    }

    /** Decodes a tile and builds its chunk in one trip to a worker. */
    public buildAsync(
        node: MeshNode,
        makeRecipe: () => ChunkRecipe,
        signal: AbortSignal,
        isUrgent: boolean,
        goesFirst = false,
    ): Promise<MeshChunk> {
        const { mirror, origin } = this._tileset;
        return this._readAsync(node as TileNode, signal, isUrgent || goesFirst, (bytes, signal) =>
            this.pool.runAsync((worker) => worker.buildTile(bytes, mirror, origin, makeRecipe()), {
                signal,
                priority: isUrgent ? "edit" : "visible",
            }),
        );
    }

    private async _readAsync<Result>(
        node: TileNode,
        signal: AbortSignal,
        isUrgent: boolean,
        read: Reader<Result>,
    ): Promise<Result> {
        if (signal.aborted || this._lifetime.aborted) throw new TerrainError("The work was cancelled.");
        const cached = this._cache.get(node);
        if (cached) return read(this._remember(node, cached), signal);
        const underWay = this._requests.get(node);
        const { bytes, result } = await this._joinAsync(node, underWay ?? this._startRequest(node, isUrgent, read), signal);
        return underWay ? read(bytes, signal) : (result as Result);
    }

    /** A request lasts for as long as anyone waits for it. */
    private _joinAsync(node: TileNode, request: SharedRequest, signal: AbortSignal): SharedRequest["answer"] {
        return new Promise((resolve, reject) => {
            const leave = (): void => {
                reject(new TerrainError("The work was cancelled."));
                if (--request.callers > 0) return;
                request.controller.abort();
                if (this._requests.get(node) === request) this._requests.delete(node);
            };
            request.callers++;
            signal.addEventListener("abort", leave);
            request.answer.finally(() => signal.removeEventListener("abort", leave)).then(resolve, reject);
        });
    }

    private _startRequest(node: TileNode, isUrgent: boolean, read: Reader<unknown>): SharedRequest {
        const controller = new AbortController();
        const answer = this._fetchAsync(node, controller.signal, isUrgent, read).finally(() => {
            if (this._requests.get(node) === request) this._requests.delete(node);
        });
        const request = { answer, controller, callers: 0 };
        this._requests.set(node, request);
        return request;
    }

    private async _fetchAsync(
        node: TileNode,
        signal: AbortSignal,
        isUrgent: boolean,
        reader: Reader<unknown>,
    ): SharedRequest["answer"] {
        const read = async (bytes: Uint8Array): SharedRequest["answer"] => {
            const result = await reader(bytes, signal);
            if (bytes.length !== node.bytes) throw new TerrainError("it belongs to another bake than the tileset does");
            this._failedTiles.delete(node);
            if (!signal.aborted) this._remember(node, bytes);
            return { bytes, result };
        };
        const url = new URL(node.uri, this._url);
        url.search = [url.search, this._url.search].flatMap((query) => query.slice(1) || []).join("&");
        try {
            return await downloadAsync({
                url: url.href,
                label: `the tile ${labelOf(url.href)}`,
                mostBytes: TILE_LIMITS.bytes,
                read,
                signal,
                isUrgent,
                hasFailed: this._failedTiles.has(node),
            });
        } catch (error) {
            if (signal.aborted) throw error;
            this._failedTiles.add(node);
            throw this._faultOf(error as TerrainError);
        }
    }

    /** A failing server fails many tiles in many ways. All get the first error, which the terrain then reports once. */
    private _faultOf({ message, cause }: TerrainError): TransientError {
        const now = performance.now();
        if (now - this._failedAt > FAULT_GAP) this._fault = undefined;
        this._failedAt = now;
        this._fault ??= new TransientError(message, { cause });
        return this._fault;
    }

    private _remember(node: TileNode, bytes: Uint8Array): Uint8Array {
        if (!this._cache.delete(node)) this._cacheBytes += bytes.length;
        this._cache.set(node, bytes);
        for (const [oldest, { length }] of this._cache) {
            if (this._cacheBytes <= CACHE_BYTES) break;
            this._cache.delete(oldest);
            this._cacheBytes -= length;
        }
        return bytes;
    }
}
