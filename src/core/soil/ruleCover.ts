import { PatchNoise } from "./patchNoise.js";
import { BLOCK_PLACES, createValues, type BlockValues } from "./placeBlock.js";
import { AXES, type PlainRule } from "./rules.js";
import { EVERY_PLACE, WHOLE, type SoilWeights } from "./soilWeights.js";

/** The error of interpolated noise that is allowed, as a share of a border's blend. Queries read noise exactly, and must agree. */
export const NOISE_TOLERANCE = 0.1;
const NOISE_AXIS = AXES.indexOf("noise");
/** The places that have passed a rule's borders so far, and how fully. */
const passed = new Int32Array(BLOCK_PLACES);
const shares = createValues();

/** One end of a range. The soil fades in as `1 + rate * (value - limit) + wander * raggedness` goes from 0 to 1. */
interface Border {
    axis: number;
    limit: number;
    rate: number;
    wander: number;
    /** Whether the fade is incomplete anywhere in the present block. */
    isCrossed: boolean;
}

/** Lays one rule's soil. */
export class RuleCover {
    private readonly _soil: number;
    private readonly _strength: number;
    private readonly _borders: Border[] = [];
    private _noise: PatchNoise | undefined;

    /** All rules share one `_raggedness`, so that their borders bend together. */
    public constructor(
        { soil, strength, ragged: usual, noiseSize, tests }: PlainRule,
        private readonly _raggedness: PatchNoise,
    ) {
        this._soil = soil;
        this._strength = strength;
        for (const { axis, from, to, blend, ragged = usual } of tests) {
            const isNoise = axis === NOISE_AXIS;
            if (isNoise) this._noise = new PatchNoise(noiseSize, 16 * (soil + 1), NOISE_TOLERANCE * 2 * blend);
            const add = (end: number, side: number): void => {
                // A rule sees noise as going from 0 to 1, and its values go from -1 to 1.
                const limit = isNoise ? 2 * end - 1 : end;
                const rate = side / (isNoise ? 2 * blend : blend);
                if (isNoise && side > 0) this._noise!.floor = limit - (1 + ragged) / rate;
                if (side * end > -Infinity) this._borders.push({ axis, limit, rate, wander: side * ragged, isCrossed: true });
            };
            add(from, 1);
            add(to, -1);
        }
    }

    public layOn(soils: SoilWeights): void {
        const { block } = soils;
        for (const border of this._borders) {
            if (border.axis === NOISE_AXIS) this._noise!.read(block);
            const values = block.site[border.axis] ?? (border.axis === NOISE_AXIS ? this._noise! : NO_FEATURE);
            // Most blocks are too far from a border for its raggedness to matter, and then that is not computed.
            if (!reaches(border, values, ANY_NOISE)) return;
            if (!border.isCrossed || border.wander === 0) continue;
            this._raggedness.read(block);
            if (!reaches(border, values, this._raggedness)) return;
        }
        let places = EVERY_PLACE;
        let before = WHOLE;
        let { count } = block;
        for (const border of this._borders) {
            if (!border.isCrossed) continue;
            const { values } = block.site[border.axis] ?? this._noise;
            count = fade(border, values, this._raggedness.values, places, before, count);
            places = passed;
            before = shares;
        }
        soils.cover(this._soil, this._strength, before, places, count);
    }
}

type ValueRange = Pick<BlockValues, "least" | "greatest">;

const NO_FEATURE: ValueRange = { least: Infinity, greatest: Infinity };
const ANY_NOISE: ValueRange = { least: -1, greatest: 1 };

/** Whether a border lets the soil show anywhere in a block with these ranges. Also sets `isCrossed`. */
function reaches(border: Border, values: ValueRange, raggedness: ValueRange): boolean {
    const { limit, rate, wander } = border;
    const atLeast = 1 + rate * (values.least - limit) + wander * raggedness.least;
    const atGreatest = 1 + rate * (values.greatest - limit) + wander * raggedness.greatest;
    border.isCrossed = atLeast < 1 || atGreatest < 1;
    return atLeast > 0 || atGreatest > 0;
}

/** Applies a border to `count` places and their shares. Lists those that pass in `passed` and `shares`, and returns how many. */
function fade(
    { limit, rate, wander }: Border,
    values: Float64Array,
    raggedness: Float64Array,
    places: Int32Array,
    before: Float64Array,
    count: number,
): number {
    const kept = passed;
    const after = shares;
    let length = 0;
    for (let index = 0; index < count; index++) {
        const place = places[index];
        const inside = rate * (values[place] - limit) + wander * raggedness[place];
        if (inside <= -1) continue;
        kept[length] = place;
        after[length++] = inside < 0 ? before[index] * (1 - inside * inside * (3 + 2 * inside)) : before[index];
    }
    return length;
}
