// Octaves of value noise. A page reads it a million times, along rows, so it is computed for a run of points at once. Points and
// results are passed in fields, because V8 would allocate numbers that are passed as arguments.
import { detailWeight, hash, HASH_TO_UNIT } from "../generation/arithmetic.js";

const OCTAVE_RATIO = 2.7;
const OCTAVES = 3;
const FIRST_WEIGHT = 0.52;
const WEIGHT_RATIO = 0.56;
/** The most points computed at once. A longer run costs less for each point, but more of it may never be read. */
const LONGEST_RUN = 24;

/** Where noise is read, in metres. */
export class NoisePlace {
    public x = 0.5;
    public z = 0.5;
    /** The distance between the points that are read. */
    public spacing = 0.5;
    /** The number of points that will follow this one, each `stepX` further along x. */
    public following = 0;
    public stepX = 0.5;
    /** Increases with each move, so that a cached run can be indexed. */
    public serial = 0;

    public moveTo(x: number, z: number, spacing: number): void {
        this.x = x;
        this.z = z;
        this.spacing = spacing;
        this.serial++;
    }
}

/** An octave's rotation divided by its size, and its weight. */
interface Octave {
    cosine: number;
    sine: number;
    weight: number;
}

/**
 * Noise from -1 to 1, with patches about `size` metres across. Octaves that are too fine for the points' spacing are left out.
 */
export class PatchNoise {
    /** The result of `read`. */
    public value = 0.5;
    private readonly _run = new Float64Array(LONGEST_RUN);
    private readonly _own = new NoisePlace();
    /** The serials of the run's first place, and of the one after its last. */
    private _start = 0;
    private _end = 0;
    private _octaves: Octave[] = [];
    private _spacing = NaN;

    /** A `blur` above 1 leaves out octaves as if the spacing were that many times greater. */
    public constructor(
        private readonly _size: number,
        private readonly _seed: number,
        private readonly _blur = 1,
    ) {}

    /** Returns the noise at one point, with every octave. */
    public at(x: number, z: number): number {
        this._own.moveTo(x, z, 0);
        this.read(this._own);
        return this.value;
    }

    /** Sets `value` to the noise at a place. Each instance must always be given the same `place` object. */
    public read(place: NoisePlace): void {
        if (place.serial >= this._end) this._fillRun(place);
        this.value = this._run[place.serial - this._start];
    }

    private _fillRun({ x, z, spacing, following, stepX, serial }: NoisePlace): void {
        if (spacing !== this._spacing) this._weigh(spacing);
        const run = this._run;
        const count = Math.min(following + 1, LONGEST_RUN);
        this._start = serial;
        this._end = serial + count;
        for (let at = 0; at < count; at++) run[at] = 0;
        for (let octave = 0; octave < this._octaves.length; octave++) {
            const { cosine, sine, weight } = this._octaves[octave];
            const seed = this._seed + octave;
            const stepU = cosine * stepX;
            const stepV = -sine * stepX;
            for (let at = 0; at < count;) {
                let u = cosine * x + sine * z + at * stepU;
                let v = cosine * z - sine * x + at * stepV;
                const i = Math.floor(u) | 0;
                const j = Math.floor(v) | 0;
                u -= Math.floor(u);
                v -= Math.floor(v);
                const first = weight * hash(i, j, seed);
                const across = weight * hash((i + 1) | 0, j, seed) - first;
                const down = weight * hash(i, (j + 1) | 0, seed) - first;
                const twist = weight * hash((i + 1) | 0, (j + 1) | 0, seed) - first - down - across;
                // Reuse the corners' values for as long as the run stays in this cell of the lattice.
                do {
                    const easedU = u * u * (3 - 2 * u);
                    run[at++] += first + easedU * across + v * v * (3 - 2 * v) * (down + easedU * twist);
                    u += stepU;
                    v += stepV;
                } while (at < count && u >= 0 && u < 1 && v >= 0 && v < 1);
            }
        }
    }

    private _weigh(spacing: number): void {
        this._spacing = spacing;
        this._octaves = [];
        let cosine = 1;
        let sine = 0;
        let size = this._size;
        let weight = FIRST_WEIGHT;
        while (this._octaves.length < OCTAVES) {
            const share = detailWeight(2 * size, this._blur * spacing);
            if (share === 0) break;
            // Each octave is rotated from the last, so that the lattice does not show.
            const nextCosine = 0.8 * cosine - 0.6 * sine;
            sine = 0.8 * sine + 0.6 * cosine;
            cosine = nextCosine;
            this._octaves.push({ cosine: cosine / size, sine: sine / size, weight: 2 * HASH_TO_UNIT * weight * share });
            size /= OCTAVE_RATIO;
            weight *= WEIGHT_RATIO;
        }
    }
}
