// The swell is a sum of waves whose lengths and directions are fixed. The wind sets only their heights, so a change of wind moves
// no crest, and a server and its clients agree. The vertex shader and the queries use the same sum.
import { float } from "../../babylon/shaderDialect.js";
import type { Point } from "../../core/point.js";
import type { ShaderPart } from "../effects/shaderPart.js";

export const WAVE_COUNT = 14;
const GRAVITY = 9.81;
const SHORTEST = 8;
const LONGEST = 38;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** The standard deviation of the surface's height, in metres, for each metre a second of wind. */
const HEIGHT_PER_WIND = 0.028;
const STRONGEST_WIND = 20;
/** Waves have their full height in water this many metres deep, and die away towards the shore. */
const FULL_DEPTH = 5;
/** The share of a second harmonic, which makes crests sharper than troughs. */
const SHARPNESS = 0.2;

const WAVES = Array.from({ length: WAVE_COUNT }, (_, index) => {
    const length = SHORTEST * (LONGEST / SHORTEST) ** (index / (WAVE_COUNT - 1));
    const wavenumber = (2 * Math.PI) / length;
    const x = Math.cos(index * GOLDEN_ANGLE);
    const z = Math.sin(index * GOLDEN_ANGLE);
    return { length, wavenumber, x, z, frequency: Math.sqrt(GRAVITY * wavenumber), phase: index * index };
});

/** `terrainWavesAt` gives the slope in x and z, and the height, at an offset from the place that was given to `writeRows`. */
export const WAVE_SUM: ShaderPart = {
    name: "TERRAIN_WAVE_SUM",
    uniforms: { terrainWaves: WAVE_COUNT },
    functions: `
        vec3 terrainWavesAt(vec2 offset, float depth) {
            vec3 sum = vec3(0.0);
            for (int index = 0; index < ${WAVE_COUNT}; index++) {
                vec4 wave = $terrainWaves[index];
                float angle = dot(wave.xy, offset) + wave.z;
                float cosine = cos(angle);
                float slope = -sin(angle) * (1.0 + ${float(4 * SHARPNESS)} * cosine);
                sum += wave.w * vec3(wave.xy * slope, cosine + ${float(SHARPNESS)} * (2.0 * cosine * cosine - 1.0));
            }
            return sum * smoothstep(0.0, ${float(FULL_DEPTH)}, depth);
        }`,
};

export class Waves {
    /** The standard deviation of the surface's height in deep water, in metres. */
    public deviation = 0;
    private readonly _amplitudes = new Float64Array(WAVE_COUNT);

    /** Raises the waves that run with the wind. A stronger wind favours the longer ones. */
    public setWind(wind: Readonly<Point>, scale: number): void {
        const speed = Math.sqrt(wind.x * wind.x + wind.z * wind.z) || 0;
        const strength = Math.min(speed, STRONGEST_WIND);
        const amplitudes = this._amplitudes;
        let variance = 0;
        for (let index = 0; index < WAVE_COUNT; index++) {
            const wave = WAVES[index];
            const alignment = speed > 0 ? Math.max(wave.x * wind.x + wave.z * wind.z, 0) / speed : 0;
            amplitudes[index] = alignment * alignment * wave.length ** (strength / STRONGEST_WIND);
            variance += amplitudes[index] ** 2 / 2;
        }
        this.deviation = HEIGHT_PER_WIND * strength * scale;
        const factor = this.deviation / Math.sqrt(variance || 1);
        for (let index = 0; index < WAVE_COUNT; index++) amplitudes[index] *= factor;
    }

    /** Metres above the still level, at a place in the world where the water has this depth. */
    public heightAt(x: number, z: number, depth: number, time: number): number {
        let sum = 0;
        for (let index = 0; index < WAVE_COUNT; index++) {
            const angle = angleOf(index, x, z, time);
            sum += this._amplitudes[index] * (Math.cos(angle) + SHARPNESS * Math.cos(2 * angle));
        }
        const share = Math.min(Math.max(depth / FULL_DEPTH, 0), 1);
        return sum * share * share * (3 - 2 * share);
    }

    /** Writes the uniforms of `WAVE_SUM`. The phases are those at (x, z), so the shader needs no large numbers. */
    public writeRows(x: number, z: number, time: number, rows: number[]): void {
        for (let index = 0; index < WAVE_COUNT; index++) {
            const wave = WAVES[index];
            rows[4 * index] = wave.x * wave.wavenumber;
            rows[4 * index + 1] = wave.z * wave.wavenumber;
            rows[4 * index + 2] = angleOf(index, x, z, time) % (2 * Math.PI);
            rows[4 * index + 3] = this._amplitudes[index];
        }
    }
}

function angleOf(index: number, x: number, z: number, time: number): number {
    const wave = WAVES[index];
    return wave.wavenumber * (wave.x * x + wave.z * z) - wave.frequency * time + wave.phase;
}
