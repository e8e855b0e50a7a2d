import { createNoise4D } from "simplex-noise";

let state = 1;
const noise = createNoise4D(() => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
});

/** Fractal noise of about -1 to 1 that repeats at every whole `u` and `v`: it is read on a torus in four dimensions. */
export function tilingNoise(u: number, v: number, frequency: number, octaves: number): number {
    const a = Math.cos(2 * Math.PI * u);
    const b = Math.sin(2 * Math.PI * u);
    const c = Math.cos(2 * Math.PI * v);
    const d = Math.sin(2 * Math.PI * v);
    let sum = 0;
    for (let octave = 0, weight = 0.7; octave < octaves; octave++) {
        sum += weight * noise(a * frequency, b * frequency, c * frequency, d * frequency);
        frequency *= 2.1;
        weight *= 0.52;
    }
    return sum;
}
