// Blades are tapering arcs seen from above, drawn through a depth test with smoothed edges.
import type { Canvas } from "./canvas.js";
import type { Color } from "./color.js";
import type { Field } from "./field.js";

export interface Tufts {
    count: number;
    /** Blades in each tuft. */
    blades: number;
    /** How far a blade's root may lie from the middle of its tuft. */
    radius: number;
    /** The longest blade. */
    length: number;
    width: number;
    /** The height of the roots, and how far the longest blade climbs from there. */
    level: number;
    rise: number;
    /** Each tuft takes its colours from one part of this palette. */
    palette: Color[];
    /** Tufts are longer and taller where this is high. */
    vigor: Field;
}

/** One blade, in texels of the canvas. `curl` is in radians a texel. */
const blade = { x: 0.5, y: 0.5, heading: 0.5, curl: 0.5, length: 0.5, width: 0.5, level: 0.5, rise: 0.5 };

export function plantTufts(canvas: Canvas, tufts: Tufts): void {
    for (let n = 0; n < tufts.count; n++)
        plantTuft(canvas, tufts, canvas.spot(n, tufts.count, 0), canvas.spot(n, tufts.count, 1));
}

function plantTuft(canvas: Canvas, tufts: Tufts, x: number, y: number): void {
    const { scale } = canvas;
    const growth = canvas.between(0.7, 1) + 0.12 * tufts.vigor[canvas.indexAt(x, y)];
    const hue = canvas.between(0.2, 0.8);
    const lean = canvas.between(0, 2 * Math.PI);
    for (let n = 0; n < tufts.blades; n++) {
        blade.x = (x + canvas.between(-1, 1) * tufts.radius) * scale;
        blade.y = (y + canvas.between(-1, 1) * tufts.radius) * scale;
        blade.heading = lean + canvas.between(-1, 1) + canvas.between(-0.8, 0.8);
        blade.length = tufts.length * growth * canvas.between(0.4, 1) * scale;
        blade.curl = canvas.between(-1.2, 1.2) / blade.length;
        blade.width = tufts.width * canvas.between(0.7, 1.2) * scale;
        blade.level = tufts.level;
        blade.rise = tufts.rise * growth * canvas.between(0.5, 1);
        drawBlade(canvas, canvas.pick(tufts.palette, 0.3, hue + canvas.between(-0.4, 0.4)));
    }
}

function drawBlade(canvas: Canvas, color: Color): void {
    const { size, height, channels } = canvas;
    const red = channels[0];
    const green = channels[1];
    const blue = channels[2];
    const { curl, length, width, level, rise } = blade;
    const mask = size - 1;
    // Add one tile to keep the coordinates positive, so that truncation rounds down.
    let x = blade.x + size;
    let y = blade.y + size;
    let dx = Math.cos(blade.heading);
    let dy = Math.sin(blade.heading);
    for (let t = 0; t < 1;) {
        // Step one whole texel along the nearer axis, and cover a span along the other.
        const flat = Math.abs(dx) > Math.abs(dy);
        const step = 1 / Math.abs(flat ? dx : dy);
        const middle = flat ? y : x;
        const half = 0.5 * width * step * (1 - 0.75 * t * t);
        const top = level + rise * t * (2 - t);
        const light = 0.55 + 0.6 * t;
        for (let k = (middle - half) | 0; k < middle + half; k++) {
            const i = flat ? (k & mask) * size + (x & mask) : (y & mask) * size + (k & mask);
            if (top <= height[i]) continue;
            const cover = (k + 1 < middle + half ? k + 1 : middle + half) - (k > middle - half ? k : middle - half);
            height[i] += (top - height[i]) * cover;
            red[i] += (color[0] * light - red[i]) * cover;
            green[i] += (color[1] * light - green[i]) * cover;
            blue[i] += (color[2] * light - blue[i]) * cover;
        }
        x += dx * step;
        y += dy * step;
        dx -= dy * curl * step;
        dy += dx * curl * step;
        t += step / length;
    }
}
