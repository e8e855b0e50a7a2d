// The one picture that ripples and foam are made from. It repeats, and is read at several unrelated sizes.
import { yieldAsync } from "../../../core/yieldAsync.js";
import { createRandom } from "../../../core/generation/arithmetic.js";

export const PATTERN_SIZE = 256;
/** A slope's byte covers this many standard deviations on each side of zero. */
export const SLOPE_RANGE = 3.5;
/** Cells of foam along the picture's side, for each of its layers. */
const FOAM_CELLS = [7, 19, 43];
const WRAP = PATTERN_SIZE - 1;

/** Red and green are the ripples' slope along and across the wind. Blue is the lace of foam, and alpha is soft patches. */
export async function paintRipplesAsync(): Promise<Uint8Array> {
    const random = createRandom(7);
    const heights = sumWaves(48, rippleAmplitude, random);
    await yieldAsync();
    const patches = normalize(sumWaves(14, (along, across) => (Math.hypot(along, across) + 1) ** -1.3, random));
    const slopes = normalize(slopesOf(heights));
    const lace = new Float32Array(PATTERN_SIZE ** 2);
    for (const cells of FOAM_CELLS) {
        await yieldAsync();
        addFoam(lace, cells, slopes, random);
    }
    normalize(lace);

    const pixels = new Uint8ClampedArray(4 * PATTERN_SIZE ** 2);
    for (let at = 0; at < lace.length; at++) {
        pixels[4 * at] = 128 + (127 * slopes[2 * at]) / SLOPE_RANGE;
        pixels[4 * at + 1] = 128 + (127 * slopes[2 * at + 1]) / SLOPE_RANGE;
        pixels[4 * at + 2] = 128 + 52 * lace[at];
        pixels[4 * at + 3] = 128 + 48 * patches[at];
    }
    return new Uint8Array(pixels.buffer);
}

/** Each octave has about the same slope, as on real water. The longest waves are left out, since they would show the repeat. */
function rippleAmplitude(along: number, across: number): number {
    const frequency = Math.hypot(along, across);
    const band = Math.exp(-((5 / frequency) ** 4) - (frequency / 36) ** 4);
    return (band * (0.25 + (along / frequency) ** 2)) / frequency ** 2;
}

/** Sums waves of random phase, with up to `most` crests across the picture. This is an inverse Fourier transform, by rows. */
function sumWaves(most: number, amplitudeOf: (along: number, across: number) => number, random: () => number): Float32Array {
    const cosines = Float32Array.from({ length: PATTERN_SIZE }, (_, step) => Math.cos((2 * Math.PI * step) / PATTERN_SIZE));
    const quarter = PATTERN_SIZE / 4;
    const sum = new Float32Array(PATTERN_SIZE ** 2);
    for (let across = 0; across <= most; across++) {
        const real = new Float32Array(PATTERN_SIZE);
        const imaginary = new Float32Array(PATTERN_SIZE);
        for (let along = across === 0 ? 1 : -most; along <= most; along++) {
            const amplitude = amplitudeOf(along, across);
            const phase = Math.floor(random() * PATTERN_SIZE);
            for (let column = 0; column < PATTERN_SIZE; column++) {
                real[column] += amplitude * cosines[(phase + along * column) & WRAP];
                imaginary[column] += amplitude * cosines[(phase + along * column - quarter) & WRAP];
            }
        }
        for (let row = 0; row < PATTERN_SIZE; row++) {
            const cosine = cosines[(across * row) & WRAP];
            const sine = cosines[(across * row - quarter) & WRAP];
            for (let column = 0; column < PATTERN_SIZE; column++)
                sum[row * PATTERN_SIZE + column] += real[column] * cosine - imaginary[column] * sine;
        }
    }
    return sum;
}

function slopesOf(heights: Float32Array): Float32Array {
    const heightAt = (column: number, row: number): number => heights[(row & WRAP) * PATTERN_SIZE + (column & WRAP)];
    const slopes = new Float32Array(2 * heights.length);
    for (let row = 0, at = 0; row < PATTERN_SIZE; row++) {
        for (let column = 0; column < PATTERN_SIZE; column++, at += 2) {
            slopes[at] = heightAt(column + 1, row) - heightAt(column - 1, row);
            slopes[at + 1] = heightAt(column, row + 1) - heightAt(column, row - 1);
        }
    }
    return slopes;
}

/** Adds Worley's noise: the distance to the nearest of some random points. Bent by the ripples, it looks like holes in foam. */
function addFoam(lace: Float32Array, cells: number, slopes: Float32Array, random: () => number): void {
    const cell = PATTERN_SIZE / cells;
    const distances = new Float32Array(lace.length).fill(1);
    for (let point = 0; point < cells * cells; point++) {
        const x = ((point % cells) + random()) * cell;
        const z = (Math.floor(point / cells) + random()) * cell;
        for (let row = Math.ceil(z - cell); row < z + cell; row++) {
            for (let column = Math.ceil(x - cell); column < x + cell; column++) {
                const at = (row & WRAP) * PATTERN_SIZE + (column & WRAP);
                const offsetX = (column - x) / cell + 0.05 * slopes[2 * at];
                const offsetZ = (row - z) / cell + 0.05 * slopes[2 * at + 1];
                distances[at] = Math.min(distances[at], Math.sqrt(offsetX * offsetX + offsetZ * offsetZ));
            }
        }
    }
    for (let at = 0; at < lace.length; at++) lace[at] += distances[at] / cells ** 0.3;
}

/** Gives the values a mean of 0 and a standard deviation of 1, in place. */
function normalize(values: Float32Array): Float32Array {
    let sum = 0;
    let sumOfSquares = 0;
    for (let at = 0; at < values.length; at++) {
        sum += values[at];
        sumOfSquares += values[at] ** 2;
    }
    const mean = sum / values.length;
    const deviation = Math.sqrt(sumOfSquares / values.length - mean ** 2);
    for (let at = 0; at < values.length; at++) values[at] = (values[at] - mean) / deviation;
    return values;
}
