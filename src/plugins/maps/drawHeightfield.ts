import { mixPage } from "../../core/heightfield/mixPage.js";
import { PageGrid } from "../../core/heightfield/pageGrid.js";
import { Sites } from "../../core/heightfield/sites.js";
import { Appearance } from "../../core/soil/appearance.js";
import { ALL_READERS } from "../../core/soil/layerReaders.js";
import { BLOCK_PLACES } from "../../core/soil/placeBlock.js";
import { SoilMixer } from "../../core/soil/soilMixer.js";
import { packPixel, type DrawnPiece, type HeightfieldJob } from "./mapJobs.js";

/** Mixes the soils as a page does. Each pixel then takes the texel at its centre. */
export function drawHeightfield(job: HeightfieldJob): DrawnPiece {
    const { piece, texels } = job;
    const grid = new PageGrid(job.lattice, job.square, texels, 0);
    const page = mixTexels(job, grid);
    const { x, z, width, depth } = grid.area;
    const pixels = new Int32Array(piece.columns * piece.rows);
    for (let row = 0, at = 0; row < piece.rows; row++) {
        const v = Math.floor(((piece.z + ((row + 0.5) / piece.rows) * piece.depth - z) / depth) * texels);
        for (let column = 0; column < piece.columns; column++) {
            const u = Math.floor(((piece.x + ((column + 0.5) / piece.columns) * piece.width - x) / width) * texels);
            pixels[at++] = page[v * texels + u];
        }
    }
    return { pixels };
}

function mixTexels({ kind, plan, window, samples, finestTexel }: HeightfieldJob, grid: PageGrid): Int32Array {
    const mixer = new SoilMixer(plan, ALL_READERS);
    const look = kind === "color" ? new Appearance(mixer, false) : undefined;
    const page = new Int32Array(grid.size * grid.size);
    const sites = new Sites(grid, window, samples);
    sites.spacing = Math.max(sites.spacing, finestTexel);
    mixPage(sites, mixer, (first) => {
        const { columns, rows } = mixer.block;
        look?.read();
        for (let row = 0, place = 0; row < rows; row++) {
            for (let at = first + row * grid.size, end = at + columns; at < end; at++, place++)
                page[at] = look ? look.colors[place] | 0xff000000 : tilePixelOf(mixer, place);
        }
    });
    return page;
}

function tilePixelOf({ weights, ids, count, tint, isTinted }: SoilMixer, place: number): number {
    let best = 0;
    for (let index = 1; index < count; index++) {
        if (weights[index * BLOCK_PLACES + place] > weights[best * BLOCK_PLACES + place]) best = index;
    }
    if (!isTinted) return packPixel(255, 255, 255, ids[best]);
    return packPixel(255 * tint[0][place], 255 * tint[1][place], 255 * tint[2][place], ids[best]);
}
