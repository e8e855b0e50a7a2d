import { saturate } from "../generation/arithmetic.js";
import { PatchNoise } from "./patchNoise.js";
import type { SoilMixer } from "./soilMixer.js";

/** Metres across the patches of lighter and darker, and of warmer and cooler, ground. */
const SHADE_SIZE = 75;
const WARMTH_SIZE = 210;
const SHADE = 0.2;
const WARMTH = 0.14;

/** What a mix looks like from afar. It is reused from texel to texel. */
export class Appearance {
    /** sRGB bytes, tint included. */
    public readonly color = new Float64Array(3);
    /** Multiplies the soils' textures: the maps' tint, and slow changes that hide the tiling. */
    public readonly tint = new Float64Array(3);
    /** From -1 for all the mottling of plants, through 0 for none, to 1 for all crags. */
    public grain = 0;
    private readonly _shade = new PatchNoise(SHADE_SIZE, 4);
    private readonly _warmth = new PatchNoise(WARMTH_SIZE, 8, 4);

    /** Reads the mixer's last result. Weights are squared, which is what the shader's blend by height comes to on average. */
    public read({ site, place, count, ids, weights, plan: { looks }, tint: mapTint }: SoilMixer): void {
        const { color, tint } = this;
        const steepness = saturate((site[0] - 30) / 15);
        let total = 0;
        let variation = 0;
        let grain = 0;
        color[0] = color[1] = color[2] = 0;
        for (let index = 0; index < count; index++) {
            const look = looks[ids[index]];
            const weight = weights[index] * weights[index];
            total += weight;
            variation += weight * look.variation;
            grain += weight * look.variation * (2 * (look.cragginess ?? steepness) - 1);
            color[0] += weight * look.color[0];
            color[1] += weight * look.color[1];
            color[2] += weight * look.color[2];
        }
        const share = 1 / total;
        this.grain = grain *= share;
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
        if (looks[0].isFalseColor) tint.fill(1);
        color[0] *= tint[0] * share;
        color[1] *= tint[1] * share;
        color[2] *= tint[2] * share;
    }
}
