import { ease } from "../generation/arithmetic.js";
import { PatchNoise, type NoisePlace } from "./patchNoise.js";
import { AXES, type PlainRule } from "./rules.js";

const NOISE_AXIS = AXES.indexOf("noise");
const TEST_SIZE = 5;

/** Works out how fully one rule covers a place. */
export class RuleCover {
    public readonly soil: number;
    /** The result of `read`, from 0 to 1. */
    public share = 0.5;
    /**
     * For each test, its axis, range, blend and greatest shift by noise; and then the rule's strength. V8 reads this array much
     * faster than objects that came from another thread.
     */
    private readonly _numbers: Float64Array;
    private readonly _noise: PatchNoise;

    /** All rules share one `_raggedness`, so that their borders bend together. */
    public constructor(
        { soil, strength, ragged, noiseSize, tests }: PlainRule,
        private readonly _raggedness: PatchNoise,
    ) {
        this.soil = soil;
        const numbers = tests.flatMap(({ axis, from, to, blend }) => [axis, from, to, blend, blend * ragged]);
        this._numbers = Float64Array.of(...numbers, strength);
        this._noise = new PatchNoise(noiseSize, 16 * (soil + 1));
    }

    /**
     * Computes `share`. `site` holds the place's value on each of `AXES` except noise. Returns false, and leaves `share`
     * unchanged, where the rule does not apply.
     */
    public read(site: Float64Array, place: NoisePlace): boolean {
        const numbers = this._numbers;
        let share = numbers[numbers.length - 1];
        for (let at = 0; at < numbers.length - 1; at += TEST_SIZE) {
            const axis = numbers[at] | 0;
            if (axis === NOISE_AXIS) this._noise.read(place);
            const value = axis === NOISE_AXIS ? 0.5 + 0.5 * this._noise.value : site[axis];
            const below = numbers[at + 1] - value;
            const above = value - numbers[at + 2];
            const blend = numbers[at + 3];
            const wander = numbers[at + 4];
            // Most places are too far from a border for its raggedness to matter.
            if (below >= blend + wander || above >= blend + wander) return false;
            if (below <= -wander && above <= -wander) continue;
            if (wander > 0) this._raggedness.read(place);
            const shift = wander * this._raggedness.value;
            share *= ease(1 - Math.max(below - shift, above + shift) / blend);
        }
        this.share = share;
        return true;
    }
}
