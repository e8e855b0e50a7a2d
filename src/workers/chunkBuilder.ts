import type { ChunkJob } from "../core/heightfield/buildChunk.js";
import type { ChunkBuilder } from "../core/heightfield/heightfieldChunks.js";
import type { TouchUp, TouchUpJob } from "../core/heightfield/touchUp.js";
import type { PlacementJob } from "../core/scatter/heightfieldJobs.js";
import type { ChunkData } from "../core/tree/chunkData.js";
import { moved } from "./messages.js";
import type { WorkerPool } from "./workerPool.js";

/** What the worker of every heightfield source can do. */
export interface HeightfieldWorker {
    buildChunk(job: ChunkJob): ChunkData;
    touchUp(job: TouchUpJob): TouchUp;
    placeObjects(job: PlacementJob): Float32Array;
}

export function chunkBuilderOn(pool: WorkerPool<HeightfieldWorker>): ChunkBuilder {
    return {
        concurrency: pool.capacity,
        buildAsync: (makeJobAsync, signal, isUrgent) =>
            pool.runAsync(async (worker) => worker.buildChunk(moved(await makeJobAsync())), {
                signal,
                priority: isUrgent ? "edit" : "visible",
            }),
        touchUpAsync: (makeJob, signal) =>
            pool.runAsync((worker) => worker.touchUp(moved(makeJob())), { signal, priority: "edit" }),
        placeAsync: (makeJob, signal) => pool.runAsync((worker) => worker.placeObjects(moved(makeJob())), { signal }),
        dispose: () => pool.dispose(),
    };
}
