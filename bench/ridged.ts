import { createNoise2D } from "simplex-noise";

/** A repeatable stream of numbers from 0 to 1. */
export function randomOf(seed: number): () => number {
    return () => {
        seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
        return seed / 2 ** 32;
    };
}

/** The benchmark's terrain: nine octaves of (1 - |noise|)², each weighted by the weighted octave before it. */
export function ridgedHeights(samples: number, width: number, seed: number): Float32Array {
    const noise = createNoise2D(randomOf(seed));
    const cell = width / (samples - 1);
    const heights = new Float32Array(samples * samples);
    for (let row = 0, at = 0; row < samples; row++) {
        for (let column = 0; column < samples; column++) {
            let height = 0;
            let weight = 1;
            for (let octave = 0, frequency = cell / 1300, amplitude = 270; octave < 9; octave++) {
                const ridge = 1 - Math.abs(noise(column * frequency, row * frequency));
                weight *= ridge * ridge;
                height += weight * amplitude;
                frequency *= 2.03;
                amplitude *= 0.45;
            }
            heights[at++] = height;
        }
    }
    return heights;
}
