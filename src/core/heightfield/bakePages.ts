import { bakeSkyCone, findHorizons, type Horizons } from "./skyCone.js";
import { ALL_READERS } from "../soil/layerReaders.js";
import { SoilMixer } from "../soil/soilMixer.js";
import type { SoilPlan } from "../soil/soilPlan.js";
import type { ChunkData } from "../tree/chunkData.js";
import type { Lattice, SampleWindow, Samples, Square } from "./lattice.js";
import { pageGridFor, type PageKind } from "./pageGrid.js";
import { Sites } from "./sites.js";
import { bakeSoilPage } from "./soilPage.js";
import { bakeSurface, steepnessOf } from "./surfacePage.js";

export interface PageJob {
    lattice: Lattice;
    square: Square;
    window: SampleWindow;
    /** Left out where the node shares its ancestors' pages. A draft has only what its children need of a page. */
    page?: { kind: PageKind; plan: SoilPlan; horizons?: Horizons; isFinest: boolean; isDraft?: boolean };
}

export function bakePages(
    job: PageJob,
    samples: Samples,
): Pick<ChunkData, "steepness" | "surface" | "soil" | "horizons" | "draft"> {
    const { lattice, square, page } = job;
    if (!page) return { steepness: 1 };
    const grid = pageGridFor(page.kind, lattice, square);
    const sites = new Sites(grid, job.window, samples);
    const mixer = new SoilMixer(page.plan, ALL_READERS);
    if (page.kind === "soil") return { steepness: 1, soil: bakeSoilPage(sites, mixer) };

    const terrain = {
        ...sites,
        size: grid.size,
        spacingX: grid.cellsPerTexel * lattice.cellX,
        spacingZ: grid.cellsPerTexel * lattice.cellZ,
    };
    const horizons = findHorizons(terrain, page.horizons);
    if (page.isDraft) return { steepness: steepnessOf(sites), horizons, draft: "coarse" };
    const sky = bakeSkyCone(terrain, horizons);
    const surface = { ...grid.area, images: { ...bakeSurface(sites, mixer, sky), sky } };
    return { steepness: steepnessOf(sites), surface, horizons: page.isFinest ? undefined : horizons };
}
