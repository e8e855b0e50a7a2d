// Rock lies in tilted beds. The hard ones weather into bands of cliff, with a ledge above each. Lengths are layout units.
import { detailWeight, ease, hash, HASH_TO_UNIT } from "../arithmetic.js";
import { valueNoise } from "../valueNoise.js";

const BED_THICKNESS = 41;
/** How far the beds rise for each unit along x and z. The strata that the material draws have the same dip. */
const DIP_X = 0.2;
const DIP_Z = 0.1;
/** About how far a band of cliff runs before it dies out. */
const BAND_LENGTH = 130;

/** Set the fields, call `cut`, and read `height`. */
export class Ledges {
    public x = 0.5;
    public z = 0.5;
    public step = 0.5;
    /** Height of the ground without ledges. */
    public ground = 0.5;
    /** The change in height. */
    public height = 0.5;

    public constructor(private readonly _seed: number) {}

    /** Each bed has its cliff at a level of its own, and in its own places. */
    public cut(): void {
        const { x, z } = this;
        const weight = detailWeight(1.5 * BED_THICKNESS, this.step);
        this.height = 0;
        if (weight === 0) return;
        const level = (this.ground - DIP_X * x - DIP_Z * z) * (1 / BED_THICKNESS);
        const bed = Math.floor(level);
        const within = level - bed;
        const bits = hash(bed | 0, 0, this._seed);
        const hardness = 0.42 * ease(0.3 + 1.3 * valueNoise(x * (1 / BAND_LENGTH), z * (1 / BAND_LENGTH), bits >> 2));
        const cliffFoot = 0.35 + 0.6 * bits * HASH_TO_UNIT;
        this.height = BED_THICKNESS * hardness * weight * (ease((within - cliffFoot) * (1 / 0.3)) - within);
    }
}
