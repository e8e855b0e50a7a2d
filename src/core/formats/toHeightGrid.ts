import type { HeightGrid } from "../heightGrid.js";
import { TerrainError } from "../terrainError.js";
import { extentOf } from "./extent.js";
import type { ReadOptions } from "./options.js";
import { LARGEST_RELIEF } from "../heightGrid.js";
import type { Meaning, Raster, Samples } from "./raster.js";
import { LARGEST_HEIGHT, markVoids } from "./voids.js";

/** The default height range of an image, as a share of its longer side. */
const DEFAULT_RELIEF = 0.15;
/** How far past 0..1 a normalised map may stray, as resampling and sculpting make it do. */
const OVERSHOOT = 0.1;

/** Metres are `value * scale + offset`. */
interface Mapping {
    scale: number;
    offset: number;
}

/** Turns stored values into metres and holes, and gives the map its size. `Float32Array` values are converted in place. */
export function toHeightGrid(raster: Raster, options: ReadOptions): HeightGrid {
    const { values, columns, rows, meaning } = raster;
    const { width, depth } = extentOf(raster, options);
    const heights = values instanceof Float32Array ? values : new Float32Array(values);

    const isArray = meaning.kind === "float" && meaning.origin === "array";
    const noData = Math.fround(options.noData ?? raster.noData ?? NaN);
    if (meaning.kind !== "levels" || !Number.isNaN(noData)) {
        markVoids(heights, columns, noData, isArray);
    }
    if (heights.every(Number.isNaN))
        throw new TerrainError("The heightmap has no ground: every sample is NaN or a no-data value.");

    const { scale, offset } = mappingOf(meaning, heights, Math.max(width, depth), options);
    if (!Number.isFinite(Math.fround(LARGEST_HEIGHT * Math.abs(scale) + Math.abs(offset)))) {
        throw new TerrainError(
            `Heights overflow when scaled by ${scale} and offset by ${offset}. Check minHeight and maxHeight.`,
            { options: ["minHeight", "maxHeight"] },
        );
    }
    if (scale !== 1 || offset !== 0) rescale(heights, scale, offset);
    if (meaning.kind !== "levels" && !isArray && !options.isFirstReader) checkRelief(heights);

    const storedStep = meaning.kind === "metres" ? meaning.step : meaning.kind === "levels" ? 1 : 0;
    return { heights, columns, rows, width, depth, step: storedStep * Math.abs(scale) };
}

function mappingOf(meaning: Meaning, values: Float32Array, longerSide: number, options: ReadOptions): Mapping {
    const { minHeight = 0, maxHeight, heightUnit } = options;
    if (meaning.kind === "metres") {
        const unit = heightUnit ?? meaning.unit ?? 1;
        return { scale: (meaning.scale ?? 1) * unit, offset: (meaning.offset ?? 0) * unit };
    }
    if (meaning.kind === "levels") {
        const range = maxHeight === undefined ? DEFAULT_RELIEF * longerSide : maxHeight - minHeight;
        const scale = range / meaning.fullScale;
        return { scale, offset: minHeight - (meaning.zero ?? 0) * scale };
    }

    if (heightUnit !== undefined) return { scale: heightUnit, offset: 0 };
    if (meaning.origin === "survey" && !isNormalised(values)) return { scale: 1, offset: 0 };
    if (maxHeight !== undefined) return { scale: maxHeight - minHeight, offset: minHeight };
    if (options.minHeight !== undefined) {
        throw new TerrainError("Float heights take minHeight only with maxHeight. Set both to map 0..1, or neither for metres.", {
            options: ["minHeight", "maxHeight"],
        });
    }
    if (meaning.origin !== "array" && isNormalised(values)) {
        throw new TerrainError(
            "The heightmap's values all lie in about 0..1, so it would be nearly flat. Set minHeight and maxHeight " +
                "to the height range that they stand for (0 and 1 if they really are metres).",
            { options: ["minHeight", "maxHeight"] },
        );
    }
    return { scale: 1, offset: 0 };
}

/** Refuses heights that no ground has. They come of a fill value that the file does not declare, or of a wrong unit or range. */
function checkRelief(heights: Float32Array): void {
    let lowest = Infinity;
    let highest = -Infinity;
    for (let i = 0; i < heights.length; i++) {
        if (heights[i] < lowest) lowest = heights[i];
        if (heights[i] > highest) highest = heights[i];
    }
    if (highest - lowest <= LARGEST_RELIEF) return;
    throw new TerrainError(
        `The heightmap's heights would run from ${lowest} to ${highest} m, which no ground does. ` +
            "Set noData if one value marks holes, or set heightUnit to the metres in one stored unit (1 if they are metres).",
        { options: ["noData", "heightUnit"] },
    );
}

/** Whether the values lie in about 0..1. */
export function isNormalised(values: Samples): boolean {
    for (let i = 0; i < values.length; i++) {
        if (values[i] < -OVERSHOOT || values[i] > 1 + OVERSHOOT) return false;
    }
    return true;
}

function rescale(heights: Float32Array, scale: number, offset: number): void {
    for (let i = 0; i < heights.length; i++) heights[i] = heights[i] * scale + offset;
}
