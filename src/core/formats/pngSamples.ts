// From a PNG's compressed data to its samples (PNG, third edition, sections 7 to 10). It stands in for fast-png's decoder,
// which inflates pixels and colour profiles without limit, and pads a last row that is cut short.
import { copySamples } from "./byteOrder.js";
import { BEST_DEFLATE_RATIO, unzlibAtMost } from "./inflate.js";

export interface PngLayout {
    columns: number;
    rows: number;
    channels: number;
    /** Bits in a sample. */
    depth: number;
    isInterlaced: boolean;
}

/** First column, first row, column step and row step of each pass. */
const ADAM7 = [
    [0, 0, 8, 8],
    [4, 0, 8, 8],
    [0, 4, 4, 8],
    [2, 0, 4, 4],
    [0, 2, 2, 4],
    [1, 0, 2, 2],
    [0, 1, 1, 2],
];
const ONE_PASS = [[0, 0, 1, 1]];
const NONE = 0;
const SUB = 1;
const UP = 2;
const AVERAGE = 3;
const PAETH = 4;

/** Samples of under 8 bits get a byte each. */
export function readPngSamples(compressed: Uint8Array, layout: PngLayout): Uint8Array | Uint16Array {
    const { columns, rows, channels, depth, isInterlaced } = layout;
    const passes = (isInterlaced ? ADAM7 : ONE_PASS)
        .map(([left, top, stepX, stepY]) => {
            const width = Math.ceil((columns - left) / stepX);
            const height = Math.ceil((rows - top) / stepY);
            return { left, top, stepX, stepY, width, height, lineBytes: Math.ceil((width * channels * depth) / 8) };
        })
        .filter(({ width, height }) => width > 0 && height > 0);
    const size = passes.reduce((sum, { height, lineBytes }) => sum + height * (1 + lineBytes), 0);
    if (size > compressed.length * BEST_DEFLATE_RATIO) {
        throw new Error(`${compressed.length} bytes cannot be ${columns} × ${rows} pixels`);
    }
    const filtered = unzlibAtMost(compressed, size);
    if (filtered.length < size) throw new Error("the pixels end early");

    const samples = new (depth === 16 ? Uint16Array : Uint8Array)(columns * rows * channels);
    let at = 0;
    for (const { left, top, stepX, stepY, width, height, lineBytes } of passes) {
        let above: Uint8Array = new Uint8Array(lineBytes);
        for (let y = 0; y < height; y++, at += 1 + lineBytes) {
            const line = filtered.subarray(at + 1, at + 1 + lineBytes);
            unfilter(filtered[at], line, above, Math.ceil((channels * depth) / 8));
            above = line;
            const values =
                depth === 8 ? line : depth === 16 ? new Uint16Array(copySamples(line, 2, true)) : unpack(line, width, depth);
            const start = ((top + y * stepY) * columns + left) * channels;
            if (stepX === 1) samples.set(values, start);
            else spread(values, channels, samples.subarray(start), stepX);
        }
    }
    return samples;
}

/** In place. `back` is the distance to the same byte of the pixel on the left. */
function unfilter(filter: number, line: Uint8Array, above: Uint8Array, back: number): void {
    const { length } = line;
    if (filter === SUB) {
        for (let i = back; i < length; i++) line[i] += line[i - back];
    } else if (filter === UP) {
        for (let i = 0; i < length; i++) line[i] += above[i];
    } else if (filter === AVERAGE) {
        for (let i = 0; i < back; i++) line[i] += above[i] >> 1;
        for (let i = back; i < length; i++) line[i] += (line[i - back] + above[i]) >> 1;
    } else if (filter === PAETH) {
        for (let i = 0; i < back; i++) line[i] += above[i];
        for (let i = back; i < length; i++) line[i] += paeth(line[i - back], above[i], above[i - back]);
    } else if (filter !== NONE) {
        throw new Error(`there is no filter ${filter}`);
    }
}

/** Whichever neighbour is nearest to the plane through all three. */
function paeth(left: number, up: number, corner: number): number {
    const fromLeft = Math.abs(up - corner);
    const fromUp = Math.abs(left - corner);
    const fromCorner = Math.abs(left + up - 2 * corner);
    if (fromLeft <= fromUp && fromLeft <= fromCorner) return left;
    return fromUp <= fromCorner ? up : corner;
}

function unpack(line: Uint8Array, width: number, depth: number): Uint8Array {
    const values = new Uint8Array(width);
    for (let x = 0, bit = 0; x < width; x++, bit += depth) {
        values[x] = (line[bit >> 3] >> (8 - depth - (bit & 7))) & ((1 << depth) - 1);
    }
    return values;
}

/** Puts the pixels of `values` into every `step`th pixel of `target`. */
function spread(values: Uint8Array | Uint16Array, channels: number, target: Uint8Array | Uint16Array, step: number): void {
    for (let from = 0; from < values.length; from += channels) {
        for (let channel = 0; channel < channels; channel++) target[from * step + channel] = values[from + channel];
    }
}
