// Noise that looks eroded. Each octave is phasor noise (Tricard et al., "Procedural Phasor Noise", 2019) whose stripes run
// down the slope left by the octaves before it, so small gullies branch off the sides of large ones. Stacking stripes in this
// way, and fading them out on crests and in creases, follows the erosion filters of Clay John, Fewes and Rune Skovbo Johansen.
import { detailWeight, ease, hash, HASH_TO_UNIT } from "./arithmetic.js";

const OCTAVES = 6;
/** Distance between the largest spurs, in layout units. */
const FIRST_WAVELENGTH = 440;
const LACUNARITY = 2.13;
/** Height of the largest spurs above the mean surface, in layout units. */
const FIRST_AMPLITUDE = 56;
const GAIN = 0.47;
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

/** Set the fields, call `carve`, and read `height`. Numbers passed as arguments would be boxed on every call. */
export class Gullies {
    // Fields start as fractions so that the engine stores them as doubles from the first.
    public x = 0.5;
    public z = 0.5;
    public step = 0.5;
    /** Gradient of the uncarved ground. */
    public slopeX = 0.5;
    public slopeZ = 0.5;
    /** Scales the depth of every octave. */
    public depth = 0.5;
    /** What level ground turns into: 1 for a summit, -1 for a hollow. */
    public crest = 0.5;
    /** How many octaves to carve. A fraction fades the last one. */
    public octaves = 0.5;
    /** From 0 for knife-edged spurs to about 0.2 for the rounded ones of soil-covered hills. */
    public rounding = 0.5;
    /** The change in height, in layout units. */
    public height = 0.5;

    /** The weight of each octave, cached for the last `step`. */
    private readonly _weights = new Float64Array(OCTAVES);
    private _weighedStep = NaN;

    public constructor(private readonly seed: number) {}

    public carve(): void {
        if (this.step !== this._weighedStep) this._weigh();
        const { x, z, depth } = this;
        let { slopeX, slopeZ, crest: profile } = this;
        const steepness = Math.sqrt(slopeX * slopeX + slopeZ * slopeZ);
        // Downhill has no direction on level ground, so stripes must vanish there.
        let mask = Math.min(1, steepness / (0.45 * depth + 0.13));
        mask *= 2 - mask;
        // Mostly discard the slope's magnitude, so that branches leave at much the same angle on gentle and steep ground.
        const assumed = (0.85 * depth) / Math.sqrt(steepness * steepness + 0.16 * depth * depth + 1e-12);
        // Near a summit the downhill direction changes fast, and would squeeze stripes into fins. Shortening its vector widens
        // them.
        const softening = 0.1 * depth * depth + 1e-12;
        slopeX *= assumed;
        slopeZ *= assumed;

        let height = 0;
        const rounding = this.rounding;
        let wavelength = FIRST_WAVELENGTH;
        let amplitude = FIRST_AMPLITUDE * depth;
        const octaves = Math.min(OCTAVES, this.octaves);
        for (let octave = 0; octave < octaves; octave++) {
            const weight = this._weights[octave];
            let stripe = 0;
            let flank = MEAN_FLANK;
            if (weight > 0) {
                const slope = Math.sqrt(slopeX * slopeX + slopeZ * slopeZ + softening);
                const acrossX = -slopeZ / slope;
                const acrossZ = slopeX / slope;
                const waveX = acrossX * (STRIPES / TRIANGLE_SIDE);
                const waveZ = acrossZ * (STRIPES / TRIANGLE_SIDE);

                // Each corner of the lattice triangle sends out a wave across the slope, with a phase of its own.
                const frequency = TRIANGLE_SIDE / STRIPES / wavelength;
                const u = x * frequency + octave * 0.37;
                const v = z * frequency + octave * 0.61;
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

                const seed = (this.seed + Math.imul(octave, 0x3779b1)) | 0;
                const phase0 = x0 * waveX + z0 * waveZ + hash(i | 0, j | 0, seed) * HASH_TO_UNIT;
                const phase1 = x1 * waveX + z1 * waveZ + hash((i + side) | 0, (j + 1 - side) | 0, seed) * HASH_TO_UNIT;
                const phase2 = x2 * waveX + z2 * waveZ + hash((i + 1) | 0, (j + 1) | 0, seed) * HASH_TO_UNIT;
                let w0 = Math.max(0, 0.5 - x0 * x0 - z0 * z0);
                let w1 = Math.max(0, 0.5 - x1 * x1 - z1 * z1);
                let w2 = Math.max(0, 0.5 - x2 * x2 - z2 * z2);
                w0 *= w0;
                w1 *= w1;
                w2 *= w2;
                const total = 1 / (w0 + w1 + w2);
                const sine = (w0 * wave(phase0) + w1 * wave(phase1) + w2 * wave(phase2)) * total;
                const cosine = (w0 * wave(phase0 + 0.25) + w1 * wave(phase1 + 0.25) + w2 * wave(phase2 + 0.25)) * total;

                // The angle of the summed waves places the point between crest and crease. Where they cancel, the stripe fades.
                const length = Math.sqrt(sine * sine + cosine * cosine) + 1e-9;
                const contrast = length / Math.sqrt(length * length + 0.15);
                const c = cosine / length;
                const toCrest = Math.sqrt(Math.max(0, 0.5 - 0.5 * c));
                const toCrease = Math.sqrt(Math.max(0, 0.5 + 0.5 * c));
                // Each term has a corner at one end and is round at the other, so the mix sets which end is sharp.
                const ridge = Math.sqrt(toCrest * toCrest + rounding) - 0.5 * rounding;
                stripe = weight * contrast * (1.05 * (MEAN_ARCH - ridge) + 0.8 * (toCrease - MEAN_ARCH));

                const s = sine / Math.sqrt(length * length + 0.15);
                let open = Math.min(1, Math.abs(s) * 1.45);
                open *= 2 - open;
                flank += (open - flank) * weight;
                // The side of this gully is the slope that the next octave runs down.
                const turn = ((s / (Math.abs(s) + 0.25)) * weight * 5.6 * amplitude) / wavelength;
                slopeX -= acrossX * turn;
                slopeZ -= acrossZ * turn;
            }
            // On a crest or in a crease the last profile carries on in place of new stripes, which keeps the line unbroken.
            profile = 0.62 * profile * (1 - mask) + stripe * mask;
            height += profile * amplitude * ease(octaves - octave);
            mask = mask * (1.7 - 0.7 * mask) * flank;
            wavelength *= 1 / LACUNARITY;
            amplitude *= GAIN;
        }
        this.height = height;
    }

    private _weigh(): void {
        this._weighedStep = this.step;
        for (let octave = 0, wavelength = FIRST_WAVELENGTH; octave < OCTAVES; octave++) {
            this._weights[octave] = detailWeight(wavelength, this.step);
            wavelength *= 1 / LACUNARITY;
        }
    }
}
