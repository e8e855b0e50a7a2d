// A surface page has five bytes a texel. `color` is the far colour, with the normal's x in alpha, and `normal` is the normal's z.
// 128 is exactly 0, so that level ground is lit as level.
import { Appearance } from "../soil/appearance.js";
import type { PlaceBlock } from "../soil/placeBlock.js";
import type { SoilMixer } from "../soil/soilMixer.js";
import type { PageImage } from "../tree/chunkData.js";
import type { Square } from "./lattice.js";
import { mixPage } from "./mixPage.js";
import type { Sites } from "./sites.js";

const STEEPNESS_BINS = 32;
/** Share of a page that may be steeper than its `steepness`. */
const STEEPEST_SHARE = 0.05;
/** One texel in this many is counted. It does not divide a page's side, so the counted texels form no columns. */
const STEEPNESS_STRIDE = 13;

/** Also writes the grain into the alpha of `sky`, which has half the side. Texels away from any `parts` are left at 0. */
export function bakeSurface(
    sites: Sites,
    mixer: SoilMixer,
    sky?: PageImage,
    parts?: Square[],
): Record<"color" | "normal", PageImage> {
    const { size } = sites.grid;
    const page = { color: new Int32Array(size * size), normal: new Uint8Array(size * size), grain: new Uint8Array(size * size) };
    const look = new Appearance(mixer, false);
    const write = (first: number): void => {
        look.read();
        writeBlock(sites, look.colors, mixer.block, first, page);
    };
    mixPage(sites, mixer, write, parts);
    for (let row = 0; sky && row < sky.rows; row++) writeGrain(page.grain, sky, row);
    const imageOf = (buffer: ArrayBufferLike): PageImage => ({ pixels: new Uint8Array(buffer), columns: size, rows: size });
    return { color: imageOf(page.color.buffer), normal: imageOf(page.normal.buffer) };
}

function writeBlock(
    { slopeX, slopeZ, grid: { size } }: Sites,
    colors: Int32Array,
    { columns, rows }: PlaceBlock,
    first: number,
    { color, normal, grain }: { color: Int32Array; normal: Uint8Array; grain: Uint8Array },
): void {
    for (let row = 0, place = 0; row < rows; row++) {
        for (let at = first + row * size, end = at + columns; at < end; at++, place++) {
            const upward = 127 / Math.sqrt(1 + slopeX[at] * slopeX[at] + slopeZ[at] * slopeZ[at]);
            color[at] = (colors[place] & 0xffffff) | ((128.5 - slopeX[at] * upward) << 24);
            normal[at] = 128.5 - slopeZ[at] * upward;
            grain[at] = colors[place] >> 24;
        }
    }
}

function writeGrain(grain: Uint8Array, { pixels, columns }: PageImage, row: number): void {
    for (let column = 0, at = 4 * row * columns; column < columns; column++, at += 2) {
        const sum = grain[at] + grain[at + 1] + grain[at + 2 * columns] + grain[at + 2 * columns + 1];
        pixels[4 * (row * columns + column) + 3] = (sum + 2) >> 2;
    }
}

/** Sine of the slope that nearly all of a page stays under. */
export function steepnessOf({ slopeX, slopeZ }: Sites): number {
    const histogram = new Int32Array(STEEPNESS_BINS + 1);
    for (let at = 0; at < slopeX.length; at += STEEPNESS_STRIDE) {
        const squared = slopeX[at] * slopeX[at] + slopeZ[at] * slopeZ[at];
        histogram[Math.ceil(Math.sqrt(squared / (1 + squared)) * STEEPNESS_BINS)]++;
    }
    const allowed = (slopeX.length / STEEPNESS_STRIDE) * STEEPEST_SHARE;
    let bin = STEEPNESS_BINS;
    for (let steeper = histogram[bin]; bin > 0 && steeper < allowed; steeper += histogram[bin]) bin--;
    return bin / STEEPNESS_BINS;
}
