import type { Canvas } from "./canvas.js";
import { palette } from "./color.js";
import { carveCracks } from "./cracks.js";
import { add, blur, createField, DESIGN_SIZE, type Field, shifted } from "./field.js";
import { scatterStones } from "./stones.js";

/** Turns slopes into sawteeth `1 / frequency` apart, from -0.5 to 0.5: the edges of sheets that have flaked off. */
function flakes(field: Field, frequency: number): Field {
    const teeth = createField(field.length);
    for (let i = 0; i < field.length; i++) {
        const phase = field[i] * frequency + 64;
        const along = phase - (phase | 0);
        teeth[i] = along < 0.1 ? along * 10 - 0.5 : (1 - along) / 0.9 - 0.5;
    }
    return teeth;
}

export function paintRock(canvas: Canvas): void {
    const rough = canvas.noise({ columns: 8, gain: 0.55 });
    const mottle = canvas.noise({ columns: 16, gain: 0.85 });
    const grain = canvas.noise({ columns: 128, gain: 1.2 });
    canvas.fill(0x807b72);
    canvas.height.fill(4);
    const slabs = {
        palette: palette(0x7e7c78, 0x868178, 0x8a8072),
        spread: 0.13,
        thickness: 0.24,
        bevel: 0.5,
        tilt: 0.42,
        stretch: 2.2,
    };
    scatterStones(canvas, { ...slabs, count: 120, radius: [26, 66], level: [0, 8] });
    scatterStones(canvas, { ...slabs, count: 300, radius: [6, 24], level: [-3, -1], ground: canvas.height });
    carveCracks(canvas, { count: 26, length: 220, width: 2, depth: 1.6, headings: [0.5, 0.6, 2.1] });
    canvas.warp(rough, shifted(rough, 0.3), 3.5);
    carveCracks(canvas, { count: 90, length: 60, width: 0.6, depth: 0.8, headings: [0.5, 2.1, 1.2] });
    canvas.raise(flakes(shifted(rough, 0.6), 0.9), 1.4);
    canvas.raise(mottle, 0.65);
    canvas.raise(grain, 0.11);
    canvas.tint(mottle, 0.12);
    canvas.coat(shifted(mottle, 0.2), 0.5, 2.5, 0x7c6648, 0.5);
    const colonies = add(shifted(mottle, 0.45), grain, 0.3);
    canvas.coat(colonies, 1.3, 1.6, 0xadb09c, 0.6);
    canvas.coat(colonies, -1.3, -1.9, 0x484840, 0.6);
    canvas.coat(shifted(colonies, 0.3), 1.8, 2.1, 0x9c9650, 0.7);
    canvas.tint(grain, 0.08);
    canvas.occlude(8, 4);
}

/** Cuts the canvas into rock strata. Each gets its own tint, overhang and sideways shift, so that cracks stop at its edges. */
function layBeds(canvas: Canvas): void {
    const { size, scale, height, channels } = canvas;
    const tints = palette(0xf0f2f4, 0xffffff, 0xfff8ee);
    const slide = (field: Field, start: number, slip: number): void => {
        const head = field.slice(start, start + slip);
        field.copyWithin(start, start + slip, start + size).set(head, start + size - slip);
    };
    for (let bottom = 0; bottom < DESIGN_SIZE;) {
        const thickness = Math.min(DESIGN_SIZE - bottom, Math.round(7 + 100 * canvas.random() ** 2));
        const slip = Math.floor(canvas.random() * DESIGN_SIZE) * scale;
        const overhang = canvas.between(0, 4) + thickness * 0.08;
        const tint = canvas.pick(tints, 0.07);
        for (let row = 0; row < thickness * scale; row++) {
            // Start away from the tile's edge, so that no boundary between strata marks it.
            const start = (((bottom + 17) * scale + row) & (size - 1)) * size;
            const lift = overhang * Math.min(1, (row / scale + 0.5) / 2, (thickness - row / scale) / 7);
            for (const field of [height, ...channels]) slide(field, start, slip);
            shadeRow(canvas, start, lift, tint);
        }
        bottom += thickness;
    }
}

function shadeRow({ size, height, channels }: Canvas, start: number, lift: number, tint: readonly number[]): void {
    for (let i = start; i < start + size; i++) {
        height[i] += lift;
        for (let channel = 0; channel < 3; channel++) channels[channel][i] *= tint[channel];
    }
}

export function paintCliff(canvas: Canvas): void {
    const rough = canvas.noise({ columns: 4, gain: 0.52 });
    const laminae = canvas.noise({ columns: 8, rows: 64, gain: 0.7 });
    const mottle = canvas.noise({ columns: 32, gain: 1 });
    canvas.fill(0x7c766c);
    canvas.height.fill(5);
    const tints = palette(0x7c7a76, 0x847e75, 0x888072);
    const blocks = { palette: tints, spread: 0.1, thickness: 0.25, bevel: 0.45, tilt: 0.4, bedding: 0.25 };
    scatterStones(canvas, { ...blocks, count: 170, radius: [24, 60], level: [0, 9] });
    layBeds(canvas);
    scatterStones(canvas, {
        ...blocks,
        count: 34,
        radius: [24, 62],
        level: [-10, -5],
        bedding: undefined,
        bevel: 0.7,
        ground: blur(canvas.height, 8),
    });
    scatterStones(canvas, {
        ...blocks,
        count: 380,
        radius: [3, 13],
        level: [-2, 0],
        stretch: 4,
        bedding: 0.1,
        ground: canvas.height,
    });
    canvas.raise(flakes(laminae, 0.35), 1.1);
    canvas.tint(laminae, 0.07);
    carveCracks(canvas, { count: 40, length: 130, width: 1.6, depth: 1.5, headings: [1.45, 1.7, 0] });
    canvas.warp(shifted(rough, 0.4), rough, 6);
    canvas.raise(flakes(shifted(rough, 0.7), 1.2), 1.5);
    canvas.raise(mottle, 0.35);
    canvas.tint(mottle, 0.13);
    const runoff = canvas.noise({ columns: 32, rows: 8, gain: 0.8 });
    canvas.tint(runoff, 0.06, 0.055, 0.045);
    canvas.occlude(8, 4);
}
