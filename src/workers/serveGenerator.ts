import { erode, type ErosionOptions } from "../core/generation/erosion.js";
import { createLandscape, type LandscapeParams } from "../core/generation/landscape.js";
import { generateWindow, type Generator } from "../core/heightfield/generate.js";
import type { Lattice, SampleWindow, Samples } from "../core/heightfield/lattice.js";
import { prepareGrid, type PreparedGrid } from "../core/heightfield/prepareGrid.js";
import { placeOnHeightfield } from "../core/heightfield/placeOnHeightfield.js";
import type { WindowJob } from "../core/heightfield/stack/composeJobs.js";
import { GeneratedCache } from "../core/heightfield/stack/generatedCache.js";
import type { PlacementWorker } from "./chunkBuilder.js";
import { composingJobs, type ComposingWorker } from "./composingJobs.js";
import { moved, type ProgressMessage } from "./messages.js";
import { explainThrow, importFunctionAsync, startServing } from "./userFunctions.js";

/** What a height function is told about the samples being taken. The object is reused. */
export interface SampleContext {
    seed: number;
    /** Metres between samples: `cellSize` for exact ground, and more for far ground. Detail finer than this may be left out. */
    step: number;
}

/** Returns the height in metres at a point of the terrain's own space, or NaN for a hole. */
export type HeightFunction<Params = never> = (x: number, z: number, params: Params, context: SampleContext) => number;

export interface GeneratorSetup {
    seed: number;
    width: number;
    params: unknown;
    landscapeVersion?: number;
    /** Absolute URL of a module that exports `height`. */
    heightModule?: string;
}

export interface GeneratorWorker extends ComposingWorker, PlacementWorker {
    setUp(setup: GeneratorSetup): Promise<void>;
    generate(lattice: Lattice, samples: SampleWindow): Float32Array;
    erode(lattice: Lattice, heights: Float32Array, options: ErosionOptions): PreparedGrid;
}

/**
 * Makes this thread a worker for `ProceduralSource`.
 * @param height Your generator. Default: the built-in landscape.
 */
export function serveGenerator(height?: HeightFunction): void {
    let generator: Generator;
    let cache: GeneratedCache;
    const sourceOf = ({ samples, lattice, window: area }: WindowJob, isForEdit?: boolean): Samples =>
        samples ?? { heights: isForEdit ? cache.read(lattice, area) : generateWindow(generator, lattice, area) };
    const api: GeneratorWorker = {
        async setUp(setup) {
            const custom = setup.heightModule ? await importFunctionAsync<HeightFunction>("height", setup.heightModule) : height;
            generator = custom
                ? guarded(custom, setup)
                : createLandscape(setup.seed, setup.width, setup.params as LandscapeParams, setup.landscapeVersion);
            cache = new GeneratedCache(generator);
        },
        generate: (lattice, samples) => moved(generateWindow(generator, lattice, samples)),
        erode({ lastColumn, lastRow, cellX, cellZ }, heights, options) {
            const size = { heights, columns: lastColumn + 1, rows: lastRow + 1 };
            const traces = erode({ ...size, cellX, cellZ }, options, (progress) =>
                postMessage({ progress } satisfies ProgressMessage),
            );
            const grid = prepareGrid({ ...size, width: lastColumn * cellX, depth: lastRow * cellZ, step: 0 }, false);
            return moved({ ...grid, samples: { ...grid.samples, ...traces } });
        },
        ...composingJobs(sourceOf),
        placeObjects: (job) => moved(placeOnHeightfield(job, generator)),
    };
    startServing(api);
}

function guarded(height: HeightFunction, { seed, params }: GeneratorSetup): Generator {
    const context = { seed, step: 0 };
    return (x, z, step) => {
        context.step = step;
        try {
            return height(x, z, params as never, context);
        } catch (error) {
            throw explainThrow("height", [x, z], error);
        }
    };
}
