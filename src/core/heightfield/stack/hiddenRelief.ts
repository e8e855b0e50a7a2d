// A coarse node of generated ground reads only every so many samples, and a whole road can lie between them. Its depth is found by
// laying the layers, at every sample, over the triangles of the source's coarse samples. That needs no more of the source. A layer
// does not magnify a difference in the ground beneath it, so what the source itself hides is still covered by the node's estimate.
import type { ChunkData } from "../../tree/chunkData.js";
import type { ChunkJob } from "../buildChunk.js";
import { heightInCell } from "../cell.js";
import { rangeOver, windowOf, type SampleRange } from "../heightEdits.js";
import type { SampleWindow } from "../lattice.js";
import type { HeightLayer } from "../layers/heightLayer.js";
import type { ComposedWindow } from "./composeJobs.js";
import { composeWindow } from "./composeWindow.js";
import { emptySpan, spanOverLayers, widen } from "./heightSpan.js";

/** Cells along the side of a block, unless the node's samples are farther apart. */
const BLOCK_CELLS = 32;
/** One job composes at most this many blocks, which is about 5 km of road. Any other counts with its loose bound. */
const MAX_MEASURED_BLOCKS = 256;
/** A block is not measured if its loose bound is under this share of the node's error. */
const NEGLIGIBLE_SHARE = 0.25;
/** Nor is it if that is within this factor of a bound that must be left loose anyway. */
const WORTHWHILE_GAIN = 1.5;

/** A square of the node's cells that some layers touch. */
interface Block {
    /** Its first and last columns and rows, as indices into the node's window. */
    steps: SampleRange;
    underSculpting: HeightLayer[];
    overSculpting: HeightLayer[];
    /** The finished ground lies no farther than this from the triangles of the node's samples. */
    looseBound: number;
}

/** Adds to a chunk's errors and bounds what the layers do between its samples. Its skyline is that of its mesh, and so stays. */
export function allowForHiddenRelief(chunk: ChunkData, job: ChunkJob, samples: ComposedWindow): void {
    const hidden = boundHiddenRelief(job, samples, NEGLIGIBLE_SHARE * chunk.error);
    chunk.error += hidden;
    chunk.seamError += hidden;
    chunk.bounds.minY -= hidden;
    chunk.bounds.maxY += hidden;
}

function boundHiddenRelief(job: ChunkJob, samples: ComposedWindow, negligible: number): number {
    const blocks = blocksOf(job);
    for (const block of blocks) block.looseBound = boundLoosely(block, job, samples);
    blocks.sort((a, b) => b.looseBound - a.looseBound);
    // A draft's error does not choose the level of detail, and a huge node's own error is about as large as a loose bound.
    const isLooseEnough = job.page?.isDraft || job.window.stride > BLOCK_CELLS;
    const firstUnmeasured = blocks.at(isLooseEnough ? 0 : MAX_MEASURED_BLOCKS);
    const goodEnough = Math.max(negligible, WORTHWHILE_GAIN * (firstUnmeasured?.looseBound ?? 0));
    let worst = 0;
    for (const block of blocks) {
        if (block.looseBound <= Math.max(worst, goodEnough)) return Math.max(worst, block.looseBound);
        worst = Math.max(worst, measure(block, job, samples));
    }
    return worst;
}

