import { saturate } from "../generation/arithmetic.js";
import { ColorCover } from "./colorCover.js";
import { PatchNoise } from "./patchNoise.js";
import { BLOCK_PLACES } from "./placeBlock.js";
import type { SoilMixer } from "./soilMixer.js";

/** Metres across the patches of lighter and darker, and of warmer and cooler, ground. */
const SHADE_SIZE = 75;
const WARMTH_SIZE = 210;
const SHADE = 0.12;
const WARMTH = 0.12;
/** The most that a crest is lighter and warmer, and a hollow darker and cooler; and the change of gradient that has half of it. */
const CREST_SHADE = 0.4;
const CREST_WARMTH = 0.12;
const BEND = 0.2;
/** How much lighter the dust of a road or a site makes it, and its verge. */
const DUST_SHADE = 0.2;
/** They keep this much of the mottling that plants have. */
const WORN_MOTTLING = 0.45;
/** Both are faint, so their noise may be interpolated roughly. */
const TOLERANCE = 0.12;
const LOOK_SIZE = 6;

/** Computes how the soils of a mixer's block look from far away. */
export class Appearance {
    /**
     * For each place, four bytes from the lowest: sRGB red, green and blue with the tint, and the kind of large-scale detail,
     * where 1 is the mottling of plants, 128 is none and 255 is crags.
     */
    public readonly colors = new Int32Array(BLOCK_PLACES);
    /**
     * For each place, three bytes from the lowest that multiply the soils' textures, with 128 for 1: the maps' tint, and slow
     * changes that hide the tiling. The fourth is the share of a colour map.
     */
    public readonly tints = new Int32Array(BLOCK_PLACES);
    private readonly _shade = new PatchNoise(SHADE_SIZE, 4, TOLERANCE);
    private readonly _warmth = new PatchNoise(WARMTH_SIZE, 8, TOLERANCE, 4);

    /** For each soil: red, green, blue, variation, its grain on gentle ground, and how much more it has on steep ground. */
    private readonly _looks: Float64Array;
    /** The same for the soils that are in the block, in the mixer's order. */
    private readonly _present: Float64Array;
    private readonly _isFalseColor: boolean;
    private readonly _colorCover: ColorCover | undefined;

    public constructor(
        private readonly _mixer: SoilMixer,
        private readonly _withTints: boolean,
    ) {
        const { looks } = _mixer.plan;
        this._looks = Float64Array.from(
            looks.flatMap(({ color, variation, cragginess }) => {
                const grains = cragginess === undefined ? [-1, 2] : [2 * cragginess - 1, 0];
                return [...color, variation, ...grains.map((grain) => grain * variation)];
            }),
        );
        this._present = this._looks.slice();
        this._isFalseColor = looks[0].isFalseColor ?? false;
        this._colorCover = _mixer.plan.colorMap && new ColorCover(_mixer, this._isFalseColor);
    }

    /** Reads the mixer's last result. */
    public read(): void {
        const { block, count, ids } = this._mixer;
        let isVaried = false;
        for (let index = 0; index < count; index++) {
            const from = LOOK_SIZE * ids[index];
            for (let part = 0; part < LOOK_SIZE; part++) this._present[LOOK_SIZE * index + part] = this._looks[from + part];
            isVaried ||= this._looks[from + 3] > 0;
        }
        if (isVaried) {
            this._shade.read(block);
            this._warmth.read(block);
        }
        const isPlain = count === 1 && !isVaried && !this._mixer.isTinted;
        this._blend(isPlain ? 1 : block.count, isVaried);
        if (isPlain) this.colors.fill(this.colors[0]);
        if (isPlain) this.tints.fill(this.tints[0]);
        this._colorCover?.layOn(this.colors, this.tints);
    }

    /** Weights are squared, which on average matches the shader's height blending. */
    private _blend(places: number, isVaried: boolean): void {
        const { block, count, weights, hasSplat, isTinted, followsSlope } = this._mixer;
        const [redTint, greenTint, blueTint] = this._mixer.tint;
        const { colors, tints, _present: looks, _withTints: withTints } = this;
        const takesTint = isTinted && !this._isFalseColor;
        const slopes = block.site[0].values;
        const curvatures = block.site[2].values;
        const shades = this._shade.values;
        const warmths = this._warmth.values;
        const wears = this._mixer.marks?.wear;
        for (let place = 0; place < places; place++) {
            let total = 0;
            let red = 0;
            let green = 0;
            let blue = 0;
            let variation = 0;
            let grain = 0;
            let steepGrain = 0;
            for (let index = 0; index < count; index++) {
                let weight = weights[index * BLOCK_PLACES + place];
                if (weight === 0) continue;
                if (!hasSplat) weight *= weight;
                const at = LOOK_SIZE * index;
                total += weight;
                red += weight * looks[at];
                green += weight * looks[at + 1];
                blue += weight * looks[at + 2];
                if (!isVaried) continue;
                variation += weight * looks[at + 3];
                grain += weight * looks[at + 4];
                if (followsSlope) steepGrain += weight * looks[at + 5];
            }
            const share = 1 / total;
            let redGain = takesTint ? redTint[place] : 1;
            let greenGain = takesTint ? greenTint[place] : 1;
            let blueGain = takesTint ? blueTint[place] : 1;
            if (isVaried) {
                if (followsSlope) grain += steepGrain * saturate((slopes[place] - 30) * (1 / 15));
                // A road has no crags, and does not show the bends of its banks.
                const wear = wears ? wears[place] : 0;
                grain = share * (grain * (1 - wear) - WORN_MOTTLING * variation * wear);
                variation *= share;
                // Hollows are damp and dark, and crests are bleached.
                const bend = curvatures[place] * block.bendReach * (1 - wear);
                // Pale soils take less of it: a hollow of snow stays white.
                const crest = (bend * (1 - green * share * (1 / 270))) / (BEND + Math.abs(bend));
                const shade = 1 + variation * (SHADE * shades[place] + CREST_SHADE * crest + DUST_SHADE * wear);
                const warmth = (variation - 0.6 * Math.max(grain, 0)) * (WARMTH * warmths[place] + CREST_WARMTH * crest);
                redGain *= shade * (1 + warmth);
                greenGain *= shade * (1 + 0.35 * warmth);
                blueGain *= shade * (1 - 0.35 * warmth);
            }
            const color = packBytes(red * redGain * share, green * greenGain * share, blue * blueGain * share);
            colors[place] = color | (toByte(128 + 127 * grain) << 24);
            if (withTints) tints[place] = packBytes(128 * redGain, 128 * greenGain, 128 * blueGain);
        }
    }
}

const toByte = (value: number): number => Math.min((value + 0.5) | 0, 255);

const packBytes = (first: number, second: number, third: number): number =>
    toByte(first) | (toByte(second) << 8) | (toByte(third) << 16);
