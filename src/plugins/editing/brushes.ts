// What each tool does to a canvas, which is a copy of some samples. Brushes are given in world coordinates.
import { falloff } from "../../core/edit/falloff.js";
import { pressAt, turnedAxes } from "../../core/heightfield/layers/stampLayer.js";
import type { Lattice } from "../../core/heightfield/lattice.js";
import { withHolesFilled } from "../../core/heightfield/relief.js";
import type { Point } from "../../core/point.js";
import type { Canvas } from "./canvas.js";
import type { SculptMode } from "./modes.js";
import type { StampImage } from "./stampImage.js";
import type { StampPlacing } from "./stampOptions.js";
import { EDIT_FLAG } from "../../core/heightfield/heightEdits.js";

/** A heightfield cannot move sideways. */
type HeightMode = Exclude<SculptMode, "push">;

/** Smoothing averages this many pairs of samples along each axis, out to this fraction of the radius. */
const SMOOTHING_TAPS = 4;
const SMOOTHING_REACH = 0.25;
/** Pairs that are this many samples apart leave gaps, which a finer pass then covers. */
const SPARSE_STEP = 1.5;
const FILL_PASSES = 24;

/** Places a canvas in the world: the terrain's row-major matrix, which rotates only about y, and its grid of samples. */
export interface Frame {
    toWorld: ArrayLike<number>;
    lattice: Lattice;
}

export interface Disc {
    center: Point;
    radius: number;
    /** The fraction of the radius that has the full effect. */
    hardness: number;
}

export const toLocalHeight = (y: number, { toWorld: m }: Frame): number => (y - m[13]) / m[5];

export function forEachSample(
    canvas: Canvas,
    { toWorld: m, lattice }: Frame,
    visit: (at: number, worldX: number, worldZ: number) => void,
): void {
    for (let row = 0, at = 0; row < canvas.rows; row++) {
        const z = lattice.originZ + (canvas.near + row) * lattice.cellZ;
        for (let column = 0; column < canvas.columns; column++, at++) {
            const x = lattice.originX + (canvas.left + column) * lattice.cellX;
            visit(at, x * m[0] + z * m[8] + m[12], x * m[2] + z * m[10] + m[14]);
        }
    }
}

function forEachInDisc(
    canvas: Canvas,
    frame: Frame,
    { center, radius, hardness }: Disc,
    visit: (at: number, weight: number) => void,
): void {
    forEachSample(canvas, frame, (at, x, z) => {
        const distance = Math.sqrt((x - center.x) ** 2 + (z - center.z) ** 2) / radius;
        if (distance <= 1) visit(at, falloff(distance, hardness));
    });
}

/**
 * Moves a sample towards the height `target`, by the fraction `share` of the way but by no more than `maxMove` metres. Its `keep`
 * moves the same fraction towards `targetKeep`, which is 0 for a height that ignores the source. Holes stay holes.
 */
export function approach(
    canvas: Canvas,
    at: number,
    target: number,
    targetKeep: number,
    share: number,
    maxMove = Infinity,
): void {
    const height = canvas.heights[at];
    if (!(share > 0) || Number.isNaN(height + target)) return;
    const gap = target - height;
    const reached = Math.abs(gap) > maxMove ? (share * maxMove) / Math.abs(gap) : share;
    canvas.heights[at] = height + share * Math.min(Math.max(gap, -maxMove), maxMove);
    canvas.keep[at] += reached * (targetKeep - canvas.keep[at]);
    if (share > 0.5 && canvas.heights[at] !== height) canvas.flags[at] |= EDIT_FLAG.levelled;
}

/** `amount` is the farthest, in world metres, that the centre moves. */
export function sculpt(canvas: Canvas, frame: Frame, mode: HeightMode, disc: Disc, amount: number): void {
    forEachInDisc(canvas, frame, disc, brushFor(canvas, frame, mode, disc, amount / frame.toWorld[5]));
}

/**
 * Returns the function that applies a mode to one sample, given the brush's weight there. `amount` is in the terrain's own
 * metres.
 */
function brushFor(
    canvas: Canvas,
    frame: Frame,
    mode: HeightMode,
    disc: Disc,
    amount: number,
): (at: number, weight: number) => void {
    const { heights, keep, flags } = canvas;
    const level = toLocalHeight(disc.center.y, frame);
    const maxMove = Math.abs(amount);
    switch (mode) {
        case "raise":
            return (at, weight) => {
                heights[at] += amount * weight;
            };
        case "lower":
            return (at, weight) => {
                heights[at] -= amount * weight;
            };
        case "flatten":
            return (at, weight) => approach(canvas, at, level, 0, weight, maxMove);
        case "smooth": {
            // `keep` is smoothed too, so that the rim of a flattened area stays smooth if the source changes later.
            const smoothed = (values: Float32Array): Float32Array =>
                smoothingSteps(frame, disc).reduce((source, step) => blurred(canvas, source, step), values);
            const targets = smoothed(heights);
            const targetKeep = keep.some((share) => share < 1) ? smoothed(keep) : keep;
            return (at, weight) => approach(canvas, at, targets[at], targetKeep[at], weight, maxMove);
        }
        case "hole":
            return (at) => {
                flags[at] |= EDIT_FLAG.cut;
            };
        case "fill": {
            const targets = filled(canvas, level);
            return (at) => {
                heights[at] = targets[at];
                flags[at] &= ~EDIT_FLAG.cut;
            };
        }
        case "restore":
            return (at, weight) => restore(canvas, at, weight, maxMove);
    }
}

