import type { ChunkBuilder } from "../../core/heightfield/heightfieldChunks.js";
import type { Samples, SampleWindow } from "../../core/heightfield/lattice.js";
import { windowRound } from "../../core/heightfield/placementJobs.js";
import type { HeightCache } from "./heightCache.js";
import { READS_AT_ONCE } from "./heightReader.js";

/**
 * Reads each job's heights before the job is queued, so that no worker waits for a server. A job is made twice: first to learn its
 * window, and again when a worker is free, so that it has the latest edits and layers.
 */
export function fetchingBuilder(builder: ChunkBuilder, cache: HeightCache): ChunkBuilder {
    return {
        concurrency: builder.concurrency + READS_AT_ONCE,
        async buildAsync(makeJobAsync, signal, isUrgent) {
            const heights = await cache.readAsync((await makeJobAsync()).window, signal);
            return builder.buildAsync(async () => withSamples(await makeJobAsync(), heights), signal, isUrgent);
        },
        async touchUpAsync(makeJob, signal) {
            const heights = await cache.readAsync(makeJob().window, signal);
            return builder.touchUpAsync(() => withSamples(makeJob(), heights), signal);
        },
        async placeAsync(makeJob, signal) {
            const { part, lattice, cellsPerTexel } = makeJob();
            const makeWindow = (): SampleWindow => windowRound(part, lattice, cellsPerTexel);
            const heights = await cache.readAsync(makeWindow(), signal);
            return builder.placeAsync(() => ({ ...makeJob(), copy: withSamples({ window: makeWindow() }, heights) }), signal);
        },
        dispose: () => builder.dispose(),
    };
}

/** The heights are copied, since they move to the worker, and a job runs again if that dies. */
function withSamples<Job extends object>(job: Job, heights: Float32Array): Job & { samples: Samples } {
    return { ...job, samples: { heights: heights.slice() } };
}
