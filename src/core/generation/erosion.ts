// Hydraulic and thermal erosion of a finite grid, from coarse to fine. Each layer halves the spacing of the one before and
// takes the same number of steps, so the time is linear, and a finer grid gains finer gullies in the same valleys.
import { TerrainError } from "../terrainError.js";
import { createRandom } from "./arithmetic.js";
import { checkRanges, type Ranges } from "./checkRanges.js";
import { Drainage } from "./drainage.js";
import { type ErosionGrid, ErosionLayer } from "./erosionLayer.js";
import { HydraulicErosion } from "./hydraulicErosion.js";
import { slide, tangent } from "./thermalErosion.js";

export type { ErosionGrid };

/** How a terrain is eroded. */
export interface ErosionOptions {
    /** How deeply running water cuts, from 0 (not at all) to 4. Default 1. */
    hydraulic?: number;
    /** How readily streams drop their load as fans and valley floors, from 0 (never) to 1. Default 0.5. */
    deposition?: number;
    /** How far steep ground collapses, from 0 (not at all) to 1 (until it lies at `talusAngle`). Default 0.3. */
    thermal?: number;
    /** The steepest slope that loose rock holds, in degrees, from 5 to 85. Default 35. */
    talusAngle?: number;
    /** Rough width of the largest valleys cut, in metres, from 1 to 100000. Default an eighth of the longer side, and at most 500. */
    valleyWidth?: number;
    /** Picks the uneven hardness of the rock, and the streams' way over level ground. Default 1. */
    seed?: number;
}

/** What erosion leaves for soil rules, one value for each sample. Both are 0 in holes. */
export interface ErosionMaps {
    /** Water passing, on a log scale from 0 (a sample's own rain) to 255 (the rain of the whole grid). */
    flow: Uint8Array;
    /** Depth of silt and talus, as `255 * depth / (depth + 2 m)`. */
    sediment: Uint8Array;
}

const RANGES: Ranges<ErosionOptions> = {
    hydraulic: [0, 4],
    deposition: [0, 1],
    thermal: [0, 1],
    talusAngle: [5, 85],
    valleyWidth: [1, 100000],
    seed: [Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER],
};
export const EROSION_OPTIONS = Object.keys(RANGES);
const STEPS = 8;
const SAMPLES_ACROSS_VALLEY = 12;
/** Passes of thermal erosion after each step, at a thermal strength of 1. */
const MOST_SWEEPS = 12;
/** The depth of deposit, in metres, that maps to the middle of the sediment map's range. */
const HALF_SEDIMENT = 2;

/** Throws a `TerrainError` that names the first option that is unknown or out of range. */
export function validateErosionOptions(options: ErosionOptions): void {
    checkRanges(options, RANGES, "Erosion", "erosion option");
}

