// Ids cannot be interpolated, so they belong to cells: the squares between texel centres. A cell names its three heaviest soils, and
// holds their weights at its own four corners, in two RGBA texels:
//   first texel:  the first soil's weight at each corner in the high 6 bits of each byte; second texel: the second soil's
//   the low 2 bits of a texel's bytes, red's lowest, make a byte: its soil's id in bits 0 to 4, and 3 bits of the third id above
// The third soil has the weight that is left. Any soil so blends with any other, at two fetches.
// The page is one image, which takes one texture unit: the cells fill its left two thirds, and the tint its right third.
import { Appearance } from "../soil/appearance.js";
import type { SoilMixer } from "../soil/soilMixer.js";
import { MAX_SOILS } from "../soil/soilPlan.js";
import type { Page, PageImage, SoilLayer } from "../tree/chunkData.js";
import { copyImage } from "./copyImage.js";
import type { Sites } from "./sites.js";

const FULL_WEIGHT = 63;

/** The two parts of a soil page, or of a square of it. There is one row and one column of cells fewer than of tints. */
export type SoilParts = Record<"cells" | "tint", PageImage>;

export function bakeSoilPage(sites: Sites, mixer: SoilMixer): Page<SoilLayer> {
    const { size, area } = sites.grid;
    const soils = { pixels: new Uint8Array(3 * size * size * 4), columns: 3 * size, rows: size, hasMips: false };
    writeSoilParts(soils, bakeSoilParts(sites, mixer), 0, 0);
    return { ...area, images: { soils } };
}

/** Writes parts into a page's image, from the given texel of the tint on. */
export function writeSoilParts(image: PageImage, { cells, tint }: SoilParts, column: number, row: number): void {
    copyImage(cells, image, 2 * column, row);
    copyImage(tint, image, 2 * image.rows + column, row);
}

export function bakeSoilParts(sites: Sites, mixer: SoilMixer): SoilParts {
    const { size } = sites.grid;
    const soils = mixer.plan.looks.length;
    const weights = new Float32Array(size * size * soils);
    const tint = new Uint8ClampedArray(size * size * 4);
    const look = new Appearance(mixer);
    for (let row = 0, texel = 0; row < size; row++) {
        for (let column = 0; column < size; column++, texel++) {
            sites.mix(mixer, column, row);
            look.read();
            for (let index = 0; index < mixer.count; index++) weights[texel * soils + mixer.ids[index]] = mixer.weights[index];
            for (let channel = 0; channel < 3; channel++) tint[4 * texel + channel] = 128 * look.tint[channel];
        }
    }
    return {
        cells: { pixels: packCells(weights, size, soils), columns: 2 * (size - 1), rows: size - 1 },
        tint: { pixels: new Uint8Array(tint.buffer), columns: size, rows: size },
    };
}

function packCells(weights: Float32Array, size: number, soils: number): Uint8Array {
    const pixels = new Uint8Array((size - 1) * (size - 1) * 8);
    const corners = [0, soils, size * soils, (size + 1) * soils];
    const totals = new Float32Array(MAX_SOILS);
    const ids = new Uint8Array(3);
    for (let cell = 0; cell < (size - 1) * (size - 1); cell++) {
        const start = (cell + Math.floor(cell / (size - 1))) * soils;
        for (let soil = 0, at = start; soil < soils; soil++, at++) {
            totals[soil] = weights[at] + weights[at + corners[1]] + weights[at + corners[2]] + weights[at + corners[3]];
        }
        let count = 0;
        for (; count < 3; count++) {
            let best = 0;
            for (let soil = 1; soil < soils; soil++) if (totals[soil] > totals[best]) best = soil;
            if (totals[best] === 0) break;
            ids[count] = best;
            totals[best] = 0;
        }
        ids.fill(ids[0], count);
        for (let corner = 0; corner < 4; corner++) {
            const at = start + corners[corner];
            // A corner with none of the three falls to the first.
            const first = weights[at + ids[0]] + 1e-6;
            const second = count > 1 ? weights[at + ids[1]] : 0;
            const scale = FULL_WEIGHT / (first + second + (count > 2 ? weights[at + ids[2]] : 0));
            const high = Math.round(first * scale);
            pixels[8 * cell + corner] = (high << 2) | (((ids[0] | (ids[2] << 5)) >> (2 * corner)) & 3);
            pixels[8 * cell + 4 + corner] =
                ((Math.round((first + second) * scale) - high) << 2) | (((ids[1] | ((ids[2] >> 3) << 5)) >> (2 * corner)) & 3);
        }
    }
    return pixels;
}
