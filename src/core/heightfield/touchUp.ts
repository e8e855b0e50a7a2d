// A whole page takes longer to bake than a brush can wait. So an edit first bakes only the texels under it.
// Occlusion reaches farther, and is left to the full build that follows.
import { ALL_READERS } from "../soil/layerReaders.js";
import { SoilMixer } from "../soil/soilMixer.js";
import type { SoilPlan } from "../soil/soilPlan.js";
import type { Extent } from "../box.js";
import type { Page, PageImage } from "../tree/chunkData.js";
import type { Lattice, SampleWindow, Samples, Square } from "./lattice.js";
import { PageGrid, type PageKind } from "./pageGrid.js";
import { curvatureReach, Sites } from "./sites.js";
import { bakeSoilParts, writeSoilParts, type SoilParts } from "./soilPage.js";
import type { Overlay } from "./stack/overlay.js";
import { bakeSurface } from "./surfacePage.js";

/** A square of a page's texels: its first column and row, and its side. */
export type Texels = Square;

export interface TouchUpJob extends Overlay {
    lattice: Lattice;
    kind: PageKind;
    /** The cells under the texels, and how many texels span them. */
    square: Square;
    texels: number;
    /** The squares of those texels that have changed. A road that crosses a surface page leaves most of it alone. */
    parts: Texels[];
    window: SampleWindow;
    plan: SoilPlan;
    samples?: Samples;
}

export type TouchUp = Record<string, PageImage>;

/** The texels whose slope, curvature or paint can depend on what is in a box. */
export function texelsUnder(grid: PageGrid, { minX, maxX, minZ, maxZ }: Extent): Texels {
    const { x, z, width, depth } = grid.area;
    const margin = (curvatureReach(grid.lattice.cellX, grid.cellsPerTexel) + 1) / grid.cellsPerTexel + 2;
    const span = (from: number, to: number): number[] =>
        [Math.floor(from * grid.size - margin), Math.ceil(to * grid.size + margin)].map((texel) =>
            Math.min(Math.max(texel, 0), grid.size),
        );
    const [left, right] = span((minX - x) / width, (maxX - x) / width);
    const [near, far] = span((minZ - z) / depth, (maxZ - z) / depth);
    // A box that passes beside the page changes none of it, however long the box is.
    const size = right > left && far > near ? Math.max(right - left, far - near, 2) : 2;
    return { column: Math.min(left, grid.size - size), row: Math.min(near, grid.size - size), size };
}

export function bakeTouchUp(job: TouchUpJob, samples: Samples): TouchUp {
    const sites = new Sites(new PageGrid(job.lattice, job.square, job.texels, 0), job.window, samples);
    const mixer = new SoilMixer(job.plan, ALL_READERS);
    return job.kind === "soil" ? bakeSoilParts(sites, mixer) : bakeSurface(sites, mixer, undefined, job.parts);
}

/** In place: the chunk that shows the page has its own copy on the GPU. */
export function touchUpPage(page: Page<string>, images: TouchUp, { column, row, size }: Texels): void {
    if (page.images.soils) return writeSoilParts(page.images.soils, images as SoilParts, column, row);
    const { normal, color } = page.images;
    const colors = new Int32Array(color.pixels.buffer);
    const newColors = new Int32Array(images.color.pixels.buffer);
    const newNormals = images.normal.pixels;
    for (let line = 0, from = 0; line < size; line++) {
        for (let to = (row + line) * normal.columns + column, end = from + size; from < end; from++, to++) {
            // No baked normal is 0.
            if (newNormals[from] === 0) continue;
            normal.pixels[to] = newNormals[from];
            colors[to] = newColors[from];
        }
    }
}
