import type { ChunkJob } from "../core/heightfield/buildChunk.js";
import type { ChunkBuilder } from "../core/heightfield/heightfieldChunks.js";
import type { EditableField } from "../core/heightfield/heightField.js";
import type { Overlay } from "../core/heightfield/stack/overlay.js";
import type { TouchUp, TouchUpJob } from "../core/heightfield/touchUp.js";
import type { PlacementJob, Placer } from "../core/heightfield/placementJobs.js";
import type { ChunkData } from "../core/tree/chunkData.js";
import { moved } from "./messages.js";
import type { Priority } from "./scheduler.js";
import { openPoolAsync, type PoolOwner, type WorkerPool } from "./workerPool.js";

/** What the worker of every heightfield source can do. */
export interface HeightfieldWorker {
    buildChunk(job: ChunkJob, isForEdit?: boolean): ChunkData;
    touchUp(job: TouchUpJob): TouchUp;
}

export interface PlacementWorker {
    placeObjects(job: PlacementJob): Float32Array;
}

export function placerOn(pool: WorkerPool<PlacementWorker>, priority?: Priority): Placer {
    return {
        placeAsync: (makeJob, signal) => pool.runAsync((worker) => worker.placeObjects(moved(makeJob())), { signal, priority }),
    };
}

/** For jobs that carry their samples. Their worker is loaded when the first object is placed, and `owner.signal` ends it. */
export function placerForSamples({ signal: lifetime, workersUrl }: PoolOwner): Placer {
    let opening: Promise<WorkerPool<PlacementWorker>> | undefined;
    return {
        async placeAsync(makeJob, signal) {
            opening ??= openPoolAsync("scatter", { signal: lifetime, workersUrl });
            const pool = await opening.catch((error: unknown) => {
                opening = undefined;
                throw error;
            });
            return placerOn(pool, "background").placeAsync(makeJob, signal);
        },
    };
}

/** Give the `field` if its jobs carry layers. */
export function chunkBuilderOn(pool: WorkerPool<HeightfieldWorker>, placer: Placer, field?: EditableField): ChunkBuilder {
    const forWorker = <Job extends Overlay>(worker: object, job: Job): Job => {
        field?.layers?.slimFor(worker, job);
        return moved(job);
    };
    return {
        ...placer,
        concurrency: pool.capacity,
        buildAsync: (makeJobAsync, signal, isUrgent) =>
            pool.runAsync(async (worker) => worker.buildChunk(forWorker(worker, await makeJobAsync()), isUrgent), {
                signal,
                priority: isUrgent ? "edit" : "visible",
            }),
        touchUpAsync: (makeJob, signal) =>
            pool.runAsync((worker) => worker.touchUp(forWorker(worker, makeJob())), { signal, priority: "edit" }),
        dispose: () => pool.dispose(),
    };
}
