// Lays the stack over the source's heights, in the workers of ground that is generated or fetched.
import { buildChunk, type ChunkJob } from "../buildChunk.js";
import type { Lattice, SampleWindow, Samples } from "../lattice.js";
import type { ChunkData } from "../../tree/chunkData.js";
import { composeWindow } from "./composeWindow.js";
import { allowForHiddenRelief } from "./hiddenRelief.js";
import type { Overlay } from "./overlay.js";

export interface WindowJob extends Overlay {
    lattice: Lattice;
    window: SampleWindow;
    /** Left out where the worker generates them. */
    samples?: Samples;
}

export interface ComposedWindow {
    /** The source's heights. */
    below: Float32Array;
    heights: Float32Array;
}

/** In place. */
export function withOverlay(samples: Samples, { lattice, window: area, edits, layers }: WindowJob): Samples {
    composeWindow(samples.heights, area, lattice, edits, layers?.get("layers"));
    return samples;
}

export function composeBeside({ heights: below }: Samples, job: WindowJob): ComposedWindow {
    return { below, heights: withOverlay({ heights: below.slice() }, job).heights };
}

export function buildComposedChunk(source: Samples, job: ChunkJob): ChunkData {
    if (!job.layers || job.window.stride === 1) return buildChunk(job, withOverlay(source, job));
    const composed = composeBeside(source, job);
    const chunk = buildChunk(job, { heights: composed.heights });
    allowForHiddenRelief(chunk, job, composed);
    return chunk;
}
