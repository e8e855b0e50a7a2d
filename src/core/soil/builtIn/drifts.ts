// Paints sand and snow, the two soils that wind shapes.
import type { Canvas } from "./canvas.js";
import { palette } from "./color.js";
import { add, createField, type Field, shifted } from "./field.js";
import { scatterStones } from "./stones.js";

/**
 * Waves from -1 to 1 with a long windward slope and a short lee, `across` and `down` of them to a tile (whole numbers).
 * A unit of `bend` moves a crest by `sway` wavelengths.
 */
function waves(size: number, across: number, down: number, bend: Field, sway: number): Field {
    const field = createField(size * size);
    const shift = Math.log2(size) | 0;
    for (let i = 0; i < field.length; i++) {
        const phase = ((i & (size - 1)) * across + (i >> shift) * down) / size + bend[i] * sway + 64;
        const along = phase - (phase | 0);
        const up = along < 0.7 ? along / 0.7 : (1 - along) / 0.3;
        field[i] = 2 * up * up * (2.4 - 1.4 * up) - 1;
    }
    return field;
}

/** Fades from `first` to `second` as `choice` rises through 0. Where two trains of waves meet, their crests fork. */
function crossfade(first: Field, second: Field, choice: Field): Field {
    for (let i = 0; i < first.length; i++)
        first[i] += (second[i] - first[i]) * (0.5 + choice[i] / (0.4 + 2 * Math.abs(choice[i])));
    return first;
}

export function paintSand(canvas: Canvas): void {
    const { size } = canvas;
    const bend = canvas.noise({ columns: 8, gain: 0.35, octaves: 4 });
    const grain = canvas.noise({ columns: 128, gain: 1.8 });
    const ripples = crossfade(waves(size, 5, 17, bend, 0.26), waves(size, 6, 20, bend, 0.3), shifted(bend, 0.4));
    canvas.fill(0xc6b48f);
    canvas.raise(ripples, 0.9);
    canvas.raise(shifted(bend, 0.7), 0.8);
    canvas.tint(ripples, 0.025, 0.03, 0.035);
    const specks = palette(0x84745c, 0xb09c78, 0xe4dac4);
    const grit = { palette: specks, spread: 0.1, ground: canvas.height, thickness: 0.5, bevel: 1, tilt: 0 };
    scatterStones(canvas, { ...grit, count: 1000, radius: [0.5, 1.3], level: [0, 0] });
    canvas.raise(grain, 0.13);
    canvas.tint(grain, 0.065);
}

export function paintSnow(canvas: Canvas): void {
    const { size } = canvas;
    const drifts = canvas.noise({ columns: 8, rows: 16, gain: 0.4 });
    const scour = canvas.noise({ columns: 16, rows: 32, gain: 0.45 });
    const grain = canvas.noise({ columns: 128, gain: 1.2 });
    const bend = add(shifted(drifts, 0.4), scour, 0.15);
    const ridges = crossfade(waves(size, -2, 7, bend, 0.4), scour.slice(), shifted(drifts, 0.7));
    canvas.fill(0xe8ecf1);
    canvas.raise(drifts, 1.6);
    canvas.raise(ridges, 1);
    canvas.raise(grain, 0.07);
    // Light that scatters inside snow comes out blue, so hollows lose red first.
    canvas.tint(ridges, 0.025, 0.017, 0.008);
    canvas.tint(grain, 0.015);
}
