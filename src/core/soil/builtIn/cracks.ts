import type { Canvas } from "./canvas.js";
import { DESIGN_SIZE } from "./field.js";

export interface Cracks {
    count: number;
    /** The longest crack, and its width and depth in the middle. */
    length: number;
    width: number;
    depth: number;
    /** Rock splits along a few sets of parallel joints: their directions, in radians from the rows. */
    headings: number[];
}

/** Carves dark, zigzagging grooves that close at both ends. */
export function carveCracks(canvas: Canvas, cracks: Cracks): void {
    const { scale } = canvas;
    for (let n = 0; n < cracks.count; n++) {
        const heading = cracks.headings[n % cracks.headings.length] + canvas.between(-0.2, 0.2);
        const extent = canvas.between(0.3, 1);
        const length = cracks.length * extent;
        let x = canvas.random() * DESIGN_SIZE;
        let y = canvas.random() * DESIGN_SIZE;
        let veer = 0;
        let gape = 1;
        for (let along = 0; along < length; along++) {
            if (canvas.random() < 0.15) {
                veer = canvas.between(-0.6, 0.6);
                gape = canvas.between(0.4, 1);
            }
            x += Math.cos(heading + veer);
            y += Math.sin(heading + veer);
            const opening = gape * Math.sin((Math.PI * along) / length);
            dent(canvas, x * scale, y * scale, (0.8 + 0.5 * cracks.width * extent * opening) * scale, cracks.depth * opening);
        }
    }
}

function dent(canvas: Canvas, x: number, y: number, radius: number, depth: number): void {
    const { size, height, channels } = canvas;
    for (let row = Math.ceil(y - radius); row < y + radius; row++) {
        for (let column = Math.ceil(x - radius); column < x + radius; column++) {
            const cut = depth * (1 - ((column - x) * (column - x) + (row - y) * (row - y)) / (radius * radius));
            if (cut <= 0) continue;
            const i = (row & (size - 1)) * size + (column & (size - 1));
            height[i] -= cut;
            for (let channel = 0; channel < 3; channel++) channels[channel][i] /= 1 + 0.4 * cut;
        }
    }
}
