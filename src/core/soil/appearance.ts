import { saturate } from "../generation/arithmetic.js";
import { PatchNoise } from "./patchNoise.js";
import type { SoilMixer } from "./soilMixer.js";

/** Metres across the patches of lighter and darker, and of warmer and cooler, ground. */
const SHADE_SIZE = 75;
const WARMTH_SIZE = 210;
const SHADE = 0.2;
const WARMTH = 0.14;

/** Computes how a mix of soils looks from far away. One instance is reused for every texel. */
export class Appearance {
    /** sRGB bytes, tint included. */
    public readonly color = new Float64Array(3);
    /** Multiplies the soils' textures: the maps' tint, and slow changes that hide the tiling. */
    public readonly tint = new Float64Array(3);
    /** The kind of large-scale detail: -1 is the mottling of plants, 0 is none and 1 is crags. */
    public grain = 0;
    private readonly _shade = new PatchNoise(SHADE_SIZE, 4);
    private readonly _warmth = new PatchNoise(WARMTH_SIZE, 8, 4);

    /** For each soil: red, green, blue, variation, and cragginess or NaN. */
    private readonly _looks: Float64Array;
    private readonly _isFalseColor: boolean;

    public constructor(private readonly _mixer: SoilMixer) {
        const { looks } = _mixer.plan;
        this._looks = Float64Array.from(
            looks.flatMap(({ color, variation, cragginess = NaN }) => [...color, variation, cragginess]),
        );
        this._isFalseColor = looks[0].isFalseColor ?? false;
    }

    /** Reads the mixer's last result. Weights are squared, which on average matches the shader's height blending. */
    public read(): void {
        const { site, place, count, ids, weights, tint: mapTint } = this._mixer;
        const { color, tint, _looks: looks } = this;
        const steepness = saturate((site[0] - 30) / 15);
        let total = 0;
        let variation = 0;
        let grain = 0;
        let red = 0;
        let green = 0;
        let blue = 0;
        for (let index = 0; index < count; index++) {
            const at = 5 * ids[index];
            const weight = weights[index] * weights[index];
            total += weight;
            red += weight * looks[at];
            green += weight * looks[at + 1];
            blue += weight * looks[at + 2];
            variation += weight * looks[at + 3];
            grain += weight * looks[at + 3] * (2 * (looks[at + 4] >= 0 ? looks[at + 4] : steepness) - 1);
        }
        const share = 1 / total;
        grain *= share;
        this.grain = grain;
        variation *= share;
        if (variation > 0) {
            this._shade.read(place);
            this._warmth.read(place);
        }
        const shade = 1 + variation * SHADE * this._shade.value;
        const warmth = (variation - 0.6 * Math.max(grain, 0)) * WARMTH * this._warmth.value;
        tint[0] = mapTint[0] * shade * (1 + warmth);
        tint[1] = mapTint[1] * shade * (1 + 0.35 * warmth);
        tint[2] = mapTint[2] * shade * (1 - 0.35 * warmth);
        if (this._isFalseColor) tint.fill(1);
        color[0] = red * tint[0] * share;
        color[1] = green * tint[1] * share;
        color[2] = blue * tint[2] * share;
    }
}
