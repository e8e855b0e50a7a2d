// Grids of numbers that wrap on both axes. Sides are powers of two, so wrapping is a mask.
import { hash, HASH_TO_UNIT } from "../../generation/arithmetic.js";

/** A square grid, row by row. */
export type Field = Float32Array;

/** Soils are designed at this many texels a side. Every length and height in this folder is in such texels. */
export const DESIGN_SIZE = 512;

const inUse: Field[] = [];
const spare: Field[] = [];

/** A field of zeros, valid until `recycleFields`. A soil needs dozens, and new memory costs as much as a pass over it. */
export function createField(length: number): Field {
    const index = spare.findIndex((field) => field.length === length);
    const field = index < 0 ? new Float32Array(length) : spare.splice(index, 1)[0].fill(0);
    inUse.push(field);
    return field;
}

/** Lets `createField` hand out again every field that it has made. */
export function recycleFields(): void {
    spare.push(...inUse.splice(0));
}

export function sideOf(field: Field): number {
    return Math.sqrt(field.length) | 0;
}

/** Doubles each side of a grid that is shorter than `size`, by Chaikin's corner cutting. */
function subdivide(source: Float32Array, columns: number, size: number): Float32Array {
    const rows = source.length / columns;
    const across = columns < size ? 2 : 1;
    const down = rows < size ? 1 : 0;
    const target = createField((source.length * across) << down);
    const interpolate = across === 2 ? widenRow : blendRow;
    for (let row = 0; row < rows << down; row++) {
        const near = row >> down;
        const far = (near + (row & 1 ? down : -down)) & (rows - 1);
        interpolate(source, near * columns, far * columns, columns, target, row * columns * across);
    }
    return target;
}

function blendRow(source: Float32Array, near: number, far: number, columns: number, target: Float32Array, to: number): void {
    for (let i = 0; i < columns; i++) target[to + i] = 0.75 * source[near + i] + 0.25 * source[far + i];
}

function widenRow(source: Float32Array, near: number, far: number, columns: number, target: Float32Array, to: number): void {
    let previous = 0.75 * source[near + columns - 1] + 0.25 * source[far + columns - 1];
    // The first value belongs at the row's end.
    let before = to + 2 * columns - 1;
    for (let i = 0; i < columns; i++, to += 2) {
        const next = 0.75 * source[near + i] + 0.25 * source[far + i];
        const step = 0.25 * (next - previous);
        target[before] = previous + step;
        target[to] = next - step;
        before = to + 1;
        previous = next;
    }
}

function addWhiteNoise(values: Float32Array, amplitude: number, seed: number): void {
    const scale = amplitude * HASH_TO_UNIT;
    for (let i = 0; i < values.length; i++) values[i] += hash(i, values.length, seed) * scale;
}

export interface Spectrum {
    /** Features across the tile in the coarsest octave: a power of two. */
    columns: number;
    /** The same down the tile, where it differs. */
    rows?: number;
    /** Each octave's amplitude over the one before: 0.5 is a hillside, 1 is grain. */
    gain: number;
    octaves?: number;
}

/** Fractal noise with a mean of 0 and a deviation near 1. Each octave is added at its own resolution, so many cost little. */
export function fractalNoise(size: number, spectrum: Spectrum, seed: number): Field {
    let { columns } = spectrum;
    const { rows = columns, gain, octaves = Infinity } = spectrum;
    const count = Math.min(octaves, Math.log2(DESIGN_SIZE / Math.max(columns, rows)) + 1);
    let power = 0;
    for (let octave = 0; octave < count; octave++) power += gain ** (2 * octave);
    // Uniform noise deviates by 0.29, and smoothing leaves 0.55 of that.
    const amplitude = 6.3 / Math.sqrt(power);
    let values: Float32Array = createField(columns * rows);
    for (let octave = 0; values.length < size * size; octave++) {
        if (octave < count) addWhiteNoise(values, amplitude * gain ** octave, seed);
        values = subdivide(values, columns, size);
        columns = Math.min(2 * columns, size);
        // Nothing will smooth an octave at the final resolution, so it starts weaker.
        if (values.length === size * size && octave + 1 < count)
            addWhiteNoise(values, 0.55 * amplitude * gain ** (octave + 1), seed);
    }
    return values;
}

/** Averages down, or interpolates up, to `size` cells a side. Returns `field` itself if it has that size. */
export function resize(field: Field, size: number): Field {
    const side = sideOf(field);
    if (side === size) return field;
    if (side < size) return resize(subdivide(field, side, size), size);
    const target = createField(size * size);
    const shift = Math.log2(side / size) | 0;
    for (let row = 0; row < side; row++) accumulateRow(field, row * side, side, target, (row >> shift) * size, shift);
    return target;
}

function accumulateRow(source: Field, from: number, length: number, target: Field, to: number, shift: number): void {
    const step = 1 << shift;
    const weight = 1 / (step * step);
    for (let i = 0; i < length; i += step) {
        let sum = 0;
        for (let k = 0; k < step; k++) sum += source[from + i + k];
        target[to++] += sum * weight;
    }
}

/** Blurs a field by shrinking it to `cells` a side and enlarging it again. */
export function blur(field: Field, cells: number): Field {
    return resize(resize(field, cells), sideOf(field));
}

export function mean(field: Field): number {
    let sum = 0;
    for (let i = 0; i < field.length; i++) sum += field[i];
    return sum / field.length;
}

/** Adds `amount` times `source` to `target`, and returns `target`. */
export function add(target: Field, source: Field, amount: number): Field {
    for (let i = 0; i < target.length; i++) target[i] += source[i] * amount;
    return target;
}

/**
 * Returns the same pattern moved along the diagonal by `fraction` of the tile. That looks like new noise, but costs only a copy.
 */
export function shifted(field: Field, fraction: number): Field {
    const side = sideOf(field);
    const columns = Math.round(fraction * 64) * (side / 64);
    const target = createField(field.length);
    for (let start = 0; start < field.length; start += side) {
        const from = (start + columns * side) % field.length;
        target.set(field.subarray(from + columns, from + side), start);
        target.set(field.subarray(from, from + columns), start + side - columns);
    }
    return target;
}
