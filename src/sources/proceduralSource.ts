import { copyData } from "../core/copyData.js";
import { validateErosionOptions, type ErosionOptions } from "../core/generation/erosion.js";
import { LANDSCAPE_DEFAULTS, type LandscapeParams } from "../core/generation/landscapeParams.js";
import { LANDSCAPE_VERSION } from "../core/generation/versions.js";
import type { Ground } from "../core/ground/ground.js";
import type { HeightSupplier } from "../core/heightfield/generatedField.js";
import { GridField } from "../core/heightfield/gridField.js";
import { createWideGround } from "../core/ground/wideGround.js";
import { centredLattice, endlessLattice, windowOver, type Lattice } from "../core/heightfield/lattice.js";
import type { PreparedGrid } from "../core/heightfield/prepareGrid.js";
import { checkOptionNames } from "../core/optionNames.js";
import { checkPositive, describe } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import { chunkBuilderOn, placerOn } from "../workers/chunkBuilder.js";
import { moved } from "../workers/messages.js";
import type { Priority } from "../workers/scheduler.js";
import type { GeneratorWorker, HeightFunction } from "../workers/serveGenerator.js";
import { WorkerPool } from "../workers/workerPool.js";
import { controlGenerator, copyParams } from "./generatorControl.js";
import { TerrainSource, type SourceContext } from "./terrainSource.js";
import { absoluteUrl, hasCode, threadStarterAsync } from "./userThreads.js";
import { countCells, resolveViewDistance } from "./worldSize.js";

const ONE_SAMPLE = { stride: 1, columns: Float64Array.of(0), rows: Float64Array.of(0) };

export interface ProceduralOptions<Params> {
    /** The same seed gives the same world on every machine. Default 1. */
    seed?: number;
    /** Side of the square world in metres, or `Infinity` for an endless one. Default 3162, which is 10 km². */
    width?: number;
    /**
     * Metres between exact samples. Default 1 for your own function, 2 for the built-in landscape, and a 1024th of the width with
     * erosion.
     */
    cellSize?: number;
    /** Metres from a camera to which ground is loaded. Default: all of a finite world, and 16 km of an endless one. */
    viewDistance?: number;
    /** Replaces the built-in landscape. It is copied into workers as text, so it can use only its arguments and the globals. */
    height?: HeightFunction<Params>;
    /** In place of `height`: the URL of a module that exports it. The workers import it, and it may import others. */
    heightModule?: string | URL;
    /**
     * In place of `height`: starts a worker of your own, whose file calls `ServeHeights` from "babylon-terrain-system/worker".
     */
    createWorker?: () => Worker;
    /** Data for the height function, or the character of the built-in landscape. */
    params?: Params;
    /** The version of the built-in landscape, 1 or 2. A version's heights never change. Default: the newest, 2. */
    landscapeVersion?: number;
    /** Erodes a finite world before it is shown. It is then held in memory whole, and is exact everywhere. */
    erosion?: ErosionOptions | boolean;
}

const OPTION_NAMES = [
    "seed",
    "width",
    "cellSize",
    "viewDistance",
    "height",
    "heightModule",
    "createWorker",
    "params",
    "landscapeVersion",
    "erosion",
];
const DEFAULT_WIDTH = 3162;
const LANDSCAPE_CELL = 2;
const DEFAULT_ERODED_CELLS = 1024;
const MAX_ERODED_CELLS = 4096;
const ROWS_PER_JOB = 64;

/** Generated ground: coarse far away, and exact round each camera and focus. */
export class ProceduralSource<Params = LandscapeParams> extends TerrainSource {
    /**
     * @param options The size, seed and generator of the world. Default: the built-in island.
     */
    public constructor(public readonly options: ProceduralOptions<Params> = {}) {
        super();
    }

