// Lays the stack over the source's heights, in the workers of ground that is generated or fetched.
import { Box, type Extent } from "../../box.js";
import { BLOCK_SIDE } from "../../soil/placeBlock.js";
import type { HeightLayer } from "../layers/heightLayer.js";
import { curvatureReach } from "../sites.js";
import type { TouchUpJob } from "../touchUp.js";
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

/** In place. A surface page bakes only the blocks of texels that touch the job's parts, so the layers are laid only round those. */
export function composeForTouchUp(samples: Samples, job: TouchUpJob): Samples {
    const layers = job.layers?.get("layers");
    if (!layers || job.kind === "soil") return withOverlay(samples, job);
    const area = areaReadBy(job);
    const within = (side: readonly HeightLayer[]): HeightLayer[] =>
        side.filter(({ box }) => area.touchesFromAbove(box)).map((layer) => ({ ...layer, box: cutTo(area, layer.box) }));
    const cutLayers = { underSculpting: within(layers.underSculpting), overSculpting: within(layers.overSculpting) };
    composeWindow(samples.heights, job.window, job.lattice, job.edits, cutLayers);
    return samples;
}

function areaReadBy({ lattice, square, texels, parts, window: { stride } }: TouchUpJob): Box {
    const cellsPerTexel = square.size / texels;
    const margin = (BLOCK_SIDE + 1) * cellsPerTexel + curvatureReach(lattice.cellX, cellsPerTexel) + 2 * stride;
    const area = new Box();
    for (const { column, row, size } of parts) {
        const minX = lattice.originX + (square.column + column * cellsPerTexel - margin) * lattice.cellX;
        const minZ = lattice.originZ + (square.row + row * cellsPerTexel - margin) * lattice.cellZ;
        const cells = size * cellsPerTexel + 2 * margin;
        area.include(new Box(minX, 0, minZ, minX + cells * lattice.cellX, 0, minZ + cells * lattice.cellZ));
    }
    return area;
}

function cutTo(area: Extent, { minX, minY, minZ, maxX, maxY, maxZ }: Extent): Extent {
    const least = { minX: Math.max(minX, area.minX), minY, minZ: Math.max(minZ, area.minZ) };
    return { ...least, maxX: Math.min(maxX, area.maxX), maxY, maxZ: Math.min(maxZ, area.maxZ) };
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
