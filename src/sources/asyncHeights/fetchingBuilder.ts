import { withEdits, type HeightEdits } from "../../core/heightfield/heightEdits.js";
import type { ChunkBuilder } from "../../core/heightfield/heightfieldChunks.js";
import type { Samples, SampleWindow } from "../../core/heightfield/lattice.js";
import { windowRound } from "../../core/heightfield/placementJobs.js";
import type { HeightCache } from "./heightCache.js";
import { READS_AT_ONCE } from "./heightReader.js";

/**
 * Reads each job's heights before the job is queued, so that no worker waits for a server. A job is made twice: first to learn its
 * window, and again when a worker is free, so that it has the latest edits.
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
            const heights = await cache.readAsync(windowRound(part, lattice, cellsPerTexel), signal);
            return builder.placeAsync(() => {
                const { edits, ...job } = makeJob();
                return { ...job, copy: withSamples({ window: windowRound(part, lattice, cellsPerTexel), edits }, heights) };
            }, signal);
        },
        dispose: () => builder.dispose(),
    };
}

/** The heights are copied, since they move to the worker, and a job runs again if that dies. */
function withSamples<Job extends { window: SampleWindow; edits?: HeightEdits }>(
    job: Job,
    heights: Float32Array,
): Job & { samples: Samples } {
    return { ...job, edits: undefined, samples: { heights: withEdits(heights.slice(), job.window, job.edits) } };
}
