import { asWords } from "../core/mesh/gather.js";
import type { BuildNode } from "../core/mesh/hierarchy/buildNode.js";
import { diagonalOf } from "../core/mesh/hierarchy/patch.js";
import type { MeshChunks } from "../core/mesh/meshChunks.js";
import type { SculptedMesh } from "../core/meshSculpting/sculptedMesh.js";
import { TerrainError } from "../core/terrainError.js";
import { yieldAsync } from "../core/yieldAsync.js";
import type { HierarchyWorker } from "./hierarchy.worker.js";
import { measureSkyAsync } from "./measureSky.js";
import type { MeshHierarchy } from "./meshHierarchy.js";
import { moved } from "./messages.js";
import { openPoolAsync, type PoolOwner, type WorkerPool } from "./workerPool.js";

/** Milliseconds without an edit after which the brush counts as paused. */
const PAUSE = 300;
/** The sky is measured with the source's texels, until the mesh has grown to this many times its size. */
const MOST_GROWTH = 1.5;
const LEAVES_PER_TASK = 16;

export interface RefresherOwner extends PoolOwner {
    onError(error: TerrainError): void;
}

/** Does the slow part of sculpting once the brush pauses: it simplifies the changed parents, and measures the sky again. */
export class MeshRefresher {
    private _timer: ReturnType<typeof setTimeout> | undefined;
    private _work = new AbortController();

    public constructor(
        private readonly _mesh: SculptedMesh,
        private readonly _hierarchy: MeshHierarchy,
        private readonly _chunks: MeshChunks,
        private readonly _owner: RefresherOwner,
    ) {
        _owner.signal.addEventListener("abort", () => this._stop());
    }

    /** Call after each change. Work that is under way is for the old shape, so it is dropped. */
    public restart(): void {
        this._stop();
        this._work = new AbortController();
        const { signal } = this._work;
        this._chunks.isRefreshing = true;
        this._timer = setTimeout(() => void this._refreshAsync(signal), PAUSE);
    }

    private _stop(): void {
        clearTimeout(this._timer);
        this._work.abort();
    }

    private async _refreshAsync(signal: AbortSignal): Promise<void> {
        let pool: WorkerPool<HierarchyWorker> | undefined;
        try {
            // If the source's levels could not be built, that has been reported already.
            await this._hierarchy.whenComplete.catch(() => {});
            if (!this._hierarchy.isComplete) return;
            // One worker leaves the other cores free for the next stroke.
            pool = await openPoolAsync<HierarchyWorker>("hierarchy", { workersUrl: this._owner.workersUrl, signal }, 1, 1);
            await this._simplifyAsync(this._mesh.root, pool, signal);
            await this._lightAsync(pool, signal);
        } catch (error) {
            if (!signal.aborted) this._owner.onError(TerrainError.From(error, "The sculpted mesh's levels could not be built"));
        } finally {
            pool?.dispose();
            if (!signal.aborted) this._chunks.isRefreshing = false;
        }
    }

    private async _simplifyAsync(node: BuildNode, pool: WorkerPool<HierarchyWorker>, signal: AbortSignal): Promise<void> {
        if (!node.sculpted?.isStale) return;
        for (const child of node.children) await this._simplifyAsync(child, pool, signal);
        const { store, source, hasTiles } = this._mesh;
        const mesh = { vertices: store.arrays, spans: store.arrays.spans!, leaves: source.leaves };
        const { error, ...patch } = await pool.runAsync(
            (worker) => worker.buildParent(moved(node.jobFor(mesh, hasTiles, true))),
            {
                priority: "background",
                signal,
            },
        );
        signal.throwIfAborted();
        node.sculpted = { patch, error, drift: 0, isStale: false };
        this._rebuild([node]);
    }

    private async _lightAsync(pool: WorkerPool<HierarchyWorker>, signal: AbortSignal): Promise<void> {
        const { store, source, root } = this._mesh;
        if (!source.vertices.sky) return;
        const sky = root.sculpted ? await this._measureSkyAsync(pool, signal) : source.vertices.sky;
        signal.throwIfAborted();
        if (!sky) return;
        this._mesh.adoptSky();
        const before = asWords(store.arrays.sky!);
        const after = asWords(sky);
        const changed = new Set<BuildNode>();
        for (const leaf of this._mesh.leaves) {
            const isChanged = this._mesh.patchOf(leaf).ids.some((id) => before[id] !== after[id]);
            if (isChanged) for (const node of this._mesh.pathTo(leaf)) changed.add(node);
        }
        before.set(after);
        this._rebuild([...changed]);
    }

    private async _measureSkyAsync(pool: WorkerPool<HierarchyWorker>, signal: AbortSignal): Promise<Int8Array | undefined> {
        const { store, root } = this._mesh;
        const patches = this._mesh.leaves.map((leaf) => this._mesh.patchOf(leaf));
        const indices = new Uint32Array(patches.reduce((sum, patch) => sum + patch.indices.length, 0));
        let end = 0;
        for (const [index, patch] of patches.entries()) {
            for (let at = 0; at < patch.indices.length; at++) indices[end++] = patch.ids[patch.indices[at]];
            if (index % LEAVES_PER_TASK === 0) await yieldAsync();
        }
        signal.throwIfAborted();
        // With the same texels as before, ground that the edit does not shade keeps its very values, and its chunks.
        const { side, diagonal } = this._hierarchy.skySize;
        const growth = diagonalOf(root.bounds) / diagonal;
        const { positions, normals, positionIds } = store.arrays;
        const scene = {
            positions: positions.subarray(0, 3 * store.count),
            normals: normals.subarray(0, 4 * store.count),
            indices,
            diagonal: diagonal * growth,
            side: side * Math.min(growth, MOST_GROWTH),
        };
        return measureSkyAsync(pool, scene, positionIds.subarray(0, store.count), { signal });
    }

    private _rebuild(nodes: BuildNode[]): void {
        this._chunks.rebuildLater((node) => nodes.includes((node.original ?? node) as BuildNode));
    }
}
