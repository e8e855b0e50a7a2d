// The built-in landscape, as a pure function of position, so that any part of it can be made alone and at any spacing.
import { describe } from "../settings.js";
import { TerrainError } from "../terrainError.js";
import { checkRanges, type Ranges } from "./checkRanges.js";
import { createRun, RUN } from "./gullies.js";
import { LANDSCAPE_DEFAULTS, type LandscapeParams } from "./landscapeParams.js";
import { createShaper as createFirstShaper } from "./version1/shaper.js";
import { createShaper as createSecondShaper } from "./version2/shaper.js";
import { LANDSCAPE_VERSION } from "./versions.js";
import type { Run, World } from "./world.js";

export type { LandscapeParams };

const SHAPERS = new Map([
    [1, createFirstShaper],
    [2, createSecondShaper],
]);
const RANGES: Ranges<LandscapeParams> = { relief: [0, 9000], featureSize: [50, 50000], mountains: [0, 1], ruggedness: [0, 1.5] };
const { relief: DEFAULT_RELIEF, featureSize: DEFAULT_FEATURE_SIZE } = LANDSCAPE_DEFAULTS;
/** The narrowest island that holds the layout, in layout units. */
const SMALLEST_ISLAND = 3162;
/** The depth of the open sea, in metres. */
const SEA_DEPTH = 30;

export interface Landscape {
    (x: number, z: number, step?: number): number;
    /** Writes the same heights for points that share their z, in much less time for each. */
    readRow(xs: Float64Array, z: number, step: number, heights: Float32Array): void;
}

/**
 * Returns the height at (x, z), with the sea at 0 and all lengths in metres. Detail too fine for samples `step` apart fades out.
 * The world is an island in a square `width` across and centred on the origin, or endless if `width` is Infinity.
 * The result never depends on earlier calls, and never changes for one `version`.
 */
export function createLandscape(
    seed: number,
    width: number = SMALLEST_ISLAND,
    params: LandscapeParams = {},
    version: number = LANDSCAPE_VERSION,
): Landscape {
    if (!Number.isFinite(seed)) throw new TerrainError(`The seed must be a finite number, but got ${String(seed)}.`);
    if (typeof width !== "number" || !(width > 0)) {
        throw new TerrainError(`The width must be a positive number of metres or Infinity, but got ${String(width)}.`);
    }
    if (!SHAPERS.has(version)) {
        throw new TerrainError(`landscapeVersion must be ${[...SHAPERS.keys()].join(" or ")}; got ${describe(version)}.`);
    }
    checkRanges(params, RANGES, "params", "landscape parameter");

    /** The length of a layout unit, in metres. */
    const scale = Math.min((params.featureSize ?? DEFAULT_FEATURE_SIZE) / DEFAULT_FEATURE_SIZE, width / SMALLEST_ISLAND);
    const toLayout = 1 / scale;
    const world: World = {
        seed,
        halfWidth: 0.5 * width * toLayout,
        mountains: params.mountains ?? LANDSCAPE_DEFAULTS.mountains,
        ruggedness: params.ruggedness ?? LANDSCAPE_DEFAULTS.ruggedness,
        reliefScale: params.relief === undefined ? Math.min(1, scale) : params.relief / DEFAULT_RELIEF,
        // The sea bed and the plains shrink less than the rest, so that a small island still stands clear of its beaches.
        plainScale: Math.sqrt(Math.sqrt(Math.min(1, scale))),
        seaBed: -SEA_DEPTH * Math.sqrt(Math.min(1, scale)),
    };
    // Fields start as fractions so that the engine stores them as doubles from the first.
    const run: Run = { count: 0, x: createRun(), z: 0.5, step: 0.5, heights: createRun() };
    const shape = SHAPERS.get(version)!(world, run);

    function shapeRun(count: number, z: number, step: number): void {
        run.count = count;
        run.z = z * toLayout;
        run.step = step * toLayout;
        shape();
    }

    function heightAt(x: number, z: number, step = 1): number {
        run.x[0] = x * toLayout;
        shapeRun(1, z, step);
        return run.heights[0];
    }

    heightAt.readRow = (xs: Float64Array, z: number, step: number, heights: Float32Array): void => {
        for (let start = 0; start < xs.length; start += RUN) {
            const count = Math.min(RUN, xs.length - start);
            for (let at = 0; at < count; at++) run.x[at] = xs[start + at] * toLayout;
            shapeRun(count, z, step);
            heights.set(run.heights.subarray(0, count), start);
        }
    };
    return heightAt;
}
