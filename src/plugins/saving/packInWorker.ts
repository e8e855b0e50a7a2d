import type { LazyArray } from "./format/lazyArray.js";
import type { NumberArray, PackedArray } from "./format/packedArrays.js";
import type { PackingWorker } from "./packing.worker.js";
import { openPoolAsync, type WorkerPool } from "../../workers/workerPool.js";

/**
 * Packs arrays in a worker, which starts only if one needs it. It outlives the terrain, since a game may save as it leaves a
 * level.
 */
export async function packInWorkerAsync(arrays: LazyArray[], workersUrl: string | URL | undefined): Promise<void> {
    const work = new AbortController();
    let opening: Promise<WorkerPool<PackingWorker>> | undefined;
    const packAsync = async (values: NumberArray): Promise<PackedArray> => {
        opening ??= openPoolAsync<PackingWorker>("packing", { signal: work.signal, workersUrl }, 1);
        return (await opening).runAsync((worker) => worker.packArray(values));
    };
    try {
        await Promise.all(arrays.map((array) => array.prepareAsync(packAsync)));
    } finally {
        work.abort();
    }
}
