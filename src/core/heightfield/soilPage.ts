// Ids cannot be interpolated, so they belong to cells: the squares between texel centres. A cell names its three heaviest soils, and
// holds their weights at its own four corners, in two RGBA texels:
//   first texel:  the first soil's weight at each corner in the high 6 bits of each byte; second texel: the second soil's
//   the low 2 bits of a texel's bytes, red's lowest, make a byte: its soil's id in bits 0 to 4, and 3 bits of the third id above
// The third soil has the weight that is left. Any soil so blends with any other, at two fetches.
// The page is one image, which takes one texture unit: the cells fill its left two thirds, and the tint its right third.
// The tint's alpha is the share of a colour map. Where there is none, it says how much to sharpen the weights, as at a road's edge.
import { Appearance } from "../soil/appearance.js";
import { createValues } from "../soil/placeBlock.js";
import { addWeights, type SoilMixer } from "../soil/soilMixer.js";
import type { Page, PageImage, SoilLayer } from "../tree/chunkData.js";
import { copyImage } from "./copyImage.js";
import { mixPage } from "./mixPage.js";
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
    const present = new Int32Array(size * size);
    const tint = new Int32Array(size * size);
    const look = new Appearance(mixer, true);
    const sharpness = createValues();
    if (!mixer.plan.colorMap) mixer.sharpness = sharpness;
    mixPage(sites, mixer, (first) => {
        look.read();
        const { count, columns } = mixer.block;
        for (let place = 0; place < count; place++) {
            const texel = first + ((place / columns) | 0) * (size - columns) + place;
            present[texel] = addWeights(mixer, place, weights, texel * soils);
            tint[texel] = look.tints[place] | (sharpness[place] << 24);
        }
    });
    return {
        cells: { pixels: packCells(weights, present, size, soils), columns: 2 * (size - 1), rows: size - 1 },
        tint: { pixels: new Uint8Array(tint.buffer), columns: size, rows: size },
    };
}

/** `present` has, for each texel, a bit for each soil with some weight there. */
function packCells(weights: Float32Array, present: Int32Array, size: number, soils: number): Uint8Array {
    const cells = new Int32Array((size - 1) * (size - 1) * 2);
    for (let row = 0; row < size - 1; row++) packRow(weights, present, size, soils, row, cells);
    return new Uint8Array(cells.buffer);
}

function packRow(weights: Float32Array, present: Int32Array, size: number, soils: number, row: number, cells: Int32Array): void {
    for (let texel = row * size, end = texel + size - 1; texel < end; texel++) {
        const start = texel * soils;
        const below = size * soils;
        // The three heaviest soils, and their totals.
        let first = 0;
        let second = 0;
        let third = 0;
        let firstTotal = 0;
        let secondTotal = 0;
        let thirdTotal = 0;
        const all = present[texel] | present[texel + 1] | present[texel + size] | present[texel + size + 1];
        for (let left = all; left !== 0; left &= left - 1) {
            const soil = 31 - Math.clz32(left & -left);
            const at = start + soil;
            const total = weights[at] + weights[at + soils] + weights[at + below] + weights[at + below + soils];
            if (total <= thirdTotal) continue;
            third = total > secondTotal ? second : soil;
            thirdTotal = Math.min(total, secondTotal);
            if (total <= secondTotal) continue;
            second = total > firstTotal ? first : soil;
            secondTotal = Math.min(total, firstTotal);
            if (total <= firstTotal) continue;
            first = soil;
            firstTotal = total;
        }
        if (secondTotal === 0) second = first;
        if (thirdTotal === 0) third = first;
        let firstTexel = 0;
        let secondTexel = 0;
        for (let corner = 0; corner < 4; corner++) {
            const at = start + (corner & 1) * soils + (corner >> 1) * below;
            // A corner with none of the three falls to the first.
            const firstWeight = weights[at + first] + 1e-6;
            const firstTwo = firstWeight + (secondTotal > 0 ? weights[at + second] : 0);
            const scale = FULL_WEIGHT / (firstTwo + (thirdTotal > 0 ? weights[at + third] : 0));
            const high = (firstWeight * scale + 0.5) | 0;
            const low = ((firstTwo * scale + 0.5) | 0) - high;
            firstTexel |= ((high << 2) | (((first | (third << 5)) >> (2 * corner)) & 3)) << (8 * corner);
            secondTexel |= ((low << 2) | (((second | ((third >> 3) << 5)) >> (2 * corner)) & 3)) << (8 * corner);
        }
        cells[2 * (texel - row)] = firstTexel;
        cells[2 * (texel - row) + 1] = secondTexel;
    }
}
