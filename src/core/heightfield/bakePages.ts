import { bakeSkyCone } from "../light/skyCone.js";
import { SoilMixer } from "../soil/soilMixer.js";
import type { ChunkData } from "../tree/chunkData.js";
import type { ChunkJob } from "./buildChunk.js";
import type { Samples } from "./lattice.js";
import { pageGridFor } from "./pageGrid.js";
import { Sites } from "./sites.js";
import { bakeSoilPage } from "./soilPage.js";
import { bakeColors, bakeNormals } from "./surfacePage.js";

export function bakePages(job: ChunkJob, samples: Samples): Pick<ChunkData, "steepness" | "surface" | "soil" | "horizons"> {
    const { lattice, square, page } = job;
    if (!page) return { steepness: 1 };
    const grid = pageGridFor(page.kind, lattice, square);
    const sites = new Sites(grid, job.window, samples);
    const mixer = new SoilMixer(page.plan);
    if (page.kind === "soil") return { steepness: 1, soil: bakeSoilPage(sites, mixer) };

    const [spacingX, spacingZ] = [lattice.cellX, lattice.cellZ].map((cell) => cell * grid.cellsPerTexel);
    const { heights, slopeX, slopeZ } = sites;
    const { image: sky, horizons } = bakeSkyCone({ heights, slopeX, slopeZ, size: grid.size, spacingX, spacingZ }, page.horizons);
    const { image: normal, steepness } = bakeNormals(sites);
    const surface = { ...grid.area, images: { normal, color: bakeColors(sites, mixer, sky), sky } };
    return { steepness, surface, horizons: page.isFinest ? undefined : horizons };
}
