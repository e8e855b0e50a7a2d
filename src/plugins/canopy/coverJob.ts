// Works out how densely trees stand on far ground from their placement rules, without placing any. It runs in a worker.
import { ToHalfFloat } from "@babylonjs/core/Misc/halfFloat.js";
import type { Lattice, SampleWindow, Samples, Square } from "../../core/heightfield/lattice.js";
import { mixPage } from "../../core/heightfield/mixPage.js";
import { PageGrid } from "../../core/heightfield/pageGrid.js";
import { degreesOf, Sites } from "../../core/heightfield/sites.js";
import type { PlacementRule } from "../../core/scatter/placement.js";
import { MarkShares } from "../../core/scatter/markShares.js";
import { shareIn } from "../../core/scatter/placeObjects.js";
import { ALL_READERS } from "../../core/soil/layerReaders.js";
import type { MarkFields } from "../../core/soil/markField.js";
import { PatchNoise } from "../../core/soil/patchNoise.js";
import { BLOCK_PLACES } from "../../core/soil/placeBlock.js";
import { SoilMixer } from "../../core/soil/soilMixer.js";
import type { SoilPlan } from "../../core/soil/soilPlan.js";

export interface CoverLayer {
    rule: PlacementRule;
    /** Square metres under the mean crown. */
    crownArea: number;
    /** Its colour, from 0 for the darker of the cover's two colours to 1 for the lighter. */
    lightness: number;
}

export interface CoverJob {
    layers: CoverLayer[];
    /** The features that each layer asks about, if any are near. */
    marks?: (MarkFields | undefined)[];
    plan: SoilPlan;
    lattice: Lattice;
    /** The cells to cover, with `texels` along each side. */
    square: Square;
    texels: number;
    window: SampleWindow;
    samples: Samples;
}

/** Returns two half floats for each texel, as `CanopyTexture` describes them. */
export function measureCover({ layers, marks, plan, lattice, square, texels, window, samples }: CoverJob): Uint16Array {
    const grid = new PageGrid(lattice, square, texels, 0);
    const sites = new Sites(grid, window, samples);
    const soils = findSoils(sites, plan);
    const noises = layers.map(({ rule: { clumps } }) => clumps && new PatchNoise(clumps.size, clumps.key));
    const texel = grid.cellsPerTexel * Math.min(lattice.cellX, lattice.cellZ);
    const markShares = layers.map(({ rule }, index) => rule.marks && new MarkShares(rule.marks, marks?.[index], texel));
    const cover = new Uint16Array(2 * texels * texels);
    for (let at = 0; at < texels * texels; at++) {
        const x = grid.x(at % texels);
        const z = grid.z(Math.floor(at / texels));
        const height = sites.heights[at];
        const slope = degreesOf(Math.hypot(sites.slopeX[at], sites.slopeZ[at]));
        if (Number.isNaN(height + slope)) continue;
        let area = 0;
        let lighterArea = 0;
        layers.forEach(({ rule, crownArea, lightness }, index) => {
            let chance = shareIn(rule.height, height) * shareIn(rule.slope, slope) * (rule.soilShares?.[soils[at]] ?? 1);
            if (chance > 0 && rule.clumps) chance *= shareIn(rule.clumps, 0.5 + 0.5 * noises[index]!.at(x, z));
            if (chance > 0) chance *= markShares[index]?.at(x, z) ?? 1;
            area += chance * rule.density * crownArea;
            lighterArea += chance * rule.density * crownArea * lightness;
        });
        cover[2 * at] = ToHalfFloat(area);
        cover[2 * at + 1] = ToHalfFloat(lighterArea);
    }
    return cover;
}

/** The index of the heaviest soil at each texel. */
function findSoils(sites: Sites, plan: SoilPlan): Uint8Array {
    const { size } = sites.grid;
    const soils = new Uint8Array(size * size);
    const mixer = new SoilMixer(plan, ALL_READERS);
    mixPage(sites, mixer, (first) => {
        const { weights, ids, count, block } = mixer;
        for (let place = 0; place < block.count; place++) {
            let best = 0;
            for (let index = 1; index < count; index++) {
                if (weights[index * BLOCK_PLACES + place] > weights[best * BLOCK_PLACES + place]) best = index;
            }
            soils[first + Math.floor(place / block.columns) * size + (place % block.columns)] = ids[best];
        }
    });
    return soils;
}
