// The roughness of bare rock: creased value noise for blocks and ribs, and tilted beds that weather into bands of cliff.
import { detailWeight, ease } from "./arithmetic.js";
import { valueNoise } from "./valueNoise.js";

const OCTAVES = 4;
/** Size of the largest blocks, in layout units. */
const FIRST_SIZE = 46;
const FIRST_AMPLITUDE = 7.5;
const LACUNARITY = 2.3;
const GAIN = 0.43;
/** The mean magnitude of `valueNoise`. Subtracting it lets an octave fade out without moving the surface. */
const MEAN_MAGNITUDE = 0.36;
/** Height from one band of cliff to the next, in layout units. */
const BED_THICKNESS = 58;

/** Set the fields, call `roughen`, and read `height`. */
export class Crags {
    public x = 0.5;
    public z = 0.5;
    public step = 0.5;
    /** Height of the smooth ground, in layout units. */
    public ground = 0.5;
    /** How strongly the beds show, from 0 to 1. */
    public bedding = 0.5;
    /** The change in height, in layout units. */
    public height = 0.5;

    public constructor(private readonly seed: number) {}

    public roughen(): void {
        const { x, z, step } = this;
        let height = 0;
        let u = x / FIRST_SIZE;
        let v = z / FIRST_SIZE;
        let size = FIRST_SIZE;
        let amplitude = FIRST_AMPLITUDE;
        for (let octave = 0; octave < OCTAVES && size > 1.5 * step; octave++) {
            // Rotating each octave hides the lattice.
            const turned = 0.8 * u + 0.6 * v;
            v = 0.8 * v - 0.6 * u;
            u = turned;
            height +=
                amplitude * detailWeight(size / 0.75, step) * (MEAN_MAGNITUDE - Math.abs(valueNoise(u, v, this.seed + octave)));
            u *= LACUNARITY;
            v *= LACUNARITY;
            size *= 1 / LACUNARITY;
            amplitude *= GAIN;
        }

        const bedding = this.bedding * detailWeight(BED_THICKNESS, step);
        if (bedding > 0) {
            const level = (this.ground + 2 * height + 0.17 * x - 0.11 * z) / BED_THICKNESS;
            const within = level - Math.floor(level);
            height += 0.27 * BED_THICKNESS * bedding * (ease(3.4 * within - 1.2) - within);
        }
        this.height = height;
    }
}
