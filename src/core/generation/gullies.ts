// Noise that looks eroded. Each octave is phasor noise (Tricard et al., "Procedural Phasor Noise", 2019) whose stripes run
// down the slope left by the octaves before it, so small gullies branch off the sides of large ones. Stacking stripes in this
// way, and fading them out on crests and in creases, follows the erosion filters of Clay John, Fewes and Rune Skovbo Johansen.
import { detailWeight, ease, hash, HASH_TO_UNIT } from "./arithmetic.js";

/** The sizes of the gullies, in layout units. */
export interface GullySizes {
    octaves: number;
    /** Distance between the largest spurs. */
    wavelength: number;
    /** Height of the largest spurs above the mean surface. */
    amplitude: number;
    /** The height of each octave, as a share of the one before. */
    gain: number;
}

const LACUNARITY = 2.13;
/** Stripes along one side of a lattice triangle. More stripes give longer, straighter gullies. */
const STRIPES = 0.95;
const SKEW = (Math.sqrt(3) - 1) / 2;
const UNSKEW = (3 - Math.sqrt(3)) / 6;
const TRIANGLE_SIDE = Math.sqrt(2 / 3);
/** Mean of the flank mask over a stripe, which stands in for the mask of an octave too fine to sample. */
const MEAN_FLANK = 0.8;

/** The mean magnitude of a sine. Subtracting it centres a stripe on zero. */
const MEAN_ARCH = 2 / Math.PI;

/** Close to the sine of `turns` whole turns, and smooth to the first derivative. */
function wave(turns: number): number {
    const t = turns - Math.floor(turns + 0.5);
    const parabola = t * (8 - 16 * Math.abs(t));
    return parabola * (0.775 + 0.225 * Math.abs(parabola));
}

/** The most points that are carved at once. */
export const RUN = 128;

export const createRun = (): Float64Array => new Float64Array(RUN);

/**
 * Carves a run of points that have the same z. Fill in the first `count` entries of the arrays, call `carve`, and read `height`.
 * Each octave waits for the one before, through several roots and divisions. So each step is taken for all the points before the
 * next, and the processor works on several points at a time.
 */
export class Gullies {
    public count = 0;
    // Fields start as fractions so that the engine stores them as doubles from the first.
    public z = 0.5;
    public step = 0.5;
    public readonly x = createRun();
    /** Gradient of the uncarved ground. Carving changes it. */
    public readonly slopeX = createRun();
    public readonly slopeZ = createRun();
    /** Scales the depth of every octave. */
    public readonly depth = createRun();
    /** What level ground turns into: 1 for a summit, -1 for a hollow. Carving changes it into each octave's profile. */
    public readonly crest = createRun();
    /** How many octaves to carve. A fraction fades the last one. */
    public readonly octaves = createRun();
    /** From 0 for knife-edged spurs to about 0.2 for the rounded ones of soil-covered hills. */
    public readonly rounding = createRun();
    /** The change in height, in layout units. */
    public readonly height = createRun();

    /** How strongly the next octave shows, and its height. */
    private readonly _mask = createRun();
    private readonly _amplitude = createRun();
    /** The direction across the slope. */
    private readonly _acrossX = createRun();
    private readonly _acrossZ = createRun();
    /** The sum of the octave's waves. */
    private readonly _sine = createRun();
    private readonly _cosine = createRun();
    private _wavelength = 0.5;
    /** How much of each octave the last `step` can show, followed by a 0. */
    private readonly _weights: Float64Array;
    private _weighedStep = NaN;

    public constructor(
        private readonly seed: number,
        private readonly _sizes: GullySizes,
    ) {
        this._weights = new Float64Array(_sizes.octaves + 1);
    }

    public carve(): void {
        if (this.step !== this._weighedStep) this._weigh();
        const octaves = this._start();
        this._wavelength = this._sizes.wavelength;
        for (let octave = 0; octave < octaves; octave++) {
            if (this._weights[octave] > 0) {
                this._findDirections(octave);
                this._sumWaves(octave);
                this._shapeStripes(octave);
            } else this._skipStripes(octave);
            this._wavelength *= 1 / LACUNARITY;
        }
    }

    private _weigh(): void {
        this._weighedStep = this.step;
        for (let octave = 0, wavelength = this._sizes.wavelength; octave < this._sizes.octaves; octave++) {
            this._weights[octave] = detailWeight(wavelength, this.step);
            wavelength *= 1 / LACUNARITY;
        }
    }

    /** Returns the most octaves that any point has. */
    private _start(): number {
        const { count, slopeX, slopeZ } = this;
        let octaves = 0;
        for (let at = 0; at < count; at++) {
            const depth = this.depth[at];
            const steepness = Math.sqrt(slopeX[at] * slopeX[at] + slopeZ[at] * slopeZ[at]);
            // Downhill has no direction on level ground, so stripes must vanish there.
            const mask = Math.min(1, steepness / (0.45 * depth + 0.13));
            this._mask[at] = mask * (2 - mask);
            // Mostly discard the slope's magnitude, so that branches leave at much the same angle on gentle and steep ground.
            const assumed = (0.85 * depth) / Math.sqrt(steepness * steepness + 0.16 * depth * depth + 1e-12);
            slopeX[at] *= assumed;
            slopeZ[at] *= assumed;
            this._amplitude[at] = this._sizes.amplitude * depth;
            this.height[at] = 0;
            while (octaves < this._sizes.octaves && octaves < this.octaves[at]) octaves++;
        }
        return octaves;
    }