    /** @internal */
    public override async _openAsync(context: SourceContext): Promise<Ground> {
        const { signal, onProgress, onError } = context;
        checkOptionNames("ProceduralSource", this.options, OPTION_NAMES);
        const {
            seed = 1,
            width = DEFAULT_WIDTH,
            height,
            heightModule,
            createWorker,
            landscapeVersion = LANDSCAPE_VERSION,
        } = this.options;
        const erosion = copyData(this.options.erosion ?? false);
        const params = copyParams(this.options.params ?? {});
        const code = { code: height, module: heightModule, createWorker };
        const isBuiltIn = !hasCode(code);
        const { cellSize = erosion ? width / DEFAULT_ERODED_CELLS : isBuiltIn ? LANDSCAPE_CELL : 1 } = this.options;
        if (!Number.isFinite(seed)) throw new TerrainError(`seed must be a number; got ${describe(seed)}.`);
        checkPositive("width", width, true);
        if (erosion && width === Infinity)
            throw new TerrainError("Erosion needs the whole world at once, so it needs a finite width.");
        const eroding = typeof erosion === "boolean" ? {} : erosion;
        if (erosion) validateErosionOptions({ ...eroding, seed: eroding.seed ?? seed });
        checkPositive("cellSize", cellSize);
        const cells = countCells(width, cellSize);
        if (erosion && cells > MAX_ERODED_CELLS) {
            throw new TerrainError(
                `Erosion takes at most ${MAX_ERODED_CELLS} cells a side, and this world has ${cells}: raise cellSize.`,
            );
        }
        const viewDistance = resolveViewDistance(this.options.viewDistance, cells, cellSize);

        const setup = { seed, width, params, landscapeVersion, heightModule: heightModule && absoluteUrl(heightModule) };
        context.describe(() => {
            const options = { seed: setup.seed, width, cellSize, viewDistance, params: setup.params, erosion };
            return { kind: "procedural", options, hasCode: !isBuiltIn, generator: landscapeVersion };
        });
        const [start, { GeneratedField }] = await Promise.all([
            threadStarterAsync("height", code, "procedural", context),
            import("../core/heightfield/generatedField.js"),
        ]);
        const pool = new WorkerPool<GeneratorWorker>({
            start,
            setUp: (worker) => worker.setUp(setup),
            onProgress: (fraction) => onProgress(0.3 + 0.7 * fraction, "Eroding"),
            signal,
        });
        const lattice = width === Infinity ? endlessLattice(cellSize) : centredLattice(cells + 1, cells + 1, width, width);
        const offer = (refreshAsync: () => Promise<void>): void =>
            context.offerGenerator(
                controlGenerator(
                    pool,
                    setup,
                    isBuiltIn ? LANDSCAPE_DEFAULTS : undefined,
                    (worker) => worker.generate(lattice, ONE_SAMPLE),
                    refreshAsync,
                ),
            );
        const placer = { ...placerOn(pool), canGenerate: true };
        if (!erosion) {
            const field = new GeneratedField(lattice, supplierOn(pool, lattice), onError);
            offer(() => field.reloadAsync());
            return createWideGround(field, chunkBuilderOn(pool, placer, field), viewDistance);
        }
        const erodeAsync = async (): Promise<PreparedGrid> => {
            const heights = await generateWholeAsync(pool, lattice, (fraction) => onProgress(0.3 * fraction, "Generating"));
            const options = { ...eroding, seed: eroding.seed ?? setup.seed };
            return pool.runAsync((worker) => worker.erode(lattice, moved(heights), options), { attempts: 1 });
        };
        const field = new GridField(await erodeAsync());
        offer(async () => field.replace(await erodeAsync()));
        return createWideGround(field, chunkBuilderOn(pool, placer), viewDistance);
    }
}

function supplierOn(pool: WorkerPool<GeneratorWorker>, lattice: Lattice): HeightSupplier {
    // Only reads of exact ground come with a signal. The others, such as the shadow's, must not hold up visible ground.
    const priorityOf = (signal?: AbortSignal): Priority => (signal ? "exact" : "visible");
    return {
        readAsync: (area, signal, isUrgent) =>
            pool.runAsync((worker) => worker.generate(lattice, area), {
                signal,
                priority: isUrgent ? "edit" : priorityOf(signal),
            }),
        composeAsync: (job, signal) => pool.runAsync((worker) => worker.compose(job), { signal, priority: priorityOf(signal) }),
    };
}

async function generateWholeAsync(
    pool: WorkerPool<GeneratorWorker>,
    lattice: Lattice,
    onProgress: (fraction: number) => void,
): Promise<Float32Array> {
    const { columns, rows } = windowOver(lattice, { column: 0, row: 0, size: lattice.lastColumn }, 1, 0);
    const heights = new Float32Array(columns.length * rows.length);
    let done = 0;
    const strips = Array.from({ length: Math.ceil(rows.length / ROWS_PER_JOB) }, async (_, strip) => {
        const samples = { stride: 1, columns, rows: rows.slice(strip * ROWS_PER_JOB, (strip + 1) * ROWS_PER_JOB) };
        heights.set(await pool.runAsync((worker) => worker.generate(lattice, samples)), strip * ROWS_PER_JOB * columns.length);
        onProgress(++done / strips.length);
    });
    await Promise.all(strips);
    return heights;
}
