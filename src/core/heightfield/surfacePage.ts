import type { Page, SurfaceLayer } from "../tree/chunkData.js";
import type { SampleWindow } from "./lattice.js";
import { resample, type PageGrid } from "./pageGrid.js";
import type { Relief } from "./relief.js";

/** Texels along the side of a node's page. */
export const PAGE_TEXELS = 256;
/** Wide enough that the first four mips of neighbouring pages agree along their seam. */
export const PAGE_GUTTER = 8;

const STEEPNESS_BINS = 32;
/** Share of a page that may be steeper than its `steepness`. */
const STEEPEST_SHARE = 0.05;

export function bakeSurfacePage(
    grid: PageGrid,
    samples: SampleWindow,
    relief: Relief,
): { surface: Page<SurfaceLayer>; steepness: number } {
    const taps = grid.taps(samples, true);
    const slopeX = resample(relief.slopeX, samples.columns.length - 1, taps);
    const slopeZ = resample(relief.slopeZ, samples.columns.length - 1, taps);
    const pixels = new Uint8Array(slopeX.length * 4);
    const histogram = new Int32Array(STEEPNESS_BINS + 1);
    for (let at = 0; at < slopeX.length; at++) {
        const squared = slopeX[at] * slopeX[at] + slopeZ[at] * slopeZ[at];
        const upward = 1 / Math.sqrt(1 + squared);
        // 128 is exactly 0, so that level ground is lit as level.
        pixels[4 * at] = 128.5 - 127 * slopeX[at] * upward;
        pixels[4 * at + 1] = 128.5 - 127 * slopeZ[at] * upward;
        histogram[Math.ceil(Math.sqrt(squared) * upward * STEEPNESS_BINS)]++;
    }
    let bin = STEEPNESS_BINS;
    for (let steeper = histogram[bin]; bin > 0 && steeper < slopeX.length * STEEPEST_SHARE; steeper += histogram[bin]) bin--;
    return { surface: { ...grid.area, images: { normal: { pixels, size: grid.size } } }, steepness: bin / STEEPNESS_BINS };
}