    private _findDirections(octave: number): void {
        const { count, slopeX, slopeZ, depth, octaves, _acrossX: acrossX, _acrossZ: acrossZ } = this;
        for (let at = 0; at < count; at++) {
            if (octave >= octaves[at]) continue;
            // Near a summit the downhill direction changes fast, and would squeeze stripes into fins. Shortening its vector
            // widens them.
            const softening = 0.1 * depth[at] * depth[at] + 1e-12;
            const slope = Math.sqrt(slopeX[at] * slopeX[at] + slopeZ[at] * slopeZ[at] + softening);
            acrossX[at] = -slopeZ[at] / slope;
            acrossZ[at] = slopeX[at] / slope;
        }
    }

    /** Each corner of the lattice triangle sends out a wave across the slope, with a phase of its own. */
    private _sumWaves(octave: number): void {
        const { count, x, octaves, _acrossX: acrossX, _acrossZ: acrossZ, _sine: sine, _cosine: cosine } = this;
        const frequency = TRIANGLE_SIDE / STRIPES / this._wavelength;
        const shift = octave * 0.37;
        const v = this.z * frequency + octave * 0.61;
        const seed = (this.seed + Math.imul(octave, 0x3779b1)) | 0;
        for (let at = 0; at < count; at++) {
            if (octave >= octaves[at]) continue;
            const waveX = acrossX[at] * (STRIPES / TRIANGLE_SIDE);
            const waveZ = acrossZ[at] * (STRIPES / TRIANGLE_SIDE);
            const u = x[at] * frequency + shift;
            const skew = (u + v) * SKEW;
            const i = Math.floor(u + skew);
            const j = Math.floor(v + skew);
            const x0 = u - i + (i + j) * UNSKEW;
            const z0 = v - j + (i + j) * UNSKEW;
            const side = x0 > z0 ? 1 : 0;
            const x1 = x0 - side + UNSKEW;
            const z1 = z0 - 1 + side + UNSKEW;
            const x2 = x0 - 1 + 2 * UNSKEW;
            const z2 = z0 - 1 + 2 * UNSKEW;

            const column = i | 0;
            const row = j | 0;
            const phase0 = x0 * waveX + z0 * waveZ + hash(column, row, seed) * HASH_TO_UNIT;
            const phase1 = x1 * waveX + z1 * waveZ + hash((column + side) | 0, (row + 1 - side) | 0, seed) * HASH_TO_UNIT;
            const phase2 = x2 * waveX + z2 * waveZ + hash((column + 1) | 0, (row + 1) | 0, seed) * HASH_TO_UNIT;
            let w0 = Math.max(0, 0.5 - x0 * x0 - z0 * z0);
            let w1 = Math.max(0, 0.5 - x1 * x1 - z1 * z1);
            let w2 = Math.max(0, 0.5 - x2 * x2 - z2 * z2);
            w0 *= w0;
            w1 *= w1;
            w2 *= w2;
            const total = 1 / (w0 + w1 + w2);
            sine[at] = (w0 * wave(phase0) + w1 * wave(phase1) + w2 * wave(phase2)) * total;
            cosine[at] = (w0 * wave(phase0 + 0.25) + w1 * wave(phase1 + 0.25) + w2 * wave(phase2 + 0.25)) * total;
        }
    }

    private _shapeStripes(octave: number): void {
        const { count, octaves, slopeX, slopeZ, _wavelength: wavelength } = this;
        const weight = this._weights[octave];
        const isLastShown = this._weights[octave + 1] === 0;
        for (let at = 0; at < count; at++) {
            if (octave >= octaves[at]) continue;
            const sine = this._sine[at];
            const cosine = this._cosine[at];
            const rounding = this.rounding[at];
            const amplitude = this._amplitude[at];
            // The angle of the summed waves places the point between crest and crease. Where they cancel, the stripe fades.
            const length = Math.sqrt(sine * sine + cosine * cosine) + 1e-9;
            const softLength = Math.sqrt(length * length + 0.15);
            const c = cosine / length;
            const toCrest = Math.sqrt(Math.max(0, 0.5 - 0.5 * c));
            const toCrease = Math.sqrt(Math.max(0, 0.5 + 0.5 * c));
            // Each term has a corner at one end and is round at the other, so the mix sets which end is sharp.
            const ridge = rounding === 0 ? toCrest : Math.sqrt(toCrest * toCrest + rounding) - 0.5 * rounding;
            const stripe = weight * (length / softLength) * (1.05 * (MEAN_ARCH - ridge) + 0.8 * (toCrease - MEAN_ARCH));

            const s = sine / softLength;
            let open = Math.min(1, Math.abs(s) * 1.45);
            open *= 2 - open;
            this._addStripe(at, octave, stripe, MEAN_FLANK + (open - MEAN_FLANK) * weight);
            if (isLastShown || octave + 1 >= octaves[at]) continue;
            // The side of this gully is the slope that the next octave runs down.
            const turn = ((s / (Math.abs(s) + 0.25)) * weight * 5.6 * amplitude) / wavelength;
            slopeX[at] -= this._acrossX[at] * turn;
            slopeZ[at] -= this._acrossZ[at] * turn;
        }
    }

    private _skipStripes(octave: number): void {
        for (let at = 0; at < this.count; at++) if (octave < this.octaves[at]) this._addStripe(at, octave, 0, MEAN_FLANK);
    }

    private _addStripe(at: number, octave: number, stripe: number, flank: number): void {
        const mask = this._mask[at];
        // On a crest or in a crease the last profile carries on in place of new stripes, which keeps the line unbroken.
        const profile = 0.62 * this.crest[at] * (1 - mask) + stripe * mask;
        this.crest[at] = profile;
        this.height[at] += profile * this._amplitude[at] * ease(this.octaves[at] - octave);
        this._mask[at] = mask * (1.7 - 0.7 * mask) * flank;
        this._amplitude[at] *= this._sizes.gain;
    }
}
