import { transfer } from "comlink";
import type { StackedLayers } from "../../../core/heightfield/layers/heightLayer.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import { WorkerPool } from "../../../workers/workerPool.js";
import { loadWorkerAsync } from "../../../workers/workerScripts.js";
import type { FeaturesWorker } from "../features.worker.js";
import type { LayerStack } from "../stack/layerStack.js";
import type { SolveJob, SolveResult, TileRequest, TileSupply } from "./solveJobs.js";

/** The worker keeps the source's tiles and its compiled code, so it outlives the pauses of a person at work. */
const IDLE_MS = 60_000;

/** What lies over the source in the ground that one job reads. */
export interface GroundView {
    readonly hasSculpting: boolean;
    layersInTile(key: number): StackedLayers;
}

/** Runs solvers in the features' worker, one at a time, and gives them the tiles that they ask for. */
export class SolverClient {
    private _pool: WorkerPool<FeaturesWorker> | undefined;
    private _sourceRevision = 0;

    public constructor(
        private readonly _context: TerrainContext,
        private readonly _stack: LayerStack,
    ) {}

    public forgetSource(): void {
        this._sourceRevision++;
    }

    public async solveAsync(job: SolveJob, view: GroundView): Promise<SolveResult> {
        const { ground, lifetime, origin } = this._context;
        if (!this._pool) {
            const start = await loadWorkerAsync("features", origin.options);
            this._pool = new WorkerPool({ start, signal: lifetime, size: 1, idleMs: IDLE_MS });
        }
        return this._pool.runAsync(
            async (worker) => {
                let step = await worker.start(job, { lattice: ground.heights!.lattice, sourceRevision: this._sourceRevision });
                while ("request" in step) step = await worker.supply(await this._supplyAsync(step.request, view));
                return step;
            },
            { priority: "edit" },
        );
    }

    private async _supplyAsync({ keys, sourceKeys }: TileRequest, view: GroundView): Promise<TileSupply> {
        const { ground, lifetime } = this._context;
        const sources = sourceKeys.length > 0 ? await this._stack.readSourceTilesAsync(sourceKeys, lifetime) : [];
        const tiles = keys.map((key) => ({
            sculpting: view.hasSculpting ? ground.heights!.edits.get(key) : undefined,
            layers: view.layersInTile(key),
        }));
        // The layers and the sculpting are in use here, so only the source's heights are moved.
        return transfer({ sources, tiles }, [...new Set(sources.map(({ buffer }) => buffer as ArrayBuffer))]);
    }
}
