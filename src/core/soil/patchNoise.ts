// Octaves of value noise, for patches of soil and of colour.
import { detailWeight } from "../generation/arithmetic.js";
import { valueNoise } from "../generation/valueNoise.js";
import { BlockValues, type PlaceBlock } from "./placeBlock.js";

const OCTAVE_RATIO = 2.7;
const OCTAVES = 3;
const FIRST_WEIGHT = 0.52;
const WEIGHT_RATIO = 0.56;

export interface Octave {
    /** The octave's rotation, divided by its size. */
    cosine: number;
    sine: number;
    size: number;
    weight: number;
    seed: number;
}

/**
 * Noise from -1 to 1, with patches about `size` metres across. Octaves that are too fine for the places' spacing are left out.
 */
export class PatchNoise extends BlockValues {
    /** Where a block's noise is certain to be below this, its finest octaves may be left out. */
    public floor = -Infinity;
    private _octaves: Octave[] = [];
    private _spacing = NaN;
    private _serial = -1;

    /**
     * `tolerance` is about the largest error that interpolation may make. A `blur` above 1 leaves out octaves as if the spacing
     * were that many times greater.
     */
    public constructor(
        private readonly _size: number,
        private readonly _seed: number,
        public readonly tolerance = 0.05,
        private readonly _blur = 1,
    ) {
        super();
    }

    /** Returns the noise at one point, without interpolation. */
    public at(x: number, z: number, spacing = 0): number {
        let sum = 0;
        for (const { cosine, sine, weight, seed } of this.octavesFor(spacing))
            sum += weight * valueNoise(cosine * x + sine * z, cosine * z - sine * x, seed);
        return sum;
    }

    /** Fills `values`, and sets a range that holds them. Each instance must always be given the same `block` object. */
    public read(block: PlaceBlock): void {
        if (block.serial === this._serial) return;
        this._serial = block.serial;
        if (block.interpolate) return block.interpolate(this, block);
        this.values[0] = this.at(block.x, block.z, block.spacing);
        this.measure(1);
    }

    /** The octaves that show at a spacing, from the coarsest. */
    public octavesFor(spacing: number): readonly Octave[] {
        if (spacing === this._spacing) return this._octaves;
        this._spacing = spacing;
        this._octaves = [];
        let cosine = 1;
        let sine = 0;
        let size = this._size;
        let fullWeight = FIRST_WEIGHT;
        for (let seed = this._seed; seed < this._seed + OCTAVES; seed++) {
            const weight = fullWeight * detailWeight(2 * size, this._blur * spacing);
            if (weight === 0) break;
            // Each octave is rotated from the last, so that the lattice does not show.
            const nextCosine = 0.8 * cosine - 0.6 * sine;
            sine = 0.8 * sine + 0.6 * cosine;
            cosine = nextCosine;
            this._octaves.push({ cosine: cosine / size, sine: sine / size, size, weight, seed });
            size /= OCTAVE_RATIO;
            fullWeight *= WEIGHT_RATIO;
        }
        return this._octaves;
    }
}
