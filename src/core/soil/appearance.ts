import { patchNoise, type SoilMixer } from "./soilMixer.js";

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

    /** Reads the mixer's last result. Weights are squared, which is what the shader's blend by height comes to on average. */
    public read(mixer: SoilMixer, x: number, z: number, spacing: number): void {
        const { color, tint } = this;
        const steepness = Math.min(Math.max((mixer.site[0] - 30) / 15, 0), 1);
        let [total, variation, grain] = [0, 0, 0];
        color[0] = color[1] = color[2] = 0;
        for (let index = 0; index < mixer.count; index++) {
            const look = mixer.plan.looks[mixer.ids[index]];
            const weight = mixer.weights[index] * mixer.weights[index];
            total += weight;
            variation += weight * look.variation;
            grain += weight * look.variation * (2 * (look.cragginess ?? steepness) - 1);
            for (let channel = 0; channel < 3; channel++) color[channel] += weight * look.color[channel];
        }
        this.grain = grain / total;
        variation /= total;
        const shade = variation > 0 ? 1 + variation * SHADE * patchNoise(x, z, SHADE_SIZE, spacing, 4) : 1;
        const warmth =
            variation > 0
                ? (variation - 0.6 * Math.max(this.grain, 0)) * WARMTH * patchNoise(x, z, WARMTH_SIZE, 4 * spacing, 8)
                : 0;
        tint[0] = mixer.tint[0] * shade * (1 + warmth);
        tint[1] = mixer.tint[1] * shade * (1 + 0.35 * warmth);
        tint[2] = mixer.tint[2] * shade * (1 - 0.35 * warmth);
        if (mixer.plan.looks[0].isFalseColor) tint.fill(1);
        for (let channel = 0; channel < 3; channel++) color[channel] *= tint[channel] / total;
    }
}
