// Stones are convex polygons with bevelled sides, drawn through a depth test. The same shape makes grit, clods and slabs.
import type { Canvas } from "./canvas.js";
import type { Color } from "./color.js";
import type { Field } from "./field.js";

export interface Stones {
    count: number;
    /** The smallest and largest half-width. Small stones are the commoner. */
    radius: [number, number];
    palette: Color[];
    /** How much lighter or darker one stone may be, as a share. */
    spread: number;
    /** The lowest and highest level of a stone's rim. */
    level: [number, number];
    /** What `level` is measured from. */
    ground?: Field;
    /** Stones gather where this is high. */
    density?: Field;
    /** Height of the top above the rim, in radii. */
    thickness: number;
    /** The share of the radius that the sides take: near 0 for a slab, 1 for a pebble. */
    bevel: number;
    /** The steepest slope of a top. */
    tilt: number;
    /** The greatest ratio of length to width. */
    stretch?: number;
    /** Lays four-sided blocks within this many radians of the rows, in place of irregular stones at any angle. */
    bedding?: number;
}

const SIDES = 7;
/** In a row of fewer texels than this, finding the corners takes longer than trying every side at each texel. */
const NARROW = 12;

/** The cosines of 256 directions. None is exactly on an axis, where a side would never cross a row. */
const COSINES = Float64Array.from({ length: 256 }, (_, i) => Math.cos(((i + 0.5) * Math.PI) / 128));

/**
 * The stone being drawn, in texels of the canvas. `edges` holds each side's outward normal divided by its distance from the
 * centre.
 */
const stone = { x: 0.5, y: 0.5, reach: 0.5, level: 0.5, thickness: 0.5, slopeX: 0.5, slopeY: 0.5, steepness: 0.5 };
const edges = new Float64Array(SIDES * 2);
/** For each side, 1 divided by the x of its entry in `edges`. */
const inverses = new Float64Array(SIDES);

export function scatterStones(canvas: Canvas, stones: Stones): void {
    for (let n = 0; n < stones.count; n++)
        placeStone(canvas, stones, canvas.spot(n, stones.count, 0), canvas.spot(n, stones.count, 1));
}

function placeStone(canvas: Canvas, stones: Stones, x: number, y: number): void {
    const { scale } = canvas;
    const { radius: range, level, bedding, tilt, stretch = 1.6 } = stones;
    const at = canvas.indexAt(x, y);
    const radius = range[0] + (range[1] - range[0]) * canvas.random() * canvas.random();
    const elongation = canvas.between(1, stretch);
    const heading = canvas.between(-1, 1) * (bedding ?? Math.PI);
    const cos = Math.cos(heading);
    const sin = Math.sin(heading);
    for (let side = 0; side < SIDES; side++) {
        // A block has four square sides, and its other three chip the corners.
        const turn = bedding
            ? (side < 4 ? side : side + 0.5) / 4 + canvas.between(-0.02, 0.02)
            : (side + canvas.between(0, 0.7)) / SIDES;
        const distance = radius * scale * canvas.between(0.7, 1) * (bedding && side > 3 ? 1.3 : 1);
        const direction = (turn * 256) | 0;
        const along = COSINES[direction & 255] / (distance * elongation);
        const across = COSINES[(direction - 64) & 255] / distance;
        edges[2 * side] = along * cos - across * sin;
        edges[2 * side + 1] = along * sin + across * cos;
        inverses[side] = 1 / edges[2 * side];
    }
    stone.x = x * scale;
    stone.y = y * scale;
    stone.reach = radius * scale * (1.3 + (elongation - 1) * Math.abs(sin));
    stone.level = canvas.between(level[0], level[1]) + (stones.ground?.[at] ?? 0);
    stone.thickness = stones.thickness * radius;
    stone.slopeX = canvas.between(-tilt, tilt) / (scale * elongation);
    stone.slopeY = canvas.between(-tilt, tilt) / scale;
    stone.steepness = 1 / stones.bevel;
    const color = canvas.pick(stones.palette, stones.spread);
    if (stones.density && stones.density[at] < canvas.between(-1, 1.5)) return;
    for (let row = Math.ceil(stone.y - stone.reach); row <= stone.y + stone.reach; row++) drawRow(canvas, row, color);
}

function drawRow(canvas: Canvas, row: number, color: Color): void {
    const { size, height, channels } = canvas;
    const { x, thickness, slopeX, steepness } = stone;
    const dy = row - stone.y;
    let left = -size;
    let right = size;
    for (let k = 0; k < SIDES * 2; k += 2) {
        const crossing = (1 - edges[k + 1] * dy) * inverses[k >> 1];
        if (edges[k] < 0) left = Math.max(left, crossing);
        else right = Math.min(right, crossing);
    }
    if (left > right) return;
    const start = (row & (size - 1)) * size;
    const level = stone.level + stone.slopeY * dy;
    const last = Math.floor(x + right) | 0;
    const red = channels[0];
    const green = channels[1];
    const blue = channels[2];
    // The side that a texel is nearest to stays the same up to `nextCorner`.
    let nextCorner = -size;
    let outwardRate = 0;
    let outwardStart = 0;
    for (let column = Math.ceil(x + left) | 0; column <= last; column++) {
        const i = start + (column & (size - 1));
        const dx = column - x;
        const rim = level + slopeX * dx;
        if (rim + thickness <= height[i]) continue;
        if (dx >= nextCorner) {
            let most = -1;
            for (let k = 0; k < SIDES * 2; k += 2) {
                const toSide = edges[k] * dx + edges[k + 1] * dy;
                if (toSide <= most) continue;
                most = toSide;
                outwardRate = edges[k];
                outwardStart = edges[k + 1] * dy;
            }
            nextCorner = right - left < NARROW ? dx : size;
            for (let k = 0; k < SIDES * 2 && nextCorner > dx; k += 2) {
                if (edges[k] > outwardRate)
                    nextCorner = Math.min(nextCorner, (outwardStart - edges[k + 1] * dy) / (edges[k] - outwardRate));
            }
        }
        const outward = outwardRate * dx + outwardStart;
        const drop = 1 - (1 - outward) * steepness;
        const top = rim + thickness * (drop > 0 ? 1 - drop * drop : 1);
        if (top <= height[i]) continue;
        height[i] = top;
        red[i] = color[0];
        green[i] = color[1];
        blue[i] = color[2];
    }
}
