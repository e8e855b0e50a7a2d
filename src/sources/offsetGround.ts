// Opens a heightmap that has offsets.
import { checkGridSize } from "../core/formats/raster.js";
import type { Ground } from "../core/ground/ground.js";
import { createOffsetGround, type OffsetWorkers } from "../core/ground/offsetGround.js";
import type { PreparedGrid } from "../core/heightfield/prepareGrid.js";
import { blendIntoGround } from "../core/mesh/contact.js";
import type { OffsetGridData } from "../core/offsets/offsetGrid.js";
import type { OffsetMap, StoredOffsets } from "../core/offsets/offsetMap.js";
import { checkOptionNames } from "../core/optionNames.js";
import { checkPositive, describe } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import { loadImageFileAsync } from "../network/loadBytes.js";
import { moved } from "../workers/messages.js";
import type { OffsetsWorker } from "../workers/offsets.worker.js";
import type { SoilWorker } from "../workers/soil.worker.js";
import { openPoolAsync, type WorkerPool } from "../workers/workerPool.js";
import type { DescribeHeightmap } from "./heightmapSource.js";
import { offsetOptionNames } from "./sourceOptionNames.js";
import type { SourceContext } from "./terrainSource.js";

const MAX_SIDE = 8193;
const FORMS = "offsets must be true, { url, range } or { values, columns, rows }";

/** The heights and the offsets are moved to a worker and back, so the caller's arrays are emptied. */
export async function openOffsetGroundAsync(
    { lattice, samples }: PreparedGrid,
    map: OffsetMap,
    describeHeightmap: DescribeHeightmap,
    context: SourceContext,
): Promise<Ground> {
    if (samples.heights.length > MAX_SIDE ** 2) {
        throw new TerrainError(
            `With offsets, a heightmap can have at most ${MAX_SIDE} × ${MAX_SIDE} samples; got ${lattice.lastColumn + 1} × ${lattice.lastRow + 1}.`,
        );
    }
    const pool = await openPoolAsync<OffsetsWorker>("offsets", context);
    const offsets = await readOffsetsAsync(map, pool, context);
    context.onProgress(0.8, "Applying offsets");
    if (context.isFirstReader && offsets) {
        const heights = samples.heights;
        context.describe(() => describeHeightmap(() => heights.slice(), map));
        const mesh = await pool.runAsync((worker) => worker.makeWholeMesh(heights, lattice, offsets, !context.isRightHanded));
        pool.dispose();
        const { openRawMeshGroundAsync } = await import("./rawMeshGround.js");
        return openRawMeshGroundAsync([mesh], {}, context);
    }
    const { grid, source, measures } = await prepareAsync(pool, {
        lattice,
        samples,
        offsets,
        isTopDown: !context.isRightHanded,
        subdivision: 1,
    });
    describeForSaves(source, map === true || "url" in map ? map : undefined, describeHeightmap, context);
    return createOffsetGround(grid, measures, workersOf(pool, context));
}

function prepareAsync(pool: WorkerPool<OffsetsWorker>, grid: OffsetGridData): Promise<ReturnType<OffsetsWorker["prepare"]>> {
    return pool.runAsync((worker) => worker.prepare(moved(grid)), { attempts: 1 });
}

/** A map that was given as values is not kept, so it is written again from the stored offsets. */
function describeForSaves(
    { samples, offsets }: OffsetGridData,
    map: OffsetMap | undefined,
    describeHeightmap: DescribeHeightmap,
    context: SourceContext,
): void {
    context.describe(() => describeHeightmap(() => samples.heights.slice(), map ?? mapOf(offsets!), offsets?.channels === 2));
}

function mapOf({ values, channels, unit, columns, rows }: StoredOffsets): OffsetMap {
    if (channels === 3) return { values: values.slice(), columns, rows };
    const metres = new Float32Array(3 * columns * rows);
    for (let point = 0; point < columns * rows; point++) {
        metres[3 * point] = unit * values[2 * point];
        metres[3 * point + 2] = unit * values[2 * point + 1];
    }
    return { values: metres, columns, rows };
}

async function readOffsetsAsync(
    map: OffsetMap,
    pool: WorkerPool<OffsetsWorker>,
    context: SourceContext,
): Promise<StoredOffsets | undefined> {
    if (map === true) return undefined;
    if (typeof map !== "object" || map === null) throw new TerrainError(`${FORMS}; got ${describe(map)}.`);
    checkOptionNames("offsets", map, offsetOptionNames(map));
    const { url, range, values, columns, rows } = map as {
        url?: string;
        range: number;
        values?: ArrayLike<number>;
        columns: number;
        rows: number;
    };
    if (typeof url === "string") {
        checkPositive("offsets.range", range);
        const file = await loadImageFileAsync(url, "the offset map", context.signal);
        const decoders = await openPoolAsync<SoilWorker>("soil", context, 1);
        const image = await decoders.runAsync((worker) => worker.decode(file)).finally(() => decoders.dispose());
        return pool.runAsync((worker) => worker.readImage(moved(image.data), image.columns, image.rows, range), { attempts: 1 });
    }
    if (!values) throw new TerrainError(`${FORMS}.`);
    checkGridSize(columns, rows);
    if (values.length !== 3 * columns * rows)
        throw new TerrainError(`offsets.values must hold 3 × ${columns} × ${rows} numbers; got ${values.length}.`);
    // The source has copied a typed array already.
    return { values: values instanceof Float32Array ? values : new Float32Array(values), channels: 3, unit: 1, columns, rows };
}

function workersOf(pool: WorkerPool<OffsetsWorker>, { groundBelow }: SourceContext): OffsetWorkers {
    const priorityOf = (isUrgent: boolean): "edit" | "visible" => (isUrgent ? "edit" : "visible");
    return {
        concurrency: pool.capacity,
        buildPartAsync: (makeJob, signal, isUrgent) =>
            pool.runAsync((worker) => worker.buildPart(moved(makeJob())), { signal, priority: priorityOf(isUrgent) }),
        buildChunkAsync(part, makeRecipe, signal, isUrgent) {
            if (groundBelow) blendIntoGround(part, groundBelow);
            return pool.runAsync((worker) => worker.buildChunk(part, makeRecipe()), { signal, priority: priorityOf(isUrgent) });
        },
        applyBrushAsync: (patch, brush, signal) =>
            pool.runAsync((worker) => worker.applyBrush(patch, brush), { signal, priority: "edit" }),
        dispose: () => pool.dispose(),
    };
}
