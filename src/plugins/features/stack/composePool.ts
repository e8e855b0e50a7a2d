import { transfer } from "comlink";
import type { Lattice } from "../../../core/heightfield/lattice.js";
import { withoutKeptImages } from "../../../core/heightfield/stack/keptImages.js";
import { WorkerPool, type PoolOwner } from "../../../workers/workerPool.js";
import { loadWorkerAsync } from "../../../workers/workerScripts.js";
import type { ComposeWorker } from "./compose.worker.js";
import { countSamples, type TileJob } from "./composeTiles.js";
import type { ComposedTile, KeptTiles } from "./keptTiles.js";
import { splitTiles } from "./tileComposer.js";

/** Copying this many samples for a job, or comparing them after it, takes the main thread well under a millisecond. */
const SAMPLES_PER_JOB = 1 << 14;
/** A new thread would make the first step of a drag late, so one outlives the pauses of a person at work. */
const IDLE_MS = 60_000;

/** The workers that compose tiles. They are loaded on first use. */
export class ComposePool {
    private _opening: Promise<WorkerPool<ComposeWorker>> | undefined;

    public constructor(
        private readonly _lattice: Lattice,
        private readonly _owner: PoolOwner,
    ) {}

    /** A failure is reported to the job that next needs the workers. */
    public warmUp(): void {
        this._openAsync().catch(() => {});
    }

    /** Calls `receive` for each tile, a few at a time. */
    public async composeAsync(
        jobs: Map<unknown, TileJob>,
        kept: KeptTiles,
        receive: (tile: unknown, composed: ComposedTile) => void,
    ): Promise<void> {
        if (jobs.size === 0) return;
        const pool = await this._openAsync();
        const runs = batchesOf(jobs).map(async ({ tiles, sampleCount }) => {
            const tileJobs = tiles.map((tile) => jobs.get(tile)!);
            const composed = await pool.runAsync(
                (worker) => {
                    const source = joinSources(tiles, sampleCount, kept);
                    const slim = tileJobs.map((job) => ({ ...job, layers: job.layers && withoutKeptImages(job.layers, worker) }));
                    return worker.composeTiles(this._lattice, slim, transfer(source, [source.buffer]));
                },
                // Edits would all go to one worker. The pool has no other jobs, so these do not wait either.
                { priority: "exact" },
            );
            splitTiles(composed, tileJobs).forEach((result, index) => receive(tiles[index], result));
        });
        await Promise.all(runs);
    }

    private _openAsync(): Promise<WorkerPool<ComposeWorker>> {
        this._opening ??= loadWorkerAsync("compose", this._owner).then(
            (start) => new WorkerPool({ start, signal: this._owner.signal, idleMs: IDLE_MS }),
            (error: unknown) => {
                this._opening = undefined;
                throw error;
            },
        );
        return this._opening;
    }
}

interface Batch {
    tiles: unknown[];
    sampleCount: number;
}

function batchesOf(jobs: Map<unknown, TileJob>): Batch[] {
    const batches: Batch[] = [];
    for (const [tile, { range }] of jobs) {
        if (batches.length === 0 || batches.at(-1)!.sampleCount >= SAMPLES_PER_JOB) batches.push({ tiles: [], sampleCount: 0 });
        const batch = batches.at(-1)!;
        batch.tiles.push(tile);
        batch.sampleCount += countSamples(range);
    }
    return batches;
}

function joinSources(tiles: readonly unknown[], sampleCount: number, kept: KeptTiles): Float32Array {
    const joined = new Float32Array(sampleCount);
    let start = 0;
    for (const tile of tiles) {
        const source = kept.readSource(tile);
        joined.set(source, start);
        start += source.length;
    }
    return joined;
}
