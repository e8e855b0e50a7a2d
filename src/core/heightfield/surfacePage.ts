import { valueNoise } from "../generation/valueNoise.js";
import { Appearance } from "../soil/appearance.js";
import type { SoilMixer } from "../soil/soilMixer.js";
import type { ChunkData, PageImage } from "../tree/chunkData.js";
import type { Sites } from "./sites.js";

const STEEPNESS_BINS = 32;
/** Share of a page that may be steeper than its `steepness`. */
const STEEPEST_SHARE = 0.05;
/** Metres across the patches in which near shading gives way to far. */
const MASK_SIZE = 11;

/** Normals as two bytes, x and z. 128 is exactly 0, so that level ground is lit as level. */
export function bakeNormals({ slopeX, slopeZ, grid }: Sites): { image: PageImage } & Pick<ChunkData, "steepness"> {
    const pixels = new Uint8Array(slopeX.length * 2);
    const histogram = new Int32Array(STEEPNESS_BINS + 1);
    for (let at = 0; at < slopeX.length; at++) {
        const squared = slopeX[at] * slopeX[at] + slopeZ[at] * slopeZ[at];
        const upward = 1 / Math.sqrt(1 + squared);
        pixels[2 * at] = 128.5 - 127 * slopeX[at] * upward;
        pixels[2 * at + 1] = 128.5 - 127 * slopeZ[at] * upward;
        histogram[Math.ceil(Math.sqrt(squared) * upward * STEEPNESS_BINS)]++;
    }
    let bin = STEEPNESS_BINS;
    for (let steeper = histogram[bin]; bin > 0 && steeper < slopeX.length * STEEPEST_SHARE; steeper += histogram[bin]) bin--;
    return { image: { pixels, columns: grid.size, rows: grid.size }, steepness: bin / STEEPNESS_BINS };
}

/** The far colour, with the blend mask in alpha. Also writes the grain into the alpha of `sky`, which has half the side. */
export function bakeColors(sites: Sites, mixer: SoilMixer, sky?: PageImage): PageImage {
    const { grid, spacing } = sites;
    const { size } = grid;
    const pixels = new Uint8ClampedArray(size * size * 4);
    const grain = new Float32Array(sky ? sky.columns * sky.rows : 0);
    const look = new Appearance();
    for (let row = 0, at = 0; row < size; row++) {
        const z = grid.z(row);
        for (let column = 0; column < size; column++, at += 4) {
            const x = grid.x(column);
            sites.mix(mixer, column, row);
            look.read(mixer);
            for (let channel = 0; channel < 3; channel++) pixels[at + channel] = look.color[channel];
            pixels[at + 3] = spacing < MASK_SIZE ? 128 + 127 * valueNoise(x / MASK_SIZE, z / MASK_SIZE, 12) : 128;
            if (sky) grain[(row >> 1) * sky.columns + (column >> 1)] += look.grain / 4;
        }
    }
    for (let at = 0; at < grain.length; at++) sky!.pixels[4 * at + 3] = 128.5 + 127 * grain[at];
    return { pixels: new Uint8Array(pixels.buffer), columns: size, rows: size };
}