/** Moves a sample back to the source. Holes do not blend: a cut hole closes, and a filled hole of the source opens again. */
function restore(canvas: Canvas, at: number, weight: number, maxMove: number): void {
    const below = canvas.below[at];
    const keptFlags = weight > 0.5 ? 0 : canvas.flags[at] & EDIT_FLAG.levelled;
    const isWhole = Number.isNaN(below) || (weight === 1 && Math.abs(canvas.heights[at] - below) <= maxMove);
    approach(canvas, at, below, 1, weight, maxMove);
    if (isWhole) {
        canvas.heights[at] = below;
        canvas.keep[at] = 1;
    }
    canvas.flags[at] = keptFlags;
}

/** The distance, in samples, between the taps of each blur pass, the coarsest first. */
function smoothingSteps({ toWorld: m, lattice }: Frame, { radius }: Disc): number[] {
    const reach = (SMOOTHING_REACH * radius) / (lattice.cellX * Math.hypot(m[0], m[2]));
    const steps = [Math.min(reach, Math.max(lattice.lastColumn, lattice.lastRow), Number.MAX_VALUE) / SMOOTHING_TAPS];
    while (steps.at(-1)! >= SPARSE_STEP) steps.push(steps.at(-1)! / (2 * SMOOTHING_TAPS));
    return steps;
}

/** How many samples beyond the brush's disc a mode reads. */
export function marginOf(mode: SculptMode, frame: Frame, disc: Disc): number {
    if (mode !== "smooth") return mode === "fill" ? 2 : 0;
    return smoothingSteps(frame, disc).reduce((sum, step) => sum + Math.ceil(step * SMOOTHING_TAPS), 1);
}

/** A separable blur. It uses samples only in opposite pairs, so an even slope is unchanged, even beside an edge or a hole. */
function blurred({ columns, rows }: Canvas, heights: Float32Array, step: number): Float32Array {
    const offsets = [...new Set(Array.from({ length: SMOOTHING_TAPS }, (_, tap) => Math.max(Math.round((tap + 1) * step), 1)))];
    const along = (source: Float32Array, stride: number, count: number): Float32Array => {
        const result = new Float32Array(source.length);
        for (let at = 0; at < source.length; at++) {
            const place = Math.floor(at / stride) % count;
            const room = Math.min(place, count - 1 - place);
            let sum = 0;
            let weight = 1;
            for (let tap = 0; tap < offsets.length && offsets[tap] <= room; tap++) {
                const bend = source[at - offsets[tap] * stride] + source[at + offsets[tap] * stride] - 2 * source[at];
                if (Number.isNaN(bend)) continue;
                sum += bend;
                weight += 2;
            }
            result[at] = source[at] + sum / weight;
        }
        return result;
    };
    return along(along(heights, 1, columns), columns, rows);
}

/** Returns the heights with the source's holes interpolated from their rims, or set to `level` if the canvas has no rim. */
function filled(canvas: Canvas, level: number): Float32Array {
    const { heights } = canvas;
    if (!heights.includes(NaN)) return heights;
    if (heights.every(Number.isNaN)) return heights.map(() => level);
    let result = withHolesFilled(heights, canvas.columns);
    for (let pass = 0; pass < FILL_PASSES; pass++) {
        result = blurred(canvas, result, 0).map((height, at) => (Number.isNaN(heights[at]) ? height : heights[at]));
    }
    return result;
}

/** Blends the heights towards `targets`, fully at the disc's centre and not at all at its rim. `keep` is unchanged. */
export function blendInto(canvas: Canvas, frame: Frame, disc: Disc, targets: Float32Array): void {
    forEachInDisc(canvas, frame, disc, (at, weight) => approach(canvas, at, targets[at], canvas.keep[at], weight));
}

export function stamp(canvas: Canvas, frame: Frame, image: StampImage, placing: StampPlacing): void {
    const { toWorld: m } = frame;
    const { lattice, heights } = image;
    const range = { left: 0, right: lattice.lastColumn, near: 0, far: lattice.lastRow };
    // The image is placed by the world's x and z, and its heights are turned into the terrain's.
    const center = { ...placing.center, y: toLocalHeight(placing.center.y, frame) };
    const toImage = turnedAxes([1, 0, 0, 1], placing.rotation);
    const pressed = { ...placing, center, toImage, heightScale: m[5], lattice, range, heights };
    const press = { weight: 0, height: 0 };
    forEachSample(canvas, frame, (at, x, z) => {
        if (!pressAt(pressed, x, z, canvas.heights[at], press)) return;
        if (placing.mode === "add") canvas.heights[at] += press.weight * press.height;
        else approach(canvas, at, press.height, 0, press.weight);
    });
}
