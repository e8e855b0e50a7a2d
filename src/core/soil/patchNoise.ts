// Octaves of `valueNoise`. A page asks for it a million times, at places that lie side by side, so each octave keeps the corners
// of the lattice cell that it was last in. Places and results pass through arrays and fields, which V8 does not box.
import { detailWeight, hash, HASH_TO_UNIT } from "../generation/arithmetic.js";

const OCTAVE_RATIO = 2.7;
const OCTAVES = 3;
const FIRST_WEIGHT = 0.52;
const WEIGHT_RATIO = 0.56;

/** An octave's numbers: its turn over its size, its weight, its cell, and that cell's bilinear terms. */
const COSINE = 0;
const SINE = 1;
const WEIGHT = 2;
const CELL_U = 3;
const CELL_V = 4;
const TERMS = 5;
const STRIDE = 9;

/** Metres along x and z, and the distance between the places that are asked for. */
export type NoisePlace = Float64Array;

/** Noise from -1 to 1 with patches about `size` metres across, less the octaves that the places' spacing could not show. */
export class PatchNoise {
    /** The result of `read`. */
    public value = 0.5;
    private readonly _octaves = new Float64Array(OCTAVES * STRIDE);
    private readonly _place: NoisePlace = new Float64Array(3);
    private _spacing = NaN;
    private _end = 0;

    /** A `blur` above 1 drops octaves that much sooner. */
    public constructor(
        private readonly _size: number,
        private readonly _seed: number,
        private readonly _blur = 1,
    ) {}

    /** With every octave. */
    public at(x: number, z: number): number {
        this._place[0] = x;
        this._place[1] = z;
        this.read(this._place);
        return this.value;
    }

    public read(place: NoisePlace): void {
        if (place[2] !== this._spacing) this._weigh(place[2]);
        const octaves = this._octaves;
        const x = place[0];
        const z = place[1];
        let sum = 0;
        for (let at = 0; at < this._end; at += STRIDE) {
            let u = octaves[at + COSINE] * x + octaves[at + SINE] * z;
            let v = octaves[at + COSINE] * z - octaves[at + SINE] * x;
            const i = Math.floor(u);
            const j = Math.floor(v);
            if (i !== octaves[at + CELL_U] || j !== octaves[at + CELL_V]) {
                octaves[at + CELL_U] = i;
                octaves[at + CELL_V] = j;
                this._enterCell(at);
            }
            u -= i;
            v -= j;
            u *= u * (3 - 2 * u);
            v *= v * (3 - 2 * v);
            const terms = at + TERMS;
            sum += octaves[terms] + u * octaves[terms + 1] + v * (octaves[terms + 2] + u * octaves[terms + 3]);
        }
        this.value = sum;
    }

    private _enterCell(at: number): void {
        const octaves = this._octaves;
        const i = octaves[at + CELL_U] | 0;
        const j = octaves[at + CELL_V] | 0;
        const seed = this._seed + at / STRIDE;
        const weight = octaves[at + WEIGHT];
        const first = weight * hash(i, j, seed);
        const across = weight * hash((i + 1) | 0, j, seed) - first;
        const far = weight * hash(i, (j + 1) | 0, seed);
        octaves[at + TERMS] = first;
        octaves[at + TERMS + 1] = across;
        octaves[at + TERMS + 2] = far - first;
        octaves[at + TERMS + 3] = weight * hash((i + 1) | 0, (j + 1) | 0, seed) - far - across;
    }

    private _weigh(spacing: number): void {
        this._spacing = spacing;
        let [cosine, sine, size, weight] = [1, 0, this._size, FIRST_WEIGHT];
        for (this._end = 0; this._end < this._octaves.length; this._end += STRIDE) {
            const share = detailWeight(2 * size, this._blur * spacing);
            if (share === 0) break;
            // Each octave is turned from the last, so that the lattice does not show.
            [cosine, sine] = [0.8 * cosine - 0.6 * sine, 0.8 * sine + 0.6 * cosine];
            this._octaves.set([cosine / size, sine / size, 2 * HASH_TO_UNIT * weight * share, NaN], this._end);
            size /= OCTAVE_RATIO;
            weight *= WEIGHT_RATIO;
        }
    }
}