/** Erodes `grid.heights` in place. Water and its load leave at the border and through holes. `onProgress` rises to 1. */
export function erode(
    grid: ErosionGrid,
    options: ErosionOptions = {},
    onProgress: (fraction: number) => void = () => {},
): ErosionMaps {
    validateErosionOptions(options);
    validateGrid(grid);
    const longerSide = Math.max((grid.columns - 1) * grid.cellX, (grid.rows - 1) * grid.cellZ);
    const {
        hydraulic = 1,
        deposition = 0.5,
        thermal = 0.3,
        talusAngle = 35,
        valleyWidth = Math.min(500, longerSide / 8),
        seed = 1,
    } = options;
    const talusSlope = tangent(talusAngle);
    // Cubed, because the first sweeps do the most.
    const sliding = MOST_SWEEPS * thermal * thermal * thermal;
    const sweeps = Math.floor(sliding) + 1;
    const random = createRandom(seed);

    const sizes = layerSizes(grid, valleyWidth / SAMPLES_ACROSS_VALLEY);
    const work = sizes.reduce((sum, [columns, rows]) => sum + columns * rows * (STEPS + 1), 0);
    let done = 0;
    onProgress(0);

    const deposit = new Float32Array(grid.heights.length);
    let flow: Uint8Array = new Uint8Array(0);
    for (const size of sizes) {
        const layer = new ErosionLayer(grid, ...size);
        const layerSeed = Math.floor(random() * 0x40000000);
        const drainage = new Drainage(layer);
        const water = hydraulic > 0 ? new HydraulicErosion(layer, drainage, layerSeed) : undefined;
        for (let step = 0; step < STEPS; step++) {
            water?.step(step, hydraulic, deposition);
            for (let sweep = 0; sweep < sweeps && thermal > 0; sweep++) {
                if (!slide(layer, talusSlope, sliding / sweeps, step * sweeps + sweep)) break;
            }
            done += layer.columns * layer.rows;
            onProgress(done / work);
        }
        if (size === sizes.at(-1)) {
            drainage.route(layerSeed);
            water?.fillHollows(hydraulic);
            flow = flowMap(layer, drainage);
        }
        layer.apply(deposit);
        done += layer.columns * layer.rows;
    }

    const sediment = new Uint8Array(deposit.length);
    for (let at = 0; at < deposit.length; at++) sediment[at] = (255 * deposit[at]) / (deposit[at] + HALF_SEDIMENT) + 0.5;
    onProgress(1);
    return { flow, sediment };
}

function validateGrid({ heights, columns, rows, cellX, cellZ }: ErosionGrid): void {
    if (!Number.isInteger(columns) || !Number.isInteger(rows) || columns < 2 || rows < 2) {
        throw new TerrainError(
            `Erosion needs a whole number of columns and rows, at least 2 of each, but got ${columns} × ${rows}.`,
        );
    }
    if (heights.length !== columns * rows) {
        throw new TerrainError(`A grid of ${columns} × ${rows} needs ${columns * rows} heights, but got ${heights.length}.`);
    }
    if (!(cellX > 0 && cellX < Infinity && cellZ > 0 && cellZ < Infinity)) {
        throw new TerrainError(`Erosion needs cells of a positive, finite size, but got ${cellX} × ${cellZ} m.`);
    }
    if (heights.includes(Infinity) || heights.includes(-Infinity)) {
        throw new TerrainError("Erosion needs finite heights, or NaN for holes, but got an infinite one.");
    }
}

/** Columns and rows of each layer, ending with the grid's own. Spacings are set in metres, whatever the grid's resolution. */
function layerSizes({ columns, rows, cellX, cellZ }: ErosionGrid, coarsest: number): [number, number][] {
    const sizes: [number, number][] = [];
    for (let spacing = coarsest; spacing > 1.4 * Math.sqrt(cellX * cellZ); spacing /= 2) {
        const across = Math.min(columns, Math.floor(((columns - 1) * cellX) / spacing + 0.5));
        const down = Math.min(rows, Math.floor(((rows - 1) * cellZ) / spacing + 0.5));
        if (across >= 4 && down >= 4) sizes.push([across, down]);
    }
    return [...sizes, [columns, rows]];
}

function flowMap({ columns, rows, stride }: ErosionLayer, { catchment, order }: Drainage): Uint8Array {
    const flow = new Uint8Array(columns * rows);
    const scale = 255 / logarithm(Math.max(2, order.length));
    for (let row = 0, at = 0; row < rows; row++) {
        for (let column = 0; column < columns; column++, at++) {
            flow[at] = Math.min(255, scale * logarithm(catchment[(row + 1) * stride + column + 1]) + 0.5);
        }
    }
    return flow;
}

/** Returns a value proportional to the logarithm, within 0.1% up to 10⁹. It is (r - 1) / (r + 1), where r is the 256th root. */
function logarithm(value: number): number {
    let root = value;
    for (let k = 0; k < 8; k++) root = Math.sqrt(root);
    return (root - 1) / (root + 1);
}
