import { SKY_BATCHES, type SkyScene } from "../core/mesh/hierarchy/skyViews.js";
import { copyInSlicesAsync } from "../core/yieldAsync.js";
import type { HierarchyWorker } from "./hierarchy.worker.js";
import { moved } from "./messages.js";
import type { WorkerPool } from "./workerPool.js";

/** Copies over several tasks. Jobs get copies, so that they can run again if their worker dies. */
function copyAsync<Values extends Float32Array | Uint32Array | Int8Array | Uint8Array>(values: Values): Promise<Values> {
    return copyInSlicesAsync(values, new (values.constructor as new (length: number) => Values)(values.length));
}

/** Works out `MeshVertices.sky` in the background. `onBatch` is called `SKY_BATCHES` times. */
export async function measureSkyAsync(
    pool: WorkerPool<HierarchyWorker>,
    { positions, normals, indices, ...size }: SkyScene,
    positionIds: Uint32Array,
    { signal, onBatch }: { signal?: AbortSignal; onBatch?(): void },
): Promise<Int8Array | undefined> {
    const options = { priority: "background", signal } as const;
    const copySceneAsync = async (): Promise<Omit<SkyScene, "positions">> => ({
        ...size,
        normals: await copyAsync(normals),
        indices: await copyAsync(indices),
    });
    const visibility = await Promise.all(
        Array.from({ length: SKY_BATCHES }, async (_, batch) => {
            const bits = await pool.runAsync(async (worker) => {
                const scene = { ...(await copySceneAsync()), positions: await copyAsync(positions) };
                signal?.throwIfAborted();
                return worker.viewSky(moved(scene), batch);
            }, options);
            onBatch?.();
            return bits;
        }),
    );
    return pool.runAsync(async (worker) => {
        const copies = [];
        for (const bits of visibility) copies.push(await copyAsync(bits));
        return worker.skyLight(moved(await copySceneAsync()), moved(await copyAsync(positionIds)), moved(copies));
    }, options);
}
