import type { ChunkJob } from "../core/heightfield/buildChunk.js";
import type { ChunkBuilder } from "../core/heightfield/heightfieldGround.js";
import type { ChunkData } from "../core/tree/chunkData.js";
import { moved } from "./messages.js";
import type { WorkerPool } from "./workerPool.js";

export function chunkBuilderOn(pool: WorkerPool<{ buildChunk(job: ChunkJob): ChunkData }>): ChunkBuilder {
    return {
        concurrency: pool.capacity,
        buildAsync: (makeJobAsync, signal) =>
            pool.runAsync(async (worker) => worker.buildChunk(moved(await makeJobAsync())), signal),
        dispose: () => pool.dispose(),
    };
}