function blocksOf({ lattice, square, window: area, layers }: ChunkJob): Block[] {
    const cells = Math.max(BLOCK_CELLS, area.stride);
    const steps = cells / area.stride;
    const firstColumn = area.columns.indexOf(square.column);
    const firstRow = area.rows.indexOf(square.row);
    const across = Math.ceil(Math.min(square.size, lattice.lastColumn - square.column) / cells);
    const down = Math.ceil(Math.min(square.size, lattice.lastRow - square.row) / cells);
    const blocks = new Map<number, Block>();
    const blockAt = (x: number, z: number): Block => {
        const key = z * across + x;
        if (!blocks.has(key)) {
            const left = firstColumn + x * steps;
            const near = firstRow + z * steps;
            const right = Math.min(left + steps, area.columns.length - 1);
            const far = Math.min(near + steps, area.rows.length - 1);
            blocks.set(key, { steps: { left, right, near, far }, underSculpting: [], overSculpting: [], looseBound: 0 });
        }
        return blocks.get(key)!;
    };
    for (const side of ["underSculpting", "overSculpting"] as const) {
        for (const layer of layers!.get("layers")![side]) {
            const range = rangeOver(lattice, layer.box);
            if (!range) continue;
            const firstX = Math.max(Math.floor((range.left - 1 - square.column) / cells), 0);
            const lastX = Math.min(Math.floor((range.right - square.column) / cells), across - 1);
            const firstZ = Math.max(Math.floor((range.near - 1 - square.row) / cells), 0);
            const lastZ = Math.min(Math.floor((range.far - square.row) / cells), down - 1);
            for (let z = firstZ; z <= lastZ; z++) for (let x = firstX; x <= lastX; x++) blockAt(x, z)[side].push(layer);
        }
    }
    return [...blocks.values()];
}

function samplesOf({ left, right, near, far }: SampleRange, { columns, rows }: SampleWindow): SampleRange {
    return { left: columns[left], right: columns[right], near: rows[near], far: rows[far] };
}

/** Compares the span of the heights that the block can have with that of its samples. */
function boundLoosely(block: Block, { lattice, window: area }: ChunkJob, { below, heights }: ComposedWindow): number {
    const { left, right, near, far } = block.steps;
    const source = emptySpan();
    const drawn = emptySpan();
    for (let row = near; row <= far; row++) {
        for (let at = row * area.columns.length + left; at <= row * area.columns.length + right; at++) {
            widen(source, below[at]);
            widen(drawn, heights[at]);
        }
    }
    if (source.least > source.greatest) return 0;
    const rectangle = {
        minX: lattice.originX + area.columns[left] * lattice.cellX,
        maxX: lattice.originX + area.columns[right] * lattice.cellX,
        minZ: lattice.originZ + area.rows[near] * lattice.cellZ,
        maxZ: lattice.originZ + area.rows[far] * lattice.cellZ,
    };
    const finished = spanOverLayers(source, [...block.underSculpting, ...block.overSculpting], rectangle);
    return Math.max(finished.greatest - drawn.least, drawn.greatest - finished.least, 0);
}

function measure(block: Block, { lattice, window: area, edits }: ChunkJob, samples: ComposedWindow): number {
    const fine = windowOf(samplesOf(block.steps, area));
    const finished = composeWindow(interpolate(samples.below, area, block.steps), fine, lattice, edits, block);
    const drawn = interpolate(samples.heights, area, block.steps);
    let worst = 0;
    for (let at = 0; at < drawn.length; at++) {
        const distance = Math.abs(finished[at] - drawn[at]);
        if (distance > worst) worst = distance;
    }
    return worst;
}

/** The heights of a strided window's triangles, at every sample of a block. */
function interpolate(heights: Float32Array, area: SampleWindow, steps: SampleRange): Float32Array {
    const { columns, rows } = area;
    const range = samplesOf(steps, area);
    const across = range.right - range.left + 1;
    const result = new Float32Array(across * (range.far - range.near + 1));
    for (let row = steps.near; row < steps.far; row++) {
        for (let column = steps.left; column < steps.right; column++) {
            const at = row * columns.length + column;
            const nearLeft = heights[at];
            const nearRight = heights[at + 1];
            const farLeft = heights[at + columns.length];
            const farRight = heights[at + columns.length + 1];
            const width = columns[column + 1] - columns[column];
            const depth = rows[row + 1] - rows[row];
            const corner = (rows[row] - range.near) * across + columns[column] - range.left;
            for (let v = 0; v <= depth; v++) {
                for (let u = 0; u <= width; u++)
                    result[corner + v * across + u] = heightInCell(nearLeft, nearRight, farLeft, farRight, u / width, v / depth);
            }
        }
    }
    return result;
}
