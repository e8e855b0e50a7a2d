import type { Ground } from "../../core/ground/ground.js";
import { createWideGround } from "../../core/ground/wideGround.js";
import { GeneratedField, type HeightSupplier } from "../../core/heightfield/generatedField.js";
import { centredLattice, endlessLattice, type Lattice } from "../../core/heightfield/lattice.js";
import { checkOptionNames } from "../../core/optionNames.js";
import { checkPositive, describe } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import { chunkBuilderOn, placerForSamples } from "../../workers/chunkBuilder.js";
import type { ComposingWorker } from "../../workers/composingJobs.js";
import { openPoolAsync } from "../../workers/workerPool.js";
import type { AsyncHeightOptions } from "../asyncHeightSource.js";
import type { SourceContext } from "../terrainSource.js";
import { countCells, resolveViewDistance } from "../worldSize.js";
import { fetchingBuilder } from "./fetchingBuilder.js";
import { HeightCache } from "./heightCache.js";
import { HeightReader } from "./heightReader.js";

/** Fetched ground is generated ground whose samples are read before each job, and not made inside the worker. */
export async function openAsyncHeightsAsync(options: AsyncHeightOptions, context: SourceContext): Promise<Ground> {
    checkOptionNames("AsyncHeightSource", options, ["width", "depth", "cellSize", "viewDistance", "readAsync"]);
    const { width, depth = width, cellSize = 1, readAsync } = options;
    if (typeof readAsync !== "function") throw new TerrainError(`readAsync must be a function; got ${describe(readAsync)}.`);
    const lattice = latticeOf(width, depth, cellSize);
    const viewDistance = resolveViewDistance(options.viewDistance, Math.max(lattice.lastColumn, lattice.lastRow), cellSize);
    context.describe(() => ({ kind: "async", options: { width, depth, cellSize, viewDistance } }));

    const pool = await openPoolAsync<ComposingWorker>("fetched", context);
    const reader = new HeightReader(readAsync);
    context.onCreated(() => reader.stopRetrying());
    const cache = new HeightCache(lattice, reader, context.signal);
    const supplier: HeightSupplier = {
        readAsync: (area, signal) => cache.readAsync(area, signal),
        async composeAsync(job, signal) {
            const samples = { heights: await cache.readAsync(job.window, signal) };
            return pool.runAsync((worker) => worker.compose({ ...job, samples }), { signal, priority: "exact" });
        },
    };
    const field = new GeneratedField(lattice, supplier, context.onError);
    const builder = fetchingBuilder(chunkBuilderOn(pool, placerForSamples(context), field), cache);
    return createWideGround(field, builder, viewDistance);
}

/** A window has one step for both axes, so cells must be square. */
function latticeOf(width: number, depth: number, cellSize: number): Lattice {
    checkPositive("width", width, true);
    checkPositive("depth", depth, true);
    checkPositive("cellSize", cellSize);
    if ((width === Infinity) !== (depth === Infinity))
        throw new TerrainError("width and depth must both be finite, or both be Infinity.");
    if (width === Infinity) return endlessLattice(cellSize);
    const columns = countCells(width, cellSize);
    const cell = width / columns;
    const rows = countCells(depth, cell);
    return { ...centredLattice(columns + 1, rows + 1, width, width * (rows / columns)), cellZ: cell };
}
