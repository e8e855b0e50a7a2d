import type { Ground } from "../../../core/ground/ground.js";
import type { TerrainMarks } from "../../../core/scatter/terrainMarks.js";
import { withMarks } from "../../../core/scatter/withMarks.js";
import { TerrainError } from "../../../core/terrainError.js";
import { Retries, TransientError } from "../../../core/retries.js";
import type { StreamedTile, TileSet } from "./tileSet.js";
import type { Viewers } from "./viewers.js";

type AnyTileSet = TileSet<StreamedTile>;

/** Has the workers place the wanted tiles of all layers, nearest first. */
export class TileLoader {
    public sets: AnyTileSet[] = [];
    private readonly _loading = new Map<StreamedTile, AbortController>();
    /** A fault that recurs in every tile is reported once. */
    private readonly _failed = new WeakSet<AnyTileSet>();
    /** Tiles whose ground failed to download. They do not count as wanted until their retry, so that the terrain can settle. */
    private readonly _postponed = new Map<StreamedTile, AnyTileSet>();
    private readonly _retries = new Retries<StreamedTile>(
        (tile) => this._wantAgain(tile),
        (tile) => this._loading.has(tile),
    );

    public constructor(
        private readonly _ground: Ground,
        private readonly _soils: { readonly marks?: TerrainMarks },
        private readonly _viewers: Viewers,
        private readonly _onError: (error: TerrainError) => void,
    ) {}

    public get pending(): number {
        let count = 0;
        for (let index = 0; index < this.sets.length; index++) count += this.sets[index].wanted.size;
        return count;
    }

    public get isIdle(): boolean {
        return this._loading.size === 0;
    }

    /** Starts jobs on up to half of the workers, leaving the rest to the chunks. Each job that ends starts the next. */
    public dispatch(): void {
        while (this._loading.size < this._ground.chunks.concurrency / 2 && this.pending > 0) {
            let best: [AnyTileSet, StreamedTile] | undefined;
            let least = Infinity;
            for (const set of this.sets) {
                for (const tile of set.wanted) {
                    const { x, z, width } = tile.request.area;
                    const distance = this._viewers.distanceTo(x, z, width) / width;
                    if (!(distance < least) || this._loading.has(tile)) continue;
                    best = [set, tile];
                    least = distance;
                }
            }
            if (!best) return;
            void this._loadAsync(...best);
        }
    }

    /** Drops the results of the jobs under way. Their tiles are placed again if they are still wanted. */
    public cancel(isAffected: (tile: StreamedTile) => boolean = () => true): void {
        for (const [tile, job] of this._loading) if (isAffected(tile)) job.abort();
        for (const tile of this._postponed.keys())
            if (isAffected(tile) && this._retries.forget(tile)) this._postponed.delete(tile);
    }

    /** Retries a postponed tile, unless its set has dropped it in the meantime. */
    private _wantAgain(tile: StreamedTile): void {
        this._postponed.get(tile)!.invalidate((other) => other === tile);
        this._postponed.delete(tile);
    }

    private async _loadAsync(set: AnyTileSet, tile: StreamedTile): Promise<void> {
        const job = new AbortController();
        const isWanted = (): boolean => !job.signal.aborted && set.wanted.has(tile);
        this._loading.set(tile, job);
        try {
            const placed = await this._ground.placeAsync(withMarks(tile.request, this._soils.marks), job.signal);
            if (isWanted()) tile.fill(placed);
            this._retries.succeeded(tile);
        } catch (error) {
            if (isWanted() && error instanceof TransientError) {
                this._postponed.set(tile, set);
                this._retries.failed(tile);
                this._onError(error);
            } else if (isWanted() && !this._failed.has(set)) {
                this._failed.add(set);
                this._onError(TerrainError.From(error, "Objects could not be scattered"));
            }
        } finally {
            if (isWanted()) set.accept(tile);
            this._loading.delete(tile);
            this.dispatch();
        }
    }
}
