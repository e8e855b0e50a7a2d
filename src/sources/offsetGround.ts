import { checkGridSize } from "../core/formats/raster.js";
import type { Ground } from "../core/ground/ground.js";
import type { PreparedGrid } from "../core/heightfield/prepareGrid.js";
import type { RawMesh } from "../core/mesh/meshData.js";
import type { OffsetMap, OffsetPlanes } from "../core/mesh/offsetGrid.js";
import { checkOptionNames } from "../core/optionNames.js";
import { checkPositive } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import type { MeshWorker } from "../workers/mesh.worker.js";
import { moved } from "../workers/messages.js";
import type { SoilWorker } from "../workers/soil.worker.js";
import { openPoolAsync, runOnceAsync } from "../workers/workerPool.js";
import { loadImageFileAsync } from "../network/loadBytes.js";
import { openRawMeshGroundAsync } from "./rawMeshGround.js";
import { offsetOptionNames } from "./sourceOptionNames.js";
import type { SourceContext } from "./terrainSource.js";

/** A larger map makes more triangles than a page should hold at once. */
const MAX_SAMPLES = 2049 ** 2;

export async function openOffsetGroundAsync(
    { lattice, samples }: PreparedGrid,
    map: OffsetMap,
    context: SourceContext,
): Promise<Ground> {
    const { isRightHanded } = context;
    if (samples.heights.length > MAX_SAMPLES) {
        throw new TerrainError(
            `With offsets, a heightmap can have at most 2049 × 2049 samples; got ${lattice.lastColumn + 1} × ${lattice.lastRow + 1}.`,
        );
    }
    const offsets = await readOffsetsAsync(map, context);
    const mesh = await runOnceAsync<MeshWorker, RawMesh>("mesh", context, (worker) =>
        worker.offsetGrid(moved(samples.heights), lattice, moved(offsets), !isRightHanded),
    );
    return openRawMeshGroundAsync([mesh], {}, context);
}

async function readOffsetsAsync(map: OffsetMap, context: SourceContext): Promise<OffsetPlanes> {
    checkOptionNames("offsets", map, offsetOptionNames(map));
    const planesOf = (columns: number, rows: number, valueAt: (point: number, axis: number) => number): OffsetPlanes => ({
        planes: [0, 1, 2].map((axis) => new Float32Array(columns * rows).map((_, point) => valueAt(point, axis))),
        columns,
        rows,
    });
    const { url, range, values, columns, rows } = Object(map) as {
        url?: string;
        range: number;
        values?: ArrayLike<number>;
        columns: number;
        rows: number;
    };
    if (typeof url === "string") {
        checkPositive("offsets.range", range);
        const file = await loadImageFileAsync(url, "the offset map", context.signal);
        const pool = await openPoolAsync<SoilWorker>("soil", context, 1);
        const image = await pool.runAsync((worker) => worker.decode(file)).finally(() => pool.dispose());
        return planesOf(image.columns, image.rows, (point, axis) => ((image.data[4 * point + axis] - 128) / 127) * range);
    }
    if (!values) throw new TerrainError("offsets must be { url, range } or { values, columns, rows }.");
    checkGridSize(columns, rows);
    if (values.length !== 3 * columns * rows)
        throw new TerrainError(`offsets.values must hold 3 × ${columns} × ${rows} numbers; got ${values.length}.`);
    const offsets = planesOf(columns, rows, (point, axis) => values[3 * point + axis]);
    if (!offsets.planes.every((plane) => plane.every(Number.isFinite)))
        throw new TerrainError("offsets.values must all be finite.");
    return offsets;
}
