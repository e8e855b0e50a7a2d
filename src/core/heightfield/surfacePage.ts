// A surface page has five bytes a texel. `color` is the far colour, with the normal's x in alpha, and `normal` is the normal's z.
// 128 is exactly 0, so that level ground is lit as level.
import { Appearance } from "../soil/appearance.js";
import type { SoilMixer } from "../soil/soilMixer.js";
import type { PageImage } from "../tree/chunkData.js";
import type { Sites } from "./sites.js";

const STEEPNESS_BINS = 32;
/** Share of a page that may be steeper than its `steepness`. */
const STEEPEST_SHARE = 0.05;

/** Also writes the grain into the alpha of `sky`, which has half the side. */
export function bakeSurface(sites: Sites, mixer: SoilMixer, sky?: PageImage): Record<"color" | "normal", PageImage> {
    const { slopeX, slopeZ } = sites;
    const { size } = sites.grid;
    const color = new Uint8ClampedArray(size * size * 4);
    const normal = new Uint8ClampedArray(size * size);
    const grain = new Float32Array(sky ? sky.columns * sky.rows : 0);
    const look = new Appearance(mixer);
    for (let row = 0, at = 0; row < size; row++) {
        for (let column = 0; column < size; column++, at++) {
            sites.mix(mixer, column, row);
            look.read();
            const upward = 127 / Math.sqrt(1 + slopeX[at] * slopeX[at] + slopeZ[at] * slopeZ[at]);
            color[4 * at] = look.color[0];
            color[4 * at + 1] = look.color[1];
            color[4 * at + 2] = look.color[2];
            color[4 * at + 3] = 128 - slopeX[at] * upward;
            normal[at] = 128 - slopeZ[at] * upward;
            if (sky) grain[(row >> 1) * sky.columns + (column >> 1)] += look.grain / 4;
        }
    }
    for (let at = 0; at < grain.length; at++) sky!.pixels[4 * at + 3] = 128.5 + 127 * grain[at];
    const imageOf = ({ buffer }: Uint8ClampedArray): PageImage => ({ pixels: new Uint8Array(buffer), columns: size, rows: size });
    return { color: imageOf(color), normal: imageOf(normal) };
}

/** Sine of the slope that nearly all of a page stays under. */
export function steepnessOf({ slopeX, slopeZ }: Sites): number {
    const histogram = new Int32Array(STEEPNESS_BINS + 1);
    for (let at = 0; at < slopeX.length; at++) {
        const squared = slopeX[at] * slopeX[at] + slopeZ[at] * slopeZ[at];
        histogram[Math.ceil(Math.sqrt(squared / (1 + squared)) * STEEPNESS_BINS)]++;
    }
    let bin = STEEPNESS_BINS;
    for (let steeper = histogram[bin]; bin > 0 && steeper < slopeX.length * STEEPEST_SHARE; steeper += histogram[bin]) bin--;
    return bin / STEEPNESS_BINS;
}
